// Keeps a run's history linear in the length of a streamed text. See growing-text.ts.
import { fold, withoutRepeated } from "./growing-text.ts";
import type { Delta } from "./mirror.ts";
import type { HistoryEvent } from "./receipt.ts";
import type { State } from "./reducer.ts";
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
    (part.type === "appeared" || part.type === "disappeared") && [part.last, [...(part.rows?.gains.byList ?? [])]],
  ]);
  return JSON.stringify([task?.phase, task?.metAt, steps]);
}

type PatchEvent = Extract<HistoryEvent, { type: "patch" }>;

/** Whether the patch only changes nodes. Anything else that it says has to stay at its time. */
function hasOnlyNodes({ reset, focus, active, overlay, place }: PatchEvent): boolean {
  return [reset, focus, active, overlay, place].every((field) => field === undefined);
}

/** Folds superseded patches in a run's history. One that made any difference to the reducer stays. */
export class HistoryThinner {
  /** The latest patch, with all that has been folded into it, and the reducer's states around it. */
  private last:
    | { readonly index: number; readonly delta: Delta; readonly before: State; readonly after: State }
    | undefined;

  constructor(private readonly events: HistoryEvent[]) {}

  /** Call once the reducer has gone from `before` to `after` on the newest event. */
  reduced(delta: Delta | undefined, before: State, after: State): void {
    if (!delta) return;
    const index = this.events.length - 1;
    this.last = { index, delta: this.foldLast(index, delta, before) ?? delta, before, after };
  }

  private foldLast(index: number, delta: Delta, before: State): Delta | undefined {
    const { last, events } = this;
    const [earlier, later] = [events[last?.index ?? -1], events[index]];
    // If the task has changed its phase since the earlier patch, it may have judged that version.
    if (
      !last ||
      earlier?.type !== "patch" ||
      later?.type !== "patch" ||
      before.task?.phase !== last.after.task?.phase
    ) {
      return undefined;
    }
    const folded = hasOnlyNodes(earlier) && hasOnlyNodes(later) ? fold(last.delta, delta) : undefined;
    if (!folded || progressOf(last.before) !== progressOf(last.after)) return undefined;
    // What the earlier patch first drew and the later one removes never has to be mentioned.
    const passing = new Set(last.delta.changes.flatMap(({ id, before: was }) => (was ? [] : [id])));
    const overwritten = new Set([...(later.put ?? []).map(({ id }) => id), ...(later.remove ?? [])]);
    const { put = [], remove = [], ...rest } = earlier;
    const announcements = rest.announcements && withoutRepeated(rest.announcements, delta.announcements);
    events[last.index] = { ...rest, ...(announcements && { announcements }) };
    events[index] = {
      ...later,
      put: [...put.filter(({ id }) => !overwritten.has(id)), ...(later.put ?? [])],
      remove: [...remove, ...(later.remove ?? []).filter((id) => !passing.has(id))],
    };
    return folded;
  }
}
