import type { NodeId, Semantics } from "../../../src/protocol/node.ts";

/** The first of the kinds of box: a piece of text, which is a DOM text, generated content or a line break. */
export const TEXT = 0;
/** An inline element that is not a node of the tree. A run of text continues through it. */
export const INLINE = 1;
/** An inline element that is a node only because it has an identifier. A run of text continues through it. */
export const SPAN = 2;
/** A block element that is not a node of the tree. It ends a run of text. */
export const BLOCK = 3;
/** An element that is a node of the tree. It ends a run of text. */
export const NODE = 4;

/** Flags for how an ancestor disables a control: natively, as `<fieldset disabled>` does, or by `aria-disabled`. */
export const DISABLED_NATIVELY = 1;
export const DISABLED_BY_ARIA = 2;

/** What we read of an element's style. */
export interface Style {
  readonly display: string;
  readonly visible: boolean;
  readonly transform: string;
  /** The text of `::before`, and below of `::after`. Text that is drawn as a block is wrapped in newlines. */
  readonly before?: string;
  readonly after?: string;
  /** The element has `content-visibility: hidden`. */
  readonly skipsContent?: boolean;
  /**
   * The element has `interactivity: inert`. This is read only where a rule or the `style` attribute may
   * have set it.
   */
  readonly inert?: boolean;
  /** A rule for `::details-content` shows the content of a closed `<details>`. */
  readonly showsClosed?: boolean;
  readonly scrolls?: boolean;
  /** This style can change with no event or mutation that we know of, so every flush reads it again. */
  readonly volatile?: boolean;
}

export const plainStyle: Style = { display: "inline", visible: true, transform: "none" };

/** A run of inline text, which is one `text` node of the tree. In reading order it comes just before its `anchor`. */
export interface TextRun {
  id: NodeId;
  label: string;
  readonly pieces: Box[];
  readonly anchor: Box;
  /** The innermost element that contains the whole run. */
  readonly container: ElementBox;
  /** The nearest block element around the run. */
  readonly block: Node | undefined;
}

const none: readonly string[] = [];

let serial = 0;

export function nextSerial(): number {
  return serial + 1;
}

/**
 * Our copy of one node of the flat tree. Siblings are linked, so finding a node's place after a
 * change walks a few boxes and never asks the DOM. A hidden element has a box with no children.
 */
export class Box {
  readonly serial = ++serial;
  /** The element or DOM text; for generated content, the element that it belongs to. */
  readonly node: Node;
  parent: ElementBox | undefined;
  prev: Box | undefined;
  next: Box | undefined;
  first: Box | undefined;
  last: Box | undefined;
  kind = TEXT;
  /** The number of the flush in which the box was destroyed, or 0 while it is in the tree. */
  destroyed = 0;
  /** The number of the flush in which the element was last shown, having been absent or hidden. */
  shownSince = 0;
  text = "";
  /** The number of the flush in which this text was last joined into a run. */
  joinedIn = 0;
  /** The run that this text is in. */
  run: TextRun | undefined;
  /** The run whose anchor this box is, and which so comes just before it. */
  runBefore: TextRun | undefined;

  constructor(node: Node, parent: ElementBox | undefined) {
    this.node = node;
    this.parent = parent;
  }
}

export class ElementBox extends Box {
  declare readonly node: Element;
  tag = "";
  /** The cache of `keysOfBox`. */
  keys: readonly string[] | undefined;
  attributes: readonly string[] = none;
  /** Whether the element has any ARIA attribute. Most have none, and skip every ARIA look-up. */
  aria = false;
  style = plainStyle;
  role = "generic";
  hidden = false;
  /**
   * The element is marked `aria-hidden` or `inert`. If a modal is the reason, it is not `hidden`, and stays
   * in the tree as obscured.
   */
  markedHidden = false;
  /** The element is drawn without its DOM children, as a closed `<details>` or a `<textarea>` is. */
  hidesChildren = false;
  modal: "native" | "declared" | undefined;
  /** The text inside is already the name or value of this element or an ancestor, so it gives no text nodes. */
  textConsumed = false;
  /** `DISABLED_NATIVELY`, `DISABLED_BY_ARIA`, or both. */
  disabled = 0;
  /** The element's politeness as a live region, or "" if it is not one. */
  live = "";
  region: ElementBox | undefined;
  label: ElementBox | undefined;

  id: NodeId = 0;
  described: Semantics | undefined;
  /** The other elements, and the ids, that were read to compute `described`. */
  reads: (Element | string)[] | undefined;
  /** The labelling elements whose text serves only as this control's name, and so gives no text nodes. */
  namedBy: readonly Element[] | undefined;
  /**
   * Set when the element's whole content is one run, which it takes as its label in place of a child node.
   * This is the run's first piece.
   */
  absorbed: Box | undefined;
  /** The element's text, when it holds nothing else and uses that text as its label or value. */
  content = "";
  /** The element is a `SPAN` whose text is part of a longer run. */
  embedded = false;
  /** Its `aria-rowindex` or `aria-posinset`, or 0. */
  position = 0;
  owner: ElementBox | undefined;
  /** For a shadow host, the control inside it that carries the host's identifier. That control's `host` points back. */
  delegate: ElementBox | undefined;
  /** The shadow host holds nothing but its delegate, so only the delegate reports the identifier. */
  passesIdentifier = false;
  host: ElementBox | undefined;
}

export function isElementBox(box: Box): box is ElementBox {
  return box instanceof ElementBox;
}

export function isNode(box: Box): box is ElementBox & { kind: typeof NODE | typeof SPAN } {
  return box.kind === NODE || box.kind === SPAN;
}

export function hasWords(text: string): boolean {
  return /[^\s\u200b-\u200f\u2060]/.test(text);
}

/** Collapses white space as a browser does. A no-break space stays. */
export function collapseSpace(text: string): string {
  if (!hasWords(text)) return "";
  return /[\t\n\f\r]|^ | $|  /.test(text) ? text.replace(/[\t\n\f\r ]+/g, " ").replace(/^ | $/g, "") : text;
}

/** The nearest box at or above `box` for which `passes` is true. */
export function closest(box: Box | undefined, passes: (box: Box) => unknown): ElementBox | undefined {
  while (box && !passes(box)) box = box.parent;
  return box as ElementBox | undefined;
}

export function contains(ancestor: Box, box: Box | undefined): boolean {
  return closest(box, (each) => each === ancestor) !== undefined;
}

/**
 * Visits the boxes under `root` in reading order. `visit` may return `"skip"` to pass over a subtree, or
 * `"stop"`, which makes the result false.
 */
export function walk(root: Box, visit: (box: Box) => "skip" | "stop" | void): boolean {
  for (let child = root.first; child; child = child.next) {
    const verdict = visit(child);
    if (verdict === "stop" || (!verdict && child.first && !walk(child, visit))) return false;
  }
  return true;
}

/** Compares two boxes by reading order, for `sort`. */
export function inReadingOrder(a: Box, b: Box): number {
  if (contains(a, b)) return a === b ? 0 : -1;
  if (contains(b, a)) return 1;
  const branch = closest(a, (each) => each.parent && contains(each.parent, b));
  const other = closest(b, (each) => each.parent === branch?.parent);
  // Stepping forward from both siblings at once costs only the distance between them.
  for (let x: Box | undefined = branch, y: Box | undefined = other; ; x = x.next, y = y.next) {
    if (!y || x === other) return -1;
    if (!x || y === branch) return 1;
  }
}
