import { activate, appeared, exists, identifier, label, missing, reveal, waitFor, within } from "button-heist";
import { describe, expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

const numbers = (length) => Array.from({ length }, (_, index) => index);
const patiently = { timeout: 40_000 };

describe.each(platforms)("lists on %s", (platform) => {
  /** `list` gets a function that renders a row, whose press shows its number. */
  const open = (list) =>
    launch(platform, () => {
      const [picked, setPicked] = React.useState();
      const row = ({ item }) => (
        <RN.Pressable
          key={item}
          role="button"
          aria-label={`Row ${item}`}
          style={{ height: 100 }}
          onPress={() => setPicked(item)}
        />
      );
      return (
        <RN.View>
          {picked !== undefined && <RN.Text>Picked {picked}</RN.Text>}
          {list(row)}
        </RN.View>
      );
    });
  const pick = (item) => activate(label(`Row ${item}`)).expect(appeared(label(`Picked ${item}`)), patiently);
  const flatList = (props) => (row) => (
    <RN.FlatList testID="list" data={numbers(300)} renderItem={row} windowSize={5} {...props} />
  );

  test("finds a FlatList's rows below and above those that are rendered", async () => {
    const app = await open(flatList());
    await app.run(pick(250));
    const { y } = app.phone.fabric.offsetOf("list");
    expect(25_050 - y).toBeGreaterThanOrEqual(0);
    expect(25_050 - y).toBeLessThanOrEqual(800);
    expect(app.outline().join()).not.toContain('"Row 30"');
    await app.run(pick(30));
  });

  test("proves a row absent only after every row, and scrolls back", async () => {
    const app = await open(flatList({ data: numbers(120) }));
    const row = (item) => within(identifier("list"), label(`Row ${item}`));
    await app.run(waitFor(missing(row(120)), patiently));
    expect(app.phone.fabric.commands.some(({ name, args }) => name === "scrollTo" && args[1] > 5000)).toBe(true);
    expect(app.phone.fabric.offsetOf("list").y).toBe(0);
    await app.fail(waitFor(missing(row(119)), { timeout: 3000 }));
  });

  test("a row that isn't rendered is not missing behind a modal", async () => {
    const app = await open((row) => (
      <RN.View>
        {flatList({ data: numbers(60) })(row)}
        <RN.Modal visible>
          <RN.Text>It failed</RN.Text>
        </RN.Modal>
      </RN.View>
    ));
    await app.check(`when(missing(label("Row 59")), fail("It is there")); waitFor(missing(label("Row 60")))`);
  });

  test("searches a SectionList, and a list that loads more at its end", async () => {
    const sections = numbers(10).map((section) => ({ data: numbers(10).map((item) => section * 10 + item) }));
    const sectioned = await open((row) => <RN.SectionList sections={sections} renderItem={row} windowSize={3} />);
    await sectioned.run(pick(95));
    const paged = await open((row) => {
      const [length, setLength] = React.useState(20);
      return flatList({
        data: numbers(length),
        onEndReached: () => setLength(length + 20),
        onEndReachedThreshold: 0.1,
      })(row);
    });
    await paged.run(pick(70));
  });

  test("searches a list with React Native's default window, and one that scrolls sideways", async () => {
    const tall = await open(
      flatList({ windowSize: undefined, renderItem: ({ item }) => <RN.Text>Row {item}</RN.Text> }),
    );
    await tall.run(waitFor(exists(within(identifier("list"), label("Row 299"))), patiently));
    const wide = await open((row) => {
      const renderItem = (info) => <RN.View style={{ width: 100 }}>{row(info)}</RN.View>;
      return flatList({ horizontal: true, renderItem })(row);
    });
    await wide.run(pick(60));
    const left = 6000 - wide.phone.fabric.offsetOf("list").x;
    expect(left >= 0 && left <= 400).toBe(true);
  });

  test("reveals a ScrollView's row, unless scrolling is off", async () => {
    const scrollView = (props) => (row) => (
      <RN.ScrollView testID="list" {...props}>
        {numbers(50).map((item) => row({ item }))}
      </RN.ScrollView>
    );
    const free = await open(scrollView());
    await free.run(reveal(label("Row 30")).expect(exists(label("Row 30"))));
    expect(free.phone.fabric.offsetOf("list").y).toBe(2650);

    const locked = await open(scrollView({ scrollEnabled: false }));
    await locked.run(pick(2));
    expect((await locked.fail(pick(30))).text).toContain("scrollEnabled={false}");
    expect(locked.phone.fabric.commands).toEqual([]);
  });

  test("doesn't search a FlatList whose scrolling is off", async () => {
    const app = await open(flatList({ scrollEnabled: false }));
    const { kind } = await app.fail(activate(label("Row 250")).expect(exists(label("Picked 250")), { timeout: 1500 }));
    expect([kind, app.phone.fabric.commands]).toEqual(["elementNotFound", []]);
  });
});
