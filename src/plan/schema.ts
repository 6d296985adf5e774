// The shape of the IR. Parsing also gives the canonical form: defaults are filled in, and sets are
// sorted. Rules that need context are in admit/. Parse untrusted input with `parseShape`.
import * as z from "zod/mini";
import { discriminatedUnion as oneOf, literal, optional, strictObject as object } from "zod/mini";
import { directions, edges, editActions } from "../protocol/input.ts";
import { actionNames, type NodeAction } from "../protocol/node.ts";
import { traitNames } from "../protocol/traits.ts";
import { DEFAULT_PRESS_SECONDS, limits } from "./limits.ts";
import type { Check, Command, Match, Plan, Predicate, Step, Target } from "./model.ts";
import { containerTypes, knownRoles } from "./names.ts";

type Schema<Output = unknown> = z.ZodMiniType<Output>;

/**
 * An object that has exactly one of these sets of keys (`?` marks an optional one). A union would
 * parse nested targets once for each branch, and couldn't say which branch was meant.
 */
function forms(shape: Record<string, Schema>, ...allowed: string[]): Schema {
  const sets = allowed.map((form) => form.split(" "));
  const rules = sets.map((keys) =>
    Object.keys(shape).flatMap((key) => (keys.includes(`${key}?`) ? [] : { key, present: keys.includes(key) })),
  );
  const fits = (given: Record<string, unknown>): boolean =>
    rules.some((form) => form.every(({ key, present }) => present === (given[key] !== undefined)));
  const error = `Give the keys ${sets.map((keys) => `{ ${keys.join(", ")} }`).join(" or ")}.`;
  return z.partial(object(shape)).check(z.refine(fits, { error }));
}

const some = <Item extends Schema>(item: Item): Schema<z.output<Item>[]> => z.array(item).check(z.minLength(1));
const string = z.string();
const whole = z.int().check(z.gte(0));
const timeout = z.number().check(z.gt(0), z.lte(limits.timeout));
const duration = z.number().check(z.gt(0), z.lte(limits.duration));
const point = object({ x: z.number(), y: z.number() });
const direction = z.enum(directions);
const secret = object({ secret: string });
const text = z.union([string, object({ ref: string }), secret]);

const matchSchema: Schema<Match> = oneOf("mode", [
  object({ mode: z.enum(["exact", "contains", "prefix", "suffix", "exactly"]), value: text }),
  object({ mode: literal("isEmpty") }),
]);

function sortActions(actions: NodeAction[]): NodeAction[] {
  const custom = new Set(actions.flatMap((action) => (typeof action === "string" ? [] : action.custom)));
  return [
    ...actionNames.filter((name) => actions.includes(name)),
    ...[...custom].sort().map((name) => ({ custom: name })),
  ];
}

const traits = z.array(z.enum(traitNames)).check(z.overwrite((names: string[]) => [...new Set(names)].sort()));
const actions = z.array(z.union([z.enum(actionNames), object({ custom: string })])).check(z.overwrite(sortActions));
const rotors = z.array(matchSchema);
const content = z.partial(object({ label: matchSchema, value: matchSchema, isImportant: z.boolean() }));

export const targetSchema = z.lazy((): Schema => target) as Schema<Target>;

const checkSchema = z.lazy((): Schema => check) as Schema<Check>;

const check = oneOf("kind", [
  object({ kind: z.enum(["label", "identifier", "value", "hint"]), match: matchSchema }),
  object({ kind: literal("traits"), values: traits.check(z.minLength(1)) }),
  object({ kind: literal("actions"), values: actions.check(z.minLength(1)) }),
  object({ kind: literal("rotors"), values: rotors.check(z.minLength(1)) }),
  object({ kind: literal("customContent"), match: content }),
  object({ kind: literal("exclude"), check: checkSchema }),
  object({ kind: literal("role"), value: z.enum(knownRoles) }),
  object({ kind: literal("having"), target: targetSchema }),
  object({ kind: literal("type"), type: z.enum(containerTypes) }),
  object({ kind: literal("semantic"), semantic: object({ kind: z.enum(["label", "value"]), match: matchSchema }) }),
  object({ kind: z.enum(["rowCount", "columnCount"]), value: whole }),
  object({ kind: z.enum(["modalBoundary", "scrollable"]), value: z.boolean() }),
]);

