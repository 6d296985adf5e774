// The one adapter for React's private parts: the DevTools hook, fibers, lanes and flags, and the
// instances of React Native's `VirtualizedList`. No other file reads a field of these.
// test/native/react-internals.test.tsx fails when an upgrade moves one.
import type { Hooks } from "../core/hooks.ts";
import type { HostInstance } from "./native.ts";
import type { Props } from "./read/props.ts";

export interface Fiber {
  readonly tag: number;
  readonly type: unknown;
  readonly flags: number;
  readonly subtreeFlags: number;
  readonly child: Fiber | null;
  readonly sibling: Fiber | null;
  readonly return: Fiber | null;
  readonly alternate: Fiber | null;
  readonly memoizedProps: unknown;
  readonly memoizedState: unknown;
  readonly stateNode: unknown;
}

export interface FiberRoot {
  readonly current: Fiber;
  readonly pendingLanes: number;
  readonly suspendedLanes: number;
  readonly pingedLanes: number;
  /** Not -1 while React holds back a commit, so that a fallback doesn't flash. */
  readonly timeoutHandle: unknown;
}

/** Fabric's record of a native view. It lives as long as the view, whereas the view's fiber changes with commits. */
export interface Canonical {
  readonly nativeTag: number;
  /** Made only once something asks for a ref. */
  readonly publicInstance: HostInstance | null;
}

interface DevToolsHook {
  readonly renderers: ReadonlyMap<number, { readonly rendererPackageName?: string }>;
  getFiberRoots(renderer: number): Iterable<FiberRoot>;
  onCommitFiberRoot(renderer: number, root: FiberRoot): void;
  onPostCommitFiberRoot(renderer: number, root: FiberRoot): void;
}

/** From React's ReactWorkTags. */
const tags = { class: 1, host: 5, text: 6, offscreen: 22 } as const;
/** Every lane of React's but those for idle and off-screen work. */
const URGENT_LANES = 2 ** 27 - 1;
/** The fiber flags for which React runs passive effects: Passive, ChildDeletion and Visibility. */
const PASSIVE_FLAGS = 2048 | 16 | 8192;
/** React Native's own development screens, which are no part of the app. */
const devTools = new Set(["LogBoxStateSubscription", "InspectorDeferred", "ReactDevToolsOverlayDeferred"]);

/** React reports its commits to this hook, which only a development build has. */
function devToolsHook(): DevToolsHook {
  const hook = (globalThis as { __REACT_DEVTOOLS_GLOBAL_HOOK__?: DevToolsHook }).__REACT_DEVTOOLS_GLOBAL_HOOK__;
  if (!hook) throw new Error("Button Heist needs a development build: call startAgent inside `if (__DEV__)`.");
  return hook;
}

/** Canvas and 3D libraries bring renderers of their own, whose fibers aren't native views. */
function isNativeRenderer(renderer: number): boolean {
  return devToolsHook().renderers.get(renderer)?.rendererPackageName === "react-native-renderer";
}

export function mountedRoots(): FiberRoot[] {
  const hook = devToolsHook();
  return [...hook.renderers.keys()].filter(isNativeRenderer).flatMap((id) => [...hook.getFiberRoots(id)]);
}

/** Calls `listener` after each commit of any renderer. */
export function onCommit(hooks: Hooks, listener: (root: FiberRoot, isNative: boolean) => void): void {
  hooks.after(devToolsHook(), "onCommitFiberRoot", (_hook, [renderer, root]) =>
    listener(root, isNativeRenderer(renderer)),
  );
}

/** Calls `listener` when a commit's passive effects have run. */
export function onEffectsRun(hooks: Hooks, listener: () => void): void {
  hooks.after(devToolsHook(), "onPostCommitFiberRoot", listener);
}

export function hasRenderDue({ pendingLanes, suspendedLanes, pingedLanes, timeoutHandle }: FiberRoot): boolean {
  return (pendingLanes & (~suspendedLanes | pingedLanes) & URGENT_LANES) !== 0 || (timeoutHandle ?? -1) !== -1;
}

/** Whether the commit that has just been made has passive effects to run. */
export function hasEffectsDue({ current }: FiberRoot): boolean {
  return ((current.flags | current.subtreeFlags) & PASSIVE_FLAGS) !== 0;
}

