import { OURS } from "../../src/clock/real.ts";

type Callable = (...args: never[]) => unknown;
type Constructor = new (...args: never[]) => object;
type Slot = "value" | "get" | "set";

type ArgumentsOf<Method> = Method extends (...args: infer Args) => unknown ? Args : unknown[];
type ResultOf<Method> = Method extends (...args: never[]) => infer Result ? Result : unknown;

/** `proceed()` makes the call as the app wrote it; `proceed(args)` makes it with other arguments. */
export type Around<Self, Args, Result> = (proceed: (args?: Args) => Result, self: Self, args: Args) => Result;

const wrappers = new WeakMap<object, { readonly inner: Callable; on: boolean }>();
const listeners = new WeakMap<EventTarget, Set<() => void>>();

/** Adds our listeners to `target` again, after `document.open()` has erased them. */
export function listenAgain(target: EventTarget): void {
  for (const add of listeners.get(target) ?? []) add();
}

/** The original function, under however many of our hooks wrap it. */
export function unhooked<Fn extends object>(fn: Fn): Fn {
  const wrapper = wrappers.get(fn);
  return wrapper ? unhooked(wrapper.inner as Fn) : fn;
}

function descriptorOf(owner: object | null, key: PropertyKey): PropertyDescriptor | undefined {
  if (!owner) return undefined;
  return Object.getOwnPropertyDescriptor(owner, key) ?? descriptorOf(Object.getPrototypeOf(owner), key);
}

/**
 * A set of hooks and listeners that we put into the app, and can all take out again. A hook is a proxy, so
 * it keeps its function's name, length and properties. An owner or member that the platform lacks is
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
        const proceed = (given = args): Made => Reflect.construct(inner as unknown as Constructor, given, newTarget);
        return on() ? around(proceed, args as Args) : proceed();
      },
    }));
  }

  /** Adds a listener, which captures unless `capture` is false. */
  listen<E = Event>(target: EventTarget | undefined, type: string, listener: (event: E) => void, capture = true): void {
    if (!target) return;
    Object.assign(listener, { [OURS]: true });
    const add = (): void => target.addEventListener(type, listener as EventListener, capture);
    const adds = listeners.get(target) ?? new Set();
    listeners.set(target, adds.add(add));
    add();
    this.onUndo(() => {
      adds.delete(add);
      target.removeEventListener(type, listener as EventListener, capture);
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
    owner: object | undefined,
    key: PropertyKey,
    wanted: Slot,
    traps: (on: () => boolean) => ProxyHandler<Callable>,
  ): void {
    const before = owner && descriptorOf(owner, key);
    if (!owner || !before) return;
    const own = Object.hasOwn(owner, key);
    // Test runners and React Native expose global functions through accessors.
    const assigned = wanted === "value" && !("value" in before);
    const read = (): Callable | undefined => (assigned ? Reflect.get(owner, key) : descriptorOf(owner, key)?.[wanted]);
    const write = (fn: Callable): boolean =>
      assigned
        ? Reflect.set(owner, key, fn)
        : Reflect.defineProperty(owner, key, { ...descriptorOf(owner, key), [wanted]: fn });

    const inner = read();
    if (typeof inner !== "function") return;
    const wrapper = { inner, on: true };
    const proxy = new Proxy(
      inner,
      traps(() => wrapper.on),
    );
    wrappers.set(proxy, wrapper);
    if (!write(proxy)) return;

    this.onUndo(() => {
      // If the app has since wrapped our hook in its own, ours can't be taken out. It then only passes calls
      // through.
      wrapper.on = false;
      const top = read();
      let fn = top;
      while (fn && wrappers.get(fn)?.on === false) fn = wrappers.get(fn)?.inner;
      if (!fn || fn === top) return;
      if (!own && !assigned && fn === inner) Reflect.deleteProperty(owner, key);
      else write(fn);
    });
  }
}

function applying<Self, Args, Result>(
  on: () => boolean,
  around: Around<Self, Args, Result>,
): ProxyHandler<Callable>["apply"] {
  return (inner, self: Self, args) => {
    if (!on()) return Reflect.apply(inner, self, args);
    return around((given = args as Args) => Reflect.apply(inner, self, given as unknown[]), self, args as Args);
  };
}
