// A point that stands for a target is on the screen. One in `at` or `from` is a fraction of the
// element's frame, and so is the `to` of a swipe on an element.
import { refuse } from "../plan/error.ts";
import { DEFAULT_PRESS_SECONDS } from "../plan/limits.ts";
import type * as IR from "../plan/model.ts";
import { directions, type Direction, type Point } from "../protocol/input.ts";
import { action } from "./action-builder.ts";
import { isOptions, nameOf, refuseExtra, optionsOf, secondsOf, refuseArgument } from "./arguments.ts";
import { type HoldingOptions, toHolding, toPoint } from "./pointer.ts";
import { isTarget, toTarget, type Target } from "./targets.ts";

function onScreen(given: unknown, recipient: string, fraction: unknown): Point {
  if (fraction === undefined) return toPoint(given, recipient);
  refuse(
    "invalid_argument",
    `${recipient} was given a point and a place in an element.`,
    "Give a target, or the point alone.",
  );
}

function toTap(where: Target | Point, at: Point | undefined, recipient: string): IR.TapPayload {
  if (isOptions(where)) return { point: onScreen(where, recipient, at) };
  return { element: toTarget(where, recipient), ...(at !== undefined && { unitPoint: toPoint(at, '"at"') }) };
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

const isPoint = (given: unknown): given is Point => isOptions(given) && "x" in given;

/** A gesture may be written as one object, as in `drag({ from, to })`. This splits that into its start and the rest. */
function startOf<Path extends { readonly from?: unknown }>(
  where: Target | Point | Path,
  path: unknown,
): [start: Target | Point, path: unknown] {
  if (path !== undefined || !isOptions(where) || !("from" in where)) return [where as Target | Point, path];
  const { from, ...rest } = where;
  return [from as Target | Point, rest];
}

type SwipePath = Direction | Point | { readonly direction: Direction } | { readonly from?: Point; readonly to: Point };
type WholeSwipe = { readonly from: Target | Point } & ({ readonly direction: Direction } | { readonly to: Point });

function toSwipe(where: Target | Point, path: unknown): IR.SwipePayload {
  if (isPoint(path)) return toSwipe(where, { to: path });
  if (isOptions(path) && "direction" in path) {
    return toSwipe(where, optionsOf("A swipe in a direction", path, "direction").direction);
  }
  if (!isOptions(path)) {
    if (typeof path !== "string")
      refuseArgument("swipe", "a direction", path, 'Write swipe(target, "left"), target first.');
    const direction = nameOf("direction", path, directions);
    return isOptions(where)
      ? { pointDirection: { start: toPoint(where, "swipe"), direction } }
      : { elementDirection: { element: toTarget(where, "swipe"), direction } };
  }
  const { from, to } = optionsOf("swipe", path, "from", "to", "direction");
  const end = toPoint(to, '"to"');
  if (isOptions(where)) return { pointToPoint: { start: onScreen(where, "swipe", from), end } };
  const start = toPoint(from ?? { x: 0.5, y: 0.5 }, '"from"');
  return { elementUnitPoints: { element: toTarget(where, "swipe"), start, end } };
}

/** Swipes in a direction, or along `{ from, to }`. */
export const swipe = action(
  "swipe",
  2,
  (...[where, path]: [where: Target | Point, path: SwipePath] | [WholeSwipe]) => ({
    type: "swipe",
    payload: toSwipe(...startOf(where, path)),
  }),
);

type DragPath = Target | Point | ({ readonly from?: Point; readonly to: Target | Point } & HoldingOptions);
type WholeDrag = Readonly<Record<"from" | "to", Target | Point>> & HoldingOptions;

function toDrag(where: Target | Point, path: unknown, options?: HoldingOptions): IR.DragPayload {
  if (isTarget(path) || isPoint(path)) return toDrag(where, { to: path, ...optionsOf("drag", options, "holding") });
  refuseExtra("drag", options === undefined ? [] : [options], "Put all its options in one object.");
  const { from, to, holding } = optionsOf("drag", path as Record<string, unknown>, "from", "to", "holding");
  const keys = toHolding(holding);
  if (isOptions(where)) {
    return { pointToPoint: { start: onScreen(where, "drag", from), end: toPoint(to, "A drag from a point") }, ...keys };
  }
  const start = { element: toTarget(where, "drag"), ...(from !== undefined && { start: toPoint(from, '"from"') }) };
  return isOptions(to)
    ? { elementToPoint: { ...start, end: toPoint(to, '"to"') }, ...keys }
    : { elementToElement: { ...start, end: toTarget(to, 'The option "to" of drag') }, ...keys };
}

type DragArguments =
  | [where: Target | Point, path: DragPath]
  | [where: Target | Point, to: Target | Point, options: HoldingOptions]
  | [WholeDrag];

/** Drags an element onto another, or to a point on the screen. */
export const drag = action("drag", 3, (...[where, path, options]: DragArguments) => ({
  type: "drag",
  payload: toDrag(...startOf(where, path), options),
}));
