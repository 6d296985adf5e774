// Finds the point at which to press an element.
import type { Point } from "../../../src/protocol/input.ts";
import type { NodeId } from "../../../src/protocol/node.ts";
import { describeTag, flatClosest, flatContains, hostOf } from "../read/flat-tree.ts";
import type { ActorState } from "./actor-state.ts";
import { ancestryOf, closest, CONTROL, findAll, hasLayout, isEditorProxy, styleOf, viewOf } from "./elements.ts";
import { type Aim, boxesOf, contentBoxes, hasSize, hitAt, outerPoint, pointIn, pointsOnStroke } from "./geometry.ts";
import {
  controlAt,
  type Cover,
  editorBoxOf,
  isClippedAway,
  isVisuallyHidden,
  judgeHit,
  SMALL,
  type Subject,
} from "./hit-test.ts";

const OFF_SCREEN = "the edge of the viewport";
/** The points that are tried in a box, across and down. The middle comes first. */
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

/** The element or ancestor that a transform has scaled to nothing. An input is left out, since a drawing may stand in for it. */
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
  // No pointer is ever over such a radio. A star rating would take its value from where the pointer seemed to be.
  if (target.matches("input[type=radio]") && isClippedAway(target)) {
    return { target, x: 0, y: 0, offScreen: true };
  }
  if (!reader.ignoresPointer(target) || !target.matches(CONTROL) || target.localName === "input") {
    return { target, x: 0, y: 0 };
  }
  const host = hostOf(target.getRootNode());
  return host && !reader.ignoresPointer(host) ? { target: host, x: 0, y: 0 } : { by: "pointer-events: none" };
}

/** Points spread over the parts of boxes that are on the screen. */
function* pointsIn(element: Element, boxes: readonly DOMRect[]): Generator<Point> {
  const view = viewOf(element);
  const {
    offsetLeft = 0,
    offsetTop = 0,
    width = view.innerWidth,
    height = view.innerHeight,
  } = view.visualViewport ?? {};
  for (const box of boxes.slice(0, 4)) {
    const left = Math.max(box.left, offsetLeft);
    const top = Math.max(box.top, offsetTop);
    const right = Math.min(box.right, offsetLeft + width);
    const bottom = Math.min(box.bottom, offsetTop + height);
    if (right <= left || bottom <= top) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS) yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
}

/** The points at which a person might press the subject, best first. */
function* candidatePoints({ reader }: ActorState, { element, texts, at }: Subject): Generator<Point> {
  if (at) return yield pointIn(element, at);
  if (isEditorProxy(element)) return yield* pointsIn(element, boxesOf(editorBoxOf(element) ?? element));
  // A person clicks the words of a cell or a heading, which may be all that listens.
  const words = element.matches("td,th,h1,h2,h3,h4,h5,h6") ? contentBoxes(element).slice(0, 1) : [];
  yield* pointsIn(element, texts.length > 0 ? texts.flatMap(contentBoxes) : [...words, ...boxesOf(element)]);
  yield* pointsIn(element, reader.labelsOf(element).flatMap(boxesOf));
  yield* pointsOnStroke(element);
}

/** What lies over an aim in the same-origin documents around its own. */
function coverOverFrame({ window }: ActorState, aim: Aim): Cover | undefined {
  let cover: Cover | undefined;
  outerPoint(window, aim, (frame, point) => {
    const over = hitAt(frame.ownerDocument, point);
    if (over !== frame) cover = { by: over ?? OFF_SCREEN };
  });
  return cover;
}

/**
 * Aims at an element that can't be seen. A drawing in its wrapper may take the pointer for it. Otherwise it is
 * for screen readers and the keyboard, and counts as covered only if its wrapper is.
 */
