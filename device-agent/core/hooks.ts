import { OURS } from "../../src/clock/real.ts";

type Callable = (...args: never[]) => unknown;
type Constructor = new (...args: never[]) => object;
type Slot = "value" | "get" | "set";

type ArgumentsOf<Method> = Method extends (...args: infer Args) => unknown ? Args : unknown[];
type ResultOf<Method> = Method extends (...args: never[]) => infer Result ? Result : unknown;

/** `proceed()` makes the call as the app wrote it; `proceed(args)` makes it with other arguments. */
export type Around<Self, Args, Result> = (proceed: (args?: Args) => Result, self: Self, args: Args) => Result;

const wrappers = new WeakMap<object, { readonly inner: Callable; on: boolean }>();

interface Listener {
  readonly type: string;
  readonly capture: boolean;
  readonly handle: (event: Event) => void;
  readonly heard: WeakSet<Event>;
}

const listeners = new WeakMap<EventTarget, Set<Listener>>();

/** Each is told when one of our hooks or listeners throws. The app never sees such an error. */
export const faultHandlers = new Set<(error: unknown) => void>();

function reportFault(error: unknown): void {
  for (const handler of faultHandlers) handler(error);
}

/**
 * The platform's own methods for listeners. Vitest puts others on the window, and stops reporting uncaught errors once
 * those have been given an error listener.
 */
function listenerMethodsOf(target: EventTarget): EventTarget {
  return (holderOf(Object.getPrototypeOf(target) as object | null, "addEventListener") ?? target) as EventTarget;
}

/** Adds our listeners to `target` again, after `document.open()` has erased them. */
export function listenAgain(target: EventTarget): void {
  for (const { type, handle, capture } of listeners.get(target) ?? [])
    listenerMethodsOf(target).addEventListener.call(target, type, handle, capture);
}

/** Has our capturing listeners hear an event even when the app stops it before it reaches them. */
export function hearStoppedEvents(events: Event | undefined, hooks: Hooks): void {
  function deliver(event: Event, immediate: boolean): void {
    if (event.eventPhase === event.NONE || event.eventPhase === event.BUBBLING_PHASE) return;
    const path = event.composedPath();
    const unreached = path.slice(0, path.indexOf(event.currentTarget as EventTarget) + (immediate ? 1 : 0));
    for (const target of unreached.reverse()) {
      for (const listener of listeners.get(target) ?? []) {
        if (listener.capture && listener.type === event.type && !listener.heard.has(event)) listener.handle(event);
      }
    }
  }
  hooks.after(events, "stopPropagation", (event) => deliver(event, false));
  hooks.after(events, "stopImmediatePropagation", (event) => deliver(event, true));
  hooks.setter(
    events,
    "cancelBubble",
    (proceed, event, [stop]) => (proceed(), stop ? deliver(event, false) : undefined),
  );
}

/** The object itself or the prototype of it that defines `key`. */
export function holderOf(object: object | null | undefined, key: PropertyKey): object | undefined {
  if (!object) return undefined;
  return Object.hasOwn(object, key) ? object : holderOf(Object.getPrototypeOf(object) as object | null, key);
}

/** The original function, under however many of our hooks wrap it. */
export function unhooked<Fn extends object>(fn: Fn): Fn {
  const wrapper = wrappers.get(fn);
  return wrapper ? unhooked(wrapper.inner as Fn) : fn;
}

/**
 * A set of hooks and listeners that we put into the app, and can all take out again. A hook is a proxy, so
 * it keeps its function's name, length, properties and source text, and it never throws an error of its own into the app. An owner or member that the platform lacks is
 * skipped.
 */
export class Hooks {
  private undos: (() => void)[] = [];

  method<Owner extends object, Key extends keyof Owner>(
    owner: Owner | undefined,
    key: Key,
    around: Around<Owner, ArgumentsOf<NonNullable<Owner[Key]>>, ResultOf<NonNullable<Owner[Key]>>>,
  ): void {
    this.wrap(owner, key, "value", (on) => ({ apply: applying(on, around) }));
  }

