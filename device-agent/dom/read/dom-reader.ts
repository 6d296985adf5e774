import type { NodeId, TreeNode } from "../../../src/protocol/node.ts";
import type { Reader } from "../../core/platform.ts";

/**
 * The reader of a window. Every answer is as of the last flush. `handleOf` gives an element, or
 * the first DOM text of a run that no element stands for.
 */
export interface DomReader extends Reader<Node> {
  nodeOf(id: NodeId): TreeNode | undefined;
  /** The node that stands for this very element, or for the run that this DOM text is in. */
  idOf(node: Node): NodeId | undefined;
  /** The nearest node of the tree at or above this DOM node, or `NONE`. */
  nearestId(node: Node): NodeId;
  /** The topmost nodes at or under `element`, in reading order. */
  idsWithin(element: Element): NodeId[];
  /** The node's element; for a run of text, the innermost element around all of it. */
  elementOf(id: NodeId): Element | undefined;
  /** The DOM texts that make up a run. Empty for any other node. */
  textsOf(id: NodeId): Text[];
  /** Whether the DOM node is in the interface, which means neither hidden nor behind an overlay. */
  isExposed(node: Node): boolean;
  /** Whether only an overlay keeps the element out of the interface. */
  isObscured(element: Element): boolean;
  /** Has the next flush look again for content that can't be read, before an absence is proved. */
  lookForUnread(): void;
  /** The disabled element that `element` is, or is a part of. */
  disabledAround(element: Element): Element | undefined;
  /** Whether the element has `pointer-events: none`. In jsdom this is far quicker than `getComputedStyle`. */
  ignoresPointer(element: Element): boolean;
  /** The popovers and `<dialog>` elements that show, in the order that they opened. */
  popups(): Element[];
  /** The open modals, lowest first. */
  layers(): Element[];
  /** A control's `<label>` elements. They come from an index, because `element.labels` searches the whole page. */
  labelsOf(element: Element): Element[];
  /** The document, its open shadow roots, and those of its same-origin frames. */
  roots(): (Document | ShadowRoot)[];
}
