// Tracks the work of jsdom and happy-dom, whose apps run in the test's own process.
import { clock, OURS } from "../../../src/clock/real.ts";
import type { Hooks } from "../../core/hooks.ts";
import type { Timer } from "../../core/time/app-clock.ts";
import { FRAME_MS } from "../../core/time/limits.ts";
import { hasShiftedDate, shiftDate, shiftPerformance } from "../../core/time/readings.ts";
import { hasTestClock, openTimer, trackTimers } from "../../core/time/timers.ts";
import { trackConsole, UncaughtErrors } from "../../core/work/errors.ts";
import { describeUrl, openRequest, trackNetwork, trackPromises } from "../../core/work/network.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import type { Work } from "../../core/work/work.ts";
import { trackAbortTimeouts } from "../time/abort-timeout.ts";
import { watchJsdomSelection } from "../time/jsdom-selection.ts";
import { isAlarmSet, isLiveTimer, onImmediate, onTimeout } from "../time/node-timers.ts";
import { trackEvents } from "./events.ts";
import { trackLoad, trackStart } from "./loading.ts";
import { trackBroadcasts } from "./peers.ts";
import { CRYPTO } from "./services.ts";
import type { WatchedDocument, WatchedWindow } from "./watched-document.ts";

interface UndiciRequest {
  readonly method: string;
  readonly origin: unknown;
  readonly path: string;
}

type Subscribe = (channel: string, listener: (message: { readonly request: UndiciRequest }) => void) => void;

interface NodeProcess {
  /** It is "renderer" in Electron's pages, which can have a process too. */
  readonly type?: string;
  emit(type: string, ...args: unknown[]): boolean;
  getBuiltinModule(name: "timers"): Record<string, unknown>;
  getBuiltinModule(name: "diagnostics_channel"): Record<"subscribe" | "unsubscribe", Subscribe>;
  getActiveResourcesInfo?(): string[];
}

const scope = globalThis as { process?: NodeProcess };

/** The kinds of resource that mean that Node is waiting for a socket, a name server or a file. */
const OUTSIDE_RESOURCE = /^(TCPSocket|TLS|UDP|Connect|GetAddrInfo|FSReq|FileHandle|CloseReq)/;

/** Whether the window is jsdom's or happy-dom's. The agent may run in the test's process, or as one of its scripts. */
export function isEmulated(window: Window): boolean {
  return isNode() || !("getAnimations" in window.document);
}

function isNode(): boolean {
  return typeof scope.process?.getBuiltinModule === "function" && scope.process.type !== "renderer";
}

/** Tracks the timers and immediates that are set through copies of Node's functions from before the agent. */
function trackKeptTimers(tracker: WorkTracker, hooks: Hooks): void {
  const timers = scope.process?.getBuiltinModule("timers");
  onImmediate(hooks, timers, ({ callback, intercept }, holds) => {
    if (tracker.muted || OURS in callback) return;
    const work = tracker.open("task", { shared: true, holds });
    intercept((call) => tracker.run(work, call));
  });
  onTimeout(hooks, timers, ({ id, callback, ms, repeats, intercept, take }) => {
    // The runner's timers come this way too, so only those from the app's own callbacks count.
    if (repeats || tracker.muted || !tracker.active || !tracker.known() || OURS in callback) return undefined;
    const isLive = (): boolean => isLiveTimer(id);
    const work = openTimer(tracker, "timer", ms, { holds: isLive });
    const timer: Timer = { due: work.due ?? 0, isLive, fire: () => void tracker.run(work, take()) };
    tracker.time.add(timer);
    // Node's own timers don't keep the process alive, and are refreshed and reused, so they stay in real time.
    intercept((call) => (isLive() && tracker.works.has(work) ? tracker.time.ring(timer) : call()));
    return () => {
      tracker.time.remove(timer);
      tracker.end(work);
    };
  });
}

/**
 * The result says whether every timer that was set before this call has gone. Node counts the timers that
 * keep it alive, so that is true once the later ones make up the whole count.
 */
export function watchEarlierTimers(tracker: WorkTracker, hooks: Hooks): () => boolean {
  const { process } = scope;
  if (!isNode() || !process?.getActiveResourcesInfo) return () => false;
  const later = new Set<object>();
  let haveGone = false;
  onTimeout(hooks, process.getBuiltinModule("timers"), ({ id }) => {
    if (!haveGone) later.add(id);
    return undefined;
  });
  let cancelRecheck: (() => void) | undefined;
  return () => {
    if (haveGone) return true;
    for (const id of later) if (!isAlarmSet(id)) later.delete(id);
    const all = process.getActiveResourcesInfo?.().filter((kind) => kind === "Timeout") ?? [];
    haveGone = all.length <= later.size;
    // Nothing tells of their end. The test runner's own last for a few frames.
    cancelRecheck?.();
    if (!haveGone) cancelRecheck = clock.after(FRAME_MS, () => tracker.stir());
    return haveGone;
  };
}