  /** Calls `then` when the method has returned. */
  after<Owner extends object, Key extends keyof Owner>(
    owner: Owner | undefined,
    key: Key,
    then: (self: Owner, args: ArgumentsOf<NonNullable<Owner[Key]>>, result: ResultOf<NonNullable<Owner[Key]>>) => void,
  ): void {
    this.method(owner, key, (proceed, self, args) => {
      const result = proceed();
      then(self, args, result);
      return result;
    });
  }

  setter<Owner extends object, Key extends keyof Owner>(
    owner: Owner | undefined,
    key: Key,
    around: Around<Owner, [Owner[Key]], void>,
  ): void {
    this.wrap(owner, key, "set", (on) => ({ apply: applying(on, around) }));
  }

  getter<Owner extends object, Key extends keyof Owner>(
    owner: Owner | undefined,
    key: Key,
    around: Around<Owner, [], Owner[Key]>,
  ): void {
    this.wrap(owner, key, "get", (on) => ({ apply: applying(on, around) }));
  }

  /** Wraps `new owner[key](...)`. Subclasses and `instanceof` go on working. */
  construct<Args extends unknown[], Made extends object, Key extends PropertyKey>(
    owner: { readonly [K in Key]?: new (...args: Args) => Made } | undefined,
    key: Key,
    around: (proceed: (args?: Args) => Made, args: Args) => Made,
  ): void {
    this.wrap(owner, key, "value", (on) => ({
      construct(inner, args, newTarget) {
        const call = (given = args as Args): Made =>
          Reflect.construct(inner as unknown as Constructor, given, newTarget);
        return on() ? shielded(call, (proceed) => around(proceed, args as Args)) : call();
      },
    }));
  }

  /** Adds a listener, which captures unless `capture` is false. */
  listen<E = Event>(target: EventTarget | undefined, type: string, listener: (event: E) => void, capture = true): void {
    if (!target) return;
    const heard = new WeakSet<Event>();
    const handle = (event: Event): void => {
      heard.add(event);
      try {
        listener(event as E);
      } catch (error) {
        reportFault(error);
      }
    };
    const added = { type, capture, heard, handle: Object.assign(handle, { [OURS]: true }) };
    const all = listeners.get(target) ?? new Set();
    listeners.set(target, all.add(added));
    const methods = listenerMethodsOf(target);
    methods.addEventListener.call(target, type, handle, capture);
    this.onUndo(() => {
      all.delete(added);
      methods.removeEventListener.call(target, type, handle, capture);
    });
  }

  /** Adds a callback to a set of callbacks, until `undo`. */
  join(callbacks: Set<() => void>, callback: () => void): void {
    callbacks.add(callback);
    this.onUndo(() => callbacks.delete(callback));
  }

  onUndo(undo: () => void): void {
    this.undos.push(undo);
  }

  undo(): void {
    for (const undo of this.undos.splice(0).reverse()) {
      try {
        undo();
      } catch {
        // The owner belongs to a frame that has since gone to another origin.
      }
    }
  }

