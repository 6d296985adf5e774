import * as z from "zod";
import { DEFAULT_PRESS_SECONDS, limits } from "../../plan/limits.ts";
import type { DragPayload, SwipePayload, TapPayload, Target } from "../../plan/model.ts";
import { directions, edges } from "../../protocol/input.ts";
import type { Flag, Flags } from "../descriptor.ts";
import { invalid } from "../execute.ts";
import { withTarget } from "./actions.ts";
import {
  gatherTarget,
  oneOf,
  pointArgument as point,
  readOptionalTarget,
  readTarget,
  type SourceOrJson,
  targetArgument as element,
  targetFlags,
} from "../shared/arguments.ts";
import { actionCommand } from "../shared/step.ts";

const duration = z.number().positive().max(limits.duration).describe("Seconds.");
const direction = z.enum(directions);
const pointToPoint = z.strictObject({ start: point, end: point }).optional();

const pointFlags = (prefix: string, description: string): Flag[] =>
  ["x", "y"].map((axis) => ({ usage: `--${prefix}${axis} <number>`, description, kind: "number" }));

function pointOf(x: unknown, y: unknown): object | undefined {
  if (x === undefined && y === undefined) return undefined;
  if (x !== undefined && y !== undefined) return { x, y };
  throw invalid("A point has only one coordinate.", "Give both its x and its y.");
}

/** Parts that don't belong together stay in, so that the parameters refuse them. */
const defined = (parts: Flags): Flags =>
  Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined));

const located = <Part extends { element: SourceOrJson }>(part: Part): Omit<Part, "element"> & { element: Target } => ({
  ...part,
  element: readTarget(part.element),
});

const tapParameters = {
  element: element.optional(),
  unitPoint: point.describe("Where in the element, as fractions of its frame.").optional(),
  point: point.optional(),
};

const tapCli = {
  flags: [...targetFlags, ...pointFlags("", "Or a point on the screen.")],
  without: ["element", "point"],
  toArguments: ({ x, y, ...flags }: Flags) => defined({ ...gatherTarget(flags, "element"), point: pointOf(x, y) }),
};

function tapPayload(args: z.output<z.ZodObject<typeof tapParameters>>): TapPayload {
  oneOf(args, "element", "point");
  if (args.unitPoint) oneOf(args, "unitPoint", "point");
  if (args.point) return { point: args.point };
  return { element: readTarget(args.element ?? {}), ...(args.unitPoint && { unitPoint: args.unitPoint }) };
}

const oneFingerTap = actionCommand({
  name: "one_finger_tap",
  description: "Tap an element or a point. Prefer activate for a control.",
  parameters: tapParameters,
  cli: tapCli,
  build: (args) => ({ type: "oneFingerTap", payload: tapPayload(args) }),
});

const longPress = actionCommand({
  name: "long_press",
  description: "Press and hold an element or a point.",
  parameters: { ...tapParameters, duration: duration.default(DEFAULT_PRESS_SECONDS) },
  cli: tapCli,
  build: (args) => ({ type: "longPress", payload: { ...tapPayload(args), duration: args.duration } }),
});

const strokeFlags = [
  ...targetFlags,
  ...pointFlags("from-", "Or where to start on the screen."),
  ...pointFlags("to-", "Where to end on the screen."),
  ...pointFlags("start-", "Where to start in the element, from 0 to 1."),
];

function gatherSwipe(flags: Flags): Flags {
  const { target, direction, fromX, fromY, toX, toY, startX, startY, endX, endY, ...rest } = gatherTarget(flags);
  const [from, to] = [pointOf(fromX, fromY), pointOf(toX, toY)];
  const [start, end] = [pointOf(startX, startY), pointOf(endX, endY)];
  if (oneOf({ target, from }, "target", "from") === "target") {
    const parts = defined({ element: target, direction, start, end, to });
    return { ...rest, [start || end ? "elementUnitPoints" : "elementDirection"]: parts };
  }
  const parts = defined({ start: from, end: to, direction, unitPoints: start ?? end });
  return { ...rest, [to ? "pointToPoint" : "pointDirection"]: parts };
}

