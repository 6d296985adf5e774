import type { Point } from "../../../src/protocol/input.ts";
import { flatClosest, flatContains, flatParent } from "../read/flat-tree.ts";
import type { Subject } from "./hit-test.ts";
import { ancestryOf, findAll, styleOf } from "./elements.ts";
import { contentBoxes, hasSize, hitAt, imageOf, outerPoint, pointIn } from "./geometry.ts";
import type { ActorState } from "./actor-state.ts";

export type Axis = "x" | "y";

/** Scrolls the subject to a place in each scroller around it, and says whether that moved it. */
export function scrollTo(
  state: ActorState,
  { element, texts, at: fraction }: Subject,
  where: ScrollIntoViewOptions,
): boolean {
  const out = !hasSize(element) || element.getBoundingClientRect().right < 0;
  const label = out ? (imageOf(element) ?? state.reader.labelsOf(element)[0]) : undefined;
  const shown = label ?? findAll(element, (at) => at.getClientRects().length > 0)[0] ?? flatParent(element) ?? element;
  const place = (): string => {
    const { x, y } = shown.getBoundingClientRect();
    return JSON.stringify([x, y, outerPoint(state.window, { x, y, target: shown })]);
  };
  const before = place();
  const page = shown.ownerDocument.scrollingElement ?? shown.ownerDocument.documentElement;
  const { scrollLeft, scrollTop } = page;
  shown.scrollIntoView({ ...where, behavior: "instant" });
  // Script can scroll a page with `overflow: hidden` but a person can't, so such scrolling is undone.
  if (page.scrollLeft !== scrollLeft && !scrolls(page, "x")) scrollBy(page, "x", scrollLeft - page.scrollLeft);
  if (page.scrollTop !== scrollTop && !scrolls(page, "y")) scrollBy(page, "y", scrollTop - page.scrollTop);
  // A run of text may be a small part of a tall element.
  const box = texts[0] && contentBoxes(texts[0])[0];
  if (box && !flatContains(element, hitAt(element.ownerDocument, box) ?? element.ownerDocument)) {
    const scroller = scrollerOf(element, "y");
    const { top, height } = scroller ? viewportOf(scroller) : box;
    if (scroller && (box.top < top || box.bottom > top + height)) scrollBy(scroller, "y", box.top - top - height / 2);
  }
  if (fraction) revealPoint(element, fraction);
  return place() !== before;
}

/** Scrolls a point of an element into view. The element may be far larger than its scrollers. */
function revealPoint(element: Element, fraction: Point): void {
  for (const scroller of ancestryOf(element).slice(1)) {
    const { left, top, width, height } = viewportOf(scroller);
    const { x, y } = pointIn(element, fraction);
    if ((x < left || x >= left + width) && scrolls(scroller, "x")) scrollBy(scroller, "x", x - left - width / 2);
    if ((y < top || y >= top + height) && scrolls(scroller, "y")) scrollBy(scroller, "y", y - top - height / 2);
  }
}

export function isRootScroller(element: Element): boolean {
  return element === element.ownerDocument.scrollingElement;
}

/** The part of the viewport through which a scroller shows its content. */
export function viewportOf(scroller: Element): { left: number; top: number; width: number; height: number } {
  const { left, top } = isRootScroller(scroller) ? { left: 0, top: 0 } : scroller.getBoundingClientRect();
  const inset = isRootScroller(scroller) ? 0 : 1;
  return {
    left: left + scroller.clientLeft * inset,
    top: top + scroller.clientTop * inset,
    width: scroller.clientWidth,
    height: scroller.clientHeight,
  };
}

/** Whether a person can scroll `element` along an axis. */
export function scrolls(element: Element, axis: Axis): boolean {
  const range = axis === "y" ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (range <= 1) return false;
  const overflowOf = (each: Element): string => styleOf(each)[axis === "y" ? "overflowY" : "overflowX"];
  // The body's overflow goes to the viewport, unless the root has one of its own.
  const { documentElement, body } = element.ownerDocument;
  const rules = body && styleOf(documentElement).overflow === "visible" ? body : documentElement;
  if (isRootScroller(element)) return !/hidden|clip/.test(overflowOf(rules));
  return element !== rules && /auto|scroll/.test(overflowOf(element));
}

export function scrollerOf(element: Element, axis: Axis): Element | undefined {
  return flatClosest(element, (at) => scrolls(at, axis));
}

export function scrollBy(scroller: Element, axis: Axis, distance: number): void {
  scroller.scrollBy({ [axis === "x" ? "left" : "top"]: distance, behavior: "instant" });
}

/** Scrolls to a position, and fires `scroll` at once. */
export function jumpTo(scroller: Element, axis: Axis, position: number): void {
  scroller.scrollTo({ [axis === "y" ? "top" : "left"]: position, behavior: "instant" });
  // The browser's own event would come only with the next frame.
  const document = scroller.ownerDocument;
  const root = isRootScroller(scroller);
  const view = document.defaultView;
  if (view) (root ? document : scroller).dispatchEvent(new view.Event("scroll", { bubbles: root }));
}
