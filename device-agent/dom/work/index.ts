import { Hooks } from "../../core/hooks.ts";
import type { Host, Settler } from "../../core/platform.ts";
import { WorkTracker } from "../../core/work/tracker.ts";
import { trackBrowser } from "./browser.ts";
import { isEmulated, trackEmulation } from "./emulation.ts";
import type { WatchedWindow } from "./watched-document.ts";

export { FRAME_EVENT } from "./browser.ts";

const ACT = "IS_REACT_ACT_ENVIRONMENT";

/** A message from a socket, a worker or a stream, while the step awaits no reply. */
function isPushed(tracker: WorkTracker, event: Event): boolean {
  if (event.type !== "message" || (event as MessageEvent).source) return false;
  return ![...tracker.works].some((work) => work.name.startsWith("message to") && tracker.holds(work));
}

/** Starts tracking the app's work. Only work begun from now on is seen, so call it early. */
export function startSettler(window: Window, host: Host): Settler {
  const tracker = new WorkTracker(host);
  const hooks = new Hooks();
  (isEmulated(window) ? trackEmulation : trackBrowser)(tracker, hooks, window as WatchedWindow);

  // In an app that is already running, a callback that no hook or event explains may be an old timer's.
  if (window.document.body?.firstElementChild)
    tracker.mayBeUntracked = () => !window.event || isPushed(tracker, window.event);

  // During a run React schedules as it does for a user, so it has no cause to warn about `act`.
  let suspended = false;
  tracker.onRefresh.add(() => {
    if (!tracker.active || Reflect.get(globalThis, ACT) !== true) return;
    suspended = Reflect.set(globalThis, ACT, false);
  });
  tracker.onRest.add(() => {
    if (suspended) Reflect.set(globalThis, ACT, true);
    suspended = false;
  });
  tracker.onStop.add(() => hooks.undo());
  return tracker;
}
