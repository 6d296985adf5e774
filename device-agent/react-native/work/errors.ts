// Reports the app's uncaught exceptions, unhandled rejections and `console.error` calls.
import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import type { Cause } from "../../core/work/cause.ts";
import { describeError, describeLog, reportError, UncaughtErrors } from "../../core/work/errors.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import { errorUtils } from "../native.ts";
import { isEmpty, mountedRoots } from "../react-internals.ts";
import { isPromiseLibrary, watchRejections } from "./promise-internals.ts";

/**
 * React Native reports an unhandled rejection up to two seconds late, when the step may be over. So each
 * rejection is noted as it happens, and reported if it has no handler by the next task, as a browser would.
 */
function trackRejections(tracker: WorkTracker, hooks: Hooks): void {
  const unhandled = new Map<object, { reason: unknown; cause: Cause }>();
  const report = (): void => {
    for (const { reason, cause } of unhandled.values()) reportError(tracker, "exception", describeError(reason), cause);
    unhandled.clear();
  };
  const promiseHooks = new Hooks();
  const watch = (): void => {
    promiseHooks.undo();
    watchRejections(promiseHooks, {
      handled: (promise) => void unhandled.delete(promise),
      rejected(promise, reason, proceed) {
        const cause = tracker.current();
        const work = tracker.open("promise rejection", { cause });
        unhandled.set(promise, { reason, cause });
        // The timer that React Native sets for its own report is no work of the app's.
        tracker.mute(proceed);
        clock.post(() => {
          report();
          tracker.end(work);
        });
      },
    });
  };
  watch();
  // A crash reporter such as Sentry installs a tracker of its own, which replaces our hooks.
  hooks.join(tracker.onRefresh, watch);
  hooks.onUndo(() => promiseHooks.undo());
}

export function trackErrors(tracker: WorkTracker, hooks: Hooks): void {
  const errors = new UncaughtErrors(tracker);
  trackRejections(tracker, hooks);

  // These are hooked rather than the global handler, which an app may replace with its own.
  let reporting = false;
  for (const method of ["reportError", "reportFatalError"] as const) {
    hooks.method(errorUtils(), method, (proceed, _, [error]) => {
      errors.thrown(error);
      reporting = true;
      try {
        proceed();
      } finally {
        reporting = false;
      }
    });
  }

  // React Native passes every error on to `console.error`, and for two kinds that is the only sign of them.
  hooks.after(console, "error", (_, args) => {
    if (reporting) return;
    const error = args[0] as (Error & { isComponentError?: boolean }) | undefined;
    // An error in rendering that no boundary catches has emptied its root by now.
    if (error?.isComponentError && mountedRoots().some(isEmpty)) errors.thrown(error);
    else if (!String(error?.message).startsWith("Uncaught (in promise"))
      reportError(tracker, "console", describeLog(args), tracker.current());
    else if (!isPromiseLibrary()) errors.rejected(error?.cause);
  });
}
