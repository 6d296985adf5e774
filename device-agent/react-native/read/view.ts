import { NONE, type NodeId, type Semantics, type Visibility } from "../../../src/protocol/node.ts";
import { StyleSheet, type ViewStyle } from "../native.ts";
import type { Canonical, Cell, Fiber, VirtualList } from "../react-internals.ts";
import type { Props } from "./props.ts";

type Kind = "view" | "text" | "span" | "field" | "switch" | "image" | "scroller" | "modal";

/**
 * How a view's surroundings leave it.
 * - `open`: it speaks for itself.
 * - `merged`: it is inside an element that speaks for it.
 * - `muted`: it is drawn, but hidden from the screen reader.
 * - `gone`: it isn't drawn.
 */
export type Mode = "open" | "merged" | "muted" | "gone";

const kinds: Readonly<Record<string, Kind>> = {
  RCTText: "text",
  RCTSelectableText: "text",
  RCTVirtualText: "span",
  RCTSinglelineTextInputView: "field",
  RCTMultilineTextInputView: "field",
  AndroidTextInput: "field",
  RCTSwitch: "switch",
  AndroidSwitch: "switch",
  RCTImageView: "image",
  RCTScrollView: "scroller",
  AndroidHorizontalScrollView: "scroller",
  ModalHostView: "modal",
  RCTModalHostView: "modal",
};

/** One native view, with the results of its last projection. */
export class View {
  readonly kind: Kind;
  props: Props = {};
  style: ViewStyle = {};
  children: readonly (View | string)[] = [];
  fiber: Fiber | undefined;
  canonical: Canonical | undefined;
  /**
   * The first child fiber at the last commit. If it is the same object at the next commit, nothing below this view
   * has changed.
   */
  firstFiber: Fiber | null = null;
  /** Hidden by `Suspense` or `Activity`, which its props don't show. */
  suspended = false;
  mounted = true;
  list: VirtualList | undefined;
  cell: Cell | undefined;
  /** It is the outermost view of a component that takes `renderItem`. */
  rendersItems = false;
  /** It is a dialog of ours, in place of a native one that has more in it. */
  standsInForNative = false;
  /** On Android: the text of the view that `accessibilityLabelledBy` names. */
  borrowedLabel: string | undefined;
  /** On Android: this view is some control's label. */
  lendsLabel = false;

  /** It or a descendant changed since the last flush. */
  dirty = true;
  /** Its list of children changed since the last flush. */
  reordered = true;
  mode: Mode = "open";
  /** Present while the view is a node. */
  semantics: Semantics | undefined;
  /** Present while the runtime tracks visibility. */
  visibility: Visibility | undefined;
  id: NodeId = NONE;
  parentId: NodeId = NONE;
  afterId: NodeId = NONE;
  /** The nearest nodes below it. */
  nodes: readonly View[] = [];
  /** The first heading and the first dialog in it, outside list rows and modals. */
  heading: View | undefined;
  dialog: View | undefined;
  /** A live region's last text. */
  spoken: string | undefined;

  constructor(
    /** The native component's name. */
    readonly type: string,
    readonly parent: View | undefined,
    props: Props = {},
  ) {
    this.kind = kinds[type] ?? "view";
    this.setProps(props);
  }

  get views(): View[] {
    return this.children.filter((child) => typeof child !== "string");
  }

  /**
   * The nodes that represent this view among its parent's children: itself if it is a node, else the nearest nodes
   * below it.
   */
  get roots(): readonly View[] {
    return this.semantics ? [this] : this.nodes;
  }

  get pointerEvents(): string | undefined {
    return this.style.pointerEvents ?? this.props.pointerEvents;
  }

  setProps(props: Props): void {
    this.props = props;
    this.style = StyleSheet.flatten(props["style"]) ?? {};
    this.touch();
  }

  setChildren(children: readonly (View | string)[]): void {
    this.children = children;
    this.reordered = true;
    this.touch();
  }

  touch(): void {
    this.dirty = true;
    for (let at = this.parent; at && !at.dirty; at = at.parent) at.dirty = true;
  }

  /** Itself and its ancestors, nearest first. */
  path(): View[] {
    const path: View[] = [this];
    for (let at = this.parent; at; at = at.parent) path.push(at);
    return path;
  }

  /** The view and its ancestors within its window. A modal has a window of its own, wherever it is rendered. */
  windowPath(): View[] {
    const path = this.path();
    const modal = path.findIndex((view) => view.kind === "modal");
    return modal < 0 ? path : path.slice(0, modal + 1);
  }

  /** Visits it and its descendants in order. Returning false skips what is below a view. */
  walk(visit: (view: View) => unknown): void {
    if (visit(this) === false) return;
    for (const child of this.children) if (typeof child !== "string") child.walk(visit);
  }
}
