import { clock, OURS } from "../../../src/clock/real.ts";
import type { Hooks } from "../hooks.ts";
import { offerBatch } from "../work/batches.ts";
import { BACKGROUND, type Cause, SHORT_MS } from "../work/cause.ts";
import type { Work, WorkTracker } from "../work/tracker.ts";

type Schedule = ((...args: unknown[]) => unknown) & { readonly clock?: { readonly attachedInterval?: unknown } };

interface Scope extends Record<string, unknown> {
  readonly setTimeout?: Schedule;
  readonly __pwClock?: { readonly controller?: { readonly _realTime?: unknown } };
}

export const FRAME_MS = 16;

/** A callback this late will never come: it was cleared unseen, or an unknown fake clock has it. */
const LOST_MS = 2000;

/** Each way to schedule: its name, how to cancel it, and its nominal length if that is fixed. */
const KINDS = [
  ["setTimeout", "clearTimeout", "timer"],
  ["setInterval", "clearInterval", "interval"],
  ["requestAnimationFrame", "cancelAnimationFrame", "animation frame", FRAME_MS],
  ["requestIdleCallback", "cancelIdleCallback", "idle callback", FRAME_MS],
  ["setImmediate", "clearImmediate", "task", 0],
] as const;

/** Whether the test has stopped time, so that no timer will fire by itself. */
function isStopped(scope: Scope): boolean {
  const sinon = scope.setTimeout?.clock;
  const playwright = scope.__pwClock?.controller;
  return sinon ? !sinon.attachedInterval : playwright !== undefined && !playwright._realTime;
}

/** In Node a timer can be closed directly, and one that keeps nothing alive is a library's housekeeping. */
function isLive(id: unknown): boolean {
  const timer = Object(id) as { hasRef?(): boolean; _destroyed?: boolean };
  return timer.hasRef?.() !== false && !timer._destroyed;
}

/** Tracks the timers, frames and idle callbacks of one global scope. `alive` is false once it has gone. */
export function trackTimers(tracker: WorkTracker, hooks: Hooks, global: object, alive = (): boolean => true): void {
  const scope = global as Scope;
  const owner = global as Record<string, Schedule>;
  const hooked = new WeakSet<object>();
  // Timeouts and intervals share their ids, and either function clears both.
  const timers = new Map<unknown, Work>();
  const origins = new WeakMap<Work, Cause>();

  const kinds = KINDS.map(([set, clear, kind, fixed]) => {
    const ids = fixed === undefined ? timers : new Map<unknown, Work>();
    const repeats = kind === "interval";

    function schedule(proceed: (args?: unknown[]) => unknown, args: unknown[], faked: boolean): unknown {
      const [callback, delay, ...rest] = args;
      if (typeof callback === "string" && kind === "timer") {
        // We evaluate no code. A timer of the same length that is set next runs next, and stands in for it.
        const id = proceed();
        schedule(proceed, [() => {}, delay], faked);
        return id;
      }
      // Under a fake clock, the real timers only drive that clock.
      if (typeof callback !== "function" || OURS in callback || tracker.muted || (scope.__pwClock && !faked))
        return proceed();
      // jsdom builds its timers and frames on those of the process.
      const viaProcess = !faked && (global !== globalThis || fixed === FRAME_MS);
      const driven = viaProcess && (globalThis as Scope).setTimeout?.clock !== undefined;
      const stopped = (): boolean => (faked && isStopped(scope)) || (driven && isStopped(globalThis as Scope));
      if (stopped()) return proceed();

      const ms = fixed ?? Math.max(Number(delay) || 0, 0);
      const due = clock.now() + ms;
      const work = tracker.open(fixed === undefined ? `${kind} of ${Math.round(ms)} ms` : kind, {
        ms: fixed ?? Math.max(ms, 4),
        due,
        long: ms > SHORT_MS,
        expires: due + LOST_MS,
        shared: fixed === 0,
        // jsdom sets this timer on every change of focus, and React answers the event synchronously.
        apart: delay === 0 && Function.prototype.toString.call(callback).includes('"selectionchange"'),
        holds: () => alive() && !stopped() && isLive(id),
      });
      const isBatch = kind === "timer" ? ms <= 1 : kind === "animation frame";
      const firing = isBatch ? offerBatch(tracker, work, kind, callback) : undefined;
      // RxJS makes its timeouts from intervals that clear themselves, so the first tick is waited for.
      if (repeats) origins.set(work, work.cause);
      function fire(this: unknown, ...given: unknown[]): unknown {
        if (repeats) {
          if (tracker.isOwn(work.cause)) tracker.stir();
          // Each tick has a cause of its own, which `cancel` may yet turn into the step's.
          Object.assign(work, { cause: { ...BACKGROUND }, due: clock.now() + ms, long: false, expires: undefined });
        } else ids.delete(id);
        firing?.();
        return tracker.run(work, () => Reflect.apply(callback as Schedule, this, given), repeats);
      }
      let id: unknown;
      try {
        id = tracker.mute(() => proceed(args.length > 1 ? [fire, delay, ...rest] : [fire]));
      } catch (error) {
        tracker.end(work);
        throw error;
      }
      ids.set(id, work);
      return id;
    }

    function cancel(id: unknown): void {
      const work = ids.get(id);
      if (!work) return;
      ids.delete(id);
      tracker.end(work);
      // An interval that clears itself was finite after all: its last tick is its step's outcome.
      const origin = origins.get(work);
      if (work === tracker.running && origin?.step === tracker.step)
        tracker.remember(Object.assign(work.cause, { background: false }, origin));
    }

    return () => {
      const top = owner[set];
      if (typeof top !== "function" || hooked.has(top)) return;
      // Sinon puts back what it found, so a hook on its stopped timers would only be in the way.
      if (top.clock && isStopped(scope)) return;
      const faked = Boolean(top.clock ?? scope.__pwClock);
      hooks.method(owner, set, (proceed, _, args) => schedule(proceed, args, faked));
      hooks.after(owner, clear, (_, [id]) => cancel(id));
      hooked.add(owner[set] ?? top);
    };
  });

  const refresh = (): void => {
    if (alive()) for (const hook of kinds) hook();
  };
  refresh();
  hooks.join(tracker.onRefresh, refresh);
}
