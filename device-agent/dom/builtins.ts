// The agent shares its globals with the app. The app may declare `Map` or `innerWidth`, and a form's fields and a
// document's named elements hide their members. Nothing imports this file by hand: `build/isolate.ts` rewrites the
// agent's code for browsers so that it reaches every global and every member of the DOM through these functions.
type Members = Record<PropertyKey, unknown>;
type Callable = (...args: unknown[]) => unknown;

/** The global object. The app may have declared a variable that is named `globalThis`. */
export const top = (globalThis?.Object === Object ? globalThis : window) as unknown as Members;
// oxlint-disable-next-line typescript/unbound-method -- None of these uses `this`.
const {
  assign,
  create,
  defineProperty,
  getOwnPropertyNames,
  getOwnPropertySymbols,
  getPrototypeOf,
  hasOwn,
  getOwnPropertyDescriptor: describe,
} = Object;
// oxlint-disable-next-line typescript/unbound-method -- It is called with a function as `this`.
const sourceOf = Function.prototype.toString;
const strings = String.prototype as unknown as Members;
const arrays = getPrototypeOf([]) as Members;

/** A copy that inherits nothing. A `value` or `get` that the app adds to `Object.prototype` would spoil a descriptor. */
function bare<Value>(descriptor: Value): Value {
  return descriptor && (assign(create(null) as object, descriptor) as Value);
}

function getOwnPropertyDescriptor(owner: object, key: PropertyKey): PropertyDescriptor | undefined {
  return bare(describe(owner, key));
}

/** Another window's `Promise` stops working with that window, so these are found through values of their own. */
const INTRINSICS = bare<Members>({
  Promise: (async (): Promise<void> => {})().constructor,
  Symbol: getOwnPropertySymbols(arrays)[0]?.constructor,
});
const TAG = (INTRINSICS["Symbol"] as SymbolConstructor).toStringTag;

/** The language's own globals. Those of another window can stand in for them. */
const LANGUAGE =
  /^(Array|JSON|Map|Math|Number|Object|Proxy|Reflect|RegExp|Set|String|WeakMap|WeakRef|WeakSet|parse\w+)$/;

function isNative(value: unknown): boolean {
  return typeof value === "function" && /\[native code\]/.test(sourceOf.call(value));
}

/** jsdom and happy-dom implement their globals in JavaScript, so nothing there is native, and nothing is restored. */
// oxlint-disable-next-line typescript/unbound-method -- Only its source text is read.
const inBrowser = isNative(getOwnPropertyDescriptor(top, "document")?.get);

/** A member as the browser defines it, whatever property of the object itself hides it. */
function inherited(owner: object, name: string): unknown {
  for (let at = getPrototypeOf(owner) as object | null; at; at = getPrototypeOf(at) as object | null) {
    const descriptor = getOwnPropertyDescriptor(at, name);
    if (descriptor) return descriptor.get ? descriptor.get.call(owner) : descriptor.value;
  }
  return undefined;
}

function make(document: object, what: string, argument?: string): unknown {
  return (inherited(document, `create${what}`) as Callable).call(document, argument);
}

let spare: Members | undefined;

/** A blank frame's window. It is made only when the app has replaced a built-in before the agent arrived. */
function spareWindow(): Members {
  if (spare) return spare;
  const frame = make(document, "Element", "iframe") as HTMLIFrameElement;
  (inherited(document, "documentElement") as Element).append(frame);
  const window = frame.contentWindow as unknown as Members;
  // A browser may drop a window's properties when its frame is removed.
  spare = create(null) as Members;
  for (const name of getOwnPropertyNames(window))
    defineProperty(spare, name, getOwnPropertyDescriptor(window, name) ?? {});
  frame.remove();
  return spare;
}

/** A DOM interface whose global the app has taken, found as the constructor of one of its objects. */
function interfaceNamed(name: string, document: Document): unknown {
  const samples = [document, make(document, "Element", "div"), make(document, "TextNode"), make(document, "Range")];
  for (const sample of [...samples, make(document, "Event", "CustomEvent"), make(document, "Event", "MouseEvent")]) {
    for (let at = getPrototypeOf(sample) as Members | null; at; at = getPrototypeOf(at) as Members | null) {
      if (at[TAG] === name) return at.constructor;
    }
  }
  return undefined;
}

/** The names of the globals that the agent uses, each with whether the browser defines it by a getter. */
const used = create(null) as Record<string, boolean>;

/** One window's globals as they were when we first saw it. */
class Globals {
  private readonly found = create(null) as Record<string, PropertyDescriptor | undefined>;
  private readonly checked = create(null) as Record<string, true>;

  constructor(private readonly window: Members) {
    for (const name in used) this.record(name);
  }

  record(name: string): void {
    this.found[name] ??= getOwnPropertyDescriptor(this.window, name);
  }

  get(name: string): unknown {
    if (!this.checked[name]) this.restore(name);
    const descriptor = this.found[name];
    if (!descriptor) return this.window[name];
    return descriptor.get ? descriptor.get.call(this.window) : descriptor.value;
  }

