// A move is a change, however the app makes it.
import fc from "fast-check";
import { expect, test } from "vitest";
import { TreeWriter } from "../../src/protocol/tree-writer.ts";
import { Mirror } from "../../src/runtime/mirror.ts";
import { movesOf } from "../../src/runtime/moves.ts";
import { flatten } from "./scripted.ts";

/** How an app numbers a row's nodes: by its key, by its place in its list, or anew at each render. */
const styles = {
  keyed: (name) => name.charCodeAt(0) * 10,
  indexed: (_name, place) => 2000 + place * 10,
  rebuilt: (_name, place, render) => 5000 + render * 1000 + place * 10,
};

/** A board such as `["ab", "c"]` is two lists, and each letter is a row with its own "Delete". */
function movesBetween(style, ...boards) {
  const [writer, mirror] = [new TreeWriter(), new Mirror()];
  const deltas = boards.map((board, render) => {
    const lists = board.map((names, index) => ({
      id: index + 1,
      role: "list",
      label: `List ${index}`,
      children: [...names].map((name, place) => {
        const id = styles[style](name, index * 20 + place, render);
        const children = [
          { id: id + 1, label: name },
          { id: id + 2, role: "button", label: "Delete" },
        ];
        return { id, role: "listitem", children };
      }),
    }));
    writer.replace(flatten(lists));
    return mirror.apply(writer.take());
  });
  return movesOf(deltas.slice(1), mirror).map(({ element, to, after }) =>
    [element.label, to && `to ${to.label}`, after && `after ${after.label}`].filter(Boolean).join(" "),
  );
}

test.each(Object.keys(styles))("in a %s list, the row that moved is named once", (style) => {
  expect(movesBetween(style, ["abcd"], ["bcad"])).toEqual(["a after c"]);
  expect(movesBetween(style, ["abcd"], ["dabc"])).toEqual(["d"]);
  expect(movesBetween(style, ["ab", "c"], ["a", "bc"])).toEqual(["b to List 1"]);
  expect(movesBetween(style, ["abc"], [""], ["cab"])).toEqual(["c"]);
  expect(movesBetween(style, ["abc"], ["cab"], ["abc"])).toEqual([]);
});

test("there are moves exactly when a row that stayed has another list or another order", () => {
  const board = fc
    .tuple(fc.shuffledSubarray([..."abcde"]), fc.nat(5))
    .map(([names, cut]) => [names.slice(0, cut).join(""), names.slice(cut).join("")]);
  const property = fc.property(fc.constantFrom(...Object.keys(styles)), board, board, (style, before, after) => {
    const within = (one, other) =>
      one.map((names) => [...names].filter((name) => other.join().includes(name))).join("|");
    expect(movesBetween(style, before, after).length > 0).toBe(within(before, after) !== within(after, before));
  });
  fc.assert(property, { seed: 15, numRuns: 1000 });
});

test("cards that each hold a list, and are rewritten in place, move only if their order changes", () => {
  const movesOfCards = (...renders) => {
    const [writer, mirror] = [new TreeWriter(), new Mirror()];
    const deltas = renders.map((names) => {
      const cards = [...names].map((name, place) => ({
        id: 10 + place * 10,
        role: "list",
        children: [{ id: 11 + place * 10, role: "listitem", children: [{ id: 12 + place * 10, label: name }] }],
      }));
      writer.replace(flatten(cards));
      return mirror.apply(writer.take());
    });
    return movesOf(deltas.slice(1), mirror).map(({ element }) => element.label);
  };
  expect(movesOfCards("abc", "xab")).toEqual([]);
  expect(movesOfCards("abc", "xabc")).toEqual([]);
  expect(movesOfCards("abc", "bc")).toEqual([]);
  expect(movesOfCards("abc", "cab")).toEqual(["c"]);
});