  private wrap(
    target: object | undefined,
    key: PropertyKey,
    wanted: Slot,
    traps: (on: (self?: unknown) => boolean) => ProxyHandler<Callable>,
  ): void {
    // An inherited member is hooked where it is defined. A copy on `target` would hide a wrapper that the app adds there later.
    const owner = holderOf(target, key);
    const before = owner && Object.getOwnPropertyDescriptor(owner, key);
    if (!target || !owner || !before) return;
    const isTarget = (self: unknown): boolean =>
      owner === target ||
      (self ?? globalThis) === target ||
      Object.prototype.isPrototypeOf.call(target, self as object);
    // Test runners and React Native expose global functions through accessors.
    const assigned = wanted === "value" && !("value" in before);
    const read = (): Callable | undefined =>
      assigned ? Reflect.get(owner, key) : Object.getOwnPropertyDescriptor(owner, key)?.[wanted];
    const write = (fn: Callable): boolean =>
      assigned
        ? Reflect.set(owner, key, fn)
        : Reflect.defineProperty(owner, key, { ...Object.getOwnPropertyDescriptor(owner, key), [wanted]: fn });

    const inner = read();
    if (typeof inner !== "function") return;
    const wrapper = { inner, on: true };
    const handler = traps((self) => wrapper.on && isTarget(self));
    // A `get` or `set` that the app adds to `Object.prototype` must not become a trap.
    Object.setPrototypeOf(handler, null);
    const proxy = new Proxy(inner, handler);
    wrappers.set(proxy, wrapper);
    if (!write(proxy)) return;
    if (key !== "toString") this.onUndo(keepSourceText(inner));
    // An instance's `constructor` and a prefixed alias must stay the same object as the global.
    const prototype = (inner as { prototype?: object }).prototype;
    const setConstructor = (from: unknown, to: unknown): void => {
      if (!prototype) return;
      const names = [
        [prototype, "constructor"],
        [owner, `webkit${String(key)}`],
        [owner, `WebKit${String(key)}`],
      ] as const;
      for (const [object, name] of names) {
        if (Object.getOwnPropertyDescriptor(object, name)?.value === from)
          Reflect.defineProperty(object, name, { value: to });
      }
    };
    setConstructor(inner, proxy);

    this.onUndo(() => {
      // If the app has since wrapped our hook in its own, ours can't be taken out. It then only passes calls
      // through.
      wrapper.on = false;
      const top = read();
      let fn = top;
      while (fn && wrappers.get(fn)?.on === false) fn = wrappers.get(fn)?.inner;
      if (!fn || fn === top) return;
      setConstructor(top, fn);
      write(fn);
    });
  }
}

/**
 * Runs a hook so that the app gets what `call` gives or throws, and never an error of ours. If the hook fails before
 * it has made the call, the call is made as the app wrote it.
 */
function shielded<Args, Result>(
  call: (args?: Args) => Result,
  hook: (proceed: (args?: Args) => Result) => Result,
): Result {
  let state = "waiting" as "waiting" | "returned" | "threw";
  let outcome: unknown;
  const proceed = (args?: Args): Result => {
    try {
      outcome = call(args);
      state = "returned";
      return outcome as Result;
    } catch (error) {
      [state, outcome] = ["threw", error];
      throw error;
    }
  };
  try {
    return hook(proceed);
  } catch (error) {
    if (state === "threw") throw outcome;
    // Arguments that make the call itself throw are the app's fault, whatever they did to our hook.
    const result = state === "returned" ? (outcome as Result) : call();
    reportFault(error);
    return result;
  }
}

function applying<Self, Args, Result>(
  on: (self: unknown) => boolean,
  around: Around<Self, Args, Result>,
): ProxyHandler<Callable>["apply"] {
  return (inner, self: Self, args) => {
    if (!on(self)) return Reflect.apply(inner, self, args);
    const call = (given = args as Args): Result => Reflect.apply(inner, self, given as unknown[]);
    return shielded(call, (proceed) => around(proceed, self, args as Args));
  };
}

/** The hook on `Function.prototype.toString` in each realm, with the number of hooks that need it. */
const sourceHooks = new WeakMap<object, { readonly hooks: Hooks; users: number }>();

/**
 * A proxy's source text has no name, and libraries such as Sentry read that text to see whether `fetch` is the
 * browser's own. This makes each hook in `fn`'s realm give the text of the function that it wraps. The result undoes it.
 */
function keepSourceText(fn: object): () => void {
  const functions = holderOf(Object.getPrototypeOf(fn) as object | null, "apply");
  if (!functions) return () => {};
  const shared = sourceHooks.get(functions) ?? { hooks: new Hooks(), users: 0 };
  sourceHooks.set(functions, shared);
  if (shared.users++ === 0) {
    const sourceOf = Reflect.get(functions, "toString") as (this: object) => string;
    shared.hooks.method(functions as { toString(): string }, "toString", (proceed, self) =>
      wrappers.has(self) ? sourceOf.call(unhooked(self)) : proceed(),
    );
  }
  return () => (--shared.users === 0 ? shared.hooks.undo() : undefined);
}
