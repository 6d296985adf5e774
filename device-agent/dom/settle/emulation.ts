import { clock, OURS, real } from "../../core/clock.ts";
import type { Hooks } from "../../core/hooks.ts";
import { trackNetwork, trackPromises } from "../../core/work/network.ts";
import { trackTimers } from "../../core/work/timers.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import { describeError, trackEvents } from "./events.ts";
import { trackLoad } from "./loading.ts";
import type { Page, PageWindow } from "./page.ts";
import { CRYPTO } from "./tasks.ts";

interface Immediate {
  _onImmediate: ((...args: unknown[]) => unknown) | null;
  _destroyed: boolean;
  ref(): unknown;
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
export function trackEmulation(tracker: WorkTracker, hooks: Hooks, window: PageWindow): void {
  const { document } = window;
  const page: Page = { tracker, hooks, window, document, alive: () => true, origins: new WeakMap() };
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
  trackChannels(tracker, hooks);
  trackImports(tracker);
  // A listener of our own would stop the process, or the runner, from reporting these.
  hooks.after(scope.process, "emit", (_, [type, error]) => {
    if (type === "uncaughtExceptionMonitor" || type === "unhandledRejection") tracker.host.error(describeError(error));
  });
}
