// A virtualised grid or list may leave its rows in any order in the DOM, and place them with transforms.
// `aria-rowindex` and `aria-posinset` then give the order in which they are read.
import { aria } from "./aria.ts";
import type { ElementBox } from "./box.ts";
import { entriesWithin, type Entry, isRun } from "./order.ts";

/** The place that an element declares among its siblings, or 0. */
export function declaredPosition(box: ElementBox): number {
  const position = Number((box.role === "row" && aria(box, "RowIndex")) || aria(box, "PosInSet"));
  return position > 0 ? position : 0;
}

/** A flat list can hold several sets, as a tree's levels or a menu's groups, and each of those counts from 1. */
function isOneSet(items: readonly ElementBox[]): boolean {
  if (items.every((item) => item.role === "row" && aria(item, "RowIndex"))) return true;
  const sets = new Set(items.map((item) => `${item.role} ${aria(item, "Level")} ${aria(item, "SetSize")}`));
  return sets.size === 1 && new Set(items.map(({ position }) => position)).size === items.length;
}

/** A node's children in reading order. Those that declare a position change places among themselves, and the rest stay. */
export function childrenInReadingOrder(parent: ElementBox): { children: Entry[]; reordered: boolean } {
  const found: Entry[] = [];
  for (let child = parent.first; child; child = child.next) entriesWithin(child, found);
  const children = found.filter((entry) => isRun(entry) || !entry.owner);
  const isItem = (entry: Entry): entry is ElementBox => !isRun(entry) && entry.position > 0;
  const items = children.filter(isItem);
  const sorted = items.toSorted((a, b) => a.position - b.position);
  if (sorted.every((item, index) => item === items[index]) || !isOneSet(items)) return { children, reordered: false };
  let next = 0;
  return { children: children.map((entry) => (isItem(entry) ? (sorted[next++] as Entry) : entry)), reordered: true };
}
