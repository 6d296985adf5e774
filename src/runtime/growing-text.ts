// Text that is streamed into one element arrives whole with every token, so keeping each version
// would take memory, and a receipt, that grow with the square of its length. A version that the
// next one only extends is forgotten: all that it said is still there.
import { sameNode } from "../protocol/equality.ts";
import type { Announcement } from "../protocol/patch.ts";
import { append, type List } from "./list.ts";
import type { Delta, NodeChange } from "./mirror.ts";

/** Every version of a shorter text is kept. */
const LONG = 200;
/** The end of a streamed text is often a caret or an ellipsis, which the next token replaces. */
const TAIL = 3;

const continues = (earlier = "", later = ""): boolean =>
  earlier === later ||
  (earlier.length >= LONG && later.length > earlier.length && later.startsWith(earlier.slice(0, -TAIL)));

/** Whether a long label or value grew, and nothing else about the node changed. */
export function grew({ before, after }: NodeChange): boolean {
  if (!before || !after || (before.label ?? "").length + (before.value ?? "").length < LONG) return false;
  if (!continues(before.label, after.label) || !continues(before.value, after.value)) return false;
  return sameNode({ ...before, label: after.label, value: after.value }, after);
}

/** A live region that is read whole says all its text again with every token. */
export const isRepeatedIn =
  (later: readonly Announcement[]) =>
  (said: Announcement): boolean =>
    said.text.length >= LONG &&
    later.some(({ node, text }) => node === said.node && text !== said.text && continues(said.text, text));

/** Appends a delta. Where it extends a text that the last one changed, it takes that change over. */
export function appendDelta(deltas: List<Delta>, delta: Delta): List<Delta> {
  const last = deltas?.item;
  const grown = last && last.cause === delta.cause ? delta.changes.filter(grew) : [];
  if (!last || grown.length === 0) return append(deltas, delta);
  const ids = new Set(grown.map(({ id }) => id));
  const taken = new Map(
    last.changes.filter((change) => ids.has(change.id) && grew(change)).map(({ id, before }) => [id, before]),
  );
  const isRepeated = isRepeatedIn(delta.announcements);
  const earlier = {
    ...last,
    changes: last.changes.filter(({ id }) => !taken.has(id)),
    announcements: last.announcements.filter((said) => !isRepeated(said)),
  };
  const changes = delta.changes.map((change) =>
    taken.has(change.id) ? { ...change, before: taken.get(change.id) } : change,
  );
  return append(append(deltas?.rest, earlier), { ...delta, changes });
}
