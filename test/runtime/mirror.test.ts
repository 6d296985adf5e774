import fc from "fast-check";
import { expect, test } from "vitest";
import { TreeWriter } from "../../src/protocol/tree-writer.ts";
import { Mirror } from "../../src/runtime/mirror.ts";
import { findAll } from "../../src/runtime/resolve.ts";
import { flatten } from "./scripted.ts";

const seeded = { seed: 20270102, numRuns: 300 };

/** Any arrangement of some of twelve nodes, so that two in a row differ by moves too. */
const forest = fc
  .uniqueArray(
    fc.record({ id: fc.integer({ min: 1, max: 12 }), label: fc.constantFrom("a", "A", "ab", "c"), under: fc.nat() }),
    { selector: ({ id }) => id },
  )
  .map((rows) => {
    const made = [{ children: [] }];
    for (const { under, ...node } of rows) {
      const item = { ...node, role: "group", children: [] };
      made[under % made.length].children.push(item);
      made.push(item);
    }
    return made[0].children;
  });

const read = (mirror, nodes = mirror.roots()) =>
  nodes.map(({ id, label, role }) => ({ id, label, role, children: read(mirror, mirror.childrenOf(id)) }));

const labelled = (mode, value) => ({ checks: [{ kind: "label", match: { mode, value } }] });

test("after any patches, the mirror and its indexes equal a fresh capture", () => {
  fc.assert(
    fc.property(fc.array(forest), (trees) => {
      const [writer, mirror] = [new TreeWriter(), new Mirror()];
      for (const tree of trees) {
        const nodes = flatten(tree);
        writer.replace(nodes);
        mirror.apply(writer.take());
        expect(read(mirror)).toEqual(tree);
        const found = (target) => mirror.inReadingOrder(findAll(mirror, target));
        expect(found(labelled("exact", "a"))).toEqual(nodes.filter(({ label }) => /^a$/i.test(label)));
        expect(found(labelled("prefix", "a"))).toEqual(nodes.filter(({ label }) => label !== "c"));
      }
    }),
    seeded,
  );
});

test("the page behind an overlay stays as it was seen, and catches up when it returns", () => {
  const dialog = (label) => ({
    id: 50,
    role: "dialog",
    label: "Box",
    children: [{ id: 51, role: "text", label, children: [] }],
  });
  const overlay = { layers: [50], exposed: [50] };
  fc.assert(
    fc.property(forest, fc.array(forest, { minLength: 1 }), (first, later) => {
      const writer = new TreeWriter();
      let mirror = new Mirror();
      const show = (tree, rest) => {
        writer.replace(flatten(tree));
        return mirror.apply({ ...writer.take(), ...rest });
      };
      show(first);
      later.forEach((tree, index) => {
        const { changes } = show([...tree, dialog(`Text ${index}`)], index === 0 ? { overlay } : {});
        expect(changes.every(({ id }) => id >= 50)).toBe(true);
        expect(read(mirror)).toEqual([dialog(`Text ${index}`)]);
        expect([...mirror.all()].filter(({ id }) => id < 50).sort((a, b) => a.id - b.id)).toEqual(
          flatten(first).sort((a, b) => a.id - b.id),
        );
        mirror = Mirror.from(JSON.parse(JSON.stringify(mirror.snapshot())));
      });
      show(later.at(-1), { overlay: null });
      expect(read(mirror)).toEqual(later.at(-1));
      expect(mirror.size).toBe(flatten(later.at(-1)).length);
    }),
    seeded,
  );
});
