import type { Mirror } from "../runtime/mirror.ts";
import { MAX_DEPTH } from "../runtime/tree.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";
import { describeElement, isNoise } from "./elements.ts";
import { MARKS, type TreeMark, type TreeText } from "./model.ts";

/** A tree of up to this many elements is shown whole. */
const SMALL = 30;
/** Siblings shown on each side of a marked element, or of the way down to one. */
const CONTEXT = 2;

/**
 * The interface around the marked elements, in at most about `limit` rows. With `whole`, or with
 * nothing marked, it is read from the top instead.
 */
export function excerpt(mirror: Mirror, marks: ReadonlyMap<NodeId, TreeMark>, limit: number, whole = false): TreeText {
  const marked = mirror.resolve([...marks.keys()].slice(0, limit)).filter(({ id }) => mirror.isExposed(id));
  const wanted = new Set(marked.flatMap((node) => [node, ...mirror.ancestorsOf(node)]).map(({ id }) => id));
  const everything = whole || wanted.size === 0 || mirror.size <= SMALL;
  const rows: string[] = [];
  const add = (depth: number, mark: TreeMark, text: string): void =>
    void rows.push(MARKS[mark] + " ".repeat(depth) + text);

  const list = (siblings: readonly TreeNode[], depth: number, level: number): void => {
    if (level > MAX_DEPTH) return;
    const near = new Set<number>();
    for (const [index, { id }] of siblings.entries()) {
      if (!wanted.has(id)) continue;
      for (let offset = -CONTEXT; offset <= CONTEXT; offset++) near.add(index + offset);
    }
    let skipped = 0;
    const closeGap = (): void => {
      if (skipped > 0) add(depth, "gap", `… ${skipped} more`);
      skipped = 0;
    };
    for (const [index, node] of siblings.entries()) {
      if (node.closed) continue;
      if (rows.length >= limit || !(everything || (near.size > 0 ? near.has(index) : index < CONTEXT))) {
        skipped++;
        continue;
      }
      closeGap();
      // A neighbour with a name speaks for itself; an unnamed row needs its first children.
      const opens = everything || wanted.has(node.id) || !node.label;
      const folded = !opens && mirror.hasChildren(node.id);
      const wrapper = node.role === "generic" && isNoise(node);
      if (!wrapper) add(depth, marks.get(node.id) ?? "none", describeElement(node) + (folded ? " …" : ""));
      if (opens) list(mirror.childrenOf(node.id), wrapper ? depth : depth + 1, level + 1);
    }
    closeGap();
  };
  list(mirror.roots(), 0, 0);
  return rows.join("\n");
}
