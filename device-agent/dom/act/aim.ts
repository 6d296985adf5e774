import type { Point } from "../../../src/tree/input.ts";
import type { NodeId } from "../../../src/tree/node.ts";
import { describeTag, flatClosest, flatContains, flatParent, frameDocument } from "../read/flat-tree.ts";
import { closest, CONTROL, findAll, hasLayout, lineOf, styleOf, type View, viewOf } from "./elements.ts";
import type { Stage } from "./stage.ts";

/** Where input lands: the element that gets the events, and a point in its own viewport. */
export interface Aim extends Point {
  readonly target: Element;
}

/** What is in the way: an element, or words for a cause that isn't one. */
export interface Cover {
  readonly by: Element | string;
}

/** What an action is meant for: an element, or some of its text. */
export interface Subject {
  readonly element: Element;
  readonly texts: readonly Text[];
}

const OFF_SCREEN = "the edge of the viewport";
const FRACTIONS = [0.5, 0.15, 0.85];

export function subjectOf({ reader }: Stage, id: NodeId): Subject | undefined {
  const element = reader.elementOf(id);
  return element?.isConnected ? { element, texts: reader.textsOf(id) } : undefined;
}

function isBig(box: DOMRect): boolean {
  return box.width > 1 && box.height > 1;
}

function contentBoxes(node: Node): DOMRect[] {
  const range = viewOf(node).document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter(isBig);
}

function boxesOf(element: Element): DOMRect[] {
  const boxes = [...element.getClientRects()].filter(isBig);
  // With `display: contents`, or only floats inside, an element is where its content is.
  return boxes.length > 0 || styleOf(element).overflow === "hidden" ? boxes : contentBoxes(element);
}

/** Some lists give screen readers options with no size, beside plain rows that take the clicks. */
export function drawnTwin(option: Element, label: string | undefined): Element | undefined {
  if (isBig(option.getBoundingClientRect())) return undefined;
  const popup = flatClosest(option, (at) => isBig(at.getBoundingClientRect()));
  if (!popup || popup.matches("body,html")) return undefined;
  const rows = findAll(popup, (at) => at.textContent.trim() === label && isBig(at.getBoundingClientRect()));
  const innermost = rows.at(-1);
  return innermost && rows.every((row) => row.contains(innermost)) ? innermost : undefined;
}

/** The innermost element at a point of one document. */
export function hitAt(document: Document, { x, y }: Point): Element | undefined {
  let hit = document.elementFromPoint(x, y) ?? undefined;
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner.getRootNode() !== hit.shadowRoot) break;
    hit = inner;
  }
  return hit;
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

/** What is at a point of a document's viewport, through the frames that we can read. */
export function aimAt(document: Document, point: Point): Aim | undefined {
  const target = hitAt(document, point);
  const inner = target && frameDocument(target);
  return (inner && aimAt(inner, acrossFrame(target, point, -1))) ?? (target && { x: point.x, y: point.y, target });
}

function isUnseen(element: Element): boolean {
  return !isBig(element.getBoundingClientRect()) || styleOf(element).opacity === "0";
}

/** Judges a hit on an ancestor: a wrapper or host, unless it veils the element or shows where that is cut off. */
function throughAncestor(element: Element, hit: Element, point: Point): Element | Cover {
  const line = lineOf(element);
  for (const between of line.slice(1, line.indexOf(hit))) {
    const box = between.getBoundingClientRect();
    const outside = point.x < box.left || point.x > box.right || point.y < box.top || point.y > box.bottom;
    if (outside && (box.width > 1 || box.height > 1) && /hidden|clip|auto|scroll/.test(styleOf(between).overflow)) {
      return { by: `the edge of ${describeTag(between)}` };
    }
  }
  const blind = line.filter((_, index) => line.slice(0, index + 1).every((at) => styleOf(at).pointerEvents === "none"));
  const outermost = blind.at(-1);
  if (outermost) {
    const passesOn = element.localName === "input" ? blind.length === 1 : !element.matches(CONTROL);
    return passesOn && !hit.matches("html,body") ? hit : { by: `pointer-events: none on ${describeTag(outermost)}` };
  }
  const veiled =
    ["::before", "::after"].some((pseudo) => /absolute|fixed/.test(styleOf(hit, pseudo).position)) &&
    !isUnseen(element) &&
    (element.getRootNode() as Document).elementsFromPoint(point.x, point.y).includes(element);
  return veiled ? { by: hit } : element;
}

/** Whether `hit` is part of the drawing that stands in for a native input, inside a wrapper of its own. */
function drawsInput(element: Element, hit: Element): boolean {
  if (!element.matches("input,select") || !(isUnseen(element) || element.matches("[role=combobox]"))) return false;
  const wrapper = lineOf(element)
    .slice(1, 4)
    .find((at) => flatContains(at, hit));
  return (
    !!wrapper &&
    wrapper.getBoundingClientRect().height < 100 &&
    !wrapper.matches("body,form") &&
    findAll(wrapper, (at) => at !== element && at.matches("input:not([type=hidden],[aria-hidden]),select")).length === 0
  );
}

/**
 * Finds a point at which the subject can be touched, as the page is scrolled now. A hit on a
 * wrapper counts only when `inView`, since it also happens where a scroller hides the element.
 */
