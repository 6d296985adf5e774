import {
  canonicalOf,
  firstChildOf,
  hostTypeOf,
  isEmpty,
  listPartsOf,
  propsOf,
  topFiberOf,
  visitHostChildren,
} from "../react-internals.ts";
import type { Canonical, Fiber, FiberRoot } from "../react-internals.ts";
import { isHeader, isStack } from "./screens.ts";
import { View } from "./view.ts";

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
    this.syncChildren(view, topFiberOf(root));
    if (!isEmpty(root)) return;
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
    if (view.firstFiber === firstChildOf(fiber)) return;
    view.firstFiber = firstChildOf(fiber);
    const before = view.children;
    const children: (View | string)[] = [];
    visitHostChildren(fiber, (child, suspended) => {
      const synced = typeof child === "string" ? child : this.sync(child, view, suspended);
      // A header is rendered after its screen's content, and read before it.
      if (typeof synced !== "string" && isHeader(synced)) children.unshift(synced);
      else children.push(synced);
    });
    if (children.length === before.length && children.every((child, index) => child === before[index])) return;
    const kept = new Set(children);
    for (const child of view.views) if (!kept.has(child)) this.unmount(child);
    view.setChildren(children);
    // Whether a screen shows depends on the screens above it.
    if (isStack(view)) for (const screen of view.views) screen.touch();
  }

  private sync(fiber: Fiber, parent: View, suspended: boolean): View {
    const canonical = canonicalOf(fiber);
    const known = this.views.get(canonical.nativeTag);
    const view = known ?? this.mount(fiber, canonical, parent);
    view.fiber = fiber;
    if (view.props !== propsOf(fiber) || view.suspended !== suspended) {
      view.suspended = suspended;
      view.setProps(propsOf(fiber));
      this.events.updated(view, !known);
    }
    this.syncChildren(view, fiber);
    return view;
  }

  private mount(fiber: Fiber, canonical: Canonical, parent: View): View {
    const view = new View(hostTypeOf(fiber), parent);
    view.canonical = canonical;
    const { list, cell, rendersItems = false } = listPartsOf(fiber);
    view.rendersItems = rendersItems;
    view.list = list;
    view.cell = cell;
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
