import {
  activate,
  appeared,
  choose,
  count,
  customAction,
  decrement,
  disappeared,
  dismiss,
  obscured,
} from "button-heist";
import { dismissKeyboard, exists, focused, formatReceipt, hover, identifier, increment } from "button-heist";
import { label, longPress, notification, press, role, screenChanged, traits } from "button-heist";
import { typeText, updated, value, waitFor } from "button-heist";
import { describe, expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

const soon = { timeout: 1500 };
const done = (step) => step.withoutExpectation("the test looks at the handlers");
const never = exists(label("never"));

describe.each(platforms)("actions on %s", (platform) => {
  const on = (choices) => choices[platform];

  async function logged(render) {
    const log = [];
    const note = (name) => () => void log.push(name);
    return { log, ...(await launch(platform, () => <RN.View>{render(RN, note, log)}</RN.View>)) };
  }

  test("activates each kind of control once", async () => {
    const names = ["Pressable", "TouchableOpacity", "TouchableHighlight", "TouchableWithoutFeedback"];
    const app = await logged(({ Button, Text, View }, note) => (
      <View>
        {names.map((name) => h(RN[name], { key: name, onPress: note(name) }, <Text>{name}</Text>))}
        <Button title="Button" onPress={note("Button")} />
        <Text onPress={note("Text")}>Text</Text>
        <Text>
          A <Text onPress={note("Span")}>Span</Text>
        </Text>
        <View
          accessible
          aria-label="Responder"
          onStartShouldSetResponder={() => true}
          onResponderRelease={note("Responder")}
        />
      </View>
    ));
    const all = [...names, "Button", "Text", "Span", "Responder"];
    await app.run(...all.map((name) => done(activate(label(name)))));
    expect(app.log).toEqual(all);
  });

  test("activates as its screen reader does", async () => {
    const app = await logged(({ Pressable, View }, note) => (
      <View>
        <Pressable aria-label="Plain" onPressIn={note("in")} onPress={note("press")} onPressOut={note("out")} />
        <Pressable
          aria-label="Own"
          onPress={note("wrong")}
          onAccessibilityTap={note("tap")}
          accessibilityActions={[{ name: "activate" }]}
          onAccessibilityAction={note("action")}
        />
      </View>
    ));
    await app.run(done(activate(label("Plain"))));
    expect(app.log.splice(0).sort()).toEqual(on({ ios: ["in", "out", "press"], android: ["press"] }));
    await app.run(done(activate(label("Own"))));
    expect(app.log).toEqual([on({ ios: "tap", android: "action" })]);
  });

  test("long-presses", async () => {
    const app = await logged(({ Pressable }, note) => (
      <Pressable aria-label="Row" onPress={note("press")} onLongPress={note("long")} />
    ));
    await app.run(done(longPress(label("Row"))));
    expect(app.log).toEqual(["long"]);
  });

  test("sends nothing to what is disabled, read-only or shut off from touches", async () => {
    const app = await logged(({ Pressable, Switch, TextInput, View }, note) => (
      <View>
        <Pressable aria-label="Disabled" disabled onPress={note("sent")} />
        <Pressable aria-label="Said so" aria-disabled onPress={note("sent")} />
        <Switch accessibilityLabel="Switch" disabled onValueChange={note("sent")} />
        <TextInput aria-label="Fixed" editable={false} onChangeText={note("sent")} />
        <View testID="veil" style={{ pointerEvents: "none" }}>
          <Pressable aria-label="Veiled" onPress={note("sent")} />
        </View>
        <View pointerEvents="box-none">
          <Pressable aria-label="Open" onPress={note("open")} />
        </View>
      </View>
    ));
    const kindOf = async (step) => (await app.fail(step.expect(never, soon))).kind;
    for (const name of ["Disabled", "Said so", "Switch"])
      expect(await kindOf(activate(label(name)))).toBe("elementDisabled");
    expect(await kindOf(typeText("x", { into: label("Fixed") }))).toBe("elementDisabled");
    const veiled = await app.fail(activate(label("Veiled")).expect(never, soon));
    expect(veiled.kind).toBe("elementCovered");
    expect(veiled.text).toContain('pointerEvents="none" on the view with testID "veil"');
    expect(await kindOf(hover(label("Open")))).toBe("unsupported");
    await app.run(done(activate(label("Open"))));
    expect(app.log).toEqual(["open"]);
  });

  test("refuses a press whose effect only the native side knows", async () => {
    const app = await logged(({ NativeComponentRegistry, Pressable, View }, note) => {
      const Native = NativeComponentRegistry.get("FancyButton", () => ({ uiViewClassName: "FancyButton" }));
      return (
        <View>
          <Native accessible accessibilityRole="button" accessibilityLabel="Fancy" />
          <View accessible aria-label="Card">
            <Pressable accessible={false} focusable={false} onPress={note("sent")} />
          </View>
        </View>
      );
    });
    for (const name of ["Fancy", "Card"])
      expect((await app.fail(done(activate(label(name))))).kind).toBe("unsupported");
    expect(app.log).toEqual([]);
  });

  test("toggles, adjusts and runs custom actions", async () => {
    const app = await launch(platform, () => {
      const [wifi, setWifi] = React.useState(false);
      const [volume, setVolume] = React.useState(5);
      const next = { increment: volume + 1, decrement: volume - 1, mute: 0 };
      return (
        <RN.View>
          <RN.Switch accessibilityLabel="Wi-Fi" value={wifi} onValueChange={setWifi} />
          <RN.View
            accessible
            role="slider"
            aria-label="Volume"
            aria-valuetext={`${volume}`}
            accessibilityActions={[{ name: "increment" }, { name: "decrement" }, { name: "mute", label: "Silence" }]}
            onAccessibilityAction={({ nativeEvent }) => setVolume(next[nativeEvent.actionName])}
          />
        </RN.View>
      );
    });
    await app.run(
      activate(label("Wi-Fi")).expect(updated(label("Wi-Fi"), traits("checked"))),
      increment(label("Volume")).expect(updated(label("Volume"), value("6"))),
      decrement(label("Volume")).expect(updated(label("Volume"), value("5"))),
      customAction("silence", label("Volume")).expect(updated(label("Volume"), value("0"))),
    );
  });

  test("types key by key, into what the app makes of each", async () => {
    const seen = [];
    const app = await launch(platform, () => {
      const [digits, setDigits] = React.useState("");
      const change = (text) => (seen.push(text), setDigits(text.replace(/\D/g, "")));
      return <RN.TextInput testID="pin" value={digits} onChangeText={change} maxLength={3} />;
    });
    const pin = identifier("pin");
    await app.run(typeText("1a234", { into: pin }).expect(updated(pin, value("123")), focused(pin)));
    expect(seen).toEqual(["1", "1a", "12", "123"]);
    await app.run(press("Backspace").expect(updated(pin, value("12"))), done(typeText("9x", { replace: true })));
    expect(app.phone.fabric.textOf("pin")).toBe("9");
    await app.run(done(dismissKeyboard()));
    expect(app.device.mirror.focus).toBe(0);
  });

  test("follows an uncontrolled field through typing, submitting and clearing", async () => {
    const app = await logged(({ TextInput }, _note, log) => {
      const field = React.useRef(null);
      const submit = ({ nativeEvent }) => (log.push(nativeEvent.text), field.current.clear());
      return (
        <TextInput
          ref={field}
          testID="chat"
          defaultValue="Hi"
          onFocus={() => log.push("focus")}
          onSubmitEditing={submit}
        />
      );
    });
    const chat = identifier("chat");
    await app.run(activate(chat).expect(focused(chat)));
    await app.run(done(press("Space")), typeText("👋").expect(updated(chat, value("Hi 👋"))));
    expect(app.phone.fabric.textOf("chat")).toBe("Hi 👋");
    await app.run(press("Enter").expect(disappeared(value("Hi 👋"))), done(typeText("again\n", { into: chat })));
    expect(app.log).toEqual(["focus", "Hi 👋", "focus", "again"]);
  });

  test("keeps what is typed into a secure field out of the receipt", async () => {
    const app = await logged(({ TextInput, View }) => (
      <View>
        <TextInput aria-label="Password" secureTextEntry />
        <TextInput aria-label="Card" autoComplete="cc-number" />
        <TextInput aria-label="Code" autoComplete="one-time-code" textContentType="none" />
      </View>
    ));
    const receipt = await app.run(
      typeText("hunter2-horse", { into: label("Password") }).expect(updated(label("Password"), value("hunter2-horse"))),
      done(typeText("4242424242", { into: label("Card") })),
      done(typeText("90817263", { into: label("Code") })),
    );
    expect(JSON.stringify(receipt) + formatReceipt(receipt)).not.toMatch(/hunter|424242|908172/);
  });

  test("opens, chooses from and dismisses a Modal, which obscures the rest", async () => {
    const app = await launch(platform, () => {
      const [open, setOpen] = React.useState(false);
      const [size, setSize] = React.useState("Small");
      return (
        <RN.View>
          <RN.Text role="heading">Order</RN.Text>
          <RN.Pressable
            role="combobox"
            aria-label="Size"
            aria-valuetext={size}
            aria-expanded={open}
            onPress={() => setOpen(true)}
          />
          <RN.Modal visible={open} onRequestClose={() => setOpen(false)}>
            <RN.Text role="heading">Sizes</RN.Text>
            <RN.Pressable role="menuitem" aria-label="Large" onPress={() => (setSize("Large"), setOpen(false))} />
          </RN.Modal>
        </RN.View>
      );
    });
    const receipt = await app.run(
      activate(label("Size")).expect(screenChanged("Sizes"), obscured(label("Size"))),
      dismiss().expect(screenChanged("Order")),
      choose("Large", { from: label("Size") }).expect(updated(label("Size"), value("Large"))),
    );
    expect(formatReceipt(receipt)).not.toContain('- "Order"');
  });

  test("dismisses by the escape gesture or the Back button, and never leaves the app", async () => {
    const app = await launch(platform, () => {
      const [deep, setDeep] = React.useState(true);
      const back = () => (setDeep(false), deep);
      React.useEffect(() => RN.BackHandler.addEventListener("hardwareBackPress", back).remove);
      return (
        <RN.View onAccessibilityEscape={deep ? back : undefined}>
          <RN.Text role="heading">{deep ? "Details" : "Home"}</RN.Text>
        </RN.View>
      );
    });
    await app.run(dismiss().expect(screenChanged("Home")));
    expect((await app.fail(done(dismiss()))).kind).toBe("unsupported");
    expect(app.phone.calls.map(({ method }) => method)).not.toContain("invokeDefaultBackPressHandler");
  });

  test("answers an Alert, and shows one for real that is left open", async () => {
    const app = await logged(({ Alert, Button }, note) => (
      <Button
        title="Remove"
        onPress={() => Alert.alert("Sure?", "For good.", [{ text: "No" }, { text: "Yes", onPress: note("yes") }])}
      />
    ));
    const shown = () => app.phone.calls.filter(({ method }) => /alert/i.test(method));
    const ask = activate(label("Remove")).expect(screenChanged("Sure?"), count(role("button"), 2));
    await app.run(ask, activate(label("Yes")).expect(disappeared(label("For good."))), ask);
    expect([app.log, shown()]).toEqual([["yes"], []]);
    app.agent.stop();
    expect(shown()).toHaveLength(1);
  });

  test("hears announcements, and live regions only on Android", async () => {
    const app = await launch(platform, () => {
      const [saves, setSaves] = React.useState(0);
      return (
        <RN.View>
          <RN.Button title="Speak" onPress={() => RN.AccessibilityInfo.announceForAccessibility("Hello")} />
          <RN.Button title="Save" onPress={() => setSaves(saves + 1)} />
          <RN.View aria-live="assertive">{saves > 0 && <RN.Text>Saved</RN.Text>}</RN.View>
        </RN.View>
      );
    });
    const speak = activate(label("Speak")).expect(notification("Hello"));
    await app.run(speak, speak);
    const save = await app.run(activate(label("Save")).expect(appeared(label("Saved"))));
    expect(formatReceipt(save).includes('announced "Saved"')).toBe(platform === "android");
  });

  test("reports what a handler throws", async () => {
    const app = await logged(({ Button }) => <Button title="Crash" onPress={() => JSON.parse("{boom")} />);
    const { text } = await app.fail(activate(label("Crash")).expect(never, soon));
    expect(text).toContain("JSON");
    await app.run(waitFor(exists(label("Crash"))));
  });
});