const checks = object({ checks: some(check) });

const target = forms(
  { checks: some(check), container: checks, within: targetSchema, target: targetSchema, ordinal: whole, ref: string },
  "checks ordinal?",
  "container ordinal?",
  "container target",
  "within target",
  "ref",
);

const setOf = (items: Schema<unknown[]>): Schema =>
  object({ include: z._default(items, []), exclude: z._default(items, []) });

const update = (property: string[], side: Schema): z.ZodMiniObject =>
  object({
    type: literal("updated"),
    target,
    property: z.enum(property),
    before: optional(side),
    after: optional(side),
  });

const assertion = oneOf("type", [
  object({ type: z.enum(["exists", "missing", "appeared", "disappeared"]), target }),
  oneOf("property", [
    update(["value", "hint", "label"], matchSchema),
    update(["customContent"], content),
    update(["traits"], setOf(traits)),
    update(["actions"], setOf(actions)),
    update(["rotors"], setOf(rotors)),
    update(["checks"], some(check)),
  ]),
]);

const statePredicates = [
  object({ type: z.enum(["exists", "missing", "focused"]), target }),
  object({ type: literal("count"), target, count: whole }),
] as const;

export const predicateSchema = z.lazy((): Schema => predicate) as Schema<Predicate>;

const predicate = oneOf("type", [
  ...statePredicates,
  object({
    type: literal("notification"),
    text: optional(matchSchema),
    element: optional(checks),
    priority: optional(z.enum(["polite", "assertive"])),
  }),
  oneOf("scope", [
    object({ type: literal("changed"), scope: literal("screen"), match: optional(matchSchema) }),
    object({
      type: literal("changed"),
      scope: literal("elements"),
      assertions: z.array(assertion).check(z.maxLength(limits.assertions)),
    }),
  ]),
  object({ type: z.enum(["all", "inOrder"]), predicates: some(predicateSchema).check(z.maxLength(limits.assertions)) }),
  object({ type: literal("never"), predicate: predicateSchema, for: optional(timeout) }),
]);

const does = (type: string[], payload: Schema): z.ZodMiniObject => object({ type: z.enum(type), payload });

const tap = { element: target, unitPoint: point, point };
const pointToPoint = object({ start: point, end: point });

const stroke = (shape: Record<string, Schema>): Schema =>
  forms({ ...shape, duration }, ...Object.keys(shape).map((key) => `${key} duration?`));

const longPress = z.pipe(
  forms({ ...tap, duration }, "element unitPoint? duration?", "point duration?") as Schema<{ duration?: number }>,
  z.transform(({ duration: seconds = DEFAULT_PRESS_SECONDS, ...place }) => ({ ...place, duration: seconds })),
);

/** Takes the commands of a live session too. Admission refuses those in a plan. */
export const commandSchema = oneOf("type", [
  does(["activate", "increment", "decrement", "hover", "reveal"], object({ target })),
  does(["performCustomAction"], object({ actionName: string, target })),
  does(
    ["rotor"],
    object({ rotor: z.union([string, whole]), target, direction: z._default(z.enum(["next", "previous"]), "next") }),
  ),
  does(
    ["typeText"],
    forms(
      { mode: z.enum(["append", "replace"]), text: z.union([string, secret]), text_ref: string, target },
      "mode text target?",
      "mode text_ref target?",
    ),
  ),
  does(["editAction"], object({ action: z.enum(editActions) })),
  does(["setPasteboard"], object({ text })),
  object({ type: z.enum(["dismiss", "magicTap", "takeScreenshot", "dismissKeyboard", "getPasteboard"]) }),
  does(["oneFingerTap"], forms(tap, "element unitPoint?", "point")),
  does(["longPress"], longPress),
  does(
    ["swipe"],
    stroke({
      elementDirection: object({ element: target, direction }),
      elementUnitPoints: object({ element: target, start: point, end: point }),
      pointToPoint,
      pointDirection: object({ start: point, direction }),
    }),
  ),
  does(
    ["drag"],
    stroke({
      elementToPoint: object({ element: target, start: optional(point), end: point }),
      pointToPoint,
      elementToElement: object({ element: target, start: optional(point), end: target }),
    }),
  ),
  does(["choose"], object({ option: matchSchema, target })),
  does(["press"], object({ key: string, target: optional(target) })),
  does(["upload"], object({ files: some(text), target })),
  does(["open"], object({ url: text })),
  does(["scroll"], object({ direction, target: optional(target) })),
  does(["scrollToEdge"], object({ edge: z.enum(edges), target: optional(target) })),
]) as Schema as Schema<Command>;

