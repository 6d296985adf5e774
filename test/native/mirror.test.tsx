import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Mirror } from "../../src/runtime/mirror.ts";
import { boot, h, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

const words = fc.constantFrom("", "Milk", "Eggs", "Pay");
const props = fc.oneof(
  fc.constant({}),
  fc.constantFrom(
    { accessible: true },
    { accessible: false },
    { "aria-hidden": true },
    { "aria-modal": true },
    { "aria-live": "polite" },
    { importantForAccessibility: "no" },
    { style: { display: "none" } },
    { role: "heading" },
    { role: "dialog" },
    { role: "status" },
    { role: "list", testID: "list" },
    { "aria-label": "Named" },
    { nativeID: "name" },
    { accessibilityLabelledBy: "name", accessible: true },
  ),
);
const kinds = fc.constantFrom("View", "View", "View", "Text", "Text", "Pressable", "Modal", "Activity", "TextInput");
const spec = fc.record({ kind: kinds, props, text: words });
const edit = fc.record({
  verb: fc.constantFrom("add", "add", "add", "set", "set", "remove", "reverse"),
  spec,
  at: fc.nat(),
});
/** Several commits can come between two flushes. */
const history = fc.array(fc.array(edit, { minLength: 1, maxLength: 4 }), { minLength: 4, maxLength: 12 });

/** Each item renders by itself, so that a commit leaves the rest of the fibers alone. */
function Item({ item }) {
  [, item.render] = React.useReducer((count) => count + 1, 0);
  const children = item.children.map((child) => (child.element ??= <Item key={child.key} item={child} />));
  const { kind, props, text } = item;
  if (kind === "Activity") return <React.Activity mode={text ? "visible" : "hidden"}>{children}</React.Activity>;
  if (kind === "TextInput") return <RN.TextInput {...props} value={text} />;
  return h(RN[kind], props, kind === "Text" ? text : null, children);
}

const itemsOf = (item) => [item, ...item.children.flatMap(itemsOf)];

/** The whole tree with places in it for ids, which differ between readers. */
function shapeOf(nodes, { overlay }) {
  const order = [];
  const under = (parent) => {
    const next = new Map(nodes.filter((node) => node.parent === parent).map((node) => [node.after, node]));
    const shapes = [];
    for (let node = next.get(0); node; node = next.get(node.id)) {
      order.push(node.id);
      shapes.push({ ...node, id: 0, parent: 0, after: 0, children: under(node.id) });
    }
    return shapes;
  };
  const tree = under(0);
  expect(order).toHaveLength(nodes.length);
  // Which layer is on top depends on the order of opening, which a late reader can't know.
  const layers = new Set(overlay?.layers.map((id) => order.indexOf(id)));
  return JSON.parse(JSON.stringify({ tree, layers: [...layers].sort((a, b) => a - b) }));
}

describe.each(platforms)("the reader on %s", (platform) => {
  // React posts its task from a microtask, so the second task from now comes after the commit.
  const tick = () => new Promise((resolve) => setImmediate(() => setImmediate(resolve)));

  async function start(root) {
    const phone = boot(platform);
    phone.show(() => <Item item={root} />);
    while (!root.render) await tick();
    const open = () => new phone.global.kit.NativeReader({ firstId: 1, changed() {} });
    return { phone, open };
  }

  test("patches a mirror into what a fresh capture gives", async () => {
    const root = { kind: "View", props: {}, children: [] };
    const { open } = await start(root);
    const reader = open();
    const mirror = new Mirror();
    const nodes = new Map();
    let keys = 0;
    let largest = 0;

    async function commit({ verb, spec, at }) {
      const items = itemsOf(root);
      const item = items[at % items.length];
      if (verb === "add") item.children.splice(at % 3, 0, { ...spec, key: keys++, children: [] });
      if (verb === "set" && item !== root) Object.assign(item, { props: spec.props, text: spec.text });
      if (verb === "remove") item.children.splice(at % 2, 1);
      if (verb === "reverse") item.children.reverse();
      item.render?.();
      await tick();
    }

    await fc.assert(
      fc.asyncProperty(history, async (flushes) => {
        root.children = [];
        root.render();
        for (const edits of flushes) {
          for (const each of edits) await commit(each);
          const patch = reader.flush() ?? {};
          mirror.apply(patch);
          for (const id of patch.remove ?? []) expect(nodes.delete(id)).toBe(true);
          for (const node of patch.put ?? []) nodes.set(node.id, node);

          const fresh = open();
          const capture = fresh.flush();
          fresh.stop();
          expect(shapeOf([...nodes.values()], mirror)).toEqual(shapeOf(capture.put ?? [], capture));
          largest = Math.max(largest, nodes.size);
        }
      }),
      { seed: 8, numRuns: 150 },
    );
    expect(largest).toBeGreaterThan(8);
  });

  test("reads only the views on the way to a change", async () => {
    let keys = 0;
    const item = (kind, children = []) => ({ kind, props: {}, text: "Old", key: keys++, children });
    const many = (make) => Array.from({ length: 20 }, make);
    const root = item(
      "View",
      many(() =>
        item(
          "View",
          many(() => item("Text")),
        ),
      ),
    );
    const { open } = await start(root);
    const reader = open();
    await tick();
    const { put } = reader.flush();
    expect(put).toHaveLength(400);

    const read = new Set();
    for (const { id } of put) {
      const view = reader.handleOf(id);
      let { props } = view;
      Object.defineProperty(view, "props", {
        get: () => (read.add(id), props),
        set(next) {
          props = next;
        },
      });
    }
    const leaf = root.children[7].children[7];
    leaf.text = "New";
    leaf.render();
    await tick();
    expect(reader.flush()).toMatchObject({ put: [{ label: "New" }] });
    // React itself goes through the siblings of what it renders.
    expect(read.size).toBe(20);
  });
});
