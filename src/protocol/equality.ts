import type { Semantics, TreeNode } from "./node.ts";

function sameList(a: readonly unknown[] | undefined, b: readonly unknown[] | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || a.length !== b.length) return false;
  return a.every((item, index) => item === b[index] || JSON.stringify(item) === JSON.stringify(b[index]));
}

export function sameSemantics(a: Semantics, b: Semantics): boolean {
  return (
    a.role === b.role &&
    a.label === b.label &&
    a.value === b.value &&
    a.hint === b.hint &&
    a.identifier === b.identifier &&
    a.url === b.url &&
    a.placeholder === b.placeholder &&
    a.level === b.level &&
    a.rowCount === b.rowCount &&
    a.columnCount === b.columnCount &&
    a.scrollable === b.scrollable &&
    a.secret === b.secret &&
    a.closed === b.closed &&
    a.unreadable === b.unreadable &&
    a.cssOnly === b.cssOnly &&
    sameList(a.selectors, b.selectors) &&
    sameList(a.holds, b.holds) &&
    sameList(a.traits, b.traits) &&
    sameList(a.actions, b.actions) &&
    sameList(a.customContent, b.customContent) &&
    sameList(a.rotors, b.rotors)
  );
}

export function sameNode(a: TreeNode, b: TreeNode): boolean {
  return (
    a.parent === b.parent &&
    a.after === b.after &&
    a.visibility === b.visibility &&
    sameList(a.ranks, b.ranks) &&
    sameSemantics(a, b)
  );
}