export function probe(stage: Stage, { element, texts }: Subject, inView: boolean): Aim | Cover {
  if (!hasLayout(stage.window)) {
    const blind =
      element.matches(CONTROL) && element.localName !== "input" && styleOf(element).pointerEvents === "none";
    return blind ? { by: "pointer-events: none" } : { target: element, x: 0, y: 0 };
  }
  const labels = stage.reader.labelsOf(element);
  let cover: Cover | undefined;
  let secondBest: Aim | undefined;

  const judge = (point: Point): Aim | undefined => {
    const hit = hitAt(element.ownerDocument, point);
    if (!hit) return undefined;
    let verdict: Element | Cover = { by: hit };
    let best = false;
    if (flatContains(element, hit)) {
      // A control inside the element would take the click for itself.
      best = flatClosest(hit, (at) => at === element || at.matches(CONTROL)) === element;
      verdict = best ? hit : element;
    } else if (labels.some((label) => flatContains(label, hit))) {
      best = true;
      verdict = element;
    } else if (flatContains(hit, element)) {
      if (!inView) return undefined;
      verdict = throughAncestor(element, hit, point);
      best = hit === (element.getRootNode() as ShadowRoot).host;
    } else if (inView && drawsInput(element, hit)) verdict = element;

    if ("nodeType" in verdict) {
      const aim = { ...point, target: verdict };
      outerPoint(stage.window, aim, (frame, outer) => {
        const over = hitAt(frame.ownerDocument, outer);
        if (over !== frame) verdict = { by: over ?? OFF_SCREEN };
      });
      if ("nodeType" in verdict) {
        if (best) return aim;
        secondBest ??= aim;
        return undefined;
      }
    }
    cover ??= verdict;
    return undefined;
  };

  const search = (boxes: DOMRect[]): Aim | undefined => {
    const { innerWidth, innerHeight } = viewOf(element);
    for (const box of boxes.slice(0, 4)) {
      const left = Math.max(box.left, 0);
      const top = Math.max(box.top, 0);
      const width = Math.min(box.right, innerWidth) - left;
      const height = Math.min(box.bottom, innerHeight) - top;
      if (width <= 0 || height <= 0) continue;
      for (const down of FRACTIONS) {
        for (const across of FRACTIONS) {
          const aim = judge({ x: left + width * across, y: top + height * down });
          if (aim) return aim;
        }
      }
    }
    return undefined;
  };

  // A person clicks the words of a cell or a heading, which may be all that listens.
  const words = element.matches("td,th,h1,h2,h3,h4,h5,h6") ? contentBoxes(element).slice(0, 1) : [];
  const own = texts.length > 0 ? texts.flatMap(contentBoxes) : [...words, ...boxesOf(element)];
  let aim = search(own) ?? search(labels.flatMap(boxesOf));
  if (!aim && !secondBest && own.length === 0 && inView) {
    // What only a screen reader sees has no box to touch, so its wrapper's stands in.
    const wrapper = flatClosest(flatParent(element) ?? element, (at) => isBig(at.getBoundingClientRect()));
    const box = element.getBoundingClientRect();
    const spot = wrapper && hitAt(element.ownerDocument, box);
    if (spot && flatContains(wrapper, spot) && !wrapper.matches("body,html"))
      aim = { target: element, x: box.x, y: box.y };
    else aim = spot ? judge({ x: box.x, y: box.y }) : search(wrapper ? boxesOf(wrapper) : []);
  }
  aim ??= secondBest;
  // A skip link waits off screen until it has the focus.
  if (!aim && !cover && inView && element.matches('a[href^="#"]')) return { target: element, x: 0, y: 0 };
  return aim ?? cover ?? { by: OFF_SCREEN };
}

/** Scrolls the subject to a place in each scroller around it, and says whether that moved it. */
export function scrollTo(stage: Stage, { element, texts }: Subject, block: ScrollLogicalPosition): boolean {
  const isOut = (): boolean => !isBig(element.getBoundingClientRect()) || element.getBoundingClientRect().right < 0;
  const label = isOut() ? stage.reader.labelsOf(element)[0] : undefined;
  const shown = label ?? findAll(element, (at) => at.getClientRects().length > 0)[0] ?? flatParent(element) ?? element;
  const place = (): string => {
    const { x, y } = shown.getBoundingClientRect();
    return JSON.stringify([x, y, outerPoint(stage.window, { x, y, target: shown })]);
  };
  const before = place();
  shown.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  // A run of text may be a small part of a tall element.
  const box = texts[0] && contentBoxes(texts[0])[0];
  if (box && !flatContains(element, hitAt(element.ownerDocument, box) ?? element.ownerDocument)) {
    const scroller = scrollerOf(element, "y");
    const { top, height } = scroller ? viewportOf(scroller) : box;
    if (box.top < top || box.bottom > top + height) {
      scroller?.scrollBy({ top: box.top - top - height / 2, behavior: "instant" });
    }
  }
  return place() !== before;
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
export function scrolls(element: Element, axis: "x" | "y"): boolean {
  const range = axis === "y" ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (range <= 1) return false;
  const overflow = styleOf(element)[axis === "y" ? "overflowY" : "overflowX"];
  if (isRootScroller(element)) return !/hidden|clip/.test(overflow);
  // The body's overflow goes to the viewport, unless the root has one of its own.
  if (element.localName === "body" && styleOf(element.ownerDocument.documentElement).overflow === "visible")
    return false;
  return /auto|scroll/.test(overflow);
}

export function scrollerOf(element: Element, axis: "x" | "y"): Element | undefined {
  return flatClosest(element, (at) => scrolls(at, axis));
}

/** A cover in words: its nearest named part, and the tag. */
export function describeCover({ reader }: Stage, { by }: Cover): string {
  if (typeof by === "string") return by;
  const layer = flatClosest(by, (at) => /fixed|sticky/.test(styleOf(at).position)) ?? closest(by, "dialog") ?? by;
  const named = [layer, by].map((at) => reader.nodeOf(reader.idOf(at) ?? 0)).find((node) => node?.label);
  const tag = describeTag(layer);
  return named ? `${JSON.stringify(named.label?.slice(0, 80))} ${named.role} ${tag}` : tag;
}