function aimAtUnseen(state: ActorState, element: Element): Aim | Cover | undefined {
  const away = shrunken(element);
  if (away) return { by: `the transform on ${describeTag(away)}` };
  const ancestry = ancestryOf(element);
  const outermostHidden = ancestry.findLastIndex(isVisuallyHidden);
  // Firefox gives boxes to the fallback content of a canvas, though it draws none of it.
  const canvas = ancestry.slice(1).find(({ localName }) => localName === "canvas");
  if (!canvas && outermostHidden < 0 && boxesOf(element).length > 0) return undefined;
  const wrapper = canvas ?? ancestry.slice(Math.max(0, outermostHidden) + 1).find(hasSize);
  if (!wrapper) return undefined;
  const { x, y } = element.getBoundingClientRect();
  const place = element.getClientRects().length > 0 ? [{ x, y }] : [];
  let offScreen: Aim | undefined;
  let cover: Cover | undefined;
  for (const point of [...pointsIn(element, boxesOf(wrapper)), ...place]) {
    const hit = hitAt(element.ownerDocument, point);
    if (!hit) continue;
    if (judgeHit(state, element, hit, point) === "standIn") return { ...point, target: hit };
    if (flatContains(wrapper, hit) && !(hit.matches("html") && element.ownerDocument.querySelector("dialog:modal"))) {
      offScreen ??= { ...point, target: element, offScreen: true };
    } else cover ??= { by: hit };
  }
  return offScreen ?? cover;
}

/**
 * Finds a point at which the subject can be pressed, as the page is scrolled now. `scrolled` says that
 * scrolling has been tried, so that a point which misses the element itself is the best that there will be.
 */
export function findAim(state: ActorState, subject: Subject, scrolled: boolean): Aim | Cover {
  const { element } = subject;
  if (!hasLayout(state.window)) return findAimWithoutLayout(state, element);
  let cover: Cover | undefined;
  let standIn: Aim | undefined;
  /** The controls inside the element that were hit, each with a point on it. */
  const inner = new Map<Element | undefined, Aim>();

  for (const point of candidatePoints(state, subject)) {
    const target = hitAt(element.ownerDocument, point);
    if (!target) continue;
    const aim = { x: point.x, y: point.y, target };
    const kind = judgeHit(state, element, target, point);
    const obstacle = typeof kind === "string" ? coverOverFrame(state, aim) : kind;
    if (obstacle) cover ??= obstacle;
    else if (kind === "own" || subject.at) return aim;
    else if (kind === "standIn") standIn ??= aim;
    else if (!inner.has(controlAt(target, element))) inner.set(controlAt(target, element), aim);
  }
  // One control that fills the element, as an input does its wrapper, gets any click that a person makes there.
  const [filling, another] = inner.values();
  if (filling) return another ? aimBetweenControls(state, element) : filling;
  if (standIn) return standIn;
  if (!scrolled || subject.at) return cover ?? { by: OFF_SCREEN };
  const unseen = aimAtUnseen(state, element);
  if (unseen && "target" in unseen) return coverOverFrame(state, unseen) ?? unseen;
  if (!cover && isSkipLink(element)) return { target: element, x: 0, y: 0, offScreen: true };
  return unseen ?? cover ?? { by: OFF_SCREEN };
}

/** Looks more closely for a gap in an element that is full of controls. With none, no pointer can press the element itself. */
function aimBetweenControls(state: ActorState, element: Element): Aim {
  for (const y of [0.5, 0.02]) {
    for (let x = 0.01; x < 1; x += 0.049) {
      const point = pointIn(element, { x, y });
      const target = hitAt(element.ownerDocument, point);
      if (target && judgeHit(state, element, target, point) === "own") return { ...point, target };
    }
  }
  return { ...pointIn(element, { x: 0.5, y: 0.5 }), target: element, offScreen: true };
}

/** Whether a press on `hit` at the aim's point does what a press on the aim's target would have. */
export function isAsGoodAs(state: ActorState, { element, at }: Subject, aim: Aim, hit: Element): boolean {
  if (hit === aim.target) return true;
  if (!hasLayout(state.window) || !element.isConnected || hit.ownerDocument !== element.ownerDocument) return false;
  const kind = judgeHit(state, element, hit, aim);
  if (kind === "inner") return at !== undefined || controlAt(hit, element) === controlAt(aim.target, element);
  return typeof kind === "string";
}

/** A cover in words: its nearest named part, and the tag. */
export function describeCover({ reader }: ActorState, { by }: Cover): string {
  if (typeof by === "string") return by;
  const layer = flatClosest(by, (at) => /fixed|sticky/.test(styleOf(at).position)) ?? closest(by, "dialog") ?? by;
  const named = [layer, by].map((at) => reader.nodeOf(reader.idOf(at) ?? 0)).find((node) => node?.label);
  const tag = describeTag(layer);
  return named ? `${JSON.stringify(named.label)} ${named.role} ${tag}` : tag;
}
