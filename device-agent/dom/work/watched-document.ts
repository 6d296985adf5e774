import { clock, real } from "../../../src/clock/real.ts";
import type { Hooks } from "../../core/hooks.ts";
import { FRAME_MS, LOST_MS } from "../../core/time/limits.ts";
import type { Cause } from "../../core/work/cause.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import type { Work } from "../../core/work/work.ts";

export type WatchedWindow = Window & typeof globalThis;

/** One document whose work is tracked: the top one, or a same-origin frame's. */
export interface WatchedDocument {
  readonly tracker: WorkTracker;
  readonly hooks: Hooks;
  readonly window: WatchedWindow;
  readonly document: Document;
  /** False once its frame has gone or navigated. */
  readonly alive: () => boolean;
  /** For an event's target, the cause of the work that its events report. */
  readonly origins: WeakMap<object, Cause>;
}

/** Whether none of the app's scripts has run yet, so that hooks installed now will see all that it does. */
export function isBeforeApp({ document }: Window): boolean {
  const isOurs = (script: HTMLScriptElement): boolean =>
    script === document.currentScript || script.src.endsWith("/agent.js");
  return (document.readyState === "loading" || document.URL === "about:blank") && [...document.scripts].every(isOurs);
}

/** Ends `work` at the first of these events. Their handlers, and those of later ones, inherit its cause. */
export function until(page: WatchedDocument, work: Work, target: EventTarget, types: string): void {
  page.origins.set(target, work.cause);
  const done = (event: Event): void => {
    for (const type of types.split(" ")) target.removeEventListener(type, done);
    page.tracker.end(work);
    page.tracker.enter(work.cause, event);
  };
  for (const type of types.split(" ")) target.addEventListener(type, done);
}

/** Holds a step for an event that the browser has queued. A timer of no length runs after any such task. */
export function awaitQueued({ tracker }: WatchedDocument, name: string): void {
  if (tracker.inBackground()) return;
  const work = tracker.open(name);
  clock.after(0, () => tracker.end(work));
}

/** Calls `run` in the next real frame, before its observers are told. This is not counted as the app's work. */
export function onFrame({ tracker }: WatchedDocument, run: () => void): void {
  const request = real<(run: () => void) => void>("requestAnimationFrame");
  tracker.mute(() => request(run));
}

/**
 * Asks for frames for as long as the step's `work` is open. After real input, headless Chromium begins an idle period
 * only when it has drawn a frame, so work that needs one might otherwise never end.
 */
export function bringIdlePeriods(page: WatchedDocument, work: Work): void {
  const { tracker, alive } = page;
  if (tracker.works.has(work) && tracker.isOwn(work.cause) && alive())
    onFrame(page, () => bringIdlePeriods(page, work));
}

/** Calls `then` once the next real frame has delivered its events and observations. */
export function afterFrame(page: WatchedDocument, then: () => void): void {
  let waiting = true;
  // A hidden page draws nothing, and neither does one that is covered or being closed.
  const cancel = clock.after(document.hidden ? 0 : LOST_MS, () => {
    waiting = false;
    then();
  });
  onFrame(page, () => {
    if (!waiting) return;
    cancel();
    clock.post(then);
  });
}

/** Holds a step until the next real frame is over. */
export function awaitFrame(
  page: WatchedDocument,
  name: string,
  cause = page.tracker.current(),
  holds?: () => boolean,
): Work {
  const { tracker } = page;
  const work = tracker.open(name, { cause: tracker.follow(cause, FRAME_MS, name), holds });
  afterFrame(page, () => {
    // What observers do in that frame continues this chain, so that one that never stops is recognised as a loop.
    tracker.remember(work.cause);
    tracker.end(work);
  });
  return work;
}
