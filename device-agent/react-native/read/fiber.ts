import type { HostInstance } from "../native.ts";

/** The props of a native view, after `View` and its kin have folded `aria-*` into them. */
export interface Props {
  readonly [name: string]: unknown;
  readonly accessible?: boolean;
  readonly accessibilityActions?: readonly { readonly name: string; readonly label?: string }[];
  readonly accessibilityHint?: string;
  readonly accessibilityLabel?: string;
  readonly accessibilityLabelledBy?: string | readonly string[];
  readonly accessibilityLiveRegion?: string;
  readonly accessibilityRole?: string;
  readonly accessibilityState?: {
    readonly busy?: boolean;
    readonly checked?: boolean | "mixed";
    readonly disabled?: boolean;
    readonly expanded?: boolean;
    readonly selected?: boolean;
  };
  readonly accessibilityValue?: {
    readonly min?: number;
    readonly max?: number;
    readonly now?: number;
    readonly text?: string;
  };
  readonly "aria-level"?: number | string;
  readonly autoComplete?: string;
  readonly maxLength?: number;
  readonly mostRecentEventCount?: number;
  readonly nativeID?: string;
  readonly placeholder?: string;
  readonly pointerEvents?: string;
  readonly role?: string;
  readonly testID?: string;
  readonly text?: string;
  readonly textContentType?: string;
}

/** What stays the same for as long as a native view lives, while its fibers swap. */
export interface Canonical {
  readonly nativeTag: number;
  /** Made only once something asks for a ref. */
  readonly publicInstance: HostInstance | null;
}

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

export interface HostNode {
  readonly canonical: Canonical;
  /** The shadow node. */
  readonly node: unknown;
}

export interface FiberRoot {
  readonly current: Fiber;
  readonly pendingLanes: number;
  readonly suspendedLanes: number;
  readonly pingedLanes: number;
  /** Not -1 while React holds back a commit, so that a fallback doesn't flash. */
  readonly timeoutHandle: unknown;
}

export const tags = { class: 1, host: 5, text: 6, offscreen: 22 } as const;

/** The instance of a `VirtualizedList`, which is under every `FlatList` and `SectionList`. */
export interface VirtualList {
  readonly props: {
    readonly data: unknown;
    readonly scrollEnabled?: boolean;
    readonly onEndReached?: unknown;
    getItemCount(data: unknown): number;
  };
  readonly _scrollMetrics: { readonly offset: number };
  scrollToIndex(to: { index: number; animated: boolean }): void;
  scrollToOffset(to: { offset: number; animated: boolean }): void;
}

/** The instance that renders one row of a `VirtualizedList`. */
export interface Cell {
  readonly props: { readonly cellKey: string; readonly index: number };
}

export interface DevToolsHook {
  readonly renderers: ReadonlyMap<number, { readonly rendererPackageName?: string }>;
  getFiberRoots(renderer: number): Iterable<FiberRoot>;
  onCommitFiberRoot(renderer: number, root: FiberRoot): void;
  onPostCommitFiberRoot(renderer: number, root: FiberRoot): void;
}

/** React reports its commits to this hook, which only a development build has. */
export function devToolsHook(): DevToolsHook {
  const hook = (globalThis as { __REACT_DEVTOOLS_GLOBAL_HOOK__?: DevToolsHook }).__REACT_DEVTOOLS_GLOBAL_HOOK__;
  if (!hook) throw new Error("Button Heist needs a development build: call startAgent inside `if (__DEV__)`.");
  return hook;
}

/** Canvas and 3D libraries bring renderers of their own, whose fibers aren't native views. */
export function isNativeRenderer(renderer: number): boolean {
  return devToolsHook().renderers.get(renderer)?.rendererPackageName === "react-native-renderer";
}

export function mountedRoots(): FiberRoot[] {
  const hook = devToolsHook();
  return [...hook.renderers.keys()].filter(isNativeRenderer).flatMap((id) => [...hook.getFiberRoots(id)]);
}

/** The components that render a native view, from the nearest up to the view above. */
export function wrappersOf(fiber: Fiber): Fiber[] {
  const wrappers: Fiber[] = [];
  for (let at = fiber.return; at && at.tag !== tags.host; at = at.return) wrappers.push(at);
  return wrappers;
}
