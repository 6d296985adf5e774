// A virtualised grid or list may leave its rows in any order in the DOM, and place them with transforms.
// `aria-rowindex` and `aria-posinset` then give the order in which they are read.
import { aria } from "./aria.ts";
import { type Box, closest, type ElementBox, isNode } from "./box.ts";
import { entriesWithin, type Entry, isRun } from "./order.ts";

/** The place that an element declares among its siblings, or 0. */
function declaredPosition(box: ElementBox): number {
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
function childrenInReadingOrder(parent: ElementBox): { children: Entry[]; reordered: boolean } {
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

/** Remembers which nodes are not read in the order of the DOM. */
export class SiblingOrder {
  /** The sibling before each child of a reordered node. */
  readonly after = new WeakMap<Entry, Entry | undefined>();
  readonly lastChildren = new WeakMap<ElementBox, Entry | undefined>();
  /** The nodes that have, or once had, a child that declares its position. */
  private readonly withPositions = new WeakSet<ElementBox>();

  /** Reads a node's position. The result is true if its siblings must be sorted again. */
  readPosition(box: ElementBox, root: ElementBox, attributesChanged: boolean): boolean {
    const before = box.position;
    box.position = box.aria ? declaredPosition(box) : 0;
    if (box.position) this.withPositions.add(closest(box.parent, isNode) ?? root);
    return box.position !== before || (box.position > 0 && attributesChanged);
  }

  /** Sorts the siblings around each edit point. The result is the nodes whose place may have changed. */
  update(editPoints: Iterable<Box>, root: ElementBox, owned: readonly ElementBox[]): Entry[] {
    const moved: Entry[] = [];
    const parents = new Set<ElementBox>();
    for (const { parent } of editPoints) parents.add(closest(parent, isNode) ?? root);
    for (const parent of parents) {
      if (parent.destroyed || !this.withPositions.has(parent)) continue;
      const { children, reordered } = childrenInReadingOrder(parent);
      children.forEach((entry, index) => {
        if (reordered) this.after.set(entry, children[index - 1]);
        if (reordered || this.after.delete(entry)) moved.push(entry);
      });
      // The nodes that `aria-owns` adds follow the last child, which may now be another.
      moved.push(...owned.filter(({ owner }) => owner === parent));
      this.lastChildren.set(parent, reordered ? children.at(-1) : undefined);
    }
    return moved;
  }
}
