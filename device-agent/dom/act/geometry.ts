// Where things are drawn, and what is at a point.
import type { Point } from "../../../src/protocol/input.ts";
import { frameDocument, isText, shadowRootOf } from "../read/flat-tree.ts";
import { styleOf, type View, viewOf } from "./elements.ts";

/** Where input lands: the element that gets the events, and a point in its own viewport. */
export interface Aim extends Point {
  readonly target: Element;
  /** The target is there only for screen readers and the keyboard, so no pointer can hit it. */
  readonly offScreen?: true;
}

function isBig(box: DOMRect): boolean {
  return box.width > 1 && box.height > 1;
}

export function hasSize(element: Element): boolean {
  return isBig(element.getBoundingClientRect());
}

export function contentBoxes(node: Node): DOMRect[] {
  const range = viewOf(node).document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter(isBig);
}

/** The image on which an `<area>` is drawn. */
export function imageOf(element: Element): Element | undefined {
  const map = element.localName === "area" && element.closest("map");
  const images = map ? [...(map.getRootNode() as Document).querySelectorAll("img")] : [];
  return images.find(({ useMap }) => map && useMap === `#${map.name || map.id}`);
}

function areaBox({ shape, coords }: HTMLAreaElement, image: DOMRect): DOMRect {
  const numbers = (coords.match(/[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs = [], ys = []] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return coords ? new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top) : image;
}

export function boxesOf(element: Element): DOMRect[] {
  const image = imageOf(element);
  if (image) return [areaBox(element as HTMLAreaElement, image.getBoundingClientRect())];
  const boxes = [...element.getClientRects()].filter(isBig);
  // With `display: contents`, or only floats inside, an element is where its content is.
  return boxes.length > 0 || styleOf(element).overflow === "hidden" ? boxes : contentBoxes(element);
}

function isInside({ x, y }: Point, box: DOMRect): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

/** The area at a point of an image with a map. Firefox's hit test gives the image, but its events go to the area. */
function areaAt(image: Element, point: Point): Element | undefined {
  if (!image.matches("img[usemap]")) return undefined;
  const areas = [...(image.getRootNode() as Document).querySelectorAll("area")];
  return areas.find((area) => imageOf(area) === image && isInside(point, areaBox(area, image.getBoundingClientRect())));
}

/** The slot that draws the text at a point of a shadow host. A hit test gives the host for such text, but events go to the slot. */
function slotAt(host: Element, root: ShadowRoot, point: Point): Element | undefined {
  const holds = (box: DOMRect): boolean => isInside(point, box);
  return [...root.querySelectorAll("slot")].find(
    (slot) =>
      styleOf(slot).pointerEvents !== "none" &&
      slot.assignedNodes().some((node) => isText(node) && node.parentNode === host && contentBoxes(node).some(holds)),
  );
}

/** The innermost element at a point of one document. */
export function hitAt(document: Document, point: Point): Element | undefined {
  let hit = document.elementFromPoint(point.x, point.y) ?? undefined;
  for (let root = hit && shadowRootOf(hit); hit && root; root = shadowRootOf(hit)) {
    const inner = root.elementFromPoint(point.x, point.y);
    if (!inner || inner.getRootNode() !== root) return slotAt(hit, root, point) ?? hit;
    hit = inner;
  }
  return (hit && areaAt(hit, point)) ?? hit;
}

/** The point at a fraction of an element's box. A fraction of 1 is still on the element. */
export function pointIn(element: Element, fraction: Point): Point {
  const box = element.getBoundingClientRect();
  const offset = (size: number, part: number): number => (part === 1 ? size - 1 : size * part);
  return { x: box.x + offset(box.width, fraction.x), y: box.y + offset(box.height, fraction.y) };
}

/** Points along the outline of an SVG shape, whose stroke may pass nowhere near the middle of its box. */
export function pointsOnStroke(element: Element): Point[] {
  const shape = element as SVGGeometryElement;
  const matrix = "getPointAtLength" in element && element.getClientRects().length > 0 && shape.getScreenCTM();
  if (!matrix) return [];
  const length = shape.getTotalLength();
  return length ? [0.5, 0.3, 0.7].map((part) => shape.getPointAtLength(length * part).matrixTransform(matrix)) : [];
}

/** A point of a frame's viewport, as a point of the viewport around it; or, with -1, the other way. */
function acrossFrame(frame: Element, { x, y }: Point, way: 1 | -1): Point {
  const box = frame.getBoundingClientRect();
  const style = styleOf(frame);
  const scale = box.width / (frame as HTMLElement).offsetWidth || 1;
  const left = box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const top = box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale;
  return way > 0 ? { x: left + x * scale, y: top + y * scale } : { x: (x - left) / scale, y: (y - top) / scale };
}

/** The aim's point in the agent's viewport. `visit` sees each frame on the way out. */
export function outerPoint(window: View, aim: Aim, visit?: (frame: Element, point: Point) => void): Point {
  let point: Point = { x: aim.x, y: aim.y };
  for (let view = viewOf(aim.target); view !== window && view?.frameElement; view = viewOf(view.frameElement)) {
    point = acrossFrame(view.frameElement, point, 1);
    visit?.(view.frameElement, point);
  }
  return point;
}

/** The aim's point on the part of the agent's viewport that shows. On a phone that can be smaller than the layout's. */
export function screenPoint(window: View, aim: Aim): Point {
  const { x, y } = outerPoint(window, aim);
  const { offsetLeft = 0, offsetTop = 0 } = window.visualViewport ?? {};
  return { x: x - offsetLeft, y: y - offsetTop };
}

/** What is at a point of a document's viewport, through the frames that we can read. */
export function aimAt(document: Document, point: Point): Aim | undefined {
  const target = hitAt(document, point);
  const inner = target && frameDocument(target);
  return (inner && aimAt(inner, acrossFrame(target, point, -1))) ?? (target && { x: point.x, y: point.y, target });
}
