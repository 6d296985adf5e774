import { activate, exists, label, missing, waitFor } from "button-heist";
import { describe, expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

const press = () => {};

describe.each(platforms)("the tree on %s", (platform) => {
  const on = (choices) => choices[platform];

  async function read(render) {
    const app = await launch(platform, () => <RN.View>{render(RN)}</RN.View>);
    await app.run(waitFor(missing(label("nothing"))));
    return app;
  }
  const outlineOf = async (render) => (await read(render)).outline();

  test("hoists wrappers, merges nested text, and leaves out LogBox", async () => {
    const app = await read(({ View, Text }) => (
      <View>
        <Text role="heading">Title</Text>
        <View testID="card">
          <View>
            <Text accessibilityRole="header">Part</Text>
            <Text>
              Total <Text>{5}</Text>. <Text onPress={press}>Details</Text>
            </Text>
          </View>
        </View>
        <Text> </Text>
      </View>
    ));
    app.phone.global.console.error("shown by LogBox");
    await app.run(waitFor(missing(label("shown by LogBox"))));
    expect(app.outline()).toEqual([
      'heading1 "Title"',
      "generic #card",
      '  heading2 "Part"',
      '  text "Total 5. Details"',
      '    link "Details" {activate}',
    ]);
  });

  test("groups an accessible view, in which only Android keeps controls", async () => {
    const tree = await outlineOf(({ Pressable, Text }) => (
      <Pressable role="button" accessibilityHint="Opens it">
        <Text>{"\uF101"}</Text>
        <Text>Milk</Text>
        <Text aria-label="two dollars">$2</Text>
        <Text aria-hidden>›</Text>
        <Pressable role="button" aria-label="Delete" />
      </Pressable>
    ));
    expect(tree).toEqual(
      on({
        ios: ['button "Milk, two dollars, Delete" (Opens it) {activate}'],
        android: ['button "Milk, two dollars" (Opens it) {activate}', '  button "Delete" {activate}'],
      }),
    );
  });

  test("obeys its own platform's ways of hiding", async () => {
    const tree = await outlineOf(({ View, Text }) =>
      Object.entries({
        aria: { "aria-hidden": true },
        ios: { accessibilityElementsHidden: true },
        android: { importantForAccessibility: "no-hide-descendants" },
        self: { importantForAccessibility: "no", accessible: true, "aria-label": "group" },
        display: { style: [{ flex: 1 }, { display: "none" }] },
      }).map(([name, props]) => (
        <View key={name} {...props}>
          <Text>{name}</Text>
        </View>
      )),
    );
    expect(tree).toEqual(on({ ios: ['text "android"', 'generic "group"'], android: ['text "ios"', 'text "self"'] }));
  });

  test("leaves out what Activity and Suspense hide", async () => {
    const never = new Promise(() => {});
    const Late = () => React.use(never);
    const tree = await outlineOf(({ View, Text }) => (
      <View>
        <React.Activity mode="hidden">
          <Text>Away</Text>
        </React.Activity>
        <React.Suspense fallback={<Text>Loading</Text>}>
          <Late />
        </React.Suspense>
      </View>
    ));
    expect(tree).toEqual(['text "Loading"']);
  });

  test("gives roles, states, values and actions", async () => {
    const actions = [{ name: "increment" }, { name: "decrement" }, { name: "reset", label: "Start over" }];
    const tree = await outlineOf(({ Button, Image, Pressable, Switch, TextInput, View }) => (
      <View>
        <Button title="OK" disabled />
        <Pressable role="checkbox" accessibilityRole="link" aria-label="All" aria-checked="mixed" />
        <Pressable role="button" aria-label="More" aria-expanded={false} aria-busy aria-selected />
        <Switch accessibilityLabel="Wi-Fi" value />
        <View
          accessible
          accessibilityRole="adjustable"
          aria-label="Volume"
          accessibilityValue={{ min: 0, max: 20, now: 5 }}
          accessibilityActions={actions}
        />
        <Image alt="Logo" source={{ uri: "logo" }} />
        <Image source={{ uri: "decoration" }} />
        <TextInput placeholder="Notes" defaultValue="Hi" multiline readOnly />
      </View>
    ));
    expect(tree).toEqual([
      'button "OK" [notEnabled] {activate}',
      'checkbox "All" [mixed] {activate}',
      'button "More" [busy collapsed selected] {activate}',
      'switch "Wi-Fi" [checked] {activate}',
      `slider "Volume" =${on({ ios: "25%", android: "5" })} {increment decrement Start over}`,
      'image "Logo"',
      'textbox "Notes" =Hi [readOnly textArea] {activate}',
    ]);
  });

  test("takes props of the wrong type as text", async () => {
    const tree = await outlineOf(({ Pressable, Text, View }) => (
      <View>
        <Text role="heading" aria-level="3" testID={7}>
          Part
        </Text>
        <Pressable role={false} accessibilityValue={{ text: 2 }}>
          <View aria-label={12} />
        </Pressable>
      </View>
    ));
    expect(tree).toEqual(['heading3 "Part" #7', 'generic "12" =2 {activate}']);
  });

  test("takes a name from accessibilityLabelledBy only on Android", async () => {
    const tree = await outlineOf(({ View, Text, TextInput }) => (
      <View>
        <Text nativeID="name">Name</Text>
        <TextInput accessibilityLabelledBy="name" />
      </View>
    ));
    expect(tree).toEqual(
      on({
        ios: ['text "Name" #name', "textbox {activate typeText}"],
        android: ['textbox "Name" {activate typeText}'],
      }),
    );
  });

  test("shows only the top Modal, wherever it is rendered", async () => {
    const tree = await outlineOf(({ Modal, Pressable, Text, View }) => (
      <Pressable>
        <Text>Behind</Text>
        <Modal>
          <View role="alertdialog" aria-label="Sure?">
            <Text>Inside</Text>
          </View>
        </Modal>
      </Pressable>
    ));
    expect(tree).toEqual(["generic", '  alertdialog "Sure?"', '    text "Inside"']);
  });

  test("obeys accessibilityViewIsModal only on iOS", async () => {
    const tree = await outlineOf(({ Text, View }) => (
      <View>
        <Text>Behind</Text>
        <View aria-modal>
          <Text role="heading">Sheet</Text>
        </View>
      </View>
    ));
    expect(tree).toEqual(
      on({ ios: ['dialog "Sheet"', '  heading2 "Sheet"'], android: ['text "Behind"', 'heading1 "Sheet"'] }),
    );
  });

  test("says what hides an element that a step misses", async () => {
    const app = await read(({ Pressable, Text, View }) => (
      <View>
        <View testID="drawer" style={{ display: "none" }}>
          <Pressable role="button" aria-label="Log out" />
        </View>
        <Pressable aria-label="Row">
          <Text>Price</Text>
        </Pressable>
      </View>
    ));
    const hidden = await app.fail(activate(label("Log out")).expect(exists(label("Row")), { timeout: 500 }));
    expect(hidden.text).toContain('display: none on the view with testID "drawer"');
    const merged = await app.fail(waitFor(exists(label("Price")), { timeout: 500 }));
    expect(merged.text).toContain('the accessible view "Row"');
  });
});
