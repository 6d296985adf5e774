import { activate, exists, focused, label, typeText, waitFor } from "button-heist";
import { describe, expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

const fill = { position: "absolute", top: 0, right: 0, bottom: 0, left: 0 };
const scrim = { ...fill, backgroundColor: "#0008" };
const press = (name) => activate(label(name)).withoutExpectation("the test looks at the handlers");
const refused = (name) => activate(label(name)).expect(exists(label("never")), { timeout: 1500 });

describe.each(platforms)("covers on %s", (platform) => {
  /** One box for each scene, which draws something around or over that box's button. */
  async function show(scenes) {
    const pressed = [];
    const button = (name) => (
      <RN.Pressable
        role="button"
        aria-label={name}
        style={{ width: 100, height: 40 }}
        onPress={() => pressed.push(name)}
      />
    );
    const boxes = () =>
      Object.entries(scenes).map(([name, scene]) => h(RN.View, { key: name }, ...scene(button(name))));
    const app = await launch(platform, () => <RN.View>{boxes()}</RN.View>);
    await app.run(waitFor(exists(label(Object.keys(scenes)[0]))));
    return { pressed, ...app };
  }

  test("a covered control isn't pressed, and its cover is named", async () => {
    const app = await show({
      Scrim: (button) => [
        button,
        <RN.View testID="busy" style={scrim}>
          <RN.Text>Wait</RN.Text>
        </RN.View>,
      ],
      Raised: (button) => [<RN.TouchableOpacity aria-label="Close" style={{ ...fill, zIndex: 1 }} />, button],
    });
    for (const [name, cover] of [
      ["Scrim", 'the view with testID "busy"'],
      ["Raised", '"Close"'],
    ]) {
      const { kind, text } = await app.fail(refused(name));
      expect([kind, text]).toEqual(["elementCovered", expect.stringContaining(`covered by ${cover}`)]);
    }
    expect(app.pressed).toEqual([]);
  });

  test("what a finger may get past is no cover", async () => {
    const over = (props) => (button) => [button, <RN.View {...props} />];
    const scenes = {
      Behind: (button) => [<RN.View style={scrim} />, button],
      Half: over({ style: { ...scrim, left: 20 } }),
      Unpainted: over({ style: fill }),
      Clear: over({ style: { ...fill, backgroundColor: "transparent" } }),
      Untouchable: over({ style: scrim, pointerEvents: "none" }),
      Hollow: over({ style: scrim, pointerEvents: "box-none" }),
      Sliding: over({ style: { ...scrim, transform: [{ translateX: 0 }] } }),
      Paged(button) {
        const Pager = RN.NativeComponentRegistry.get("Pager", () => ({ uiViewClassName: "Pager" }));
        return [
          <Pager>
            {button}
            <RN.View style={scrim} />
          </Pager>,
        ];
      },
      Clipped: (button) => [
        button,
        <RN.View style={{ ...fill, right: 30, overflow: "hidden" }}>
          <RN.View style={{ ...scrim, right: -30 }} />
        </RN.View>,
      ],
      ...(platform === "android" && {
        Drawer: (button) => [
          <RN.DrawerLayoutAndroid
            drawerWidth={200}
            renderNavigationView={() => null}
            style={{ width: 200, height: 40 }}
          >
            {button}
          </RN.DrawerLayoutAndroid>,
        ],
      }),
      ...(platform === "ios" && {
        Faded: over({ style: { ...scrim, opacity: 0 } }),
        Fading: (button) => [button, <RN.Animated.View style={{ ...scrim, opacity: new RN.Animated.Value(1) }} />],
      }),
    };
    const app = await show(scenes);
    await app.run(...Object.keys(scenes).map(press));
    expect(app.pressed).toEqual(Object.keys(scenes));
  });

  test("a press waits for its cover to go", async () => {
    let uncover;
    function Busy() {
      const [busy, setBusy] = React.useState(true);
      uncover = () => setBusy(false);
      return busy && <RN.View style={scrim} />;
    }
    const app = await show({ Pay: (button) => [button, <Busy />] });
    const whenCovered = [];
    app.device.subscribe(({ type }) => type === "covered" && (whenCovered.push([...app.pressed]), uncover()));
    await app.run(press("Pay"));
    expect([whenCovered, app.pressed]).toEqual([[[]], ["Pay"]]);
  });

  test("a control is scrolled out from under a sheet", async () => {
    const gap = (height) => <RN.View style={{ height }} />;
    const app = await show({
      Row: (button) => [
        <RN.ScrollView testID="list" style={{ height: 400 }}>
          {gap(300)}
          {button}
          {gap(900)}
        </RN.ScrollView>,
        <RN.View style={{ ...scrim, top: 100 }} />,
      ],
    });
    await app.run(press("Row"));
    expect([app.pressed, app.phone.fabric.offsetOf("list").y]).toEqual([["Row"], 300]);
  });

  test("a covered field that has the keyboard takes text", async () => {
    const app = await launch(platform, () => (
      <RN.View>
        <RN.TextInput aria-label="Digits" autoFocus />
        <RN.View style={scrim} />
      </RN.View>
    ));
    await app.run(waitFor(focused(label("Digits"))), typeText("12", { into: label("Digits") }));
    expect(app.outline()).toEqual([expect.stringContaining("=12")]);
  });
});
