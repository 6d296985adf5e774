import type { Hooks } from "../../core/hooks.ts";
import type { Timer } from "../../core/time/app-clock.ts";
import { openTimer } from "../../core/time/timers.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";

type Scope = Partial<Pick<typeof globalThis, "AbortSignal" | "AbortController" | "DOMException">>;

/** Puts `AbortSignal.timeout` on the app's clock. The native signal serves as its alarm. */
export function trackAbortTimeouts(
  tracker: WorkTracker,
  hooks: Hooks,
  scope: Scope,
  alive = (): boolean => true,
): void {
  const { AbortController, DOMException } = scope;
  if (!AbortController || !DOMException) return;
  hooks.method(scope.AbortSignal, "timeout", (proceed, _, [ms]) => {
    const native = tracker.mute(proceed);
    const controller = new AbortController();
    const work = openTimer(tracker, "abort timeout", Number(ms), { holds: alive });
    const abort = (): void => controller.abort(native.reason ?? new DOMException("signal timed out", "TimeoutError"));
    const timer: Timer = {
      due: work.due ?? 0,
      isLive: alive,
      fire: () => controller.signal.aborted || tracker.run(work, abort),
    };
    tracker.time.add(timer);
    native.addEventListener("abort", () => tracker.time.ring(timer));
    return controller.signal;
  });
}
