// A page may give a time a tooltip at any moment. The time then becomes an element of its own, named by its
// date, and the sentence around it falls into parts. Once the name is masked, the parts are one text again.
import type { NodeId, TreeNode } from "../protocol/node.ts";
import type { NodeChange } from "../runtime/mirror.ts";
import { MASKED } from "./volatile.ts";

const isMaskedWrapper = (node: TreeNode): boolean => node.role === "generic" && node.label === MASKED && !node.actions;
const isText = (node: TreeNode): boolean => node.role === "text" || isMaskedWrapper(node);
const textOf = (node: TreeNode): string => (isMaskedWrapper(node) ? node.value : undefined) ?? node.label ?? "";

/** What becomes of the nodes that are joined: the first of each run holds its whole text, and the others are nothing. */
function joined(nodes: readonly TreeNode[]): Map<NodeId, TreeNode | undefined> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const next = new Map<NodeId, TreeNode>();
  const result = new Map<NodeId, TreeNode | undefined>();
  for (const node of nodes.filter(isText)) {
    const previous = byId.get(node.after);
    if (!previous || !isText(previous) || !(isMaskedWrapper(previous) || isMaskedWrapper(node))) continue;
    next.set(previous.id, node);
    result.set(node.id, undefined);
  }
  for (const first of nodes) {
    if (result.has(first.id) || !(next.has(first.id) || isMaskedWrapper(first))) continue;
    let label = textOf(first);
    for (let part = next.get(first.id); part; part = next.get(part.id)) {
      label += /^[.,;:!?)]/.test(textOf(part)) || label.endsWith("(") ? textOf(part) : ` ${textOf(part)}`;
    }
    const { id, parent, after } = first;
    result.set(id, { id, parent, after, role: "text", label, traits: ["staticText"] });
  }
  return result;
}

export function rejoinMaskedText(changes: readonly NodeChange[]): readonly NodeChange[] {
  if (!changes.some(({ before, after }) => [before, after].some((node) => node && isMaskedWrapper(node))))
    return changes;
  const earlier = joined(changes.flatMap(({ before }) => before ?? []));
  const later = joined(changes.flatMap(({ after }) => after ?? []));
  return changes.map(({ id, before, after }) => ({
    id,
    before: earlier.has(id) ? earlier.get(id) : before,
    after: later.has(id) ? later.get(id) : after,
  }));
}
