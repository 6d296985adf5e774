// Reading a run's history after the fact.
import type { Predicate } from "../plan/model.ts";
import { Mirror } from "./mirror.ts";
import type { History, StepReceipt } from "./receipt.ts";
import { holds, observe, startWatch } from "./watch/watch.ts";

/** Applies the patches among the events from `start` up to, but not including, `end`. */
export function forward(mirror: Mirror, history: History, start: number, end: number): Mirror {
  for (const event of history.events.slice(start, end)) if (event.type === "patch") mirror.apply(event);
  return mirror;
}

/** The interface just before the event at `index`. */
export function mirrorAt(history: History, index: number): Mirror {
  return forward(Mirror.from(history.baseline), history, 0, index);
}

/** A stretch of the history, from the baseline of a step's predicates to their verdict. */
export interface Span {
  readonly step: StepReceipt;
  readonly begin: number;
  readonly end: number;
}

/** The stretches in which steps acted or waited, in order. They don't overlap. */
export function spansOf(steps: readonly StepReceipt[]): Span[] {
  return steps.flatMap((step) => {
    const inner = step.steps ?? [];
    const { begin, end } = step.events;
    if (step.type === "action" || step.type === "wait") {
      return [{ step, begin, end: inner[0]?.events.start ?? end }, ...spansOf(inner)];
    }
    // An expectation on a call or loop goes on waiting after the body.
    return [...spansOf(inner), ...(step.expected ? [{ step, begin: inner.at(-1)?.events.end ?? begin, end }] : [])];
  });
}

/** Which predicates held over a span. It moves `mirror` from the span's start to its end. */
export function heldOver(
  span: Pick<Span, "begin" | "end">,
  predicates: readonly Predicate[],
  history: History,
  mirror: Mirror,
): boolean[] {
  let watches = predicates.map((predicate) => startWatch(predicate, mirror));
  for (const event of history.events.slice(span.begin, span.end)) {
    if (event.type !== "patch") continue;
    const delta = mirror.apply(event);
    watches = watches.map((watch) => observe(watch, delta, mirror));
  }
  return watches.map((watch) => holds(watch, mirror));
}
