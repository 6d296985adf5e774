// The one adapter of the private fields that React DOM puts on elements. React listens to every event at
// its root, so only these say who really listens. test/time/private-apis.test.ts fails if an upgrade moves them.

interface Fiber {
  readonly return: Fiber | null;
  readonly stateNode: unknown;
}

/** React ends each of its field names with a random suffix. */
function reactField(owner: unknown, prefix: string): unknown {
  const key = Object.keys(Object(owner) as object).find((name) => name.startsWith(prefix));
  return key && Reflect.get(owner as object, key);
}

/** Whether `listener` may be one of the two, for capturing and bubbling, that React adds to a root for each event. */
export function mayBeReactRootListener(target: object, listener: unknown): boolean {
  const name = (listener as { name?: string } | null)?.name;
  return Boolean(reactField(target, "_reactListening") && name?.startsWith("bound "));
}

/** Whether a React element at or above the first of `path` has a handler whose prop matches, portals included. */
export function hasReactHandler(path: readonly object[], prop: RegExp): boolean {
  let fiber: Fiber | null | undefined;
  for (const node of path) if ((fiber = reactField(node, "__reactFiber$") as Fiber | undefined)) break;
  for (; fiber; fiber = fiber.return) {
    const props = Object.entries(reactField(fiber.stateNode, "__reactProps$") ?? {});
    if (props.some(([name, handler]) => handler && prop.test(name))) return true;
  }
  return false;
}
