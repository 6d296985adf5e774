// Interfaces of any size, in the shapes that make code quadratic or overflow its stack.
import * as h from "../../src/dsl/index.ts";
import { formatReceipt } from "../../src/reporters/text.ts";
import { viewRun } from "../../src/reporters/view.ts";
import { scripted } from "../runtime/scripted.ts";

const button = { role: "button", traits: ["button"], actions: ["activate"] };
const go = { ...button, id: 1, parent: 0, after: 0, label: "Go" };
const list = { id: 2, parent: 0, after: 1, role: "list", label: "Rows" };
const times = (size: number, make: (id: number) => object) => Array.from({ length: size }, (_, at) => make(at + 10));
const sibling = (id: number) => ({ id, parent: 2, after: id === 10 ? 0 : id - 1 });
const nested = (id: number) => ({ id, parent: id === 10 ? 2 : id - 1, after: 0 });

export const shapes = {
  siblings: (size: number) => times(size, (id) => ({ ...sibling(id), ...button, label: `Row ${id}` })),
  twins: (size: number) => times(size, (id) => ({ ...sibling(id), ...button, label: "Row" })),
  nested: (size: number) => times(size, (id) => ({ ...nested(id), role: "group", label: `Row ${id}` })),
  wrappers: (size: number) =>
    times(size, (id) => ({ ...nested(id), role: "generic", ...(id > size + 7 && { ...button, label: "Row" }) })),
  passwords: (size: number) =>
    times(size, (id) => ({ ...sibling(id), role: "textbox", label: `Row ${id}`, secret: true, value: `word-${id}` })),
};

const row = h.label(h.prefix("Row"));
const press = h.activate(h.label("Go"));
const dialog = { id: 3, parent: 0, after: 2, role: "dialog", label: "Sure?" };

/** For each: the nodes at first, the patches that an action brings, the steps, and the verdict. */
export const scenes = {
  arrive: (nodes) => [[], [{ put: nodes }], press.expect(h.appeared(row)), "passed"],
  leave: (nodes) => [nodes, [{ remove: nodes.map(({ id }) => id) }], press.expect(h.disappeared(row)), "passed"],
  "leave with their dialog": (nodes) => [
    [{ ...list, role: "dialog" }, ...nodes],
    [{ remove: [2, ...nodes.map(({ id }) => id)] }],
    press.expect(h.disappeared(row)),
    "passed",
  ],
  "arrive one by one": (nodes) => [[], nodes.map((node) => ({ put: [node] })), press.expect(h.appeared(row)), "passed"],
  change: (nodes) => [
    nodes,
    [{ put: nodes.map((node) => ({ ...node, hint: "New" })) }],
    press.expect(h.updated(row, h.hint("New"))),
    "passed",
  ],
  "leave behind a dialog": (nodes) => [
    nodes,
    [
      { put: [dialog], overlay: { layers: [3], exposed: [3] } },
      { remove: nodes.map(({ id }) => id) },
      { remove: [3], overlay: null },
    ],
    press.expect(h.disappeared(row)),
    "passed",
  ],
  "are announced": (nodes) => [
    [],
    [{ announcements: nodes.map(({ id }) => ({ text: `Row ${id}`, priority: "polite" })) }],
    press.expect(h.notification("None")),
    "expectationUnmet",
  ],
  "are counted": (nodes) => [
    nodes,
    [],
    h.waitFor(h.count(h.within(h.label("Rows"), row), nodes.filter((node) => node.label).length)),
    "passed",
  ],
  "are searched": (nodes) => [nodes, [], h.waitFor(h.exists(h.container(h.role("list"), h.having(row)))), "passed"],
  "are missed": (nodes) => [nodes, [], h.activate(h.label("Rov 1")), "elementNotFound"],
  "are ambiguous": (nodes) => [nodes, [], h.activate(row), "ambiguousTarget"],
  "don't go": (nodes) => [nodes, [], press.expect(h.missing(row)), "expectationUnmet"],
};

/** Runs a scene, and makes all that is made of a receipt. */
export async function play(scene: keyof typeof scenes, nodes: object[]) {
  const [first, patches, steps, want] = scenes[scene](nodes);
  const { heist, device } = scripted({ put: [go, list, ...first] }, () => patches);
  const receipt = await heist(steps);
  const text = formatReceipt(receipt);
  const view = JSON.stringify(viewRun(receipt, () => undefined));
  return { device, want, got: receipt.failure?.kind ?? receipt.status, text, view };
}
