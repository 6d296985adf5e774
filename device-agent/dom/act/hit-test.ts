// Decides whether a press on the element that is at a point is a press on the element that an action is meant for.
import type { Point } from "../../../src/protocol/input.ts";
import { describeTag, flatClosest, flatContains, hostOf } from "../read/flat-tree.ts";
import type { ActorState } from "./actor-state.ts";
import { ancestryOf, closest, CONTROL, findAll, isEditorProxy, styleOf } from "./elements.ts";
import { hasSize, imageOf } from "./geometry.ts";

/** What an action is meant for: an element, some of its text, or one point of it. */
export interface Subject {
  readonly element: Element;
  readonly texts: readonly Text[];
  /** A fraction of the element's box. */
  readonly at?: Point | undefined;
}

/** What is in the way: an element, or words for a cause that isn't one. */
export interface Cover {
  readonly by: Element | string;
  /** A point at which it was found, in the viewport of the subject's document. */
  readonly point?: Point;
}

/**
 * - `own`: the element, its content or its label.
 * - `inner`: another control inside the element, which would take the click for itself.
 * - `standIn`: something that takes the pointer for an element that doesn't, such as a custom checkbox's drawing.
 */
export type HitKind = "own" | "inner" | "standIn";

/** A control and its trimmings are less high than this. A panel is more. */
export const SMALL = 100;

/** The control that takes a click on `hit`, searching no higher than `limit`. */
export function controlAt(hit: Element, limit: Element): Element | undefined {
  return flatClosest(hit, (at) => at === limit || at.matches(CONTROL));
}

function isSmall(element: Element): boolean {
  return element.getBoundingClientRect().height < SMALL;
}

/** Whether the element's own clip leaves nothing of it. jsdom and happy-dom may give the lengths without a unit. */
export function isClippedAway(element: Element): boolean {
  const { clip, clipPath } = styleOf(element);
  return /^rect\(([01](px)?,? ?){4}\)$/.test(clip) || clipPath === "inset(50%)";
}

/** The usual ways to keep something for screen readers alone: a box of one pixel, or a clip that leaves nothing. */
export function isVisuallyHidden(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return (width <= 1 && height <= 1 && styleOf(element).overflow !== "visible") || isClippedAway(element);
}

/** The box of the editor that a proxy takes the keys for. */
export function editorBoxOf(proxy: Element): Element | undefined {
  const { height } = proxy.getBoundingClientRect();
  return ancestryOf(proxy)
    .slice(1, 5)
    .find((at) => hasSize(at) && at.getBoundingClientRect().height >= height && !at.matches("body,html,form"));
}

/** Whether `hit` is part of the drawing that stands in for a native input, inside a wrapper of its own. */
function drawsInput(element: Element, hit: Element): boolean {
  if (!element.matches("input,select")) return false;
  const { opacity, pointerEvents } = styleOf(element);
  const isUnseen = !hasSize(element) || opacity === "0" || ancestryOf(element).slice(0, 2).some(isVisuallyHidden);
  const isDecoration = pointerEvents === "none" && element.matches("[type=checkbox],[type=radio]");
  if (!isUnseen && !isDecoration && !element.matches("[role=combobox]")) return false;
  const wrapper = ancestryOf(element)
    .slice(1, 4)
    .find((at) => flatContains(at, hit));
  const isOtherField = (at: Element): boolean =>
    at !== element && at.matches("input:not([type=hidden],[aria-hidden]),select");
  return (
    !!wrapper &&
    !wrapper.matches("body,form") &&
    [wrapper, hit].every(isSmall) &&
    findAll(wrapper, isOtherField).length === 0
  );
}

/** Whether a control in a shadow root leaves the pointer to its host, and `hit` is that host or its trimmings. */
function leavesPointerToHost(element: Element, hit: Element): boolean {
  const host = hostOf(element.getRootNode());
  if (!host || !flatContains(host, hit) || styleOf(element).pointerEvents !== "none") return false;
  const area = (each: Element): number => each.getBoundingClientRect().width * each.getBoundingClientRect().height;
  // A host that is much larger than the control is a panel or a whole app, and not that control's component.
  if (!isSmall(host) && area(host) > area(element) * 2) return false;
  const control = controlAt(hit, host);
  return control !== undefined && flatContains(control, element);
}

function standsIn(element: Element, hit: Element): boolean {
  if (isEditorProxy(element)) return flatContains(editorBoxOf(element) ?? element, hit);
  if (element.matches(CONTROL)) return drawsInput(element, hit) || leavesPointerToHost(element, hit);
  // The text or icon of a control is clicked by clicking that control, whichever of its parts is on top.
  const owner = closest(element, CONTROL);
  if (owner && controlAt(hit, owner) === owner && flatContains(owner, hit)) return true;
  return styleOf(element).pointerEvents === "none" && flatContains(hit, element) && !hit.matches("html,body");
}

/** The ancestor whose edge cuts the element off at a point, looking no higher than `hit`. */
function clippingAncestor(element: Element, hit: Element, { x, y }: Point): Element | undefined {
  return ancestryOf(element)
    .slice(1)
    .find((at) => {
      if (flatContains(at, hit) || isVisuallyHidden(at)) return false;
      const box = at.getBoundingClientRect();
      const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
      const { overflow, clipPath } = styleOf(at);
      return (outside && /hidden|clip|auto|scroll/.test(overflow)) || clipPath !== "none";
    });
}

/** Says why the pointer passes through an element to its ancestor. */
function explainAncestorHit(element: Element, hit: Element): Cover["by"] {
  const ancestry = ancestryOf(element);
  const firstSolid = ancestry.findIndex((at) => styleOf(at).pointerEvents !== "none");
  const outermost = firstSolid === 0 ? undefined : ancestry.at(firstSolid < 0 ? -1 : firstSolid - 1);
  if (outermost) return `pointer-events: none on ${describeTag(outermost)}`;
  const modal = hit.matches("html") ? element.ownerDocument.querySelector("dialog:modal") : null;
  return modal ? `the modal ${describeTag(modal)}, which is hidden but was never closed` : hit;
}

/** Judges a hit at a point of the element's document. A hit on an ancestor is no hit on the element. */
export function judgeHit({ reader }: ActorState, element: Element, hit: Element, point: Point): HitKind | Cover {
  if (flatContains(element, hit)) return controlAt(hit, element) === element ? "own" : "inner";
  if (hit === imageOf(element)) return "own";
  const label = reader.labelsOf(element).find((each) => flatContains(each, hit));
  if (label && controlAt(hit, label) === label) return "own";
  const isAncestor = flatContains(hit, element);
  const isStandIn = standsIn(element, hit);
  const clipper = (isAncestor || isStandIn) && !isEditorProxy(element) && clippingAncestor(element, hit, point);
  if (clipper) return { by: `the edge of ${describeTag(clipper)}` };
  return isStandIn ? "standIn" : { by: isAncestor ? explainAncestorHit(element, hit) : hit, point };
}
