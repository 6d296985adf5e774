// `hermes: false` gives the app the `promise` library, which is also what Hermes has built in.
import { describe, expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

/** An app whose Pay button says "Paid", and also runs the handler that `useHandler` gives. */
const paying =
  (useHandler) =>
  ({ global }) => {
    const [paid, setPaid] = React.useState(false);
    const handle = useHandler(global, paid);
    const onPress = () => {
      setPaid(true);
      handle?.();
    };
    return (
      <RN.View>
        <RN.Button title="Pay" onPress={onPress} />
        {paid && <RN.Text>Paid</RN.Text>}
      </RN.View>
    );
  };

const PAY = `activate(label("Pay")).expect(appeared(label("Paid")))`;
const fail = (global) => {
  throw new global.Error("No card");
};

const breakages = {
  "throws in its handler": (global) => () => fail(global),
  "throws in a timer": (global) => () => global.setTimeout(() => fail(global), 900),
  "throws in a render": (global, paid) => void (paid && fail(global)),
  "throws in an effect": (global, paid) => React.useEffect(() => void (paid && fail(global)), [paid]),
  rejects: (global) => () => void global.Promise.reject(new global.Error("No card")),
  "rejects after a request": (global) => () => void global.fetch("http://shop.test/pay").then(() => fail(global)),
  "throws past a global handler of its own": (global) => () => {
    global.ErrorUtils.setGlobalHandler(() => {});
    fail(global);
  },
};

describe.each(platforms)("errors on %s", (platform) => {
  test.each(Object.keys(breakages))("an app that %s fails its step", async (name) => {
    const { check } = await launch(platform, paying(breakages[name]), { hermes: false });
    expect((await check(PAY, "appError")).steps[0].errors).toEqual(["Error: No card"]);
  });

  test("allowErrors lets a named one through", async () => {
    const { check } = await launch(platform, paying(breakages.rejects), { hermes: false });
    await check(PAY, "passed", { allowErrors: "No card" });
  });

  test("what is caught, logged, refused by a server or thrown in the background fails nothing", async () => {
    const App = paying((global) => {
      React.useEffect(() => void global.setInterval(() => global.Promise.reject(new global.Error("Ticker")), 30), []);
      return () => {
        global.Promise.reject(new global.Error("Caught")).catch(() => global.console.error("Logged %s", "it"));
        void global.fetch("http://shop.test/pay?key=1");
      };
    });
    const serve = () => new Promise((resolve) => setTimeout(resolve, 150, { status: 500, body: "" }));
    const { check } = await launch(platform, App, { hermes: false, serve });
    const messages = (await check(PAY)).steps[0].diagnostics.map(({ source, message }) => `${source}: ${message}`);
    expect(messages).toEqual(
      expect.arrayContaining(["console: Logged it", "request: GET /pay: 500", "exception: Error: Ticker"]),
    );
    expect(messages.join()).not.toContain("Caught");
  });

  test("an error that a boundary catches fails nothing", async () => {
    let Boundary;
    const Broken = paying(breakages["throws in a render"]);
    const { check } = await launch(platform, ({ global }) => {
      Boundary ??= class extends React.Component {
        state = { failed: false };
        static getDerivedStateFromError = () => ({ failed: true });
        render = () => (this.state.failed ? <RN.Text>Sorry</RN.Text> : this.props.children);
      };
      return (
        <Boundary>
          <Broken global={global} />
        </Boundary>
      );
    });
    const { steps } = await check(`activate(label("Pay")).expect(appeared(label("Sorry")))`);
    expect(steps[0].diagnostics).toMatchObject([{ source: "console", message: "Error: No card" }]);
  });
});
