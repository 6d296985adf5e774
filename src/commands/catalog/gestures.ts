import * as z from "zod";
import { DEFAULT_PRESS_SECONDS, limits } from "../../plan/limits.ts";
import { parseShape } from "../../plan/admit/shape.ts";
import type { Command, TapPayload, Target } from "../../plan/model.ts";
import { actionFor, commandSchema } from "../../plan/vocabulary/commands.ts";
import { dragPaths, swipePaths, tapFields } from "../../plan/vocabulary/gestures.ts";
import { directions, edges } from "../../protocol/input.ts";
import type { Flag, Flags } from "../descriptor.ts";
import { invalid } from "../execute.ts";
import { withTarget } from "./actions.ts";
import {
  gatherTarget,
  oneOf,
  readOptionalTarget,
  readTarget,
  targetArgument as element,
  targetFlags,
} from "../shared/arguments.ts";
import { actionCommand } from "../shared/step.ts";

const duration = z.number().positive().max(limits.duration).describe("Seconds.");
const direction = z.enum(directions);

const pointFlags = (prefix: string, description: string): Flag[] =>
  ["x", "y"].map((axis) => ({ usage: `--${prefix}${axis} <number>`, description, kind: "number" }));

function pointOf(x: unknown, y: unknown): object | undefined {
  if (x === undefined && y === undefined) return undefined;
  if (x !== undefined && y !== undefined) return { x, y };
  throw invalid("A point has only one coordinate.", "Give both its x and its y.");
}

/** Drops the parts that weren't given. Flags that conflict are kept, so that the command's schema refuses them. */
const defined = (parts: Flags): Flags =>
  Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined));

/** The command for a swipe or a drag. The arguments must give exactly one of its paths. */
function toStroke(type: "swipe" | "drag", paths: object, args: Flags): Command {
  const key = oneOf(args, ...Object.keys(paths));
  const parts = Object.entries(args[key] ?? {}).map(([name, part]) => {
    const isElement = name === "element" || (name === "end" && key === "elementToElement");
    return [name, isElement ? readTarget(element.parse(part)) : part];
  });
  const payload = defined({ [key]: Object.fromEntries(parts), duration: args["duration"] });
  return parseShape(commandSchema, { type, payload });
}

const tap = z.object(tapFields(element)).partial().shape;

const tapParameters = { ...tap, unitPoint: tap.unitPoint.describe("Where in the element, as fractions of its frame.") };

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
  description: actionFor("oneFingerTap").help,
  parameters: tapParameters,
  cli: tapCli,
  build: (args) => ({ type: "oneFingerTap", payload: tapPayload(args) }),
});

const longPress = actionCommand({
  name: "long_press",
  description: actionFor("longPress").help,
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

const swipes = z.object(swipePaths(element)).partial().shape;

const swipe = actionCommand({
  name: "swipe",
  description: actionFor("swipe").help,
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
  build: (args) => toStroke("swipe", swipes, args),
});

function gatherDrag(flags: Flags): Flags {
  const { target, fromX, fromY, toX, toY, startX, startY, ...rest } = gatherTarget(flags);
  const [from, end, start] = [pointOf(fromX, fromY), pointOf(toX, toY), pointOf(startX, startY)];
  return oneOf({ target, from }, "target", "from") === "target"
    ? { ...rest, elementToPoint: defined({ element: target, start, end }) }
    : { ...rest, pointToPoint: defined({ start: from, end, unitPoint: start }) };
}

const drags = z.object(dragPaths(element)).partial().shape;

const drag = actionCommand({
  name: "drag",
  description: actionFor("drag").help,
  parameters: { ...drags, duration: duration.optional() },
  cli: { flags: strokeFlags, without: Object.keys(drags), toArguments: gatherDrag },
  build: (args) => toStroke("drag", drags, args),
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
  description: actionFor("scroll").help,
  parameters: { ...scrolled, direction: direction.default("down") },
  cli: withTarget,
  build: (args, has) => ({ type: "scroll", payload: { direction: args.direction, ...scrolledPart(args, has) } }),
});

const scrollToEdge = actionCommand({
  name: "scroll_to_edge",
  description: actionFor("scrollToEdge").help,
  parameters: { ...scrolled, edge: z.enum(edges).default("top") },
  cli: withTarget,
  build: (args, has) => ({ type: "scrollToEdge", payload: { edge: args.edge, ...scrolledPart(args, has) } }),
});

const scrollToVisible = actionCommand({
  name: "scroll_to_visible",
  description: actionFor("reveal").help,
  parameters: { target: element },
  cli: withTarget,
  build: ({ target }) => ({ type: "reveal", payload: { target: readTarget(target) } }),
});

export const gestureCommands = [oneFingerTap, longPress, swipe, drag, scroll, scrollToEdge, scrollToVisible];
