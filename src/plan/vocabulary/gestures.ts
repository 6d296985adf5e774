// The gestures. A `point`, and the `end` of a drag, are on the screen. A `unitPoint`, and the other
// points of a gesture on an element, are fractions of the element's frame.
import * as z from "zod/mini";
import { literal, optional, strictObject as object } from "zod/mini";
import { directions, type Point, type Spot } from "../../protocol/input.ts";
import { admitHeldKeys, printHeldKeys } from "../keys.ts";
import { DEFAULT_PRESS_SECONDS, limits, toMilliseconds } from "../limits.ts";
import { fields, printPoint, printString } from "../print/syntax.ts";
import { forms, point, some, string } from "../schema-parts.ts";
import { defineAction, type LiveOnly, type Operands } from "./action-word.ts";
import { printTarget, targetSchema } from "./targets.ts";
import type { PrintCall } from "./word.ts";

const direction = z.enum(directions);
const duration = z.number().check(z.gt(0), z.lte(limits.duration));
const pointToPoint = object({ start: point, end: point });

// These take the schema of an element, since the CLI builds its parameters from them and takes an element as source text.
/* oxlint-disable typescript/explicit-function-return-type -- The payloads' types are inferred from these. */

export const tapFields = <Element extends z.core.$ZodType>(element: Element) => ({ element, unitPoint: point, point });

export const swipePaths = <Element extends z.core.$ZodType>(element: Element) => ({
  elementDirection: object({ element, direction }),
  elementUnitPoints: object({ element, start: point, end: point }),
  pointToPoint,
  pointDirection: object({ start: point, direction }),
});

export const dragPaths = <Element extends z.core.$ZodType>(element: Element) => ({
  elementToPoint: object({ element, start: optional(point), end: point }),
  pointToPoint,
  elementToElement: object({ element, start: optional(point), end: element }),
});

/* oxlint-enable typescript/explicit-function-return-type */

const tapPayload = forms(tapFields(targetSchema), "element unitPoint?", "point");

const swipePayload = forms(
  { ...swipePaths(targetSchema), duration },
  "elementDirection duration?",
  "elementUnitPoints duration?",
  "pointToPoint duration?",
  "pointDirection duration?",
);

const dragPayload = forms(
  { ...dragPaths(targetSchema), duration, holding: some(string) },
  "elementToPoint duration? holding?",
  "pointToPoint duration? holding?",
  "elementToElement duration? holding?",
);

export type TapPayload = z.output<typeof tapPayload>;
export type SwipePayload = z.output<typeof swipePayload>;
export type DragPayload = z.output<typeof dragPayload>;

const longPressPayload = z.pipe(
  forms({ ...tapFields(targetSchema), duration }, "element unitPoint? duration?", "point duration?"),
  z.transform((press: TapPayload & { duration?: number }) => ({
    ...press,
    duration: press.duration ?? DEFAULT_PRESS_SECONDS,
  })),
);

function printTap(payload: TapPayload, call: PrintCall, durationMs?: number): string {
  return "point" in payload
    ? call(printPoint(payload.point), fields({ duration: durationMs }))
    : call(printTarget(payload.element), fields({ at: printPoint(payload.unitPoint), duration: durationMs }));
}

const inFrame = (unit: Point | undefined): Spot | undefined => unit && { unit };
const tapSpot = (payload: TapPayload): Spot | undefined =>
  "point" in payload ? { point: payload.point } : inFrame(payload.unitPoint);
const tapOperands = ({ payload }: { payload: TapPayload }): Operands =>
  "point" in payload ? {} : { target: payload.element };

/** A swipe or a drag in one form, whichever of its paths the plan gives. */
interface Stroke<End> extends Operands {
  readonly from?: Spot;
  readonly to: End;
}

function swipeOf(payload: SwipePayload): Stroke<Spot | { direction: z.output<typeof direction> }> {
  if ("elementDirection" in payload) {
    return { target: payload.elementDirection.element, to: { direction: payload.elementDirection.direction } };
  }
  if ("elementUnitPoints" in payload) {
    const { element, start, end } = payload.elementUnitPoints;
    return { target: element, from: { unit: start }, to: { unit: end } };
  }
  if ("pointToPoint" in payload) {
    return { from: { point: payload.pointToPoint.start }, to: { point: payload.pointToPoint.end } };
  }
  return { from: { point: payload.pointDirection.start }, to: { direction: payload.pointDirection.direction } };
}