/** HTTP clients keep their own copy of `fetch` as they are imported. Node's diagnostics channels show its requests. */
function trackKeptFetch(tracker: WorkTracker, hooks: Hooks): void {
  const channels = scope.process?.getBuiltinModule("diagnostics_channel");
  const requests = new WeakMap<object, Work>();
  const on: Subscribe = (channel, listener) => {
    channels?.subscribe(channel, listener);
    hooks.onUndo(() => channels?.unsubscribe(channel, listener));
  };
  on("undici:request:create", ({ request }) => {
    const { method, origin, path } = request;
    const name = `request ${method} ${describeUrl(path)}`;
    if ([...tracker.works].some((work) => work.isRequest && work.name === name)) return;
    const work = openRequest(tracker, `request ${method}`, String(origin) + path);
    requests.set(request, work);
    tracker.noteContact(work.cause);
  });
  for (const channel of ["undici:request:headers", "undici:request:error"])
    on(channel, ({ request }) => {
      const work = requests.get(request);
      if (work) tracker.run(work, () => {});
    });
}

/** Node's ports also carry the runner's traffic, so only channels that are made from now on are counted. */
function trackChannels(tracker: WorkTracker, hooks: Hooks): void {
  hooks.construct<[], MessageChannel, "MessageChannel">(globalThis, "MessageChannel", (proceed) => {
    const channel = proceed();
    for (const port of [channel.port1, channel.port2]) {
      const post = port.postMessage.bind(port) as (...args: unknown[]) => void;
      const value = (...args: unknown[]): void => {
        post(...args);
        const work = tracker.open("task");
        clock.post(() => clock.post(() => tracker.end(work)));
      };
      Object.defineProperty(port, "postMessage", { value, configurable: true, writable: true });
    }
    return channel;
  });
}

function trackProcess(tracker: WorkTracker, hooks: Hooks, errors: UncaughtErrors): void {
  const { process } = scope;
  trackKeptTimers(tracker, hooks);
  trackKeptFetch(tracker, hooks);
  trackChannels(tracker, hooks);
  // A listener of our own would stop the process, or the runner, from reporting these.
  hooks.after(process, "emit", (_, [type, error]) => {
    if (type === "uncaughtExceptionMonitor") errors.thrown(error);
    else if (type === "unhandledRejection") errors.rejected(error);
  });
  tracker.isOffline = () => process?.getActiveResourcesInfo?.().some((kind) => OUTSIDE_RESOURCE.test(kind)) === false;

  // The test may have faked `Date` when the agent came, and put it back since.
  const shift = (): unknown =>
    hasTestClock(globalThis) ||
    (shiftDate(hooks, globalThis) && shiftPerformance(hooks, globalThis, { inheritedMs: 0 }));
  shift();
  tracker.onRefresh.add(shift);
  tracker.skipConditions.add(() => !hasTestClock(globalThis) && hasShiftedDate(globalThis));
}

/** Tracks the work of an emulated window. Its app may use the window's globals, or the process's. */
export function trackEmulation(tracker: WorkTracker, hooks: Hooks, window: WatchedWindow): void {
  const { document } = window;
  const page: WatchedDocument = { tracker, hooks, window, document, alive: () => true, origins: new WeakMap() };
  const errors = new UncaughtErrors(tracker);
  const isChangingSelection = watchJsdomSelection(hooks, window);
  // vitest's window is the process's global object under another name.
  const globals = new Set([globalThis, window]);
  for (const global of globals) {
    trackTimers(tracker, hooks, global, {
      isLive: isLiveTimer,
      isPlatformSetting: isChangingSelection,
      mayKeepRealTime: true,
    });
    trackNetwork(tracker, hooks, global);
    trackBroadcasts(tracker, hooks, global);
  }
  for (const global of new Map([...globals].map((each) => [each.console, each])).values())
    trackConsole(tracker, hooks, global);
  for (const global of new Map([...globals].map((each) => [each.AbortSignal, each])).values())
    trackAbortTimeouts(tracker, hooks, global);
  trackPromises(tracker, hooks, globalThis.Blob?.prototype, "Blob", "arrayBuffer bytes text");
  trackPromises(tracker, hooks, globalThis.SubtleCrypto?.prototype, "SubtleCrypto", CRYPTO);
  trackEvents(page, errors);
  trackLoad(page);
  trackStart(page);
  if (!isNode()) return;
  trackProcess(tracker, hooks, errors);
  // A window that runs scripts has a `Date` of its own, but builds `performance` on the process's.
  if ("Date" in window) shiftDate(hooks, window);
}
