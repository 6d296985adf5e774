// Finds the neighbours of a node or a piece of text, looking through the wrappers around it.
import { BLOCK, type Box, type ElementBox, isNode, type Run, TEXT } from "./box.ts";

/** What a node of the tree stands for. */
export type Entry = ElementBox | Run;

export function isRun(entry: Entry): entry is Run {
  return "pieces" in entry;
}

/** The next piece of text beyond one edge of `box`, unless something ends the run first. */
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
  if (isNode(box)) return box.owner ? box.lead : box;
  return lastUnder(box) ?? box.lead;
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
    const found = child.lead ?? firstWithin(child);
    if (found) return found;
  }
  return undefined;
}

/** The sibling node before `box` and its run. */
export function entryBefore(box: Box): Entry | undefined {
  for (let at: Box | undefined = box; at && (at === box || !isNode(at)); at = at.parent) {
    for (let sibling = at.prev; sibling; sibling = sibling.prev) {
      const found = lastWithin(sibling);
      if (found) return found;
    }
  }
  return undefined;
}

/** The sibling node after `box`. It gives up at any of `seams`, whose own turn will find it. */
export function entryAfter(box: Box, seams: ReadonlySet<Box>): Entry | undefined {
  for (let at: Box | undefined = box; at && (at === box || !isNode(at)); at = at.parent) {
    for (let sibling = at.next; sibling; sibling = sibling.next) {
      if (seams.has(sibling)) return undefined;
      const found = sibling.lead ?? firstWithin(sibling);
      if (found) return found;
    }
  }
  return undefined;
}

/** The topmost nodes at or under `box`. */
export function entriesWithin(box: Box, found: Entry[] = []): Entry[] {
  if (box.lead) found.push(box.lead);
  if (isNode(box)) found.push(box);
  else for (let child = box.first; child; child = child.next) entriesWithin(child, found);
  return found;
}
