// Finds the neighbours of a node or a piece of text, looking through the wrappers around it.
import { BLOCK, type Box, type ElementBox, isNode, type TextRun, TEXT } from "./box.ts";

/** What a node of the tree stands for: an element, or a run of text. */
export type Entry = ElementBox | TextRun;

export function isRun(entry: Entry): entry is TextRun {
  return "pieces" in entry;
}

/** The piece of text just before or after `box` in the same run, if there is one. */
export function pieceBeside(box: Box, side: "prev" | "next"): Box | undefined {
  const nearEnd = side === "next" ? "first" : "last";
  for (let at = box; ;) {
    let next = at[side];
    if (!next) {
      if (!at.parent || at.parent.kind >= BLOCK) return undefined;
      at = at.parent;
      continue;
    }
    for (; next; next = at[nearEnd]) {
      at = next;
      if (at.kind === TEXT) return at;
      if (at.kind >= BLOCK) return undefined;
    }
  }
}

function lastWithin(box: Box): Entry | undefined {
  if (isNode(box)) return box.owner ? box.runBefore : box;
  return lastUnder(box) ?? box.runBefore;
}

export function lastUnder(box: Box): Entry | undefined {
  for (let child = box.last; child; child = child.prev) {
    const found = lastWithin(child);
    if (found) return found;
  }
  return undefined;
}

/** The first node that `box` itself gives, not counting the run before it. */
export function firstWithin(box: Box): Entry | undefined {
  if (isNode(box)) return box.owner ? undefined : box;
  for (let child = box.first; child; child = child.next) {
    const found = child.runBefore ?? firstWithin(child);
    if (found) return found;
  }
  return undefined;
}

/** The sibling node that comes before `box` and before its `runBefore`. */
export function entryBefore(box: Box): Entry | undefined {
  for (let at: Box | undefined = box; at && (at === box || !isNode(at)); at = at.parent) {
    for (let sibling = at.prev; sibling; sibling = sibling.prev) {
      const found = lastWithin(sibling);
      if (found) return found;
    }
  }
  return undefined;
}

/**
 * The sibling node after `box`. The search stops at another edit point, because that one's repair finds the
 * same node.
 */
export function entryAfter(box: Box, editPoints: ReadonlySet<Box>): Entry | undefined {
  for (let at: Box | undefined = box; at && (at === box || !isNode(at)); at = at.parent) {
    for (let sibling = at.next; sibling; sibling = sibling.next) {
      if (editPoints.has(sibling)) return undefined;
      const found = sibling.runBefore ?? firstWithin(sibling);
      if (found) return found;
    }
  }
  return undefined;
}

/** The topmost nodes at or under `box`. */
export function entriesWithin(box: Box, found: Entry[] = []): Entry[] {
  if (box.runBefore) found.push(box.runBefore);
  if (isNode(box)) found.push(box);
  else for (let child = box.first; child; child = child.next) entriesWithin(child, found);
  return found;
}
