import { isRef } from "../plan/bind.ts";
import { refuse } from "../plan/error.ts";
import { link, type Routine } from "../plan/link.ts";
import type * as IR from "../plan/model.ts";
import { admitWritten } from "./compile.ts";
import { isOptions, kindOf, refuseExtra, optionsOf, stringOf, refuseArgument } from "./arguments.ts";
import { currentSite, isNested, nestedPlans, withVariables } from "./scope.ts";
import { Call, calleeOf, isPlan, LIST_STEPS, toSteps, type Steps } from "./steps.ts";
import { isTarget, TargetParam, toTarget, type Target } from "./targets.ts";
import { Param, toText, type Text } from "./text.ts";

export type AnyParam = Param | TargetParam;

/** What a call takes for each parameter. */
export type ArgumentsFor<Params extends readonly AnyParam[]> = {
  -readonly [Index in keyof Params]: Params[Index] extends Param ? Text : Target;
};

/** Calling it gives a step. A heist that uses the step gets the definition with it. */
export interface Definition<Params extends readonly AnyParam[] = []> {
  (...args: ArgumentsFor<Params>): Call;
  readonly kind: "definition";
  readonly node: Routine;
}

export interface DefinitionOptions {
  /** Definitions to hold even if no step calls them, or for `invoke` to find. */
  readonly definitions?: readonly Pick<Definition, "kind" | "node">[];
}

type Body<Params extends readonly AnyParam[]> = ((...params: Params) => Steps) | Steps;

const ONE_EACH = "Declare each parameter by itself. None has a default value.";

/** A text parameter, for `define` or `heist`. */
export function param<const Name extends string>(name: Name, ...extra: never[]): Param<Name> {
  refuseExtra("param", extra, ONE_EACH);
  return new Param({ ref: stringOf("param", name) as Name });
}

/** A target parameter, for `define` or `heist`. */
export function targetParam<const Name extends string>(name: Name, ...extra: never[]): TargetParam<Name> {
  refuseExtra("targetParam", extra, ONE_EACH);
  return new TargetParam<Name>({ ref: stringOf("targetParam", name) });
}

function isParam(given: unknown): given is AnyParam {
  return kindOf(given) === "param" || (isTarget(given) && isRef(given.node));
}

function toListed(given: unknown): Routine {
  if (kindOf(given) === "definition") return (given as Definition).node;
  return refuseArgument('"definitions"', "definitions", given, "List what define(...) gave, without calling it.");
}

function toRoutine(recipient: string, path: string | undefined, args: readonly unknown[]): Routine {
  const count = args.findIndex((arg) => !isParam(arg));
  const params = args.slice(0, Math.max(count, 0)) as AnyParam[];
  const [body, options, ...extra] = count < 0 ? [] : args.slice(count);
  if (typeof body === "string")
    refuseArgument(recipient, "parameters and then a body", body, 'Declare a parameter as param("name").');
  if (extra.length > 0 || (options !== undefined && (!isOptions(options) || isPlan(options)))) {
    refuse("invalid_argument", `${recipient} was given an argument too many.`, LIST_STEPS);
  }
  const isFunction = typeof body === "function" && !kindOf(body);
  if (isFunction && body.length > params.length) {
    const hint = `Declare each one first, as in ${recipient}("name", param("item"), (item) => [ ... ]).`;
    refuse("invalid_argument", "The body takes more parameters than were declared.", hint);
  }
  const { definitions = [] } = optionsOf(recipient, options as DefinitionOptions | undefined, "definitions");
  return Object.freeze({
    path,
    parameters: params.map(({ kind, node }): IR.Parameter => ({
      type: kind === "param" ? "string" : "accessibility_target",
      name: node.ref,
    })),
    body: withVariables(params, () =>
      toSteps(isFunction ? (body as (...all: AnyParam[]) => unknown)(...params) : body, recipient),
    ),
    listed: [definitions].flat().map(toListed),
  });
}

/** A whole plan: frozen JSON, with every definition that it calls. It can also be a step of another. */
export function heist<const Params extends readonly AnyParam[]>(
  name: string,
  ...rest: [...Params, body: NoInfer<Body<Params>>]
): IR.Plan;
export function heist<const Params extends readonly AnyParam[]>(
  name: string,
  ...rest: [...Params, body: NoInfer<Body<Params>>, options: DefinitionOptions]
): IR.Plan;
export function heist<const Params extends readonly AnyParam[]>(
  ...rest: [...Params, body: NoInfer<Body<Params>>]
): IR.Plan;
export function heist<const Params extends readonly AnyParam[]>(
  ...rest: [...Params, body: NoInfer<Body<Params>>, options: DefinitionOptions]
): IR.Plan;
export function heist(...args: unknown[]): IR.Plan {
  const [name] = args;
  const routine =
    typeof name === "string" ? toRoutine("heist", name, args.slice(1)) : toRoutine("heist", undefined, args);
  const plan = link(routine, calleeOf);
  if (!isNested()) return admitWritten(plan);
  nestedPlans.add(plan);
  return Object.freeze(plan);
}

function toArgument(given: unknown, type: IR.Parameter["type"], recipient: string): IR.Argument {
  if (type === "accessibility_target") return { type, target: toTarget(given, recipient) };
  const text = toText(given, recipient);
  return isRef(text) ? { type, value_ref: text.ref } : { type, value: text };
}

function toInvoke(path: string, args: readonly IR.Argument[]): IR.Payloads["invoke"] {
  return args.length > 1 ? { path, arguments: args } : { path, argument: args[0] ?? { type: "none" } };
}

/** Names some steps, so that heists can call them. Dots in the path make namespaces. */
export function define<const Params extends readonly AnyParam[]>(
  path: string,
  ...rest: [...Params, body: NoInfer<Body<Params>>]
): Definition<Params>;
export function define<const Params extends readonly AnyParam[]>(
  path: string,
  ...rest: [...Params, body: NoInfer<Body<Params>>, options: DefinitionOptions]
): Definition<Params>;
export function define(path: string, ...rest: unknown[]): Definition<AnyParam[]> {
  const routine = toRoutine("define", stringOf("define", path), rest);
  const { parameters } = routine;
  function call(...args: unknown[]): Call {
    if (args.length !== parameters.length) {
      const hint = `Call it as ${path}(${parameters.map(({ name }) => name).join(", ")}).`;
      refuse(
        "invalid_argument",
        `The arguments of ${path} don't fit: it takes ${parameters.length}, not ${args.length}.`,
        hint,
      );
    }
    const given = parameters.map(({ type, name }, index) => toArgument(args[index], type, `"${name}" of ${path}`));
    return new Call(toInvoke(path, given), routine, currentSite(call));
  }
  return Object.freeze(Object.assign(call, { kind: "definition", node: routine } as const));
}

/** Calls a definition by its path, as the IR does. It must be listed in `{ definitions }`. */
export function invoke(path: string, ...args: (Text | Target)[]): Call {
  const given = args.map((arg) => toArgument(arg, isTarget(arg) ? "accessibility_target" : "string", "invoke"));
  return new Call(toInvoke(stringOf("invoke", path), given), undefined, currentSite(invoke));
}
