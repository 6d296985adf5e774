import type { Predicate } from "../plan/model.ts";
import { forward, heldOver, spansOf } from "./history.ts";
import { Mirror } from "./mirror.ts";
import type { History, Job, Receipt } from "./receipt.ts";
import { initialState, receiptOf, reduce } from "./reducer.ts";

/** The receipt that a job gives on a stored history. */
export function replay(job: Job, history: History): Receipt {
  const mirror = Mirror.from(history.baseline);
  let state = initialState(job);
  for (const event of history.events) {
    const [next, decision] = reduce(state, {
      event,
      mirror,
      delta: event.type === "patch" ? mirror.apply(event) : undefined,
    });
    if (decision.kind === "complete") return receiptOf(job, decision.run, history);
    state = next;
  }
  throw new Error("The history ends before the heist does.");
}

/** Whether a predicate held over any one step of a run. */
export function holdsIn({ steps, history }: Receipt, predicate: Predicate): boolean {
  const mirror = Mirror.from(history.baseline);
  return spansOf(steps).some((span, index, spans) => {
    forward(mirror, history, spans[index - 1]?.end ?? 0, span.begin);
    return heldOver(span, [predicate], history, mirror)[0];
  });
}
