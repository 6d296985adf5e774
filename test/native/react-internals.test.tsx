// Each private part of React and React Native that the agent reads, against the installed versions.
import { expect, test, vi } from "vitest";
import { boot, h, React, RN } from "./launch.ts";

async function show(App) {
  const phone = boot("ios");
  const { internals } = phone.global.kit;
  const hooks = new internals.Hooks();
  const events = [];
  internals.onCommit(hooks, (root, isNative) => events.push({ isNative, effects: internals.hasEffectsDue(root) }));
  internals.onEffectsRun(hooks, () => events.push("effects"));
  phone.show(App);
  await vi.waitFor(() => expect(internals.mountedRoots()).toHaveLength(1));
  const [root] = internals.mountedRoots();
  await vi.waitFor(() => expect(internals.hasRenderDue(root)).toBe(false));
  const below = (fiber) => {
    const found = [];
    internals.visitHostChildren(fiber, (child, suspended) =>
      found.push({ child, suspended }, ...(typeof child === "string" ? [] : below(child))),
    );
    return found;
  };
  const all = () => below(internals.topFiberOf(root));
  const find = (testID) =>
    all().find(({ child }) => typeof child !== "string" && internals.propsOf(child).testID === testID);
  return { internals, root, events, all, find };
}

test("views, their text, their native records and the components that render them", async () => {
  const { internals, all, find } = await show(() => (
    <RN.View>
      <RN.TouchableOpacity testID="pay" onPressIn={() => {}}>
        <RN.Text>Pay</RN.Text>
      </RN.TouchableOpacity>
      <React.Activity mode="hidden">
        <RN.Text testID="later">Later</RN.Text>
      </React.Activity>
    </RN.View>
  ));
  const { child: pay, suspended } = find("pay");
  expect([internals.hostTypeOf(pay), suspended]).toEqual(["RCTView", false]);
  expect(internals.canonicalOf(pay).nativeTag).toBe(internals.shadowNodeOf(pay).tag);
  expect(internals.canonicalOf(pay).publicInstance.focus).toBeTypeOf("function");
  expect(internals.isRenderedBy(pay, "TouchableOpacity")).toBe(true);
  expect(internals.componentPropsOf(pay).some((props) => props.onPressIn)).toBe(true);
  await vi.waitFor(() => expect(find("later").suspended).toBe(true));
  // Nothing of LogBox or the inspector is among them.
  const types = all().map(({ child }) => (typeof child === "string" ? child : internals.hostTypeOf(child)));
  expect(types.filter((type) => type !== "RCTView")).toEqual(["RCTText", "Pay", "RCTText", "Later"]);
});

test("a render that is due, a commit, its effects, and a root that an error has emptied", async () => {
  let setCount;
  const { internals, root, events, find } = await show(({ global }) => {
    const [count, set] = React.useState(0);
    setCount = set;
    React.useEffect(() => {}, [count > 0]);
    if (count === 3) throw new global.Error("Crashed");
    return (
      <RN.View>
        {React.useMemo(
          () => (
            <RN.Text testID="fixed">Fixed</RN.Text>
          ),
          [],
        )}
        <RN.Text>{count}</RN.Text>
      </RN.View>
    );
  });
  const render = async (count) => {
    await new Promise((resolve) => setImmediate(resolve));
    events.length = 0;
    React.startTransition(() => setCount(count));
    expect(internals.hasRenderDue(root)).toBe(true);
    await vi.waitFor(() => expect(events).not.toEqual([]));
  };
  const unchanged = internals.firstChildOf(find("fixed").child);
  await render(1);
  await vi.waitFor(() => expect(events).toEqual([{ isNative: true, effects: true }, "effects"]));
  await render(2);
  expect(events[0]).toEqual({ isNative: true, effects: false });
  expect(internals.firstChildOf(find("fixed").child)).toBe(unchanged);
  expect(internals.isEmpty(root)).toBe(false);
  await render(3);
  expect(internals.isEmpty(root)).toBe(true);
});

test("a VirtualizedList, its rows and its offset", async () => {
  const data = Array.from({ length: 100 }, (_, index) => `Row ${index}`);
  const { internals, all, find } = await show(() => (
    <RN.FlatList
      testID="list"
      style={{ height: 100 }}
      data={data}
      renderItem={({ item }) => <RN.Text>{item}</RN.Text>}
    />
  ));
  const { list } = internals.listPartsOf(find("list").child);
  expect(list.props.getItemCount(list.props.data)).toBe(100);
  const cells = all().flatMap(({ child }) => (typeof child !== "string" && internals.listPartsOf(child).cell) || []);
  expect(cells[1].props).toMatchObject({ cellKey: "1", index: 1 });
  list.scrollToOffset({ offset: 40, animated: false });
  await vi.waitFor(() => expect(internals.scrollOffsetOf(list)).toBe(40));
});
