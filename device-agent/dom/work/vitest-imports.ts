import { clock } from "../../../src/clock/real.ts";
import { LOST_MS } from "../../core/time/limits.ts";
import { pendingVitestImports } from "../../core/vitest-worker.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";

/** Under vitest, in browser mode too, a dynamic import goes through the runner, which keeps a list of them. */
export function trackVitestImports(tracker: WorkTracker): void {
  // A module may be waiting for this very run at its top level, so each is waited for only once, and not for long.
  const awaited = new WeakSet<object>();
  tracker.onQuiet.add(() => {
    const { loading, isResolving } = pendingVitestImports();
    for (const promise of loading) {
      if (awaited.has(promise)) continue;
      awaited.add(promise);
      const work = tracker.open("dynamic import", { expires: clock.now() + LOST_MS });
      tracker.promised(work, promise).catch(() => {});
    }
    if (isResolving) tracker.open("dynamic import", { expires: clock.now() + 2 });
  });
}