const none = object({ type: literal("none") });
const parameter = object({ type: z.enum(["string", "accessibility_target"]), name: string });

const argument = oneOf("type", [
  object({ type: literal("string"), value: optional(z.union([string, secret])), value_ref: optional(string) }).check(
    z.refine((given) => (given.value === undefined) !== (given.value_ref === undefined), {
      error: "Give one of the keys value and value_ref.",
    }),
  ),
  object({ type: literal("accessibility_target"), target }),
]);

const expectation = object({ predicate, timeout: optional(timeout) });

const invoke = z.pipe(
  forms(
    {
      path: string,
      argument: oneOf("type", [none, argument]),
      arguments: z.array(argument).check(z.minLength(2)),
      expectation,
    },
    "path argument? expectation?",
    "path arguments expectation?",
  ) as Schema<{ path: string; argument?: unknown; arguments?: unknown }>,
  z.transform(({ path, argument: one = { type: "none" }, ...rest }) =>
    rest.arguments ? { path, ...rest } : { path, argument: one, ...rest },
  ),
);

export const planSchema = z.lazy((): Schema => plan) as Schema<Plan>;

const stepSchema = z.lazy((): Schema => step) as Schema<Step>;

const body = z.array(stepSchema);
const stepOf = (type: string, payload: Schema): z.ZodMiniObject => object({ type: literal(type), [type]: payload });

const step = oneOf("type", [
  stepOf(
    "action",
    forms(
      { command: commandSchema, expectation, without_expectation: string },
      "command expectation?",
      "command without_expectation",
    ),
  ),
  stepOf("wait", object({ predicate, timeout, else_body: optional(body) })),
  stepOf(
    "conditional",
    object({ cases: some(object({ predicate: oneOf("type", statePredicates), body })), else_body: optional(body) }),
  ),
  stepOf(
    "for_each_element",
    object({ matching: target, limit: z.int().check(z.gte(1), z.lte(limits.loopItems)), parameter: string, body }),
  ),
  stepOf(
    "for_each_string",
    object({ values: some(text).check(z.maxLength(limits.loopItems)), parameter: string, body }),
  ),
  stepOf("repeat_until", object({ predicate, timeout, body, expectation: optional(expectation) })),
  stepOf("warn", object({ message: string })),
  stepOf("fail", object({ message: string })),
  stepOf("heist", planSchema),
  stepOf("invoke", invoke),
]);

const plan = z.pipe(
  forms(
    {
      version: literal(3),
      extensions: literal(1),
      name: string,
      parameter: oneOf("type", [none, parameter]),
      parameters: z.array(parameter).check(z.minLength(2)),
      definitions: z.array(planSchema),
      body,
    },
    "version extensions? name? parameter? definitions? body",
    "version extensions? name? parameters definitions? body",
  ) as Schema<{ parameter?: { type: string }; definitions?: unknown[] }>,
  z.transform((parsed) => {
    if (parsed.parameter?.type === "none") delete parsed.parameter;
    if (parsed.definitions?.length === 0) delete parsed.definitions;
    return parsed;
  }),
);
