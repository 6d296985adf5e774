// A renderer asks for one frame, or one timer with no delay, and runs in it every update that is queued
// by then. If a ticker asked first, the step's update has no work of its own, so the step takes over
// the ticker's frame or timer. This file calls such a frame or timer a batch.
import { BACKGROUND } from "./cause.ts";
import type { WorkTracker } from "./tracker.ts";
import type { Work } from "./work.ts";

const callbacks = new WeakMap<Work, unknown>();

/** Lets a step take over the background's `work`, unless it is a turn of a loop. Call the result as it fires. */
export function offerBatch(tracker: WorkTracker, work: Work, kind: string, callback: unknown): () => void {
  const { running } = tracker;
  const parent = tracker.current();
  // jsdom builds an interval from a loop of timers, and each tick inside it has a cause of its own.
  const batches = parent.batches ?? running?.cause.batches ?? [];
  if (batches.includes(kind)) return () => {};
  const isSameCallback = running?.cause.uncertainty === "batch" && String(callbacks.get(running)) === String(callback);
  // The batch that the step took over has asked for itself again, so it was the first turn of a loop.
  if (isSameCallback) work.cause = BACKGROUND;
  else if (parent.background) {
    tracker.batches.add(work);
    callbacks.set(work, callback);
  }
  return () => {
    if (work.cause.background) work.cause = { ...work.cause, batches: [...batches, kind] };
  };
}