function dragOf(payload: DragPayload): Stroke<Spot | undefined> {
  if ("pointToPoint" in payload) {
    return { from: { point: payload.pointToPoint.start }, to: { point: payload.pointToPoint.end } };
  }
  if ("elementToPoint" in payload) {
    const { element, start, end } = payload.elementToPoint;
    return { target: element, from: inFrame(start), to: { point: end } };
  }
  const { element, start, end } = payload.elementToElement;
  return { target: element, from: inFrame(start), to: undefined, onto: end };
}

const printSpot = (spot: Spot | undefined): string | undefined =>
  spot && printPoint("point" in spot ? spot.point : spot.unit);

/** The first argument of a swipe or a drag, and its option `from`. */
function printStart({ target, from }: Stroke<unknown>): [start: string | undefined, from?: string] {
  return target ? [printTarget(target), printSpot(from)] : [printSpot(from)];
}

const durationMsOf = (payload: { duration?: number }): number | undefined =>
  payload.duration && toMilliseconds(payload.duration);

function ifTimed({ type, payload }: { type: string; payload: { duration?: number } }): LiveOnly | undefined {
  return payload.duration === undefined ? undefined : { what: `The duration of a ${type}`, hint: "Leave it out." };
}

export const gestures = [
  defineAction({
    name: "oneFingerTap",
    schema: object({ type: literal("oneFingerTap"), payload: tapPayload }),
    lint: "gesture",
    usage: "t, {at}",
    help: "Tap an element or a point. Prefer activate for a control.",
    rare: true,
    print: ({ payload }, call) => printTap(payload, call),
    operands: tapOperands,
    input: ({ payload }) => ({ kind: "tap", at: tapSpot(payload) }),
  }),
  defineAction({
    name: "longPress",
    schema: object({ type: literal("longPress"), payload: longPressPayload }),
    lint: "gesture",
    usage: "t",
    help: "Press and hold an element or a point.",
    rare: true,
    print: ({ payload }, call) =>
      printTap(payload, call, payload.duration === DEFAULT_PRESS_SECONDS ? undefined : durationMsOf(payload)),
    operands: tapOperands,
    input: ({ payload }) => ({ kind: "longPress", durationMs: toMilliseconds(payload.duration), at: tapSpot(payload) }),
  }),
  defineAction({
    name: "swipe",
    schema: object({ type: literal("swipe"), payload: swipePayload }),
    lint: "gesture",
    usage: 't, "left"',
    help: "Swipe across an element, or from a point.",
    print({ payload }, call) {
      const swipe = swipeOf(payload);
      const [start, from] = printStart(swipe);
      return "direction" in swipe.to
        ? call(start, printString(swipe.to.direction), fields({ duration: durationMsOf(payload) }))
        : call(start, fields({ from, to: printSpot(swipe.to), duration: durationMsOf(payload) }));
    },
    liveOnly: ifTimed,
    operands: ({ payload }) => ({ target: swipeOf(payload).target }),
    input({ payload }) {
      const { from, to } = swipeOf(payload);
      return { kind: "swipe", durationMs: durationMsOf(payload), from, to };
    },
  }),
  defineAction({
    name: "drag",
    schema: object({ type: literal("drag"), payload: dragPayload }),
    lint: "gesture",
    usage: "t, {to}",
    help: "Drag an element onto another or to a point, or drag from a point.",
    print({ payload }, call) {
      const drag = dragOf(payload);
      const [start, from] = printStart(drag);
      const to = drag.onto ? printTarget(drag.onto) : printSpot(drag.to);
      return call(
        start,
        fields({ from, to, holding: printHeldKeys(payload.holding), duration: durationMsOf(payload) }),
      );
    },
    liveOnly: ifTimed,
    admit({ payload }, admission) {
      if ("elementToElement" in payload) admission.extend("A drag onto an element");
      admitHeldKeys(payload.holding, admission);
    },
    operands({ payload }) {
      const { target, onto } = dragOf(payload);
      return { target, onto };
    },
    input({ payload }) {
      const { from, to } = dragOf(payload);
      return { kind: "drag", durationMs: durationMsOf(payload), from, to, holding: payload.holding };
    },
  }),
] as const;