  /** Makes up for a global that the app had replaced already. One that may be a polyfill or a wrapper is kept. */
  private restore(name: string): void {
    this.checked[name] = true;
    const descriptor = this.found[name];
    if (!inBrowser || !descriptor || descriptor.get) return;
    const value = descriptor.value as Members | undefined;
    if (isNative(value) || (typeof value === "object" && value?.[TAG] === name)) return;
    const restored =
      used[name] || LANGUAGE.test(name)
        ? getOwnPropertyDescriptor(spareWindow(), name)
        : bare({ value: INTRINSICS[name] ?? interfaceNamed(name, this.window["document"] as Document) ?? value });
    this.found[name] = restored ?? descriptor;
  }
}

const ours = new Globals(top);

/** Records globals as they are now. Each module calls this as it loads, which is before the app runs if we came first. */
export function pin(values: readonly string[], getters: readonly string[]): void {
  for (const name of values) used[name] = false;
  for (const name of getters) used[name] = true;
  for (const name of [...values, ...getters]) ours.record(name);
}

export function builtin(name: string): unknown {
  return ours.get(name);
}

/** A function such as `Array.from`, which some libraries replace with one that works differently. */
export function staticMethod(name: string, key: string): Callable {
  const owner = ours.get(name) as Members;
  const method = (
    inBrowser && !isNative(owner[key]) ? ((spareWindow()[name] as Members)[key] ?? owner[key]) : owner[key]
  ) as Callable;
  if (key === "getOwnPropertyDescriptor") return (target, property) => bare(method(target, property));
  if (key === "defineProperty") return (target, property, descriptor) => method(target, property, bare(descriptor));
  if (name !== "JSON" || key !== "stringify") return method.bind(owner);
  // A replacer sees a value before `toJSON` changed it. It makes the call slower, so it is passed only when needed.
  function asGiven(this: Members, property: string): unknown {
    return this[property];
  }
  return (value, replacer, indent) =>
    method(value, replacer ?? ("toJSON" in [] || "toJSON" in strings ? asGiven : undefined), indent);
}

/**
 * Guards a method of arrays and strings, to which a library such as Prototype.js may give another meaning. The result
 * gives what to call that method on, which is the owner itself as long as the method is the browser's.
 */
export function methodGuard(key: string): (owner: unknown) => unknown {
  const original = (prototype: Members, name: string): unknown =>
    inBrowser && prototype[key] !== undefined && !isNative(prototype[key])
      ? (((spareWindow()[name] as Members)["prototype"] as Members)[key] ?? prototype[key])
      : prototype[key];
  const [ofArrays, ofStrings] = [original(arrays, "Array"), original(strings, "String")];
  return (owner) => {
    if (arrays[key] === ofArrays && strings[key] === ofStrings) return owner;
    const method = typeof owner === "string" ? ofStrings : owner && getPrototypeOf(owner) === arrays && ofArrays;
    return method ? { [key]: (...args: unknown[]) => (method as Callable).apply(owner, args) } : owner;
  };
}

/** Whether a property of a form or a document is one that the browser adds for a named element. */
function isNamedElement(owner: Members, key: string, value: unknown): boolean {
  if (typeof value !== "object" || value === null || !hasOwn(owner, key) || /^\d+$/.test(key)) return false;
  const tag = (value as Members)[TAG];
  // A frame's window stands for the frame, and has no tag if it is of another origin.
  return typeof tag === "string"
    ? /Element$|Collection$|NodeList$|^Window$/.test(tag)
    : (value as Members)["window"] === value;
}

interface Views {
  readonly read: Members;
  readonly call: Members;
}

let views: WeakMap<object, Views> | undefined;

/** Two stand-ins for an object: one to read its members from, and one to call its methods on. */
function viewsOf(owner: Members, key: object, member: (name: string) => unknown): Views {
  views ??= new (ours.get("WeakMap") as WeakMapConstructor)();
  const View = ours.get("Proxy") as ProxyConstructor;
  const read = (name: string | symbol): unknown => (typeof name === "string" ? member(name) : owner[name]);
  const made = {
    read: new View({}, { get: (_, name) => read(name) }),
    call: new View({}, { get: (_, name) => (read(name) as Callable | undefined)?.bind?.(owner) }),
  };
  views.set(key, made);
  return made;
}

function guard(owner: Members, tag: unknown): Views | undefined {
  if (tag === "Window") {
    // A frame keeps its window object when it navigates, while the globals in it are new.
    const key = owner === top ? top : (owner["location"] as object);
    const known = views?.get(key);
    if (known) return known;
    const globals = owner === top ? ours : new Globals(owner);
    return viewsOf(owner, key, (name) => globals.get(name));
  }
  if (tag !== "HTMLFormElement" && tag !== "HTMLDocument" && tag !== "Document") return undefined;
  return (
    views?.get(owner) ??
    viewsOf(owner, owner, (name) => {
      const value = owner[name];
      return isNamedElement(owner, name, value) ? inherited(owner, name) : value;
    })
  );
}

/** What to read a member of `owner` from. For all but forms, documents and windows, that is `owner` itself. */
export function toRead(owner: unknown): unknown {
  const tag = (owner as Members | undefined)?.[TAG];
  return (tag !== undefined && guard(owner as Members, tag)?.read) || owner;
}

/** What to call a method of `owner` on. */
export function toCall(owner: unknown): unknown {
  const tag = (owner as Members | undefined)?.[TAG];
  return (tag !== undefined && guard(owner as Members, tag)?.call) || owner;
}

pin(["Proxy", "WeakMap"], []);
