// What TheInsideJob 0.6.36 decodes, as far as one-step plans go. Unknown keys are refused, and so is
// every extension. Files are named as they are under ButtonHeist/Sources in RoyalPineapple/TheButtonHeist.
import * as z from "zod";
import { platformTraits } from "../../../src/protocol/traits.ts";

const only = z.strictObject;
const is = z.literal;
// ThePlans/Model/TextAndWaitCommandPayloads.swift: `WaitTimeout`
const seconds = z.number().positive().max(60);
// ThePlans/Validation/HeistPlan+RuntimeValidationLimits.swift: `maxStringBytes`
const string = z
  .string()
  .min(1)
  .refine((text) => Buffer.byteLength(text) <= 4096);
// ThePlans/Model/AccessibilityTarget.swift, ThePlans/Model/ContainerPredicate.swift,
// ThePlans/Model/ElementPredicate.swift, ThePlans/Model/StringExpressions.swift
const match = z.union([
  only({ mode: z.enum(["exact", "contains", "prefix", "suffix"]), value: string }),
  only({ mode: is("isEmpty") }),
]);
const check = z.union([
  only({ kind: z.enum(["label", "identifier", "value", "hint"]), match }),
  only({ kind: is("traits"), values: z.array(z.enum(platformTraits)).min(1) }),
]);
const unscoped = only({ checks: z.array(check).min(1), ordinal: z.int().min(0).optional() });
const containerCheck = z.union([
  only({ kind: is("identifier"), match }),
  only({ kind: is("semantic"), semantic: only({ kind: is("label"), match }) }),
]);
const target = z.union([unscoped, only({ container: only({ checks: z.tuple([containerCheck]) }), target: unscoped })]);
const point = only({ x: z.number(), y: z.number() });
const direction = z.enum(["up", "down", "left", "right"]);
const does = (type, ...payloads) => only({ type: is(type), payload: z.union(payloads.map((shape) => only(shape))) });
// ThePlans/Model/TapTargets.swift, SwipeTargets.swift and DragTargets.swift
const taps = [{ element: target, unitPoint: point.optional() }, { point }];
const pointToPoint = only({ start: point, end: point });
const swipes = [
  { elementDirection: only({ element: target, direction }) },
  { elementUnitPoints: only({ element: target, start: point, end: point }) },
  { pointDirection: only({ start: point, direction }) },
  { pointToPoint },
];
const drags = [{ elementToPoint: only({ element: target, start: point.optional(), end: point }) }, { pointToPoint }];
const timed = (shapes) => shapes.map((shape) => ({ ...shape, duration: seconds }));

// ThePlans/Model/HeistActionCommand.swift, split by `durableHeistActionFailure`. Payloads are in
// Model/ActionCommandPayloads.swift, TextAndWaitCommandPayloads.swift and ScrollCommandPayloads.swift.
const durable = z.union([
  ...["activate", "increment", "decrement"].map((type) => does(type, { target })),
  does("performCustomAction", { actionName: string, target }),
  does("rotor", { rotor: string, target, direction: z.enum(["next", "previous"]) }),
  does(
    "typeText",
    { mode: is("append"), text: string, target: target.optional() },
    { mode: is("replace"), text: z.string(), target: target.optional() },
  ),
  does("editAction", { action: z.enum(["copy", "paste", "cut", "select", "selectAll", "delete"]) }),
  does("setPasteboard", { text: string }),
  only({ type: z.enum(["dismiss", "magicTap", "takeScreenshot", "dismissKeyboard"]) }),
  does("oneFingerTap", ...taps),
  does("longPress", ...timed(taps)),
  does("swipe", ...swipes),
  does("drag", ...drags),
]);

const scrolled = { target: target.optional(), containerName: string.optional() };
const live = z.union([
  does("scroll", { direction, ...scrolled }),
  does("scrollToEdge", { edge: z.enum(["top", "bottom", "left", "right"]), ...scrolled }),
  does("scrollToVisible", { target }),
  does("swipe", ...timed(swipes)),
  does("drag", ...timed(drags)),
]);

// ThePlans/Model/AccessibilityPredicate.swift, and ThePlans/Model/HeistStep.swift for the steps
const predicate = z.union([
  only({ type: is("missing"), target }),
  only({ type: is("notification"), text: match.optional() }),
  only({ type: is("changed"), scope: is("elements"), assertions: z.tuple([]) }),
]);
const warn = only({ type: is("warn"), warn: only({ message: string }) });
const action = only({
  type: is("action"),
  action: only({ command: durable, expectation: only({ predicate, timeout: seconds }).optional() }),
});
// TheInsideJob/TheBrains/TheBrains+HeistSemanticObservation.swift: a scoped target here would make the server scroll.
const condition = only({ type: z.enum(["exists", "missing"]), target: unscoped });
const cases = z.array(only({ predicate: condition, body: z.tuple([warn]) })).min(1);
const step = z.union([
  action,
  only({ type: is("wait"), wait: only({ predicate, timeout: seconds, else_body: z.array(warn).optional() }) }),
  only({ type: is("conditional"), conditional: only({ cases, else_body: z.tuple([action]) }) }),
]);

// TheScore/Wire/ClientMessages.swift, ClientMessages+WireCoding.swift and ClientSessionPayloads.swift
const envelope = { buttonHeistVersion: z.string().regex(/^\d+\.\d+\.\d+$/), requestId: z.string().min(1).optional() };
const carries = (type, payload) => only({ ...envelope, type: is(type), payload });

export const clientMessage = z.union([
  only({ ...envelope, type: z.enum(["clientHello", "ping", "getPasteboard", "getNotifications", "requestScreen"]) }),
  carries("authenticate", only({ token: string, driverId: string.optional() })),
  carries("requestInterface", only({})),
  carries("runtimeAction", live),
  carries(
    "heistPlan",
    only({
      plan: only({ version: is(3), body: z.tuple([step]) }),
      argument: only({ type: is("none") }),
      timeout: z.number().positive(),
      action_expectation_timeout_policy: only({ standard: seconds, screen_transition: seconds }),
    }),
  ),
]);
