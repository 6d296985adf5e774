import { clock, real } from "../../../src/clock/real.ts";
import type { Hooks } from "../../core/hooks.ts";
import type { Cause } from "../../core/work/cause.ts";
import { FRAME_MS } from "../../core/time/timers.ts";
import type { Work, WorkTracker } from "../../core/work/tracker.ts";

export type WatchedWindow = Window & typeof globalThis;

/** One document under watch: the top one, or a same-origin frame's. */
export interface WatchedDocument {
  readonly tracker: WorkTracker;
  readonly hooks: Hooks;
  readonly window: WatchedWindow;
  readonly document: Document;
  /** False once its frame has gone or navigated. */
  readonly alive: () => boolean;
  /** What began the work that an event from this target reports. */
  readonly origins: WeakMap<object, Cause>;
}

/** Ends `work` at the first of these events. Their handlers, and later ones, inherit its cause. */
export function until(page: WatchedDocument, work: Work, target: EventTarget, types: string): void {
  page.origins.set(target, work.cause);
  const done = (event: Event): void => {
    for (const type of types.split(" ")) target.removeEventListener(type, done);
    page.tracker.end(work);
    page.tracker.enter(work.cause, event);
  };
  for (const type of types.split(" ")) target.addEventListener(type, done);
}

/** Holds a step for an event that the platform has queued, on a task source other than ours. */
export function awaitQueued({ tracker }: WatchedDocument, name: string): void {
  if (tracker.inBackground()) return;
  const work = tracker.open(name);
  clock.after(0, () => tracker.end(work));
}

/** Calls `run` in the next frame, before its observations. It is no work of the app's. */
export function onFrame({ tracker }: WatchedDocument, run: () => void): void {
  const request = real<(run: () => void) => void>("requestAnimationFrame");
  tracker.mute(() => request(run));
}

/** Calls `then` once the next frame has delivered its events and observations. */
export function afterFrame(page: WatchedDocument, then: () => void): void {
  const finish = (): void => {
    cancel();
    clock.after(0, then);
  };
  // A hidden page draws nothing, and neither does one that is covered or being closed.
  const cancel = clock.after(document.hidden ? 0 : 2000, () => {
    waiting = false;
    then();
  });
  let waiting = true;
  onFrame(page, () => waiting && finish());
}

/** Holds a step until the next frame is over. */
export function awaitFrame(
  page: WatchedDocument,
  name: string,
  cause = page.tracker.current(),
  holds?: () => boolean,
): void {
  const { tracker } = page;
  if (!tracker.isOwn(cause)) return;
  const work = tracker.open(name, { cause: tracker.follow(cause, FRAME_MS, name), holds });
  afterFrame(page, () => {
    // What observers do in that frame continues this chain, so one that never stops is found out.
    tracker.remember(work.cause);
    tracker.end(work);
  });
}
