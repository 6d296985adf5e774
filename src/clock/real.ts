/** Real time, for the agent and the run loop: no fake timer and none of our hooks can reach it. */
export interface Clock {
  /** Milliseconds since an arbitrary start. */
  readonly now: () => number;
  /** Calls `run` once, after `ms`. The result cancels it. */
  readonly after: (ms: number, run: () => void) => () => void;
  /** Resolves in a new task, so after every microtask that is queued. No timer is waited for. */
  readonly yieldTask: () => Promise<void>;
  /** While one of these is true, a yield lets a few more of the app's tasks go ahead of it. */
  readonly ahead: Set<() => boolean>;
}

type Bag = Record<PropertyKey, unknown>;

interface NativeScheduler {
  unstable_scheduleCallback(priority: number, run: () => void): unknown;
}

const NORMAL_PRIORITY = 3;

const scope = globalThis as unknown as Bag;

/** Playwright's clock keeps the originals as `builtins`; Sinon's (vitest, Jest) as `_name`. */
export function real<Value>(name: string, holder: Bag = scope): Value {
  const current = holder[name] as { clock?: Bag } | undefined;
  const playwright = scope["__pwClock"] as { builtins?: Bag } | undefined;
  return (playwright?.builtins?.[name] ?? current?.clock?.[`_${name}`] ?? current) as Value;
}

/** Node's own timers, which a DOM emulation may have taken out of the global scope. */
const nodeTimers = (scope["process"] as { getBuiltinModule?(name: string): Bag } | undefined)?.getBuiltinModule?.(
  "timers",
);

/** Marks our own tasks and listeners, for the hooks that would take them for the app's. */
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
  // WebKit loses a message that is on its way as a page is put away for going back. The next stands in for it.
  port1.onmessage = ({ data }: MessageEvent<number>) => {
    for (; done < data; done++) queue.shift()?.();
  };
  return (run) => {
    // Naming the port keeps it from being collected.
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
  return { now: time.now.bind(time), after, ahead, yieldTask };
}

// A second copy of this module may load once the first has hooked the timers, so they share one.
export const clock = (scope[Symbol.for("button-heist.clock")] ??= createClock()) as Clock;
