// Hooks the app's timers and frames: each is work for the tracker, and has its place on the app's clock.
import { hasPlaywrightClock, isPlaywrightClockPaused } from "../../../src/clock/playwright-clock.ts";
import { clock, OURS } from "../../../src/clock/real.ts";
import { hasSinonTimer, isSinonClockStopped, sinonClockOf } from "../../../src/clock/sinon.ts";
import type { Hooks } from "../hooks.ts";
import { offerBatch } from "../work/batches.ts";
import { BACKGROUND, type Cause, SAME_CALLBACK } from "../work/cause.ts";
import type { WorkTracker } from "../work/tracker.ts";
import type { Work, WorkOptions } from "../work/work.ts";
import { appNow, type Timer } from "./app-clock.ts";
import { FRAME_MS, IDLE_PERIOD_MS, LOST_MS, OWN_TIMER_MS, SHORTEST_PERIOD_MS, STEP_LOOP_MS } from "./limits.ts";
import { readings, shiftSince, type TimeOrigin } from "./readings.ts";

type Callback = (...args: unknown[]) => unknown;

/** What differs between the platforms' timers. */
export interface TimerOptions {
  /** Turns false once the scope has gone. */
  readonly alive?: () => boolean;
  readonly origin?: TimeOrigin;
  /** False for a timer that was closed without a hooked function, or that is only a library's housekeeping. */
  readonly isLive?: (id: unknown) => boolean;
  /** Whether the platform itself, and not the app, is setting a timer now. */
  readonly isPlatformSetting?: () => boolean;
  /** The app's modules were loaded before the agent, and may have kept a `Date.now` that no jump moves. */
  readonly mayKeepRealTime?: boolean;
  /** Called with the work of each callback that waits for one of the browser's idle periods. */
  readonly awaitsIdlePeriod?: (work: Work) => void;
}

/** Each way to schedule a callback: its name, how to cancel it, and what the receipt calls it. */
const KINDS = [
  ["setTimeout", "clearTimeout", "timer"],
  ["setInterval", "clearInterval", "interval"],
  ["requestAnimationFrame", "cancelAnimationFrame", "animation frame"],
  ["requestIdleCallback", "cancelIdleCallback", "idle callback"],
  ["setImmediate", "clearImmediate", "task"],
] as const;

type Kind = (typeof KINDS)[number][2];

/** Whether the test has replaced the scope's timers with a clock of its own, which is then never moved. */
export function hasTestClock(scope: object): boolean {
  return sinonClockOf((scope as typeof globalThis).setTimeout) !== undefined || hasPlaywrightClock(scope);
}

function isTestClockStopped(scope: object): boolean {
  const sinon = sinonClockOf((scope as typeof globalThis).setTimeout);
  return sinon ? isSinonClockStopped(sinon) : isPlaywrightClockPaused(scope);
}

/** Opens the work of a timer that is due in `ms`. */
export function openTimer(tracker: WorkTracker, kind: string, ms: number, options: WorkOptions): Work {
  return tracker.open(`${kind} of ${Math.round(ms)} ms`, {
    ms: Math.max(ms, SHORTEST_PERIOD_MS),
    delay: ms,
    due: appNow() + ms,
    long: ms > OWN_TIMER_MS,
    onClock: true,
    ...options,
  });
}

/** Browsers read a delay as a 32-bit integer, and one that overflows is none at all. */
function delayOf(given: unknown): number {
  return Math.max(Number(given) | 0, 0);
}

