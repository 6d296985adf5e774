import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import type { Host, Settler } from "../../core/platform.ts";
import { UNSEEN_START_MS } from "../../core/time/limits.ts";
import { currentVitestTest } from "../../core/vitest-worker.ts";
import { WorkSettler } from "../../core/work/settler.ts";
import { WorkTracker } from "../../core/work/tracker.ts";
import { trackBrowser } from "./browser.ts";
import { isEmulated, trackEmulation, watchEarlierTimers } from "./emulation.ts";
import { hasAppScripts, looksUnfinished } from "./loading.ts";
import { trackVitestImports } from "./vitest-imports.ts";
import type { WatchedWindow } from "./watched-document.ts";

export { FRAME_EVENT } from "./browser.ts";

const ACT = "IS_REACT_ACT_ENVIRONMENT";

/** Whether `event` is a message from a socket, a worker, a stream or a window, while the step awaits no reply. */
function isPushed(tracker: WorkTracker, event: Event): boolean {
  if (event.type !== "message") return false;
  return ![...tracker.works].some((work) => work.name.startsWith("message to") && tracker.holds(work));
}

/** The vitest test that is running, if that can be told. A hook between tests, or a concurrent test, gives none. */
function runningTest(): object | undefined {
  const test = currentVitestTest();
  return test?.context && !test.concurrent ? test : undefined;
}

/** An agent that comes to a running app doesn't know of the timers that are already set. */
function allowForRunningApp(tracker: WorkTracker, hooks: Hooks, window: Window): void {
  // vitest's tests share a window, and the next one's app will find the agent there.
  const test = runningTest();
  const isSameApp = (): boolean => test === undefined || runningTest() === test;
  // The event that reports an error says nothing about the code that threw it.
  const isUnexplained = (event: Event | undefined): boolean =>
    !event || /^(error|unhandledrejection)$/.test(event.type) || isPushed(tracker, event);
  tracker.mayBeUntracked = () => isSameApp() && isUnexplained(window.event);
  const ownsAllTimers = watchEarlierTimers(tracker, hooks);
  if (tracker.skipConditions.size > 0) tracker.skipConditions.add(() => !isSameApp() || ownsAllTimers());

  // One of those timers may be about to replace a placeholder, so a step that proves an absence watches for a while.
  if (!isEmulated(window) && !(window.parent === window && hasAppScripts(window.document))) return;
  tracker.open("the start of a page that the agent came late to", {
    cause: { step: 0 },
    followed: true,
    onlyForAbsence: true,
    // There may be no such timer, so no step fails for this work.
    answerBy: 0,
    expires: clock.now() + UNSEEN_START_MS,
    holds: () => tracker.step === 0 && isSameApp() && looksUnfinished(window.document) && !ownsAllTimers(),
  });
}

/** During a run React schedules as it does for a user, so it must not warn that an update wasn't wrapped in `act`. */
function suspendActWarnings(tracker: WorkTracker): void {
  let suspended = false;
  tracker.onRefresh.add(() => {
    if (!tracker.active || Reflect.get(globalThis, ACT) !== true) return;
    suspended = Reflect.set(globalThis, ACT, false);
  });
  tracker.onRest.add(() => {
    if (suspended) Reflect.set(globalThis, ACT, true);
    suspended = false;
  });
}

/** Starts tracking the app's work. Only work that is begun from now on is seen, so call it early. */
export function startSettler(window: Window, host: Host): Settler {
  const tracker = new WorkTracker(host);
  const hooks = new Hooks();
  tracker.currentTest = runningTest;
  tracker.looksUnfinished = () => looksUnfinished(window.document);
  (isEmulated(window) ? trackEmulation : trackBrowser)(tracker, hooks, window as WatchedWindow);
  if (window.document.body?.firstElementChild) allowForRunningApp(tracker, hooks, window);
  trackVitestImports(tracker);
  suspendActWarnings(tracker);
  tracker.onStop.add(() => hooks.undo());
  return new WorkSettler(tracker);
}
