// A point that stands for a target is on the screen. One in `at` or `from` is a fraction of the
// element's frame, and so is the `to` of a swipe on an element.
import { refuse } from "../plan/error.ts";
import { DEFAULT_PRESS_SECONDS } from "../plan/limits.ts";
import type * as IR from "../plan/model.ts";
import { directions, type Direction, type Point } from "../tree/input.ts";
import { action } from "./actions.ts";
import { isOptions, nameOf, optionsOf, secondsOf, wrong } from "./given.ts";
import { toTarget, type Target } from "./targets.ts";

function toPoint(given: unknown, user: string): Point {
  if (isOptions(given)) {
    const { x, y } = optionsOf("A point", given, "x", "y");
    if (Number.isFinite(x) && Number.isFinite(y)) return { x, y } as Point;
  }
  return wrong(user, "a point", given, "Write it as { x: 10, y: 20 }, with finite numbers.");
}

function onScreen(given: unknown, user: string, fraction: Point | undefined): Point {
  if (fraction === undefined) return toPoint(given, user);
  refuse(
    "invalid_argument",
    `${user} was given a point and a place in an element.`,
    "Give a target, or the point alone.",
  );
}

function toTap(where: Target | Point, at: Point | undefined, user: string): IR.TapPayload {
  if (isOptions(where)) return { point: onScreen(where, user, at) };
  return { element: toTarget(where, user), ...(at !== undefined && { unitPoint: toPoint(at, '"at"') }) };
}

export const oneFingerTap = action("oneFingerTap", 2, (where: Target | Point, options?: { readonly at?: Point }) => ({
  type: "oneFingerTap",
  payload: toTap(where, optionsOf("oneFingerTap", options, "at").at, "oneFingerTap"),
}));

/** `duration` is in milliseconds, and 500 unless given. */
export const longPress = action(
  "longPress",
  2,
  (where: Target | Point, options?: { readonly at?: Point; readonly duration?: number }) => {
    const { at, duration } = optionsOf("longPress", options, "at", "duration");
    const seconds = duration === undefined ? DEFAULT_PRESS_SECONDS : secondsOf("duration", duration);
    return { type: "longPress", payload: { ...toTap(where, at, "longPress"), duration: seconds } };
  },
);

type SwipePath = Direction | { readonly from?: Point; readonly to: Point };

function toSwipe(where: Target | Point, path: SwipePath): IR.SwipePayload {
  if (!isOptions(path)) {
    const direction = nameOf("direction", path, directions);
    return isOptions(where)
      ? { pointDirection: { start: toPoint(where, "swipe"), direction } }
      : { elementDirection: { element: toTarget(where, "swipe"), direction } };
  }
  const { from, to } = optionsOf("swipe", path, "from", "to");
  const end = toPoint(to, '"to"');
  if (isOptions(where)) return { pointToPoint: { start: onScreen(where, "swipe", from), end } };
  const start = toPoint(from ?? { x: 0.5, y: 0.5 }, '"from"');
  return { elementUnitPoints: { element: toTarget(where, "swipe"), start, end } };
}

/** Swipes in a direction, or along `{ from, to }`. */
export const swipe = action("swipe", 2, (where: Target | Point, path: SwipePath) => ({
  type: "swipe",
  payload: toSwipe(where, path),
}));

interface DragPath {
  readonly from?: Point;
  readonly to: Target | Point;
}

function toDrag(where: Target | Point, path: DragPath): IR.DragPayload {
  const { from, to } = optionsOf("drag", path, "from", "to");
  if (isOptions(where))
    return { pointToPoint: { start: onScreen(where, "drag", from), end: toPoint(to, "A drag from a point") } };
  const held = { element: toTarget(where, "drag"), ...(from !== undefined && { start: toPoint(from, '"from"') }) };
  return isOptions(to)
    ? { elementToPoint: { ...held, end: toPoint(to, '"to"') } }
    : { elementToElement: { ...held, end: toTarget(to, 'The option "to" of drag') } };
}

/** Drags an element onto another, or to a point on the screen. */
export const drag = action("drag", 2, (where: Target | Point, path: DragPath) => ({
  type: "drag",
  payload: toDrag(where, path),
}));