export const topFiberOf = (root: FiberRoot): Fiber => root.current;

/** React copies a fiber's children before it changes anything below them, so while this stays the same, so does all below. */
export const firstChildOf = (fiber: Fiber): Fiber | null => fiber.child;

/** Whether a root shows nothing: it was unmounted, or an error that no boundary caught has emptied it. */
export const isEmpty = (root: FiberRoot): boolean => root.current.child === null;

/**
 * Visits the nearest native views and raw texts below a fiber, in order. `suspended` is set for a view
 * that `Suspense` or `Activity` hides, which its props don't show. Hidden text is left out.
 */
export function visitHostChildren(
  parent: Fiber,
  visit: (child: Fiber | string, suspended: boolean) => void,
  suspended = false,
): void {
  for (let fiber = parent.child; fiber; fiber = fiber.sibling) {
    const { tag, type } = fiber;
    if (typeof type === "function" ? devTools.has(type.name) : type === "DebuggingOverlay") continue;
    if (tag === tags.host) visit(fiber, suspended);
    else if (tag !== tags.text)
      visitHostChildren(fiber, visit, suspended || (tag === tags.offscreen && fiber.memoizedState !== null));
    else if (!suspended) visit(fiber.memoizedProps as string, false);
  }
}

export const hostTypeOf = (fiber: Fiber): string => fiber.type as string;

export const propsOf = (fiber: Fiber): Props => fiber.memoizedProps as Props;

/** Raw text has a shadow node, but no view and so no record. */
export const canonicalOf = (fiber: Fiber): Canonical => (fiber.stateNode as { canonical: Canonical }).canonical;

/** Absent once the view has been deleted. */
export const shadowNodeOf = (fiber: Fiber): unknown => (fiber.stateNode as { node: unknown } | null)?.node;

/** The components that render a native view, from the nearest up to the view above. */
function componentsOf(fiber: Fiber | undefined): Fiber[] {
  const components: Fiber[] = [];
  for (let at = fiber?.return; at && at.tag !== tags.host; at = at.return) components.push(at);
  return components;
}

/** The props of the components that render a view. A parent link may lead to the last render's fiber, so both are given. */
export function componentPropsOf(fiber: Fiber | undefined): Props[] {
  const fibers = componentsOf(fiber).flatMap((each) => [each, each.alternate]);
  return fibers.flatMap((each) => (each?.memoizedProps ? [propsOf(each)] : []));
}

export function isRenderedBy(fiber: Fiber | undefined, component: string): boolean {
  return componentsOf(fiber).some(({ type }) => typeof type === "function" && type.name === component);
}

/** The instance of a `VirtualizedList`, which is under every `FlatList` and `SectionList`. */
export interface VirtualList {
  readonly props: {
    readonly data: unknown;
    readonly scrollEnabled?: boolean;
    readonly onEndReached?: unknown;
    getItemCount(data: unknown): number;
  };
  scrollToIndex(to: { index: number; animated: boolean }): void;
  scrollToOffset(to: { offset: number; animated: boolean }): void;
}

/** The instance that renders one row of a `VirtualizedList`. */
export interface Cell {
  readonly props: { readonly cellKey: string; readonly index: number };
}

interface ListParts {
  list?: VirtualList;
  cell?: Cell;
  /** A component takes `renderItem`, as lists of any make do. */
  rendersItems?: boolean;
}

/** The list, or the row of one, whose outermost view this is. */
export function listPartsOf(fiber: Fiber): ListParts {
  const parts: ListParts = {};
  for (const { tag, stateNode, memoizedProps } of componentsOf(fiber)) {
    if ((memoizedProps as Props | null)?.["renderItem"]) parts.rendersItems = true;
    if (tag !== tags.class) continue;
    const { _scrollMetrics, scrollToIndex, props } = stateNode as Record<string, object | undefined>;
    if (_scrollMetrics && scrollToIndex) parts.list = stateNode as VirtualList;
    else if (props && "cellKey" in props && "index" in props) parts.cell = stateNode as Cell;
  }
  return parts;
}

export function scrollOffsetOf(list: VirtualList): number {
  return (list as VirtualList & { _scrollMetrics: { offset: number } })._scrollMetrics.offset;
}
