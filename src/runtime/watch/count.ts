import type { Target } from "../../plan/model.ts";
import type { NodeId } from "../../protocol/node.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { findAll, matchShape, shapeOf } from "../resolve.ts";
import { gainedNothing, listsWithNewMatch, observeRowGains, type RowGains, startRowGains } from "./rows.ts";

/** Follows how many elements match, for `appeared` and `disappeared`. */
export interface CountWatch {
  readonly type: "appeared" | "disappeared";
  readonly target: Target;
  /** The number of matches at the baseline, now, at most and at least. */
  readonly base: number;
  readonly last: number;
  readonly peak: number;
  readonly lowest: number;
  readonly navigated: boolean;
  /** The document at the baseline. */
  readonly document: string;
  /** There is another document now, which shows nothing. Its scripts may have yet to start, or have failed to load. */
  readonly isBlankPage: boolean;
  /** It follows another change of the same elements in an `inOrder`, so a return to the baseline counts. */
  readonly countsReturn: boolean;
  /** For an ordinal: the element that it named at first, and how many it was counted among. */
  readonly pinned?: { readonly id: NodeId; readonly among: number };
  /** Kept while every match that appeared came as an added row, or in one. `lists` are those that they came in. */
  readonly rows?: { readonly gains: RowGains; readonly lists: readonly NodeId[]; readonly areGone: boolean };
  readonly fired: boolean;
  readonly seen: boolean;
}

export function startCount(
  type: CountWatch["type"],
  target: Target,
  mirror: Mirror,
  countsReturn: boolean,
): CountWatch {
  const matches = findAll(mirror, target, "known");
  const shape = shapeOf(target);
  const first = type === "disappeared" && shape.ordinal !== undefined ? matches[0] : undefined;
  const pinned = first && { id: first.id, among: matchShape(mirror, shape, "known").length };
  const base = matches.length;
  return {
    type,
    target,
    base,
    last: base,
    peak: base,
    lowest: base,
    navigated: false,
    document: mirror.place.document,
    isBlankPage: false,
    countsReturn,
    pinned,
    rows: type === "appeared" ? { gains: startRowGains(mirror), lists: [], areGone: false } : undefined,
    fired: false,
    seen: false,
  };
}

function countNow({ target, pinned }: CountWatch, mirror: Mirror): number {
  if (pinned) {
    // When the element that the ordinal named is removed, the next one takes its place. It has still disappeared.
    const among = matchShape(mirror, shapeOf(target), "known");
    if (among.length < pinned.among && !among.some(({ id }) => id === pinned.id)) return 0;
  }
  return findAll(mirror, target, "known").length;
}

/** `extra` is how many more matches there are than at the baseline, if this patch made one appear. */
function observeRows(
  { rows, target }: CountWatch,
  extra: number | undefined,
  delta: Delta,
  mirror: Mirror,
): CountWatch["rows"] {
  if (!rows) return undefined;
  const gains = observeRowGains(rows.gains, delta);
  let { lists } = rows;
  if (extra !== undefined) {
    const added = gains.total >= extra ? listsWithNewMatch(delta, target, mirror) : [];
    if (added.length === 0) return undefined;
    lists = [...new Set([...lists, ...added])];
  }
  return { gains, lists, areGone: gainedNothing(gains, lists, mirror) };
}

export function observeCount(watch: CountWatch, delta: Delta, mirror: Mirror): CountWatch {
  const last = delta.affectsMatches ? countNow(watch, mirror) : watch.last;
  const rise = last - watch.last;
  if (delta.cause === "scroll")
    return {
      ...watch,
      base: watch.base + rise,
      peak: watch.peak + rise,
      lowest: watch.lowest + rise,
      last,
      fired: false,
    };
  const navigated = watch.navigated || delta.navigated;
  // A list that is refetched loses its rows for a moment, and those that come back have not appeared.
  // Nor has what is on both sides of a navigation, however blank the moment between.
  const isNew = last > watch.base || (watch.countsReturn && !navigated);
  const fired = watch.type === "appeared" ? rise > 0 && isNew : rise < 0;
  return {
    ...watch,
    rows: observeRows(watch, fired ? last - watch.base : undefined, delta, mirror),
    last,
    peak: Math.max(watch.peak, last),
    lowest: Math.min(watch.lowest, last),
    navigated,
    isBlankPage: mirror.size === 0 && mirror.place.document !== watch.document,
    fired,
    seen: watch.seen || fired,
  };
}

/** Whether the match came in a row that the app added and then took back, as after an optimistic update that failed. */
export function isRolledBack({ seen, rows, navigated, base, last }: CountWatch): boolean {
  return seen && rows?.areGone === true && !navigated && last <= base;
}

export function countHolds(watch: CountWatch): boolean {
  const { type, seen, base, last } = watch;
  if (type === "appeared") return seen && !isRolledBack(watch);
  // A copy that came and went beside one that stays is a re-render, not a disappearance.
  return seen && (last < base || last === 0) && !watch.isBlankPage;
}
