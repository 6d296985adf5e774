// One verified step in React Native, beside React Native Testing Library's getByRole and press.
// Both render the same components from one Metro bundle. Needs `npm ci` in examples/shop-native.
import { activate, label, listen, runHeist, updated, value } from "button-heist";
import { buildBundle, bundlePath, requireNative } from "../test/native/metro.ts";
import { medianTime, ms, ratio, table } from "./support/measure.ts";
import { startPhone } from "../test/native/stand-in/phone.ts";

const SIZES = [100, 2000, 5000];
const ROWS_PER_SECTION = 25;
const platform = process.argv[2] ?? "ios";

/** `size` elements: sections of rows, each a text and a button, with a counter among them. */
function appOf({ React, RN }, size) {
  const h = React.createElement;
  const button = (name, onPress) => h(RN.Pressable, { role: "button", onPress }, h(RN.Text, null, name));
  function Counter() {
    const [count, setCount] = React.useState(0);
    const shown = h(
      RN.Text,
      { "aria-label": "Count", accessibilityValue: { text: `${count}` }, testID: "count" },
      count,
    );
    return h(
      RN.View,
      null,
      button("Add", () => setCount(count + 1)),
      shown,
    );
  }
  const row = (key) => h(RN.View, { key }, h(RN.Text, null, `Item ${key}`), button(`Open ${key}`));
  const section = (_, key) =>
    h(
      RN.View,
      { key },
      Array.from({ length: ROWS_PER_SECTION }, (_, index) => row(key * ROWS_PER_SECTION + index)),
    );
  return () => h(RN.View, null, h(Counter), Array.from({ length: size / 2 / ROWS_PER_SECTION }, section));
}

async function ours(size) {
  const listener = await listen();
  const phone = startPhone(bundlePath("kit", platform), {
    platform,
    forward: { "localhost:1": new URL(listener.url).host },
  });
  const { kit } = phone.global;
  kit.startAgent({ url: "ws://localhost:1", token: listener.token });
  kit.RN.AppRegistry.registerComponent("Bench", () => appOf(kit, size));
  phone.run("Bench");
  const device = await listener.device();
  const time = await medianTime(300, (count) =>
    runHeist(activate(label("Add")).expect(updated(label("Count"), value(`${count}`)), { timeout: 30_000 }), {
      device,
    }),
  );
  phone.close();
  await listener.close();
  return time;
}

function loadTestingLibrary() {
  const phone = startPhone(bundlePath("kit", platform), { platform });
  const { kit } = phone.global;
  for (const [name, exports] of Object.entries({ react: kit.React, "react-native": kit.RN })) {
    requireNative.cache[requireNative.resolve(name)] = { exports, loaded: true };
  }
  // React's `act` needs a way to yield, which Jest's Node would give it.
  phone.global.MessageChannel = MessageChannel;
  phone.global.IS_REACT_ACT_ENVIRONMENT = globalThis.IS_REACT_ACT_ENVIRONMENT = true;
  return { kit, library: requireNative("@testing-library/react-native/pure") };
}

async function theirs({ kit, library }, size) {
  const screen = await library.render(kit.React.createElement(appOf(kit, size)));
  // Found once, so that the check costs it nothing.
  const shown = screen.getByTestId("count");
  const time = await medianTime(20, async (count) => {
    await library.fireEvent.press(screen.getByRole("button", { name: "Add" }));
    if (shown.props.children !== count) throw new Error("The press had no effect.");
  });
  await screen.unmount();
  return time;
}

await buildBundle("kit", platform);
// Warms up the runtime.
await ours(SIZES[0]);
const heist = [];
for (const size of SIZES) heist.push(await ours(size));
const peer = loadTestingLibrary();
const rows = [];
for (const [index, size] of SIZES.entries()) {
  const time = await theirs(peer, size);
  rows.push([size, ms(heist[index]), ms(time), ratio(time, heist[index])]);
}
table(
  `One verified step in React Native (${platform}), in ms`,
  ["Elements", "Button Heist", "Testing Library", "Ratio"],
  rows,
);
// The channels that `act` made stay open.
process.exit();
