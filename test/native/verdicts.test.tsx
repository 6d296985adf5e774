// What a broken app must not get away with, and the words of the language that are new on a phone.
import { describe, expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

const SOON = "{ timeout: 300 }";

describe.each(platforms)("on %s", (platform) => {
  test("a row behind a Modal is obscured, and missing once it is deleted", async () => {
    const { check } = await launch(platform, () => {
      const [stage, setStage] = React.useState(0);
      return (
        <RN.View>
          {stage < 2 && <RN.Text>Milk</RN.Text>}
          <RN.Button title="Delete" onPress={() => setStage(1)} />
          <RN.Modal visible={stage > 0} animationType="none">
            <RN.Button title="Retry" onPress={() => setStage(2)} />
          </RN.Modal>
        </RN.View>
      );
    });
    await check(`activate(label("Delete")).expect(obscured(label("Milk")))`);
    await check(`waitFor(missing(label("Milk")), ${SOON})`, "timedOut");
    await check(`activate(label("Retry")).expect(missing(label("Milk")))`);
  });

  test("a screen under a modal screen is obscured", async () => {
    const { check } = await launch(platform, ({ global }) => {
      const { NavigationContainer, createNativeStackNavigator } = global.kit.navigation;
      const [Stack] = React.useState(createNativeStackNavigator);
      return (
        <NavigationContainer>
          <Stack.Navigator>
            <Stack.Screen name="Cart">
              {({ navigation }) => <RN.Button title="Milk" onPress={() => navigation.push("Failed")} />}
            </Stack.Screen>
            <Stack.Screen name="Failed" options={{ presentation: "modal" }}>
              {() => <RN.Text>Could not delete</RN.Text>}
            </Stack.Screen>
          </Stack.Navigator>
        </NavigationContainer>
      );
    });
    await check(`activate(label("Milk")).expect(screenChanged("Failed"), obscured(label("Milk")))`);
    await check(`waitFor(missing(label("Milk")), ${SOON})`, "timedOut");
    await check(`back().expect(screenChanged("Cart"), exists(label("Milk")))`);
    await check(`back()`, "unsupported");
  });

  test("no absence is proved while the app shows nothing yet", async () => {
    let load;
    const { check } = await launch(platform, () => {
      const [loaded, setLoaded] = React.useState(false);
      load = () => setLoaded(true);
      return loaded ? <RN.Text>Home</RN.Text> : null;
    });
    await check(`waitFor(missing(label("Error")), ${SOON})`, "timedOut");
    setTimeout(load, 100);
    await check(`waitFor(missing(label("Error")))`);
  });

  test("a row that changes places has moved", async () => {
    const { check } = await launch(platform, () => {
      const [rows, setRows] = React.useState(["Milk", "Eggs", "Tea"]);
      return (
        <RN.View>
          <RN.Button title="Sort" onPress={() => setRows(["Eggs", "Tea", "Milk"])} />
          {rows.map((row) => (
            <RN.Text key={row}>{row}</RN.Text>
          ))}
        </RN.View>
      );
    });
    await check(`activate(label("Sort")).expect(elementsChanged(), listed(role("text"), ["Eggs", "Tea", "Milk"]))`);
  });

  test("no absence is proved over a web view, or over a list that recycles its rows", async () => {
    const Recycler = ({ data, renderItem }) => (
      <RN.View>
        <RN.ScrollView>
          {data.slice(0, 3).map((item) => (
            <RN.View key={item} style={{ position: "absolute" }}>
              {renderItem({ item })}
            </RN.View>
          ))}
        </RN.ScrollView>
      </RN.View>
    );
    const { check } = await launch(platform, () => {
      const [WebView] = React.useState(() =>
        RN.NativeComponentRegistry.get("RNCWebView", () => ({ uiViewClassName: "RNCWebView" })),
      );
      const [stage, setStage] = React.useState(0);
      return (
        <RN.View>
          <RN.Button title="Next" onPress={() => setStage(stage + 1)} />
          {stage === 0 && <WebView />}
          {stage > 0 && (
            <Recycler
              data={stage === 1 ? [1, 2, 3, 4] : [1, 2]}
              renderItem={({ item }) => <RN.Text>Row {item}</RN.Text>}
            />
          )}
        </RN.View>
      );
    });
    await check(`waitFor(missing(label("Error")))`, "unsupported");
    await check(`activate(label("Next")); waitFor(missing(label("Row 4")))`, "unsupported");
    await check(`activate(label("Next")); waitFor(missing(label("Row 4")))`);
  });

  test("placeholder, level, url, setChecked and doubleClick", async () => {
    const { check } = await launch(platform, () => {
      const [on, setOn] = React.useState(true);
      const [taps, setTaps] = React.useState(0);
      return (
        <RN.View>
          <RN.Text role="heading" aria-level={3}>
            Details
          </RN.Text>
          <RN.TextInput aria-label="Email" placeholder="you@example.com" />
          <RN.Image alt="Logo" source={{ uri: "https://shop.test/logo.png" }} />
          <RN.Text role="link" href="/help" onPress={() => {}}>
            Help
          </RN.Text>
          <RN.Switch accessibilityLabel="Sync" value={on} onValueChange={setOn} />
          <RN.Switch accessibilityLabel="Stuck" value={false} />
          <RN.Pressable aria-label={`Taps ${taps}`} onPress={() => setTaps(taps + 1)} />
        </RN.View>
      );
    });
    await check(`
      waitFor(exists(element(label("Details"), level(3))));
      waitFor(exists(element(label("Email"), placeholder("you@example.com"))));
      waitFor(exists(element(label("Logo"), url("https://shop.test/logo.png"))));
      waitFor(exists(element(label("Help"), url("/help"))));
      setChecked(label("Sync"), true); setChecked(label("Sync"), false);
      doubleClick(label("Taps 0")).expect(exists(label("Taps 2")));`);
    await check(`setChecked(label("Stuck"), true).expect(exists(label("Stuck")), ${SOON})`, "expectationUnmet");
    for (const source of [
      `rightClick(label("Help"))`,
      `reload()`,
      `activate(css("a"))`,
      `activate(label("Help"), { holding: "Shift" })`,
    ]) {
      await check(source, "unsupported");
    }
  });

  test("visible and inView", async () => {
    const App = () => {
      const [opacity, setOpacity] = React.useState(0);
      return (
        <RN.View>
          <RN.Button title="Show" onPress={() => setOpacity(1)} />
          <RN.View style={{ opacity }}>
            <RN.Text>Faded</RN.Text>
          </RN.View>
          <RN.View style={{ height: 0, overflow: "hidden" }}>
            <RN.Text>Clipped</RN.Text>
          </RN.View>
          <RN.ScrollView style={{ height: 100 }}>
            <RN.View style={{ height: 500 }} />
            <RN.Text>Below</RN.Text>
          </RN.ScrollView>
        </RN.View>
      );
    };
    const { check } = await launch(platform, App);
    for (const state of [`visible(label("Faded"))`, `visible(label("Clipped"))`, `inView(label("Below"))`]) {
      await check(`waitFor(${state}, ${SOON})`, "timedOut");
    }
    await check(`
      waitFor(visible(label("Below")));
      reveal(label("Below")).expect(inView(label("Below")));
      activate(label("Show")).expect(inView(label("Faded")));`);
    const animated = await launch(platform, App, { globals: { __reanimatedModuleProxy: {} } });
    await animated.check(`waitFor(visible(label("Show")))`, "unsupported");
  });
});

test.each([{ opacity: 0 }, { position: "absolute", top: 900 }])(
  "a modal view with %j obscures nothing",
  async (style) => {
    const { check } = await launch("ios", () => {
      const [open, setOpen] = React.useState(false);
      return (
        <RN.View>
          <RN.Button title="Open" onPress={() => setOpen(true)} />
          <RN.View aria-modal style={open ? {} : style}>
            <RN.Text>Sheet</RN.Text>
          </RN.View>
        </RN.View>
      );
    });
    await check(`activate(label("Open")).expect(obscured(label("Open")))`);
  },
);

test("an action sheet and a prompt on iOS are dialogs, and a toast on Android is announced", async () => {
  const log = [];
  const App = () => (
    <RN.View>
      <RN.Button
        title="More"
        onPress={() =>
          RN.ActionSheetIOS.showActionSheetWithOptions(
            { options: ["Cancel", "Delete"], cancelButtonIndex: 0 },
            (index) => log.push(index),
          )
        }
      />
      <RN.Button
        title="Rename"
        onPress={() => RN.Alert.prompt("Name?", "", (text) => log.push(text), "plain-text", "Old")}
      />
      <RN.Button title="Save" onPress={() => RN.ToastAndroid.show("Failed", 0)} />
    </RN.View>
  );
  const ios = await launch("ios", App);
  await ios.check(`
    activate(label("More")).expect(obscured(label("More"))); activate(label("Delete"));
    activate(label("More")); dismiss();
    activate(label("Rename")).expect(screenChanged("Name?")); activate(label("OK"));`);
  expect(log).toEqual([1, 0, "Old"]);
  const android = await launch("android", App);
  await android.check(`activate(label("Save")).expect(notification("Failed"))`);
});
