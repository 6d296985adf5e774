// Streamed text arrives whole with every token, whether the app extends an element or draws it anew.
// Keeping each version would take memory, and a receipt, that grow with the square of its length. So a
// patch that the next one only continues is folded into that one: all that it said is still there.
import { sameSemantics } from "../protocol/equality.ts";
import { beginsWith } from "../protocol/long-texts.ts";
import type { TreeNode } from "../protocol/node.ts";
import type { Announcement } from "../protocol/patch.ts";
import { merge } from "./changes.ts";
import { append, type List } from "./list.ts";
import type { Delta } from "./mirror.ts";

/** Patches are folded only where that saves at least this many characters. */
const LONG = 200;
/** The end of a streamed text is often a caret or an ellipsis, which the next token replaces. */
const TAIL = 3;

const lengthOf = (node: TreeNode | undefined): number => (node?.label?.length ?? 0) + (node?.value?.length ?? 0);

function continues(earlier = "", later = ""): boolean {
  if (earlier === later) return true;
  const kept = earlier.length > 4 * TAIL ? earlier.slice(0, -TAIL) : earlier;
  return later.length > earlier.length && beginsWith(later, kept);
}

/** Whether `later` says all that `earlier` did, and differs at most by more text at the end. */
function isContinuedBy(earlier: TreeNode, later: TreeNode | undefined): boolean {
  if (!later || !continues(earlier.label, later.label) || !continues(earlier.value, later.value)) return false;
  return sameSemantics({ ...earlier, label: later.label, value: later.value }, later);
}

/** Whether folding `last` into `next` saves much text and loses none. */
function isSuperseded(last: Delta, next: Delta): boolean {
  if (last.cause !== next.cause || last.unsure !== next.unsure || last.navigated || next.navigated) return false;
  if (next.changes.reduce((sum, { before }) => sum + lengthOf(before), 0) < LONG) return false;
  const written = new Set(last.changes.map(({ id }) => id));
  const overwritten = next.changes.filter(({ id }) => written.has(id));
  if (overwritten.reduce((sum, { before }) => sum + lengthOf(before), 0) < LONG) return false;
  // Nodes that are drawn anew come in the order in which they were first drawn.
  const arrivals = next.changes.flatMap(({ before, after }) => (after && !before ? [after] : []));
  const removed = new Set(overwritten.flatMap(({ id, after }) => (after ? [] : [id])));
  let place = 0;
  const isRedrawn = (node: TreeNode): boolean => {
    while (place < arrivals.length) if (isContinuedBy(node, arrivals[place++])) return true;
    return false;
  };
  return (
    overwritten.every(({ before, after }) => before && (!after || isContinuedBy(before, after))) &&
    last.changes.every(({ id, after }) => !after || !removed.has(id) || isRedrawn(after))
  );
}

/** A live region that is read whole says all its text again with every token. This drops what `later` repeats. */
export function withoutRepeated(earlier: readonly Announcement[], later: readonly Announcement[]): Announcement[] {
  const isRepeated = ({ node, text }: Announcement): boolean =>
    text.length >= LONG && later.some((said) => said.node === node && said.text !== text && continues(text, said.text));
  return earlier.filter((said) => !isRepeated(said));
}

/** The one delta that stands for both, if `next` supersedes `last`. It has only the announcements of `next`. */
export function fold(last: Delta, next: Delta): Delta | undefined {
  if (!isSuperseded(last, next)) return undefined;
  const all = merge([...last.changes, ...last.shifts, ...next.changes, ...next.shifts]);
  const changed = new Set([...last.changes, ...next.changes].map(({ id }) => id));
  const lasting = all.filter(({ before, after }) => before ?? after);
  const [changes, shifts] = [lasting.filter(({ id }) => changed.has(id)), lasting.filter(({ id }) => !changed.has(id))];
  return { ...next, changes, shifts };
}

export function appendDelta(deltas: List<Delta>, delta: Delta): List<Delta> {
  const folded = deltas && fold(deltas.item, delta);
  if (!folded) return append(deltas, delta);
  const announcements = withoutRepeated(deltas.item.announcements, delta.announcements);
  return append(append(deltas.rest, { ...deltas.item, changes: [], shifts: [], announcements }), folded);
}
