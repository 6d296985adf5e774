// Measures whether a sighted person can see an element or a run of text. It needs a browser's layout.
import type { Visibility } from "../../../src/protocol/node.ts";
import { type Facing, FACING_FRONT, facingOf } from "./backface.ts";
import { flatChildren, flatParent, isElement, isText } from "./flat-tree.ts";

interface Rect {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** What an element's ancestors let through, in the coordinates of its document's viewport. */
interface Clip {
  /** The area that is on the screen, or that scrolling can bring there. */
  readonly reachable: Rect;
  /** The area that is on the screen now. */
  readonly onScreen: Rect;
}

/** What an element passes down to its descendants. A positioned one escapes the clips that are not its containing block's. */
interface Inherited {
  readonly opacity: number;
  readonly facing: Facing;
  readonly inFlow: Clip;
  readonly absolute: Clip;
  readonly fixed: Clip;
}

interface Measured {
  readonly style: CSSStyleDeclaration;
  /** The clip on the element's own box. */
  readonly own: Clip;
  readonly inner: Inherited;
}

/** Below this opacity, nothing can be made out. */
const LEAST_OPACITY = 0.02;
const NOWHERE: Rect = { left: 0, top: 0, right: 0, bottom: 0 };
const CLIPPED_AWAY: Clip = { reachable: NOWHERE, onScreen: NOWHERE };

function intersect(a: Rect, b: Rect): Rect {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** A single pixel doesn't count, since that is the size of text that is meant only for screen readers. */
function hasArea({ left, top, right, bottom }: Rect): boolean {
  return right - left >= 0.5 && bottom - top >= 0.5 && (right - left > 1 || bottom - top > 1);
}

function inset(rect: Rect, top: number, right = top, bottom = top, left = right): Rect {
  return { left: rect.left + left, top: rect.top + top, right: rect.right - right, bottom: rect.bottom - bottom };
}

function cut(clip: Clip, rect: Rect): Clip {
  return { reachable: intersect(clip.reachable, rect), onScreen: intersect(clip.onScreen, rect) };
}

function visibilityIn(rect: Rect, clip: Clip): Visibility {
  if (!hasArea(intersect(rect, clip.reachable))) return "invisible";
  return hasArea(intersect(rect, clip.onScreen)) ? "inView" : "visible";
}

export function mostVisible(all: readonly Visibility[]): Visibility {
  return all.includes("inView") ? "inView" : all.includes("visible") ? "visible" : "invisible";
}

/** The clip on the content of a box with this `overflow`. Scrolling `scroller` moves that content through `port`. */
function clipOverflow(outer: Clip, port: Rect, scroller: Element, style: CSSStyleDeclaration, root = false): Clip {
  const [x, y] = [style.overflowX, style.overflowY].map((overflow) => {
    if (overflow === "visible") return root ? "scrolls" : /paint|strict|content/.test(style.contain) ? "clips" : "open";
    return overflow === "hidden" || overflow === "clip" ? "clips" : "scrolls";
  });
  const bounds = {
    left: x === "open" ? -Infinity : port.left,
    right: x === "open" ? Infinity : port.right,
    top: y === "open" ? -Infinity : port.top,
    bottom: y === "open" ? Infinity : port.bottom,
  };
  const { onScreen, reachable } = cut(outer, bounds);
  if (!hasArea(reachable)) return CLIPPED_AWAY;
  // In a right-to-left or reversed scroller, the content begins at the far edge and the offset is negative.
  const start = (near: number, far: number, offset: number, size: number, reversed: boolean): number =>
    (reversed || offset < 0 ? far - size : near) - offset;
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = scroller;
  const left = start(port.left, port.right, scrollLeft, scrollWidth, style.direction === "rtl");
  const top = start(port.top, port.bottom, scrollTop, scrollHeight, style.flexDirection === "column-reverse");
  return {
    onScreen,
    reachable: {
      ...reachable,
      ...(x === "scrolls" && { left, right: left + scrollWidth }),
      ...(y === "scrolls" && { top, bottom: top + scrollHeight }),
    },
  };
}

/** The area that `clip` and `clip-path` leave of an element. Of shapes other than `inset()`, only empty ones are recognised. */
function clipShape(element: Element, style: CSSStyleDeclaration): Rect | undefined {
  const clip = /absolute|fixed/.test(style.position) && /^rect\((.*)\)/.exec(style.getPropertyValue("clip"))?.[1];
  const path = style.clipPath;
  if (!clip && path === "none") return undefined;
  const box = element.getBoundingClientRect();
  if (clip) {
    const [top = NaN, right = NaN, bottom = NaN, left = NaN] = clip.split(/,? /).map(parseFloat);
    const or = (length: number, auto: number): number => (Number.isNaN(length) ? auto : length);
    return inset(box, or(top, 0), box.width - or(right, box.width), box.height - or(bottom, box.height), or(left, 0));
  }
  const corners = /^polygon\((.*)\)/.exec(path)?.[1]?.split(", ");
  if (/^(circle|ellipse)\(0(px|%)?[ )]/.test(path) || (corners && new Set(corners).size < 3)) return NOWHERE;
  const lengths = /^inset\(([-\d.px% ]+?)( round .*)?\)/.exec(path)?.[1]?.split(" ");
  if (!lengths) return undefined;
  const [top = "0", right = top, bottom = top, left = right] = lengths;
  const pixels = (length: string, whole: number): number =>
    parseFloat(length) * (length.endsWith("%") ? whole / 100 : 1);
  return inset(
    box,
    pixels(top, box.height),
    pixels(right, box.width),
    pixels(bottom, box.height),
    pixels(left, box.width),
  );
}

function containsFixed(style: CSSStyleDeclaration): boolean {
  const effects = [style.transform, style.translate, style.scale, style.rotate, style.perspective, style.filter];
  return (
    effects.some((effect) => effect && effect !== "none") ||
    /paint|layout|strict|content/.test(style.contain) ||
    /transform|perspective|filter/.test(style.willChange)
  );
}

function isDrawn(style: CSSStyleDeclaration, { opacity, facing }: Inherited): boolean {
  return opacity >= LEAST_OPACITY && !facing.isHidden && style.visibility === "visible";
}

function hasInk(style: CSSStyleDeclaration): boolean {
  const transparent = /^rgba\(.*, 0\)$|\/ 0\)$/.test(style.webkitTextFillColor || style.color);
  return (
    !transparent ||
    style.backgroundClip.includes("text") ||
    style.textShadow !== "none" ||
    parseFloat(style.webkitTextStrokeWidth) > 0
  );
}

/** One measurement of a page. It caches what ancestors contribute, so make a new one whenever the page may have changed. */
export class VisibilityMeter {
  private readonly elements = new Map<Element, Measured>();
  private readonly viewports = new Map<Document, Inherited>();

