import { tags, wrappersOf } from "./fiber.ts";
import type { Canonical, Cell, Fiber, FiberRoot, HostNode, Props, VirtualList } from "./fiber.ts";
import { isHeader } from "./screens.ts";
import { View } from "./view.ts";

/** React Native's own development screens, which are no part of the app. */
const devTools = new Set(["LogBoxStateSubscription", "InspectorDeferred", "ReactDevToolsOverlayDeferred"]);

function isDevTool({ type }: Fiber): boolean {
  return typeof type === "function" ? devTools.has(type.name) : type === "DebuggingOverlay";
}

export interface ViewEvents {
  /** The view is new, or has new props. */
  updated(view: View, isNew: boolean): void;
  unmounted(view: View): void;
}

/** The app's native views, kept in step with React's commits at the cost of what each one rendered. */
export class ViewTree {
  readonly top = new View("RCTView", undefined);
  private readonly roots = new Map<FiberRoot, View>();
  private readonly views = new Map<number, View>();

  constructor(private readonly events: ViewEvents) {}

  /** Must see every commit: React has two fibers for each element, and reuses the older. */
  commit(root: FiberRoot): void {
    let view = this.roots.get(root);
    if (!view) {
      view = new View("RCTView", this.top);
      this.roots.set(root, view);
      this.top.setChildren([...this.top.children, view]);
    }
    this.syncChildren(view, root.current);
    if (root.current.child) return;
    this.roots.delete(root);
    this.remove(view);
  }

  /** Takes out a child of the top. */
  remove(view: View): void {
    this.top.setChildren(this.top.children.filter((child) => child !== view));
    this.unmount(view);
  }

  withTag(tag: number | undefined): View | undefined {
    return this.views.get(tag ?? 0);
  }

  private syncChildren(view: View, fiber: Fiber): void {
    // React copies a fiber's children before it changes anything below them.
    if (view.firstFiber === fiber.child) return;
    view.firstFiber = fiber.child;
    const before = view.children;
    const children: (View | string)[] = [];
    this.collect(fiber.child, view, false, children);
    if (children.length === before.length && children.every((child, index) => child === before[index])) return;
    const kept = new Set(children);
    for (const child of view.views) if (!kept.has(child)) this.unmount(child);
    view.setChildren(children);
  }

  private collect(first: Fiber | null, parent: View, suspended: boolean, into: (View | string)[]): void {
    for (let fiber = first; fiber; fiber = fiber.sibling) {
      if (fiber.tag === tags.text) {
        if (!suspended) into.push(fiber.memoizedProps as string);
      } else if (isDevTool(fiber)) {
        continue;
      } else if (fiber.tag === tags.host) {
        const view = this.sync(fiber, parent, suspended);
        // A header is rendered after its screen's content, and read before it.
        if (isHeader(view)) into.unshift(view);
        else into.push(view);
      } else {
        const hides = fiber.tag === tags.offscreen && fiber.memoizedState !== null;
        this.collect(fiber.child, parent, suspended || hides, into);
      }
    }
  }

  private sync(fiber: Fiber, parent: View, suspended: boolean): View {
    const { canonical } = fiber.stateNode as HostNode;
    const known = this.views.get(canonical.nativeTag);
    const view = known ?? this.mount(fiber, canonical, parent);
    view.fiber = fiber;
    if (view.props !== fiber.memoizedProps || view.suspended !== suspended) {
      view.suspended = suspended;
      view.setProps(fiber.memoizedProps as Props);
      this.events.updated(view, !known);
    }
    this.syncChildren(view, fiber);
    return view;
  }

  private mount(fiber: Fiber, canonical: Canonical, parent: View): View {
    const view = new View(fiber.type as string, parent);
    view.canonical = canonical;
    for (const { tag, stateNode } of wrappersOf(fiber)) {
      if (tag !== tags.class) continue;
      const { _scrollMetrics, scrollToIndex, props } = stateNode as Record<string, object | undefined>;
      if (_scrollMetrics && scrollToIndex) view.list = stateNode as VirtualList;
      else if (props && "cellKey" in props && "index" in props) view.cell = stateNode as Cell;
    }
    this.views.set(canonical.nativeTag, view);
    return view;
  }

  private unmount(root: View): void {
    root.walk((view) => {
      view.mounted = false;
      this.events.unmounted(view);
      if (view.canonical) this.views.delete(view.canonical.nativeTag);
    });
  }
}
