// A renderer asks for one frame, or one timer of no length, and runs in it all that is queued by then.
// If a ticker asked first, the step's update has no work of its own, so the step takes that one over.
import { BACKGROUND } from "./cause.ts";
import type { Work, WorkTracker } from "./tracker.ts";

const callbacks = new WeakMap<Work, unknown>();

/** Offers the background's `work` to the step, unless it is a turn of a loop. Call the result as it fires. */
export function offerBatch(tracker: WorkTracker, work: Work, kind: string, callback: unknown): () => void {
  const { running } = tracker;
  const parent = tracker.current();
  // jsdom's intervals are loops of timers, around ticks that have causes of their own.
  const passed = parent.passed ?? running?.cause.passed ?? [];
  if (passed.includes(kind)) return () => {};
  // What the step took over was the first turn of a loop.
  if (running?.cause.uncertainty === "batch" && String(callbacks.get(running)) === String(callback))
    work.cause = BACKGROUND;
  else if (parent.background) {
    tracker.batches.add(work);
    callbacks.set(work, callback);
  }
  return () => {
    if (work.cause.background) work.cause = { ...work.cause, passed: [...passed, kind] };
  };
}
