import type { Mirror } from "../runtime/mirror.ts";
import { MAX_DEPTH } from "../runtime/tree.ts";
import type { StepReceipt } from "../runtime/receipt.ts";
import { NONE, type NodeId, type TreeNode } from "../protocol/node.ts";
import { describeElement, isNoise } from "./elements.ts";
import { CENTRE, MARKS, type TreeMark, type TreeText } from "./model.ts";

/** A tree of up to this many elements is shown whole. */
const SMALL = 30;
/** The report shows this many rows without scrolling. */
const UNSCROLLED = 15;
/** Siblings shown on each side of a marked element, or of the way down to one. */
const CONTEXT = 2;
/** For this many absent elements, the tree shows where they belong. */
const PLACES = 5;

/** The nearest element of the tree to one that isn't in it: an earlier sibling, or else what holds it. */
function neighbourOf(absent: TreeNode, others: ReadonlyMap<NodeId, TreeNode>, mirror: Mirror): NodeId | undefined {
  let node: TreeNode | undefined = absent;
  for (let left = others.size; node && left >= 0; left--) {
    const next: NodeId = node.after === NONE ? node.parent : node.after;
    if (mirror.get(next)) return next;
    node = others.get(next) ?? others.get(node.parent);
  }
  return mirror.get(absent.parent) ? absent.parent : mirror.roots()[0]?.id;
}

/** What to mark in a step's tree, the most important first. `mirror` is that side of the step. */
export function marksOf(
  { subject, changes = [], failure }: StepReceipt,
  side: "before" | "after",
  mirror: Mirror,
): Map<NodeId, TreeMark> {
  const marks = new Map<NodeId, TreeMark>();
  const mark = (id: NodeId | undefined, kind: TreeMark): void => {
    if (id !== undefined && !marks.has(id)) marks.set(id, kind);
  };
  for (const { element } of [...(failure?.nearMisses ?? []), ...(failure?.candidates ?? [])]) {
    // A hidden element isn't in the tree, and has no id.
    mark((element as Partial<TreeNode>).id, "nearMiss");
  }
  const absent = new Map<NodeId, TreeNode>();
  for (const change of changes.toSorted((one, other) => Number(!one.outcome) - Number(!other.outcome))) {
    if (change.kind === (side === "before" ? "added" : "removed")) absent.set(change.element.id, change.element);
    else mark("before" in change && side === "before" ? change.before.id : change.element.id, change.kind);
  }
  // With nothing else to show on this side, the tree shows the place where the elements were, or will be.
  const isOnlyAbsent = changes.length === absent.size;
  const outcome = new Set(changes.flatMap((change) => (change.outcome ? change.element.id : [])));
  const placed = [...absent.values()].filter(({ id }) => isOnlyAbsent || outcome.has(id));
  for (const node of placed.slice(0, PLACES)) {
    const id = neighbourOf(node, absent, mirror);
    mark(id, id === subject?.id ? "subject" : "neighbour");
  }
  mark(subject?.id, "subject");
  return marks;
}

/**
 * The interface around the marked elements, in at most about `limit` rows. With `whole`, or with
 * nothing marked, it is read from the top instead.
 */
export function excerpt(mirror: Mirror, marks: ReadonlyMap<NodeId, TreeMark>, limit: number, whole = false): TreeText {
  const marked = mirror.resolve([...marks.keys()].slice(0, limit)).filter(({ id }) => mirror.isExposed(id));
  // The way down to the most important mark is shown even when others have used up the rows before it.
  const first = new Set(
    marked
      .slice(0, 1)
      .flatMap((node) => [node, ...mirror.ancestorsOf(node)])
      .map(({ id }) => id),
  );
  const wanted = new Set(marked.flatMap((node) => [node, ...mirror.ancestorsOf(node)]).map(({ id }) => id));
  const everything = whole || wanted.size === 0 || mirror.size <= SMALL;
  const rows: string[] = [];
  let centre: number | undefined;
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
      if (
        (rows.length >= limit && !first.has(node.id)) ||
        !(everything || (near.size > 0 ? near.has(index) : index < CONTEXT))
      ) {
        skipped++;
        continue;
      }
      closeGap();
      // A sibling with a name is shown closed. One with no name, such as a row, is known only by its first children.
      const opens = everything || wanted.has(node.id) || !node.label;
      const folded = !opens && mirror.hasChildren(node.id);
      const wrapper =
        (node.role === "generic" || node.role === "paragraph") && isNoise(node) && marks.get(node.id) !== "neighbour";
      if (node.id === marked[0]?.id) centre = rows.length;
      if (!wrapper) add(depth, marks.get(node.id) ?? "none", describeElement(node) + (folded ? " …" : ""));
      if (opens) list(mirror.childrenOf(node.id), wrapper ? depth : depth + 1, level + 1);
    }
    closeGap();
  };
  list(mirror.roots(), 0, 0);
  return rows.map((row, index) => (index === centre && rows.length > UNSCROLLED ? row + CENTRE : row)).join("\n");
}
