// Calls to native modules, which answer in their own time.
import { clock } from "../../../src/clock/real.ts";
import type { Hooks } from "../../core/hooks.ts";
import { EXCHANGE_MS, REPLY_MS } from "../../core/time/limits.ts";
import { BACKGROUND } from "../../core/work/cause.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import { DeviceEventEmitter } from "../native.ts";
import { isPromiseLibrary } from "./promise-internals.ts";

type Executor = (resolve: (value: unknown) => void, reject: (reason: unknown) => void) => void;

/** How long a native module gets to answer by callback before the app's clock may jump. */
const CALLBACK_MS = 100;

/** React Native's own events. Each answers work that is tracked, or comes of something that a person does. */
const BUILT_IN_EVENTS =
  /^(keyboard|websocket|did(Send|Receive|Complete|Update)|appearance|appState|memoryWarning|hardwareBack|onAnimated|onUserDriven|url$|statusBar|modalDismissed|collectBugExtraData|toggleElementInspector|RCT)|Changed?$/;

/** A native module makes its promise with the global constructor and a native executor. A bound function only looks native. */
const isNativeExecutor = (executor: Executor): boolean =>
  typeof executor === "function" &&
  !executor.name.startsWith("bound ") &&
  Function.prototype.toString.call(executor).includes("[native code]");

/** Counts each promise of a native module as work. */
function trackPromises(tracker: WorkTracker, hooks: Hooks): void {
  const original = Promise;
  const { prototype } = original;
  hooks.construct<[Executor], Promise<unknown>, "Promise">(globalThis, "Promise", (proceed, [executor]) => {
    if (tracker.muted || tracker.stopped || !isNativeExecutor(executor)) return proceed();
    const promise = proceed();
    return tracker.promised(tracker.open("native module call", { ms: EXCHANGE_MS }), promise);
  });
  // A promise's `constructor` is now the hook, as the global is. The library's `then` would take that for a subclass,
  // and call itself for ever, so it is shown the original.
  hooks.method(prototype, "then", (proceed) => {
    const { constructor } = prototype;
    prototype.constructor = original;
    try {
      return proceed();
    } finally {
      prototype.constructor = constructor;
    }
  });
}

export function trackNativeCalls(tracker: WorkTracker, hooks: Hooks): void {
  if (isPromiseLibrary()) trackPromises(tracker, hooks);

  // An answer by callback or by event, and the end of a native animation, can't be seen coming.
  hooks.join(tracker.onBegin, () => {
    // The tracker counts the new step just after this callback.
    const [cause, now] = [{ step: tracker.step + 1 }, clock.now()];
    const isAbsence = (): boolean => tracker.terms.strictness === "exhaustive";
    for (const work of tracker.works) if (work.name === "native side") tracker.works.delete(work);
    tracker.open("native side", {
      cause,
      onlyForAbsence: true,
      answerBy: now + CALLBACK_MS,
      expires: now + CALLBACK_MS,
    });
    tracker.open("native side", {
      cause,
      onlyForAbsence: true,
      answerBy: now + REPLY_MS,
      expires: now + REPLY_MS,
      holds: isAbsence,
    });
  });

  // A module that the app listens to may send an event at any time, as a socket may.
  const events = new Set<string>();
  hooks.after(DeviceEventEmitter, "addListener", (_, [name]) => {
    if (!BUILT_IN_EVENTS.test(name)) events.add(name);
  });
  const isListening = (): boolean => [...events].some((name) => DeviceEventEmitter.listenerCount(name) > 0);
  tracker.open("native events", { cause: BACKGROUND, pushes: true, holds: isListening });
}
