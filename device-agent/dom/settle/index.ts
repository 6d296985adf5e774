import { Hooks } from "../../core/hooks.ts";
import type { Host, Settler } from "../../core/platform.ts";
import { WorkTracker } from "../../core/work/tracker.ts";
import { trackBrowser } from "./browser.ts";
import { isEmulated, trackEmulation } from "./emulation.ts";
import type { PageWindow } from "./page.ts";

export { FRAME_EVENT } from "./browser.ts";

const ACT = "IS_REACT_ACT_ENVIRONMENT";

/** Starts tracking the app's work. Only work begun from now on is seen, so call it early. */
export function startSettler(window: Window, host: Host): Settler {
  const tracker = new WorkTracker(host);
  const hooks = new Hooks();
  (isEmulated(window) ? trackEmulation : trackBrowser)(tracker, hooks, window as PageWindow);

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
