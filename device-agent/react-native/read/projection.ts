import { NONE, type NodeId, type Visibility } from "../../../src/protocol/node.ts";
import type { Announcement, Overlay, Patch } from "../../../src/protocol/patch.ts";
import { TreeWriter } from "../../../src/protocol/tree-writer.ts";
import { android } from "../native.ts";
import { innerMode, ownMode, skippedBy, spokenOf } from "./exposure.ts";
import { declaredLevel, dialogs } from "./roles.ts";
import { isPresented } from "./screens.ts";
import { describe, isLayer } from "./semantics.ts";
import type { Mode, View } from "./view.ts";
import { isShut, measureVisibility } from "./visibility.ts";

/** Turns views into nodes, visiting only those on the way to a change. */
export class Projection {
  private readonly writer = new TreeWriter();
  private readonly nodes = new Map<NodeId, View>();
  private readonly changed = new Set<View>();
  /** The open modals and modal views, in the order that they opened. */
  private readonly layers = new Set<View>();
  private readonly spoke: View[] = [];
  private mainHeading: View | undefined;
  private measuring = false;

  constructor(
    private readonly top: View,
    private nextId: NodeId,
  ) {}

  viewOf(id: NodeId): View | undefined {
    return this.nodes.get(id);
  }

  labelOf(id: NodeId): string | undefined {
    return this.writer.get(id)?.label;
  }

  forget(view: View): void {
    this.layers.delete(view);
    this.drop(view);
  }

  /** Starts or stops giving each node its visibility. While that is on, every update measures every view. */
  trackVisibility(on: boolean): void {
    this.measuring = on;
    if (!on) for (const view of this.nodes.values()) this.setVisibility(view, undefined);
  }

  update(): Pick<Patch, "put" | "remove"> {
    if (this.project(this.top, "open")) this.link(NONE, this.top.nodes);
    // Native headings have no levels. The first of a screen is its title, as an <h1> is on the web.
    const main = this.top.heading;
    if (main !== this.mainHeading) {
      for (const view of [main, this.mainHeading]) if (view) this.changed.add(view);
      this.mainHeading = main;
    }
    if (this.measuring) measureVisibility(this.top, (view, visibility) => this.setVisibility(view, visibility));
    for (const view of this.changed) {
      if (!view.semantics) continue;
      const node = {
        ...view.semantics,
        id: view.id,
        parent: view.parentId,
        after: view.afterId,
        ...(view.visibility && { visibility: view.visibility }),
      };
      this.writer.put(view === main ? { ...node, level: 1 } : node);
    }
    this.changed.clear();
    return this.writer.take();
  }

  /**
   * The open layers, lowest first. A view with `accessibilityViewIsModal` is placed just above the window that it
   * is in.
   */
  stack(): View[] {
    const layers = [...this.layers].filter((view) => !isShut(view));
    const height = (view: View): number => layers.indexOf(view.windowPath().pop() as View);
    return [...layers].sort((a, b) => height(a) - height(b));
  }

  overlay(): Overlay | null {
    const stack = this.stack();
    const top = stack[stack.length - 1];
    if (!top) return null;
    const named = stack.map((view) => (view.semantics?.role === "generic" && view.dialog ? view.dialog : view).id);
    return { layers: [...new Set(named)], exposed: [top.id] };
  }

  /** Whether the view is in the top layer, if there is one. */
  isUncovered(view: View): boolean {
    const top = this.stack().pop();
    return !top || view.path().includes(top);
  }

  /** What live regions have said since the last call. */
  announcements(): Announcement[] {
    return this.spoke
      .splice(0)
      .filter((view) => this.isUncovered(view))
      .map((view) => ({
        text: view.spoken ?? "",
        priority: view.props.accessibilityLiveRegion === "assertive" ? "assertive" : "polite",
        ...(view.semantics && { node: view.id }),
      }));
  }

  private setVisibility(view: View, visibility: Visibility | undefined): void {
    if (!view.semantics || view.visibility === visibility) return;
    view.visibility = visibility;
    this.changed.add(view);
  }

  /** Returns whether the view's `roots` changed. */
  private project(view: View, given: Mode): boolean {
    if (!view.dirty && view.mode === given) return false;
    const own = ownMode(view, given);
    const inner = innerMode(view, own);
    const reached = own === "open" && !skippedBy(view);
    if (reached && isLayer(view)) this.layers.add(view);
    else this.layers.delete(view);

    let moved = view.reordered;
    view.mode = given;
    view.dirty = view.reordered = false;
    view.heading = view.dialog = undefined;
    for (const child of view.children) {
      if (typeof child === "string") continue;
      if (this.project(child, inner)) moved = true;
      if (child.kind === "modal" || child.cell || isPresented(child)) continue;
      view.dialog ??= child.dialog;
      if (child.dialog !== child) view.heading ??= child.heading;
    }
    if (moved) view.nodes = view.views.flatMap((child) => child.roots);
    if (android) this.listen(view, own);

    const wasNode = view.semantics !== undefined;
    const semantics = reached ? describe(view) : undefined;
    if (!semantics) {
      this.drop(view);
      return moved || wasNode;
    }
    view.semantics = semantics;
    view.id ||= this.nextId++;
    this.nodes.set(view.id, view);
    this.changed.add(view);
    if (moved || !wasNode) this.link(view.id, view.nodes);
    if (semantics.role === "heading" && (declaredLevel(view) ?? 1) === 1) view.heading = view;
    if (dialogs.has(semantics.role)) view.dialog = view;
    return !wasNode;
  }

  /**
   * Notes a change in a live region's text. Only Android has live regions, and it doesn't announce the text that
   * one is mounted with.
   */
  private listen(view: View, own: Mode): void {
    const politeness = view.props.accessibilityLiveRegion;
    const live = (own === "open" || own === "merged") && (politeness === "polite" || politeness === "assertive");
    const before = view.spoken;
    view.spoken = live ? spokenOf(view).trim() : undefined;
    if (view.spoken && before !== undefined && view.spoken !== before) this.spoke.push(view);
  }

  private link(parent: NodeId, children: readonly View[]): void {
    let after = NONE;
    for (const child of children) {
      if (child.parentId !== parent || child.afterId !== after) this.changed.add(child);
      child.parentId = parent;
      child.afterId = after;
      after = child.id;
    }
  }

  private drop(view: View): void {
    if (!view.semantics) return;
    view.semantics = view.visibility = undefined;
    this.nodes.delete(view.id);
    this.writer.remove(view.id);
  }
}