/** Tracks the timers, frames and idle callbacks of one global scope. */
export function trackTimers(tracker: WorkTracker, hooks: Hooks, global: object, options: TimerOptions = {}): void {
  const { alive = () => true, origin = { inheritedMs: 0 }, isLive, isPlatformSetting, mayKeepRealTime } = options;
  const scope = global as Record<string, Callback> & Pick<typeof globalThis, "performance" | "queueMicrotask">;
  const { time } = tracker;
  const hooked = new WeakSet<object>();
  // Timeouts and intervals share their ids, and either function clears both.
  const timerIds = new Map<unknown, () => void>();
  /** The timer whose callback is running, and how often the app had read the time when that began. */
  let firing: { readonly callback: Callback; readonly ms: number; readonly readings: number } | undefined;
  let frameTime = 0;
  let skippedFrameAt: number | undefined;

  /** The time for a frame's callback. Callbacks of one frame share it, and it never goes back. */
  function timeOfFrame(native: unknown): number {
    if (typeof native === "number") {
      skippedFrameAt = undefined;
      // jsdom's frame times come from a `performance.now` that is shifted already.
      frameTime = Math.max(frameTime, Math.min(native + shiftSince(origin), scope.performance.now()));
    } else if (skippedFrameAt !== time.frameCount) {
      skippedFrameAt = time.frameCount;
      frameTime = scope.performance.now();
    }
    return frameTime;
  }

  /** Whether the running callback is setting itself again. */
  function isSetAgain(callback: Callback, ms: number): boolean {
    const cause = tracker.known();
    if (!firing || !cause?.sites) return false;
    // A ticker may pass a new closure each time. Zone.js gives every callback the same text, so only the load trusts that.
    const isAlike = cause.step === 0 && ms === firing.ms && ms > 0 && String(callback) === String(firing.callback);
    return callback === firing.callback || isAlike;
  }

  function skippedArguments(kind: Kind, rest: unknown[]): unknown[] {
    if (kind === "animation frame") return [timeOfFrame(undefined)];
    if (kind !== "idle callback") return rest;
    const end = clock.now() + IDLE_PERIOD_MS;
    return [{ didTimeout: false, timeRemaining: () => Math.max(0, end - clock.now()) }];
  }

  /** A callback that we fire ourselves still has to report its error to its own window. */
  function reportingErrors(run: () => void): void {
    if (global === globalThis) return run();
    try {
      run();
    } catch (error) {
      if (scope["reportError"]) return void scope["reportError"](error);
      scope.queueMicrotask(() => {
        throw error;
      });
    }
  }

  const hookKind = ([setName, clearName, kind]: (typeof KINDS)[number]): (() => void) => {
    const isTimer = kind === "timer" || kind === "interval";
    const ids = isTimer ? timerIds : new Map<unknown, () => void>();

    function schedule(
      proceed: (args?: unknown[]) => unknown,
      args: unknown[],
      clear: Callback,
      faked: boolean,
    ): unknown {
      const [given, delay, ...rest] = args;
      const ms = isTimer ? delayOf(delay) : 0;
      if (typeof given === "string" && kind === "timer") {
        // The agent evaluates no code, so this timer can't be fired early. Time is real until it has run.
        const id = proceed();
        const work = openTimer(tracker, kind, ms, { onClock: false });
        tracker.mute(() => proceed([() => tracker.run(work, () => {}), ms]));
        return id;
      }
      // Under Playwright's clock, the real timers only drive that clock.
      if (typeof given !== "function" || OURS in given || tracker.muted || (hasPlaywrightClock(scope) && !faked))
        return proceed();
      const callback = given as Callback;

      // jsdom builds its timers and frames on those of the process, which the test may have faked.
      const onProcess = !faked && (global !== globalThis || !isTimer) && hasTestClock(globalThis);
      const sinon = sinonClockOf(scope[setName]);
      // A debounce that reads a `Date.now` kept from before the agent sees no jump, and sets itself again.
      const missedJump = mayKeepRealTime && firing?.callback === callback && firing.readings === readings.count;
      const onClock = !faked && !onProcess && !missedJump && kind !== "task";
      const isPlatform = isPlatformSetting?.() === true;
      const isSet = (): boolean =>
        alive() &&
        (sinon
          ? sinon === sinonClockOf(scope[setName]) && hasSinonTimer(sinon, id)
          : (!onProcess || hasTestClock(globalThis)) && isLive?.(id) !== false);
      const isStopped = (): boolean => isTestClockStopped(faked ? scope : globalThis);
      if (isPlatform && (faked || onProcess)) return proceed();

      const shared: WorkOptions = {
        site: isSetAgain(callback, ms) ? SAME_CALLBACK : undefined,
        onClock,
        holds: isSet,
        ...(faked || onProcess ? { isStopped } : { expires: clock.now() + ms + LOST_MS }),
      };
      const work = isTimer
        ? openTimer(tracker, kind, ms, { ...shared, apart: isPlatform })
        : tracker.open(kind, {
            ...shared,
            ...(kind === "task" ? { shared: true } : { ms: FRAME_MS, isFrame: kind === "animation frame" }),
          });
      const isBatch = kind === "timer" ? ms <= 1 : kind === "animation frame";
      const beforeBatch = isBatch ? offerBatch(tracker, work, kind, callback) : undefined;
      const firstCause = work.cause;
      let ticks = 0;

      function run(given: unknown[]): void {
        if (kind === "interval") becomeTick(tracker, work, firstCause, ms, ++ticks);
        else ids.delete(id);
        beforeBatch?.();
        const outer = firing;
        firing = { callback, ms, readings: readings.count };
        try {
          // Node calls a callback on its timer, and browsers call it on the window.
          const self = typeof id === "object" ? id : global;
          tracker.run(work, () => Reflect.apply(callback, self, given), kind === "interval");
        } finally {
          firing = outer;
        }
      }
      function runEarly(): void {
        if (kind !== "interval") tracker.mute(() => Reflect.apply(clear, global, [id]));
        reportingErrors(() => run(skippedArguments(kind, rest)));
      }

      const timer: Timer = {
        due: work.due ?? 0,
        period: kind === "interval" ? ms : undefined,
        isImmediate: kind === "timer" && ms <= 1,
        isLive: isSet,
        fire: (early) => (early ? runEarly() : run(rest)),
      };
      const frameCallback = { fire: () => alive() && runEarly() };
      function ring(...given: unknown[]): void {
        if (!onClock) return run(given);
        if (isTimer) return time.ring(timer);
        time.removeFrameCallback(frameCallback, kind === "animation frame");
        run(kind === "animation frame" ? [timeOfFrame(given[0])] : given);
      }

      let id: unknown;
      try {
        id = tracker.mute(() => proceed(args.length > 1 ? [ring, delay, ...rest] : [ring]));
      } catch (error) {
        tracker.end(work);
        throw error;
      }
      if (onClock && kind === "idle callback") options.awaitsIdlePeriod?.(work);
      if (onClock && isTimer) time.add(timer);
      else if (onClock) time.addFrameCallback(frameCallback);
      ids.set(id, () => {
        ids.delete(id);
        if (isTimer) time.remove(timer);
        else time.removeFrameCallback(frameCallback);
        tracker.end(work);
        // An interval that clears itself was finite after all, so its last tick is the outcome of its step.
        if (kind === "interval" && work === tracker.running && firstCause.step === tracker.step)
          tracker.remember(Object.assign(work.cause, { background: false }, firstCause));
      });
      return id;
    }

    return () => {
      const top = scope[setName];
      const clear = scope[clearName];
      if (typeof top !== "function" || !clear || hooked.has(top)) return;
      const faked = sinonClockOf(top) !== undefined || hasPlaywrightClock(scope);
      hooks.method(scope, setName, (proceed, _, args) => schedule(proceed, args, clear, faked));
      hooks.after(scope, clearName, (_, [id]) => tracker.muted || ids.get(id)?.());
      hooked.add(scope[setName] ?? top);
    };
  };

  // The test can swap the timers at any time, so they are hooked again whenever a step begins or settles.
  const kinds = KINDS.map(hookKind);
  const refresh = (): void => {
    if (alive()) for (const hook of kinds) hook();
  };
  refresh();
  hooks.join(tracker.onRefresh, refresh);
}

/**
 * Makes an interval's work stand for its next tick. Every step waits for the first tick, since RxJS builds
 * its timeouts on intervals. Later ticks are background.
 */
function becomeTick(tracker: WorkTracker, work: Work, first: Cause, period: number, ticks: number): void {
  if (tracker.holds(work)) tracker.stir();
  // Each tick has a cause of its own, because clearing the interval changes that of the last one.
  work.cause = { ...BACKGROUND, startedIn: first.background ? first.startedIn : first.step };
  work.due = appNow() + period;
  work.followed = first.step > 0 && (ticks + 1) * Math.max(period, SHORTEST_PERIOD_MS) <= STEP_LOOP_MS;
  work.expires = undefined;
}
