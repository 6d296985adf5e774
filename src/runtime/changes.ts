import { sameSemantics } from "../protocol/equality.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";
import type { NodeChange } from "./mirror.ts";
import type { Change } from "./receipt.ts";

/** Joins a run of changes into one for each node: as it first was, and as it ended. */
export function merge(changes: Iterable<NodeChange>): NodeChange[] {
  const merged = new Map<NodeId, NodeChange>();
  for (const change of changes) {
    const first = merged.get(change.id);
    merged.set(change.id, first ? { ...change, before: first.before } : change);
  }
  return [...merged.values()];
}

const nameOf = (node: TreeNode): string => `${node.cssOnly ? node.selectors?.join() : node.role}\n${node.label ?? ""}`;

/** An element that only `css` finds is a change of its own only if it is bare, as a wire in a diagram is. */
const repeatsInterface = (node: TreeNode | undefined): boolean => !!node?.cssOnly && !!(node.label ?? node.holds);

// All that a screen reader says of a node. Identifiers are left out, since generated ones differ on each render.
const speechOf = (node: TreeNode): string =>
  `${nameOf(node)}\n${node.value ?? ""}\n${node.hint ?? ""}\n${node.traits?.join() ?? ""}\n${node.level ?? ""}` +
  (node.customContent || node.rotors || node.actions
    ? JSON.stringify([node.customContent, node.rotors, node.actions])
    : "");

/** Pairs nodes that went with nodes that came under the same key, and takes both out of their sets. */
function pairOff(gone: Set<TreeNode>, come: Set<TreeNode>, keyOf: (node: TreeNode) => string): [TreeNode, TreeNode][] {
  if (gone.size === 0 || come.size === 0) return [];
  const waiting = new Map<string, TreeNode[]>();
  for (const node of [...gone].reverse()) {
    const key = keyOf(node);
    if (!waiting.get(key)?.push(node)) waiting.set(key, [node]);
  }
  const pairs: [TreeNode, TreeNode][] = [];
  for (const after of come) {
    const before = waiting.get(keyOf(after))?.pop();
    if (!before) continue;
    gone.delete(before);
    come.delete(after);
    pairs.push([before, after]);
  }
  return pairs;
}

/**
 * The changes as a user would notice them, whether the app altered its nodes or replaced them.
 * An identical re-render is no change, and a new label is one element removed and another added.
 */
export function netChanges(changes: readonly NodeChange[]): Change[] {
  const [gone, come] = [new Set<TreeNode>(), new Set<TreeNode>()];
  const pairs: [TreeNode, TreeNode][] = [];
  for (const { before, after } of changes) {
    if (repeatsInterface(before) || repeatsInterface(after)) continue;
    // An element that only matches other selectors now is the same element.
    if (before?.cssOnly && after && speechOf(before) === speechOf({ ...after, selectors: before.selectors })) continue;
    if (before && after && nameOf(before) === nameOf(after)) {
      if (!sameSemantics(before, after) && speechOf(before) !== speechOf(after)) pairs.push([before, after]);
      continue;
    }
    if (before) gone.add(before);
    if (after) come.add(after);
  }
  pairOff(gone, come, speechOf);
  const updated = pairs.concat(pairOff(gone, come, nameOf));
  return [
    ...Array.from(gone, (element): Change => ({ kind: "removed", element })),
    ...updated.map(([before, element]): Change => ({ kind: "updated", element, before })),
    ...Array.from(come, (element): Change => ({ kind: "added", element })),
  ];
}
