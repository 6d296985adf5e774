import type { Point } from "../../../src/protocol/input.ts";
import type { NodeId } from "../../../src/protocol/node.ts";
import { describeTag, flatClosest, flatContains, flatParent } from "../read/flat-tree.ts";
import { closest, CONTROL, findAll, hasLayout, ancestryOf, styleOf, viewOf } from "./elements.ts";
import { type Aim, boxesOf, contentBoxes, hasSize, hitAt, imageOf, outerPoint } from "./geometry.ts";
import type { ActorState } from "./actor-state.ts";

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
/** A control and its trimmings are less high than this. A panel is more. */
const SMALL = 100;
const FRACTIONS = [0.5, 0.15, 0.85];

export function subjectOf({ reader }: ActorState, id: NodeId): Subject | undefined {
  const element = reader.elementOf(id);
  return element?.isConnected ? { element, texts: reader.textsOf(id) } : undefined;
}

/** Some lists give screen readers options with no size, beside plain rows that take the clicks. */
export function drawnTwin(option: Element, label: string | undefined): Element | undefined {
  if (hasSize(option)) return undefined;
  const popup = flatClosest(option, hasSize);
  if (!popup || popup.matches("body,html")) return undefined;
  const rows = findAll(popup, (at) => at.textContent.trim() === label && hasSize(at));
  const innermost = rows.at(-1);
  return innermost && rows.every((row) => row.contains(innermost)) ? innermost : undefined;
}

function isUnseen(element: Element): boolean {
  return !hasSize(element) || styleOf(element).opacity === "0";
}

/** Judges a hit on an ancestor: a wrapper or host, unless it veils the element or shows where that is cut off. */
function throughAncestor(element: Element, hit: Element, point: Point): Element | Cover {
  const ancestry = ancestryOf(element);
  for (const between of ancestry.slice(1, ancestry.indexOf(hit))) {
    const box = between.getBoundingClientRect();
    const outside = point.x < box.left || point.x > box.right || point.y < box.top || point.y > box.bottom;
    const { overflow, clipPath } = styleOf(between);
    const clips = (outside && /hidden|clip|auto|scroll/.test(overflow)) || clipPath !== "none";
    // A box of one pixel is the usual way to keep a control for screen readers.
    if (clips && (box.width > 1 || box.height > 1)) return { by: `the edge of ${describeTag(between)}` };
  }
  const blind = ancestry.filter((_, index) =>
    ancestry.slice(0, index + 1).every((at) => styleOf(at).pointerEvents === "none"),
  );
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
  const wrapper = ancestryOf(element)
    .slice(1, 4)
    .find((at) => flatContains(at, hit));
  return (
    !!wrapper &&
    [wrapper, hit].every((at) => at.getBoundingClientRect().height < SMALL) &&
    !wrapper.matches("body,form") &&
    findAll(wrapper, (at) => at !== element && at.matches("input:not([type=hidden],[aria-hidden]),select")).length === 0
  );
}

/** The element or ancestor that has a size, and that a transform draws with none. An input may be so, beside its drawing. */
function shrunken(element: Element): Element | undefined {
  return (ancestryOf(element) as HTMLElement[]).findLast(
    (at) => at.offsetWidth > 1 && at.offsetHeight > 1 && !hasSize(at) && at.localName !== "input",
  );
}

/** A skip link waits off screen until it has the focus, alone or with its like. A link in a shut drawer doesn't. */
function isSkipLink(element: Element): boolean {
  if (!element.matches('a[href^="#"]:not([href^="#/"],[href^="#!"])')) return false;
  const { innerWidth } = viewOf(element);
  return ancestryOf(element).every((at) => {
    const { left, right, bottom, height } = at.getBoundingClientRect();
    return height < SMALL || (right > 0 && bottom > 0 && left < innerWidth);
  });
}

