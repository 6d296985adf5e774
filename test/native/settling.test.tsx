import { isProxy } from "node:util/types";
import { activate, appeared, elementsChanged, exists, label, missing, never, waitFor } from "button-heist";
import { describe, expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

const timing = (config) => RN.Animated.timing(new RN.Animated.Value(0), { toValue: 1, duration: 200, ...config });

/** Ways for a press to lead to `show` later. Each is a hook that gives the press handler. */
const delays = {
  "a timer": (show, global) => () => global.setTimeout(show, 200),
  "a request": (show, global) => () =>
    global
      .fetch("http://shop.test/pay")
      .then((response) => response.text())
      .then(show),
  "an animation in JavaScript": (show) => () => timing({ useNativeDriver: false }).start(show),
  "an animation on the native driver": (show) => () => timing({ useNativeDriver: true }).start(show),
  "a transition": (show) => () => React.startTransition(show),
  "a chain of effects": (show) => {
    const [depth, setDepth] = React.useState(0);
    React.useEffect(() => void (depth === 20 ? show() : depth > 0 && setDepth(depth + 1)), [depth]);
    return () => setDepth(1);
  },
};

describe.each(platforms)("settling on %s", (platform) => {
  const serve = () => new Promise((resolve) => setTimeout(resolve, 200, "ok"));
  const pay = activate(label("Pay"));

  test.each(Object.keys(delays))("waits for %s before it calls an error absent", async (name) => {
    const App = ({ global }) => {
      const [failed, setFailed] = React.useState(false);
      const onPress = delays[name](() => setFailed(true), global);
      return (
        <RN.View>
          <RN.Pressable aria-label="Pay" onPress={onPress} />
          {failed && <RN.Text>Declined</RN.Text>}
        </RN.View>
      );
    };
    const app = await launch(platform, App, { serve });
    await app.run(pay.withoutExpectation("settling alone is under test"));
    expect(app.outline()).toContain('text "Declined"');
    const wentNative = app.phone.calls.some(({ method }) => method === "createAnimatedNode");
    expect(wentNative).toBe(name.includes("native"));
  });

  test("waits for a new view's layout", async () => {
    const app = await launch(platform, () => {
      const [stage, setStage] = React.useState(0);
      return (
        <RN.View>
          <RN.Pressable aria-label="Pay" onPress={() => setStage(1)} />
          {stage > 0 && <RN.Text onLayout={() => setStage(2)}>Stage {stage}</RN.Text>}
        </RN.View>
      );
    });
    expect((await app.fail(pay.expect(never(appeared(label("Stage 2")))))).kind).toBe("expectationUnmet");
  });

  test("waits for a request that began before the test connected, and names one that stays open", async () => {
    let answer;
    const App = ({ global }) => {
      const [text, setText] = React.useState("Loading");
      React.useEffect(() => void global.fetch("http://shop.test/cart?key=1").then(() => setText("Empty")), []);
      return <RN.Text>{text}</RN.Text>;
    };
    const app = await launch(platform, App, {
      serve: (url) => new Promise((resolve) => url.includes("cart") && (answer = resolve)),
    });
    const { kind, text } = await app.fail(waitFor(missing(label("Empty")), { timeout: 1000 }));
    expect(kind).toBe("timedOut");
    expect(text).toContain("request GET /cart");
    answer("");
    await app.run(waitFor(exists(label("Empty"))));
  });

  test("neither waits for a ticker or a looping animation, nor takes them for an outcome", async () => {
    const app = await launch(platform, ({ global }) => {
      const [ticks, setTicks] = React.useState(0);
      const [paid, setPaid] = React.useState(false);
      React.useEffect(() => void global.setInterval(() => setTicks((count) => count + 1), 20), []);
      const spin = () => {
        for (const useNativeDriver of [true, false]) RN.Animated.loop(timing({ useNativeDriver })).start();
        setPaid(true);
      };
      return (
        <RN.View>
          <RN.Text>{ticks}</RN.Text>
          <RN.Pressable aria-label="Pay" aria-busy={paid} onPress={spin} />
          <RN.Pressable aria-label="Dead" />
        </RN.View>
      );
    });
    await app.run(pay.expect(elementsChanged(), missing(label("Declined"))));
    const dead = await app.fail(activate(label("Dead")).expect(elementsChanged(), { timeout: 1000 }));
    expect(dead.kind).toBe("expectationUnmet");
  });

  test("says why a screen that crashed shows nothing", async () => {
    const app = await launch(platform, ({ global }) => {
      const [paid, setPaid] = React.useState(false);
      if (paid) throw new global.Error("No such receipt");
      return <RN.Pressable aria-label="Pay" onPress={() => setPaid(true)} />;
    });
    const { text } = await app.fail(pay.expect(exists(label("Receipt")), { timeout: 1000 }));
    expect(text).toContain("No such receipt");
  });

  test("doesn't wait for Metro", async () => {
    const App = ({ global }) => (
      <RN.Pressable aria-label="Pay" onPress={() => global.fetch("http://metro.test:8081/symbolicate")} />
    );
    const asked = [];
    const app = await launch(platform, App, { serve: (url) => new Promise(() => asked.push(url)) });
    await app.run(pay.expect(missing(label("Declined"))));
    expect(asked).toContain("http://metro.test:8081/symbolicate");
  });

  test("waits for a Modal to slide in and out", async () => {
    const log = [];
    const app = await launch(platform, () => {
      const [open, setOpen] = React.useState(false);
      const events = { onShow: () => log.push("shown"), onDismiss: () => log.push("dismissed") };
      return (
        <RN.View>
          <RN.Pressable aria-label="Pay" onPress={() => setOpen(true)} />
          <RN.Modal visible={open} animationType="slide" {...events}>
            <RN.Pressable aria-label="Close" onPress={() => setOpen(false)} />
          </RN.Modal>
        </RN.View>
      );
    });
    await app.run(pay.expect(appeared(label("Close"))));
    expect(log).toEqual(["shown"]);
    await app.run(activate(label("Close")).expect(exists(label("Pay"))));
    expect(log).toEqual(platform === "ios" ? ["shown", "dismissed"] : ["shown"]);
  });

  test("leaves no hook behind when stopped", async () => {
    const app = await launch(platform, () => <RN.Text>Home</RN.Text>);
    await app.run(waitFor(exists(label("Home"))));
    const { global } = app.phone;
    const hooked = () =>
      [
        global.setTimeout,
        global.fetch,
        global.__REACT_DEVTOOLS_GLOBAL_HOOK__.onCommitFiberRoot,
        RN.AccessibilityInfo.announceForAccessibility,
        RN.Alert.alert,
        RN.Animated.Value.prototype.animate,
      ].map(isProxy);
    expect(hooked()).not.toContain(false);
    app.agent.stop();
    expect(hooked()).not.toContain(true);
  });
});
