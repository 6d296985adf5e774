import { describe, expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

/** An app that shows the first text that `start` gives it after a press. */
const racing =
  (start) =>
  ({ global }) => {
    const [text, setText] = React.useState("");
    return (
      <RN.View>
        <RN.Button title="Go" onPress={() => start((next) => setText((first) => first || next), global)} />
        <RN.Text>{text}</RN.Text>
      </RN.View>
    );
  };

const go = (text) => `activate(label("Go")).expect(appeared(label("${text}")))`;
const skippedIn = ({ steps }) => steps[0].settling?.skippedMs ?? 0;
const storage = () => RN.TurboModuleRegistry.get("Storage");

describe.each(platforms)("time on %s", (platform) => {
  test("a long timer is skipped, and the app's clocks agree with it", async () => {
    const elapsed = [];
    const App = racing((show, global) => {
      const read = () => [global.Date.now(), global.performance.now()];
      const before = read();
      // LogBox asks Metro for this warning's stack.
      global.console.error("Deprecated");
      global.setTimeout(() => {
        elapsed.push(...read().map((now, index) => now - before[index]));
        show("Done");
      }, 3000);
    });
    const { check } = await launch(platform, App, { hermes: false });
    expect(skippedIn(await check(go("Done")))).toBeGreaterThan(0);
    expect(Math.min(...elapsed)).toBeGreaterThanOrEqual(2998);
  });

  test("an animation in JavaScript is skipped", async () => {
    const App = racing((show) =>
      RN.Animated.timing(new RN.Animated.Value(0), { toValue: 1, duration: 900, useNativeDriver: false }).start(() =>
        show("Done"),
      ),
    );
    expect(skippedIn(await (await launch(platform, App)).check(go("Done")))).toBeGreaterThan(0);
  });

  const answers = {
    "a request": (show, global) => global.fetch("http://shop.test/").then(show),
    "a native module's promise": (show) => storage().read(250).then(show),
    "a native module's callback": (show) => storage().readWithCallback(20, show),
    "a native event": (show) => {
      RN.DeviceEventEmitter.addListener("scanned", show);
      storage().readWithCallback(250, () => RN.DeviceEventEmitter.emit("scanned"));
    },
    "an animation on the native driver": (show) =>
      RN.Animated.timing(new RN.Animated.Value(0), { toValue: 1, duration: 250, useNativeDriver: true }).start(show),
  };

  test.each(Object.keys(answers))("a timeout doesn't overtake %s", async (name) => {
    const App = racing((show, global) => {
      const timeout = global.setTimeout(() => show("Timed out"), 3000);
      answers[name](() => {
        global.clearTimeout(timeout);
        show("Answered");
      }, global);
    });
    const serve = () => new Promise((resolve) => setTimeout(resolve, 250, ""));
    await (await launch(platform, App, { hermes: false, serve })).check(go("Answered"));
  });

  test("a promise's constructor is still the global one", async () => {
    const App = racing((show, global) => {
      const promise = global.Promise.resolve().then(() => show(String(promise.constructor === global.Promise)));
    });
    await (await launch(platform, App, { hermes: false })).check(go("true"));
  });

  test("a step waits for a native module's promise, and an absence for its callback too", async () => {
    const promised = await launch(
      platform,
      racing((show) =>
        storage()
          .read(250)
          .then(() => show("Error")),
      ),
      { hermes: false },
    );
    await promised.check(`activate(label("Go"))`);
    expect(promised.outline()).toContain('text "Error"');
    const called = await launch(
      platform,
      racing((show) => storage().readWithCallback(250, () => show("Error"))),
    );
    await called.check(`activate(label("Go")).expect(never(appeared(label("Error"))))`, "expectationUnmet");
  });

  test.each([
    ["Reanimated", { globals: { __reanimatedModuleProxy: {} } }],
    ["Expo", { expo: true }],
  ])("time is real with %s", async (_, options) => {
    const App = racing((show, global) => global.setTimeout(() => show("Done"), 400));
    expect(skippedIn(await (await launch(platform, App, options)).check(go("Done")))).toBe(0);
  });
});