/** With no layout, a plain wrapper that has nothing but one control in it is taken to be filled by that. */
function findAimWithoutLayout({ reader }: ActorState, element: Element): Aim | Cover {
  const wraps = reader.nodeOf(reader.idOf(element) ?? 0)?.role === "generic" && !element.hasAttribute("tabindex");
  const [only, another] = wraps ? findAll(element, (at) => at.matches(CONTROL) && reader.isExposed(at)) : [];
  const target = only && !another && only.textContent.trim() === element.textContent.trim() ? only : element;
  const blind = reader.ignoresPointer(target) && target.matches(CONTROL) && target.localName !== "input";
  return blind ? { by: "pointer-events: none" } : { target, x: 0, y: 0 };
}

/**
 * Finds a point at which the subject can be touched, as the page is scrolled now. A hit on a
 * wrapper counts only when `inView`, since it also happens where a scroller hides the element.
 */
export function findAim(state: ActorState, { element, texts }: Subject, inView: boolean): Aim | Cover {
  if (!hasLayout(state.window)) return findAimWithoutLayout(state, element);
  const labels = state.reader.labelsOf(element);
  let cover: Cover | undefined;
  let secondBest: Aim | undefined;
  /** The controls inside the element that were hit, each with a point on it. */
  const inner = new Map<Element, Aim>();

  const judge = (point: Point): Aim | undefined => {
    const hit = hitAt(element.ownerDocument, point);
    if (!hit) return undefined;
    let verdict: Element | Cover = { by: hit };
    let best = false;
    if (flatContains(element, hit)) {
      // A control inside the element would take the click for itself.
      const taker = flatClosest(hit, (at) => at === element || at.matches(CONTROL)) as Element;
      best = taker === element;
      verdict = best ? hit : element;
      if (!best && !inner.has(taker)) inner.set(taker, { ...point, target: hit });
    } else if (hit === imageOf(element) || labels.some((label) => flatContains(label, hit))) {
      best = true;
      verdict = element;
    } else if (flatContains(hit, element)) {
      if (!inView) return undefined;
      verdict = throughAncestor(element, hit, point);
      best = hit === (element.getRootNode() as ShadowRoot).host;
    } else if (inView && drawsInput(element, hit)) verdict = element;

    if ("nodeType" in verdict) {
      const aim = { ...point, target: verdict };
      outerPoint(state.window, aim, (frame, outer) => {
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
    const away = shrunken(element);
    if (away) return { by: `the transform on ${describeTag(away)}` };
    // What only a screen reader sees has no box to touch, so its wrapper's stands in.
    const wrapper = flatClosest(flatParent(element) ?? element, hasSize);
    const box = element.getBoundingClientRect();
    const spot = wrapper && element.getClientRects().length > 0 && hitAt(element.ownerDocument, box);
    if (spot && flatContains(wrapper, spot) && !wrapper.matches("body,html"))
      aim = { target: element, x: box.x, y: box.y };
    else aim = spot ? judge({ x: box.x, y: box.y }) : search(wrapper ? boxesOf(wrapper) : []);
  }
  // One control that fills the element, as an input does its wrapper, gets any click that a person makes there.
  const [filling, another] = inner.values();
  aim ??= secondBest && ((!another && filling) || secondBest);
  if (!aim && !cover && inView && isSkipLink(element)) return { target: element, x: 0, y: 0 };
  return aim ?? cover ?? { by: OFF_SCREEN };
}

/** A cover in words: its nearest named part, and the tag. */
export function describeCover({ reader }: ActorState, { by }: Cover): string {
  if (typeof by === "string") return by;
  const layer = flatClosest(by, (at) => /fixed|sticky/.test(styleOf(at).position)) ?? closest(by, "dialog") ?? by;
  const named = [layer, by].map((at) => reader.nodeOf(reader.idOf(at) ?? 0)).find((node) => node?.label);
  const tag = describeTag(layer);
  return named ? `${JSON.stringify(named.label)} ${named.role} ${tag}` : tag;
}