const swipes = {
  elementDirection: z.strictObject({ element, direction }).optional(),
  elementUnitPoints: z.strictObject({ element, start: point, end: point }).optional(),
  pointToPoint,
  pointDirection: z.strictObject({ start: point, direction }).optional(),
};

const swipe = actionCommand({
  name: "swipe",
  description: "Swipe across an element, or from a point.",
  parameters: { ...swipes, duration: duration.optional() },
  cli: {
    flags: [
      ...strokeFlags,
      ...pointFlags("end-", "Where to end in the element, from 0 to 1."),
      { usage: "-d, --direction <choice>", description: "Or which way to go.", choices: directions },
    ],
    without: Object.keys(swipes),
    toArguments: gatherSwipe,
  },
  build(args) {
    const key = oneOf(args, "elementDirection", "elementUnitPoints", "pointToPoint", "pointDirection");
    const part = args[key];
    const payload = { [key]: part && "element" in part ? located(part) : part } as SwipePayload;
    return { type: "swipe", payload: { ...payload, ...(args.duration && { duration: args.duration }) } };
  },
});

function gatherDrag(flags: Flags): Flags {
  const { target, fromX, fromY, toX, toY, startX, startY, ...rest } = gatherTarget(flags);
  const [from, end, start] = [pointOf(fromX, fromY), pointOf(toX, toY), pointOf(startX, startY)];
  return oneOf({ target, from }, "target", "from") === "target"
    ? { ...rest, elementToPoint: defined({ element: target, start, end }) }
    : { ...rest, pointToPoint: defined({ start: from, end, unitPoint: start }) };
}

const drag = actionCommand({
  name: "drag",
  description: "Drag an element, or from a point, to a point.",
  parameters: {
    elementToPoint: z.strictObject({ element, start: point.optional(), end: point }).optional(),
    pointToPoint,
    duration: duration.optional(),
  },
  cli: { flags: strokeFlags, without: ["elementToPoint", "pointToPoint"], toArguments: gatherDrag },
  build(args) {
    const key = oneOf(args, "elementToPoint", "pointToPoint");
    const payload = { [key]: args.elementToPoint ? located(args.elementToPoint) : args.pointToPoint } as DragPayload;
    return { type: "drag", payload: { ...payload, ...(args.duration && { duration: args.duration }) } };
  },
});

const scrolled = {
  target: element.optional(),
  containerName: z.string().min(1).describe("Or a scroll container's identifier or label.").optional(),
};

function scrolledPart(
  args: z.output<z.ZodObject<typeof scrolled>>,
  has: (target: Target) => boolean,
): { target?: Target } {
  const { containerName } = args;
  if (containerName === undefined) return args.target === undefined ? {} : { target: readOptionalTarget(args.target) };
  oneOf(args, "target", "containerName");
  const [byIdentifier, byLabel] = (["identifier", "label"] as const).map((kind) => ({
    checks: [
      { kind, match: { mode: "exact", value: containerName } },
      { kind: "scrollable", value: true },
    ] as const,
  }));
  return { target: byIdentifier && has(byIdentifier) ? byIdentifier : byLabel };
}

const scroll = actionCommand({
  name: "scroll",
  description: "Scroll by one screen. Actions scroll to their element without this.",
  parameters: { ...scrolled, direction: direction.default("down") },
  cli: withTarget,
  build: (args, has) => ({ type: "scroll", payload: { direction: args.direction, ...scrolledPart(args, has) } }),
});

const scrollToEdge = actionCommand({
  name: "scroll_to_edge",
  description: "Scroll to one end.",
  parameters: { ...scrolled, edge: z.enum(edges).default("top") },
  cli: withTarget,
  build: (args, has) => ({ type: "scrollToEdge", payload: { edge: args.edge, ...scrolledPart(args, has) } }),
});

const scrollToVisible = actionCommand({
  name: "scroll_to_visible",
  description: "Bring an element into view, searching a virtualised list if need be.",
  parameters: { target: element },
  cli: withTarget,
  build: ({ target }) => ({ type: "reveal", payload: { target: readTarget(target) } }),
});

export const gestureCommands = [oneFingerTap, longPress, swipe, drag, scroll, scrollToEdge, scrollToVisible];
