import { replacedByPlaywright } from "./playwright-clock.ts";
import { replacedBySinon } from "./sinon.ts";

/** Real time, for the agent and the run loop. Neither fake timers nor the skipping of idle time affect it. */
export interface Clock {
  /** Milliseconds since an arbitrary start. */
  readonly now: () => number;
  /** Calls `run` once, after `ms`. The result cancels it. */
  readonly after: (ms: number, run: () => void) => () => void;
  /** Calls `run` in a task of its own, with no timer's delay. Calls run in their order. */
  readonly post: (run: () => void) => void;
  /** Resolves in a new task, and so after every microtask that is queued now. */
  readonly yieldTask: () => Promise<void>;
  /** While one of these returns true, `yieldTask` lets a few more of the app's tasks run first. */
  readonly ahead: Set<() => boolean>;
}

type Bag = Record<PropertyKey, unknown>;

interface NativeScheduler {
  unstable_scheduleCallback(priority: number, run: () => void): unknown;
}

const NORMAL_PRIORITY = 3;

const scope = globalThis as unknown as Bag;

/** The global of this name, or the original if Playwright's clock or Sinon has put a fake in its place. */
export function real<Value>(name: string, holder: Bag = scope): Value {
  const current = holder[name];
  return (replacedByPlaywright(scope, name) ?? replacedBySinon(current, name) ?? current) as Value;
}

/** Node's own timers, which a DOM emulation may have taken out of the global scope. */
const nodeTimers = (scope["process"] as { getBuiltinModule?(name: string): Bag } | undefined)?.getBuiltinModule?.(
  "timers",
);

/** Marks the agent's own callbacks, listeners and sockets, so that its hooks don't count them as the app's work. */
export const OURS = Symbol.for("button-heist.task");

function taskQueue(after: Clock["after"]): (run: () => void) => void {
  if (nodeTimers) {
    const immediate = real<(run: () => void) => void>("setImmediate", nodeTimers);
    return (run) => immediate(Object.assign(run, { [OURS]: true }));
  }
  // React Native has no channels, its setImmediate is a microtask, and on Android a timer waits for a frame.
  const native = scope["nativeRuntimeScheduler"] as NativeScheduler | undefined;
  if (native) return (run) => void native.unstable_scheduleCallback(NORMAL_PRIORITY, () => run());
  if (typeof MessageChannel !== "function") return (run) => void after(0, run);
  const { port1, port2 } = new MessageChannel();
  const post = port2.postMessage.bind(port2);
  const queue: (() => void)[] = [];
  let [posted, done] = [0, 0];
  // WebKit loses a message that is in flight as a page enters the back/forward cache, so each message
  // carries a count, and also runs the callbacks of any that were lost before it.
  port1.onmessage = ({ data }: MessageEvent<number>) => {
    while (done < data) {
      done++;
      queue.shift()?.();
    }
  };
  return (run) => {
    // The reference to the port keeps it from being garbage collected.
    queue.push(() => port1 && run());
    post(++posted);
  };
}

function createClock(): Clock {
  const set = real<(run: () => void, ms: number) => unknown>("setTimeout", nodeTimers);
  const clear = real<(timer: unknown) => void>("clearTimeout", nodeTimers);
  const time = real<{ now(): number } | undefined>("performance") ?? Date;
  const after: Clock["after"] = (ms, run) => {
    const timer = set(Object.assign(run, { [OURS]: true }), ms);
    return () => clear(timer);
  };
  const enqueue = taskQueue(after);
  const ahead = new Set<() => boolean>();
  async function yieldTask(): Promise<void> {
    for (let turns = 8; turns >= 0; turns--) {
      await new Promise<void>(enqueue);
      if (![...ahead].some((busy) => busy())) return;
    }
  }
  return { now: time.now.bind(time), after, post: enqueue, ahead, yieldTask };
}

// A second copy of this module may load after the first has hooked the timers, so all copies share one clock.
export const clock = (scope[Symbol.for("button-heist.clock")] ??= createClock()) as Clock;
