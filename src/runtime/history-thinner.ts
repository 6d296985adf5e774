// Keeps a run's history linear in the length of a streamed text. See growing-text.ts.
import type { NodeId, TreeNode } from "../protocol/node.ts";
import { grew, isRepeatedIn } from "./growing-text.ts";
import type { Delta } from "./mirror.ts";
import type { HistoryEvent } from "./receipt.ts";
import type { State } from "./reducer.ts";
import type { Phase } from "./task/task.ts";
import { everyPart, type Watch } from "./watch/watch.ts";

/** All that a patch can change in how far the predicates have got. */
function progressOf({ task, frames }: State): string {
  const watches = [task?.watch, ...frames.flatMap(({ until, expect }) => [until, expect])];
  const parts = watches.flatMap((watch): Watch[] => (watch ? everyPart(watch) : []));
  const steps = parts.map((part) => [
    part.seen,
    part.unmatchedScopes.length,
    part.type === "never" && part.behind?.seen,
    part.type === "anyChange" && part.outcome,
    part.type === "inOrder" && part.reached,
    part.type === "updated" && [part.armed.size, part.hits.size, part.replaced],
    (part.type === "appeared" || part.type === "disappeared") && part.last,
  ]);
  return JSON.stringify([task?.phase, task?.metAt, steps]);
}

/** Takes superseded versions out of a run's history. A version that made any difference to the reducer stays. */
export class HistoryThinner {
  /** The latest patch, if it grew these nodes and the reducer did nothing about it. */
  private last: { readonly index: number; readonly ids: ReadonlySet<NodeId>; readonly phase?: Phase } | undefined;

  constructor(private readonly events: HistoryEvent[]) {}

  /** Call once the reducer has gone from `before` to `after` on the newest event. */
  reduced(delta: Delta | undefined, before: State, after: State): void {
    if (!delta) return;
    const ids = new Set(delta.changes.filter(grew).map(({ id }) => id));
    const { last, events } = this;
    const earlier = last && events[last.index];
    // If the task has changed its phase since, it may have judged the earlier version.
    const isUndisturbed = before.task?.phase === last?.phase;
    if (last && earlier?.type === "patch" && earlier.cause === delta.cause && ids.size > 0 && isUndisturbed) {
      const isKept = ({ id }: TreeNode): boolean => !(ids.has(id) && last.ids.has(id));
      const isRepeated = isRepeatedIn(delta.announcements);
      const announcements = earlier.announcements?.filter((said) => !isRepeated(said));
      events[last.index] = { ...earlier, put: earlier.put?.filter(isKept), ...(announcements && { announcements }) };
    }
    const isIdle = ids.size > 0 && progressOf(before) === progressOf(after);
    this.last = isIdle ? { index: events.length - 1, ids, phase: after.task?.phase } : undefined;
  }
}