  ofElement(element: Element): Visibility {
    const { style, own, inner } = this.measure(element);
    if (!isDrawn(style, inner)) return "invisible";
    let rect: Rect = element.getBoundingClientRect();
    // A straight SVG line has no height or no width, since its box leaves out the stroke.
    if ("getTotalLength" in element && style.stroke !== "none") rect = inset(rect, -parseFloat(style.strokeWidth) / 2);
    if (hasArea(rect)) return visibilityIn(rect, own);
    // An element with no size of its own, such as a wrapper of positioned or floating content, is seen through that content.
    return mostVisible(
      flatChildren(element).map((child) => (isElement(child) ? this.ofElement(child) : this.ofText(child))),
    );
  }

  ofText(node: Node): Visibility {
    const parent = isText(node) && node.data.trim() && flatParent(node);
    if (!parent) return "invisible";
    const { style, inner } = this.measure(parent);
    if (!isDrawn(style, inner) || !hasInk(style)) return "invisible";
    const range = parent.ownerDocument.createRange();
    range.selectNodeContents(node);
    return visibilityIn(range.getBoundingClientRect(), inner.inFlow);
  }

  private measure(element: Element): Measured {
    const known = this.elements.get(element);
    if (known) return known;
    const document = element.ownerDocument;
    const style = (document.defaultView as Window).getComputedStyle(element);
    const floats = /absolute|fixed/.test(style.position);
    const topLayer = floats && (element.localName === "dialog" || element.hasAttribute("popover"));
    const parent = topLayer && element.matches(":modal, :popover-open") ? undefined : flatParent(element);
    const outer = parent ? this.measure(parent).inner : this.viewportOf(document);
    const measured =
      style.display === "contents" ? { style, own: outer.inFlow, inner: outer } : apply(element, style, outer);
    this.elements.set(element, measured);
    return measured;
  }

  private viewportOf(document: Document): Inherited {
    const known = this.viewports.get(document);
    if (known) return known;
    const window = document.defaultView as Window;
    const port = { left: 0, top: 0, right: window.innerWidth, bottom: window.innerHeight };
    let fixed: Clip = { reachable: port, onScreen: port };
    const frame = window.frameElement;
    if (frame) {
      const { left, top } = frame.getBoundingClientRect();
      const [x, y] = [left + frame.clientLeft, top + frame.clientTop];
      const onScreen = intersect(port, inset(this.measure(frame).own.onScreen, -y, x, y, -x));
      fixed = this.ofElement(frame) === "invisible" ? CLIPPED_AWAY : { reachable: port, onScreen };
    }
    const style = window.getComputedStyle(viewportOverflowSource(document));
    const inFlow = clipOverflow(fixed, port, document.scrollingElement ?? document.documentElement, style, true);
    const viewport = { opacity: 1, facing: FACING_FRONT, inFlow, absolute: inFlow, fixed };
    this.viewports.set(document, viewport);
    return viewport;
  }
}

/** The element whose `overflow` applies to the viewport instead of to itself. */
function viewportOverflowSource(document: Document): Element {
  const { documentElement: root, body, defaultView } = document;
  return body && defaultView?.getComputedStyle(root).overflow === "visible" ? body : root;
}

/** Adds one element's opacity, rotation and clipping to what it inherits. */
function apply(element: Element, style: CSSStyleDeclaration, outer: Inherited): Measured {
  const { position } = style;
  const shape = clipShape(element, style);
  const shaped = (clip: Clip): Clip => (shape ? cut(clip, shape) : clip);
  const own = shaped(position === "fixed" ? outer.fixed : position === "absolute" ? outer.absolute : outer.inFlow);
  const limits = style.overflow !== "visible" || /paint|strict|content/.test(style.contain);
  const clips =
    limits &&
    (style.display !== "inline" || element.localName === "svg") &&
    element.localName !== "html" &&
    !(element.localName === "body" && element === viewportOverflowSource(element.ownerDocument));
  const inFlow = clips ? clipOverflow(own, element.getBoundingClientRect(), element, style) : own;
  const holdsFixed = containsFixed(style);
  const filtered = Number(/opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1);
  const inner = {
    opacity: outer.opacity * Number(style.opacity) * filtered,
    facing: facingOf(style, outer.facing),
    inFlow,
    absolute: holdsFixed || position !== "static" ? inFlow : shaped(outer.absolute),
    fixed: holdsFixed ? inFlow : shaped(outer.fixed),
  };
  return { style, own, inner };
}
