// The one adapter of the private fields of Node's `Timeout` and `Immediate`. React takes its own copies of
// `setTimeout` and `setImmediate` as it is imported, long before the agent comes, so those calls pass no hook.
// test/time/private-apis.test.ts fails if an upgrade of Node moves these fields.
import { real } from "../../../src/clock/real.ts";
import type { Hooks } from "../../core/hooks.ts";

type Callback = (...args: unknown[]) => unknown;

interface Immediate {
  _onImmediate: Callback | null;
  _destroyed: boolean;
  ref(): unknown;
}

interface Timeout {
  /** Clearing the timer sets this to null. */
  _onTimeout: Callback | null;
  /** Node sets this when the timer is cleared, and also when its alarm has gone off. */
  _destroyed: boolean;
  readonly _idleTimeout: number;
  readonly _timerArgs?: unknown[];
  readonly _repeat: number | null;
  hasRef(): boolean;
  close(): unknown;
}

/** A timer or an immediate that Node has just made. */
export interface NodeCallback {
  readonly callback: Callback;
  /** Has Node call `ring` in place of the callback. */
  readonly intercept: (ring: (call: () => unknown) => unknown) => void;
}

export interface NodeTimeout extends NodeCallback {
  readonly id: object;
  readonly ms: number;
  readonly repeats: boolean;
  /** Cancels the timer, and returns a function that runs its callback. */
  readonly take: () => () => unknown;
}

/**
 * Whether a timer's id is that of one that hasn't been cleared, and keeps the process alive as an app's timers do.
 * Its alarm may have gone off, since the app's clock can put its callback off until later.
 */
export function isLiveTimer(id: unknown): boolean {
  const timer = Object(id) as Partial<Timeout>;
  return timer.hasRef?.() !== false && ("_onTimeout" in timer ? timer._onTimeout !== null : !timer._destroyed);
}

/** Whether Node counts this timeout among those that keep the process alive. */
export function isAlarmSet(id: object): boolean {
  return isLiveTimer(id) && !(id as Timeout)._destroyed;
}

function prototypeOf<Made>(name: string, timers: Record<string, unknown> | undefined): Made {
  return Object.getPrototypeOf(real<(run: () => void) => unknown>(name, timers)(() => {})) as Made;
}

/** Calls `made` for every immediate in the process. Node makes each one through `ref`. */
export function onImmediate(
  hooks: Hooks,
  timers: Record<string, unknown> | undefined,
  made: (immediate: NodeCallback, isLive: () => boolean) => void,
): void {
  hooks.after(prototypeOf<Immediate>("setImmediate", timers), "ref", (immediate) => {
    const callback = immediate._onImmediate;
    if (!callback) return;
    const intercept: NodeCallback["intercept"] = (ring) => {
      immediate._onImmediate = (...args) => ring(() => callback.apply(immediate, args));
    };
    made({ callback, intercept }, () => !immediate._destroyed);
  });
}

/**
 * Calls `made` for every timeout and interval in the process. It returns a function to call when that one is cleared
 * or has run, or nothing to leave it alone. Node marks a new timer as not destroyed.
 */
export function onTimeout(
  hooks: Hooks,
  timers: Record<string, unknown> | undefined,
  made: (timeout: NodeTimeout) => (() => void) | undefined,
): void {
  const prototype = prototypeOf<Timeout>("setTimeout", timers);
  const below = Object.getOwnPropertyDescriptor(prototype, "_destroyed");
  function set(this: Timeout): void {
    const { _idleTimeout: ms, _timerArgs: args = [] } = this;
    const callback = this._onTimeout as Callback;
    let hasRun = false;
    const call = (): unknown => {
      hasRun = true;
      return callback.apply(this, args);
    };
    const take = (): typeof call => {
      this.close();
      return call;
    };
    const intercept: NodeCallback["intercept"] = (ring) => void (this._onTimeout = () => ring(call));
    const cleared = made({ id: this, callback, ms, repeats: Boolean(this._repeat), intercept, take });
    if (!cleared) {
      if (below?.set) return below.set.call(this, false);
      return void Object.defineProperty(this, "_destroyed", { value: false, writable: true, enumerable: true });
    }
    let destroyed = false;
    Object.defineProperty(this, "_destroyed", {
      get: () => destroyed,
      set(value: boolean) {
        destroyed = value;
        if (value && (hasRun || this._onTimeout === null)) cleared();
      },
    });
  }
  Object.defineProperty(prototype, "_destroyed", { set, configurable: true });
  hooks.onUndo(() => {
    // If a later agent has put its own setter on top, this one stays, and passes every timer on.
    if (Object.getOwnPropertyDescriptor(prototype, "_destroyed")?.set !== set) return;
    if (below) Object.defineProperty(prototype, "_destroyed", below);
    else Reflect.deleteProperty(prototype, "_destroyed");
  });
}
