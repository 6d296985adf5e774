// A bare `elementsChanged()`. It is measured from the baseline like the predicates that name their
// element: something new may go again, but a removal, an update or a move has to last.
import type { NodeId } from "../../protocol/node.ts";
import { merge, netChanges } from "../changes.ts";
import { append, type List, toArray } from "../list.ts";
import type { Delta, Mirror, NodeChange } from "../mirror.ts";
import { movesOf } from "../moves.ts";

export interface AnyChangeWatch {
  readonly type: "anyChange";
  /** The patches since the baseline, until the verdict is certain. */
  readonly deltas: List<Delta>;
  /** `certain`: an element appeared. `lasting`: the interface differs from the baseline, but that could be undone. */
  readonly outcome: "none" | "lasting" | "certain";
  /** An element that was removed or updated. While no patch touches it or adds anything, the change lasts. */
  readonly witness?: NodeId;
  readonly fired: boolean;
  readonly seen: boolean;
}

export function startAnyChange(): AnyChangeWatch {
  return { type: "anyChange", deltas: undefined, outcome: "none", fired: false, seen: false };
}

/** A change from the background, or of unknown cause, proves nothing about the step. */
const isOwn = ({ cause, unsure }: Delta): boolean => !cause && !unsure;

/** Which elements only `css` finds depends on the rest of the plan, so they prove no change. */
const inInterface = ({ before, after }: NodeChange): boolean => !(after ?? before)?.cssOnly;

export function observeAnyChange(watch: AnyChangeWatch, delta: Delta, mirror: Mirror): AnyChangeWatch {
  const fired =
    isOwn(delta) && (netChanges(delta.changes.filter(inInterface)).length > 0 || movesOf([delta], mirror).length > 0);
  const next = { ...watch, fired, seen: watch.seen || fired };
  if (watch.outcome === "certain" || !delta.affectsMatches) return next;
  const deltas = append(watch.deltas, delta);
  const { witness } = watch;
  const stillLasts =
    witness !== undefined &&
    delta.changes.every(
      ({ id, before, after }) => id !== witness && before && (!after || after.label === before.label),
    );
  if (!next.seen || !isOwn(delta) || stillLasts) return { ...next, deltas };

  const all = toArray(deltas);
  const net = netChanges(merge(all.filter(isOwn).flatMap(({ changes }) => changes.filter(inInterface))));
  if (net.some(({ kind }) => kind === "added")) return { ...next, deltas: undefined, outcome: "certain" };
  const outcome = net.length > 0 || movesOf(all, mirror).length > 0 ? "lasting" : "none";
  return { ...next, deltas, outcome, witness: net[0]?.element.id };
}
