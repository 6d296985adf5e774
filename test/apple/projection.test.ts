import fc from "fast-check";
import { expect, test } from "vitest";
import { itemOf } from "../../src/devices/apple/capture.ts";
import { Projection } from "../../src/devices/apple/projection.ts";
import { Mirror } from "../../src/runtime/mirror.ts";

const { forest } = fc.letrec((tie) => ({
  forest: fc.array(tie("node"), { maxLength: 4 }),
  node: fc.record({
    role: fc.constantFrom("button", "listitem", "generic"),
    label: fc.constantFrom(undefined, "a", "b", "c"),
    identifier: fc.constantFrom(undefined, "x"),
    children: fc.oneof({ maxDepth: 2 }, fc.constant([]), tie("forest")),
  }),
}));

const items = (nodes) => nodes.map(({ children, ...semantics }) => itemOf(semantics, items(children), undefined));
const moment = (nodes) => ({ capture: { roots: items(nodes), modals: [], title: "" } });

test("the patches of any captures rebuild each one, and a repeat gives none", () => {
  const property = fc.property(fc.array(forest, { minLength: 1, maxLength: 5 }), (captures) => {
    const [projection, mirror] = [new Projection(), new Mirror()];
    const read = (parent) =>
      mirror
        .childrenOf(parent)
        .map(({ id, role, label, identifier }) => ({ role, label, identifier, children: read(id) }));
    for (const nodes of captures) {
      mirror.apply(projection.take(moment(nodes)).patch ?? {});
      expect(read(0)).toEqual(nodes);
      expect(projection.take(moment(nodes))).toEqual({ busy: false });
    }
  });
  fc.assert(property, { seed: 9, numRuns: 200 });
});

test("removing one of many like rows removes that row", () => {
  const leaf = (role, label) => ({ role, label, children: [] });
  const rows = (names) =>
    names.map((name) => ({ role: "listitem", children: [leaf("text", name), leaf("button", "Remove")] }));
  const projection = new Projection();
  projection.take(moment(rows(["Milk", "Eggs", "Tea"])));
  expect(projection.take(moment(rows(["Milk", "Tea"]))).patch).toEqual({
    remove: [4, 5, 6],
    put: [{ id: 7, parent: 0, after: 1, role: "listitem" }],
  });
});
