// The shape of a plan and its steps. Parsing also gives the canonical form: defaults are filled in,
// and sets are sorted. Rules that need context are in admit/. Parse untrusted input with `parseShape`.
import * as z from "zod/mini";
import { discriminatedUnion as oneOf, literal, optional, strictObject as object } from "zod/mini";
import { extensionLevels } from "./admit/admission.ts";
import { limits } from "./limits.ts";
import type { Argument, Payloads, Plan, Secret, Step } from "./model.ts";
import { forms, listOf, narrowTo, type Schema, some, string, timeout } from "./schema-parts.ts";
import { commandSchema } from "./vocabulary/commands.ts";
import { predicateSchema } from "./vocabulary/predicates.ts";
import { stateSchema } from "./vocabulary/states.ts";
import { targetSchema } from "./vocabulary/targets.ts";
import { secretSchema, textSchema } from "./vocabulary/text.ts";

export { commandSchema, predicateSchema, targetSchema };

const none = object({ type: literal("none") });
const parameter = object({ type: z.enum(["string", "accessibility_target"]), name: string });

function hasOneValue(given: {
  type: "string";
  value?: string | Secret;
  value_ref?: string;
}): given is Extract<Argument, { type: "string" }> {
  return (given.value === undefined) !== (given.value_ref === undefined);
}

const argument = oneOf("type", [
  z.pipe(
    object({ type: literal("string"), value: optional(z.union([string, secretSchema])), value_ref: optional(string) }),
    narrowTo(hasOneValue, "Give one of the keys value and value_ref."),
  ),
  object({ type: literal("accessibility_target"), target: targetSchema }),
]);

const settle = optional(literal(false));
const expectation = object({ predicate: predicateSchema, timeout: optional(timeout), settle });

const invoke = z.pipe(
  forms(
    {
      path: string,
      argument: oneOf("type", [none, argument]),
      arguments: listOf(argument).check(z.minLength(2)),
      expectation,
    },
    "path argument? expectation?",
    "path arguments expectation?",
  ),
  z.transform(({ path, argument: one = { type: "none" }, ...rest }: Payloads["invoke"]): Payloads["invoke"] =>
    rest.arguments ? { path, ...rest } : { path, argument: one, ...rest },
  ),
);

export const planSchema: Schema<Plan> = z.lazy(() => plan);

const body: Schema<readonly Step[]> = z.array(z.lazy(() => step));

const step: Schema<Step> = oneOf("type", [
  object({
    type: literal("action"),
    action: forms(
      { command: commandSchema, expectation, without_expectation: string },
      "command expectation?",
      "command without_expectation",
    ),
  }),
  object({
    type: literal("wait"),
    wait: object({ predicate: predicateSchema, timeout, settle, else_body: optional(body) }),
  }),
  object({
    type: literal("conditional"),
    conditional: object({ cases: some(object({ predicate: stateSchema, body })), else_body: optional(body) }),
  }),
  object({
    type: literal("for_each_element"),
    for_each_element: object({
      matching: targetSchema,
      limit: z.int().check(z.gte(1), z.lte(limits.loopItems)),
      parameter: string,
      body,
    }),
  }),
  object({
    type: literal("for_each_string"),
    for_each_string: object({ values: some(textSchema).check(z.maxLength(limits.loopItems)), parameter: string, body }),
  }),
  object({
    type: literal("repeat_until"),
    repeat_until: object({ predicate: predicateSchema, timeout, body, expectation: optional(expectation) }),
  }),
  object({ type: literal("warn"), warn: object({ message: string }) }),
  object({ type: literal("fail"), fail: object({ message: string }) }),
  object({ type: literal("heist"), heist: planSchema }),
  object({ type: literal("invoke"), invoke }),
]);

type WrittenPlan = Omit<Plan, "parameter"> & { readonly parameter?: Plan["parameter"] | { readonly type: "none" } };

const plan: Schema<Plan> = z.pipe(
  forms(
    {
      version: literal(3),
      extensions: literal(extensionLevels),
      name: string,
      parameter: oneOf("type", [none, parameter]),
      parameters: listOf(parameter).check(z.minLength(2)),
      definitions: listOf(planSchema),
      body,
    },
    "version extensions? name? parameter? definitions? body",
    "version extensions? name? parameters definitions? body",
  ),
  z.transform((written: WrittenPlan): Plan => ({
    ...written,
    parameter: written.parameter?.type === "none" ? undefined : written.parameter,
    definitions: written.definitions?.length === 0 ? undefined : written.definitions,
  })),
);
