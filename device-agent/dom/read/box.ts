import type { NodeId, Semantics } from "../../../src/protocol/node.ts";

/** A piece of text: a DOM text, generated content or a line break. */
export const TEXT = 0;
/** A wrapper that runs of text pass through. */
export const INLINE = 1;
/** An identified inline wrapper: a node that runs of text still pass through. */
export const SPAN = 2;
/** A wrapper that ends a run of text. */
export const BLOCK = 3;
export const NODE = 4;

/** Why a control is disabled from above: by a `<fieldset>` or the like, or by `aria-disabled`. */
export const NATIVELY = 1;
export const DECLARED = 2;

/** What we read of an element's style. */
export interface Style {
  readonly display: string;
  readonly visible: boolean;
  readonly transform: string;
  /** Generated text. It is between newlines when it is a block of its own. */
  readonly before?: string;
  readonly after?: string;
  /** `content-visibility: hidden`. */
  readonly skipsContent?: boolean;
  /** `interactivity: inert`, where a rule or its `style` may have set that. */
  readonly inert?: boolean;
  readonly scrolls?: boolean;
  /** It can change with no trigger that we know of, so every flush reads it again. */
  readonly volatile?: boolean;
}

export const plainStyle: Style = { display: "inline", visible: true, transform: "none" };

/** Inline text that is a node of its own. It stands just before its `anchor`. */
export interface Run {
  id: NodeId;
  readonly label: string;
  readonly pieces: readonly Box[];
  readonly anchor: Box;
  /** The innermost box around all of it. */
  readonly home: ElementBox;
  /** The element whose content it is a line of. */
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
  /** The flush in which it was killed, or 0. */
  died = 0;
  /** The flush since which it has been shown. */
  since = 0;
  text = "";
  /** The flush in which this text was last joined into a run. */
  joined = 0;
  /** The run that this text is in. */
  run: Run | undefined;
  /** The run that stands just before this box. */
  lead: Run | undefined;

  constructor(node: Node, parent: ElementBox | undefined) {
    this.node = node;
    this.parent = parent;
  }
}

export class ElementBox extends Box {
  declare readonly node: Element;
  tag = "";
  /** Kept for `keysOfBox`. */
  keys: readonly string[] | undefined;
  attributes: readonly string[] = none;
  /** Whether it has any ARIA, which most elements don't. */
  aria = false;
  style = plainStyle;
  role = "generic";
  hidden = false;
  /** Marked `aria-hidden` or `inert`. It is not `hidden` while an overlay accounts for that. */
  veiled = false;
  /** Drawn without its content, as a closed `<details>` is. */
  shut = false;
  modal: "native" | "declared" | undefined;
  /** Its text is already some node's name or value. */
  mute = false;
  /** `NATIVELY`, `DECLARED`, or both. */
  disabled = 0;
  /** The politeness that it declares as a live region. */
  live = "";
  region: ElementBox | undefined;
  label: ElementBox | undefined;

  id: NodeId = 0;
  facts: Semantics | undefined;
  /** The elements and ids elsewhere that `facts` came from. */
  reads: (Element | string)[] | undefined;
  /** The elements whose text is only this control's name. */
  namedBy: readonly Element[] | undefined;
  /** The first piece of the one run that is its whole content, when it stands for that run. */
  absorbed: Box | undefined;
  /** Its content, when that is only text and serves as its label or value. */
  content = "";
  /** A span in a longer run. */
  embedded = false;
  owner: ElementBox | undefined;
  /** For a shadow host, the control inside that carries its identifier; and the way back. */
  delegate: ElementBox | undefined;
  /** The host is nothing but its delegate, so only that has the identifier. */
  yields = false;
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
export function tidy(text: string): string {
  if (!hasWords(text)) return "";
  return /[\t\n\f\r]|^ | $|  /.test(text) ? text.replace(/[\t\n\f\r ]+/g, " ").replace(/^ | $/g, "") : text;
}

/** The nearest box at or above `box` that passes. */
export function closest(box: Box | undefined, passes: (box: Box) => unknown): ElementBox | undefined {
  while (box && !passes(box)) box = box.parent;
  return box as ElementBox | undefined;
}

export function contains(ancestor: Box, box: Box | undefined): boolean {
  return closest(box, (each) => each === ancestor) !== undefined;
}

/** Visits the boxes under `root` in reading order. `visit` may give `"skip"` or `"stop"`. */
export function walk(root: Box, visit: (box: Box) => "skip" | "stop" | void): boolean {
  for (let child = root.first; child; child = child.next) {
    const verdict = visit(child);
    if (verdict === "stop" || (!verdict && child.first && !walk(child, visit))) return false;
  }
  return true;
}

/** Sorts boxes into reading order. */
export function inReadingOrder(a: Box, b: Box): number {
  if (contains(a, b)) return a === b ? 0 : -1;
  if (contains(b, a)) return 1;
  const branch = closest(a, (each) => each.parent && contains(each.parent, b));
  const other = closest(b, (each) => each.parent === branch?.parent);
  // Walking on from both at once costs only the distance between them.
  for (let x: Box | undefined = branch, y: Box | undefined = other; ; x = x.next, y = y.next) {
    if (!y || x === other) return -1;
    if (!x || y === branch) return 1;
  }
}
