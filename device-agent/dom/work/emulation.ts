import { clock, OURS, real } from "../../../src/clock/real.ts";
import type { Hooks } from "../../core/hooks.ts";
import { SHORT_MS } from "../../core/work/cause.ts";
import { trackNetwork, trackPromises } from "../../core/work/network.ts";
import { trackTimers } from "../../core/time/timers.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import { describeError, trackEvents } from "./events.ts";
import { trackLoad } from "./loading.ts";
import type { WatchedDocument, WatchedWindow } from "./watched-document.ts";
import { CRYPTO } from "./tasks.ts";

interface Immediate {
  _onImmediate: ((...args: unknown[]) => unknown) | null;
  _destroyed: boolean;
  ref(): unknown;
}

interface Timeout {
  _onTimeout: (...args: unknown[]) => unknown;
  readonly _idleTimeout: number;
  readonly _repeat: number | null;
  hasRef(): boolean;
}

interface NodeProcess {
  /** Electron's pages can have a process too. */
  readonly type?: string;
  emit(type: string, ...args: unknown[]): boolean;
  getBuiltinModule(name: "timers"): Record<string, unknown>;
}

interface VitestWorker {
  readonly resolvingModules?: ReadonlySet<string>;
  readonly evaluatedModules?: {
    readonly idToModuleMap: ReadonlyMap<string, { readonly promise?: Promise<unknown>; readonly evaluated: boolean }>;
  };
}

const scope = globalThis as { process?: NodeProcess; __vitest_worker__?: VitestWorker };

/** jsdom or happy-dom, whether the agent runs in the test's process or as one of the window's scripts. */
export function isEmulated(window: Window): boolean {
  return isNode() || !("getAnimations" in window.document);
}

function isNode(): boolean {
  return typeof scope.process?.getBuiltinModule === "function" && scope.process.type !== "renderer";
}

/**
 * React takes its own copy of `setImmediate` as it is imported, long before we come.
 * Node makes every immediate through `ref`, so that is where they can all be seen.
 */
function trackImmediates(tracker: WorkTracker, hooks: Hooks): void {
  const timers = scope.process?.getBuiltinModule("timers");
  const sample = tracker.mute(() => real<(run: () => void) => Immediate>("setImmediate", timers)(() => {}));
  hooks.after(Object.getPrototypeOf(sample) as Immediate, "ref", (immediate) => {
    const callback = immediate._onImmediate;
    if (tracker.muted || !callback || OURS in callback) return;
    const work = tracker.open("task", { shared: true, holds: () => !immediate._destroyed, expires: clock.now() + 50 });
    immediate._onImmediate = (...args) => tracker.run(work, () => callback.apply(immediate, args));
  });
}

/**
 * React keeps its own `setTimeout` too, for the pause before it replaces a Suspense fallback.
 * Node marks each new timer as not destroyed, and an old one as destroyed when it is cleared.
 */
function trackKeptTimers(tracker: WorkTracker, hooks: Hooks): void {
  const timers = scope.process?.getBuiltinModule("timers");
  const sample = tracker.mute(() => real<(run: () => void) => Timeout>("setTimeout", timers)(() => {}));
  const prototype = Object.getPrototypeOf(sample) as Timeout;
  const below = Object.getOwnPropertyDescriptor(prototype, "_destroyed");
  function set(this: Timeout): void {
    const { _onTimeout: callback, _idleTimeout: ms } = this;
    // The runner's timers come this way too, so only those from the app's own callbacks count.
    if (tracker.muted || !tracker.active || !tracker.known() || this._repeat || OURS in callback) {
      if (below?.set) return below.set.call(this, false);
      return void Object.defineProperty(this, "_destroyed", { value: false, writable: true, enumerable: true });
    }
    const due = clock.now() + ms;
    const options = { ms: Math.max(ms, 4), due, long: ms > SHORT_MS, holds: () => this.hasRef() };
    const work = tracker.open(`timer of ${Math.round(ms)} ms`, options);
    this._onTimeout = (...args) => tracker.run(work, () => callback.apply(this, args));
    let destroyed = false;
    Object.defineProperty(this, "_destroyed", {
      get: () => destroyed,
      set(value: boolean) {
        destroyed = value;
        if (value) tracker.end(work);
      },
    });
  }
  Object.defineProperty(prototype, "_destroyed", { set, configurable: true });
  hooks.onUndo(() => {
    // Under a later agent's hook it stays, and passes every timer on.
    if (Object.getOwnPropertyDescriptor(prototype, "_destroyed")?.set !== set) return;
    if (below) Object.defineProperty(prototype, "_destroyed", below);
    else Reflect.deleteProperty(prototype, "_destroyed");
  });
}

/** Node's ports also carry the runner's traffic, so only channels made from now on are counted. */
function trackChannels(tracker: WorkTracker, hooks: Hooks): void {
  hooks.construct<[], MessageChannel, "MessageChannel">(globalThis, "MessageChannel", (proceed) => {
    const channel = proceed();
    for (const port of [channel.port1, channel.port2]) {
      const post = port.postMessage.bind(port) as (...args: unknown[]) => void;
      const value = (...args: unknown[]): void => {
        post(...args);
        const work = tracker.open("task");
        void clock
          .yieldTask()
          .then(clock.yieldTask)
          .then(() => tracker.end(work));
      };
      Object.defineProperty(port, "postMessage", { value, configurable: true, writable: true });
    }
    return channel;
  });
}

/** Under vitest a dynamic import is a request to the runner, which keeps a list of them. */
function trackImports(tracker: WorkTracker): void {
  // A module that is waiting on this very run, at its top level, must not be waited for.
  const awaited = new WeakSet<object>();
  tracker.onQuiet.add(() => {
    const { resolvingModules, evaluatedModules } = scope.__vitest_worker__ ?? {};
    for (const { promise, evaluated } of evaluatedModules?.idToModuleMap.values() ?? []) {
      if (!promise || evaluated || awaited.has(promise)) continue;
      awaited.add(promise);
      const work = tracker.open("dynamic import", { expires: clock.now() + 2000 });
      tracker.promised(work, promise).catch(() => {});
    }
    if (resolvingModules?.size) tracker.open("dynamic import", { expires: clock.now() + 2 });
  });
}

/** Tracks the work of an emulated window. Its app may use the window's globals, or the process's. */
export function trackEmulation(tracker: WorkTracker, hooks: Hooks, window: WatchedWindow): void {
  const { document } = window;
  const page: WatchedDocument = { tracker, hooks, window, document, alive: () => true, origins: new WeakMap() };
  for (const global of new Set([globalThis, window])) {
    trackTimers(tracker, hooks, global);
    trackNetwork(tracker, hooks, global);
  }
  trackPromises(tracker, hooks, globalThis.Blob?.prototype, "Blob", "arrayBuffer bytes text");
  trackPromises(tracker, hooks, globalThis.SubtleCrypto?.prototype, "SubtleCrypto", CRYPTO);
  trackEvents(page);
  trackLoad(page);
  if (!isNode()) return;
  trackImmediates(tracker, hooks);
  trackKeptTimers(tracker, hooks);
  trackChannels(tracker, hooks);
  trackImports(tracker);
  // A listener of our own would stop the process, or the runner, from reporting these.
  hooks.after(scope.process, "emit", (_, [type, error]) => {
    if (type === "uncaughtExceptionMonitor" || type === "unhandledRejection") tracker.host.error(describeError(error));
  });
}
