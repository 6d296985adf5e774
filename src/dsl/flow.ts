import { byteLength, DEFAULT_LOOP_LIMIT, defaultTimeouts, limits } from "../plan/limits.ts";
import { NAME_PATTERN, version3Keywords } from "../plan/identifiers.ts";
import { isOptions, refuseExtra, optionsOf, stringOf, wholeOf, refuseArgument } from "./arguments.ts";
import { toPredicate, type Predicate, type StatePredicate } from "./predicates.ts";
import { currentSite, isNameInUse, withVariables } from "./scope.ts";
import {
  Choice,
  LIST_STEPS,
  Loop,
  Step,
  timeoutOf,
  toCase,
  toSteps,
  toExpectationOptions,
  Wait,
  type ExpectOptions,
  type Steps,
  type TimeoutOptions,
} from "./steps.ts";
import { TargetParam, toTarget, type Target } from "./targets.ts";
import { Param, toText, type Text } from "./text.ts";

/** Waits until a predicate holds, for 30 seconds unless a timeout is given. */
export function waitFor(predicate: Predicate, options?: ExpectOptions, ...extra: never[]): Wait {
  const test = toPredicate(predicate, "waitFor");
  if (options !== undefined && !isOptions(options)) {
    refuseArgument(
      "waitFor",
      "options",
      options,
      "Write a timeout as { timeout: 2000 }, and join predicates with allOf(...).",
    );
  }
  refuseExtra("waitFor", extra, "Join predicates with allOf(...).");
  const wait = { predicate: test, timeout: defaultTimeouts.wait, ...toExpectationOptions("waitFor", options) };
  return new Wait({ type: "wait", wait }, currentSite(waitFor));
}

/** Runs the steps if the predicate holds now. It doesn't wait. */
export function when(predicate: StatePredicate, steps: Steps, ...extra: never[]): Choice {
  return new Choice(
    { type: "conditional", conditional: { cases: [toCase(predicate, steps, extra)] } },
    currentSite(when),
  );
}

/** Runs the steps, and again until the predicate holds. */
export function repeatUntil(predicate: Predicate, steps: Steps, options?: TimeoutOptions, ...extra: never[]): Loop {
  refuseExtra("repeatUntil", extra, LIST_STEPS);
  if (options !== undefined && !isOptions(options)) refuseArgument("repeatUntil", "options", options, LIST_STEPS);
  const timeout = timeoutOf("repeatUntil", options) ?? defaultTimeouts.repeat;
  const loop = { predicate: toPredicate(predicate, "repeatUntil"), timeout, body: toSteps(steps, "repeatUntil") };
  return new Loop(loop, currentSite(repeatUntil));
}

export interface LoopOptions {
  /** The variable's name in the plan. It is the body's own name for it unless given. */
  readonly as?: string;
}

export interface ElementLoopOptions extends LoopOptions {
  /** More matches than this fail the step before any runs. 20 unless given. */
  readonly limit?: number;
}

/**
 * The name of the body's parameter, or else any unused name. It only serves to make a printed plan read as it was
 * written.
 */
function variableName(body: (item: never) => Steps): string {
  const written = /^\(?\s*([^\s(),]+)\s*\)?\s*=>/.exec(body.toString())?.[1] ?? "";
  const fits = NAME_PATTERN.test(written) && !version3Keywords.has(written) && byteLength(written) <= limits.nameBytes;
  const base = fits ? written : "item";
  let name = base;
  for (let suffix = 2; isNameInUse(name); suffix++) name = `${base}${suffix}`;
  return name;
}

/** Runs the body for each text, or for each match of a target. */
export function forEach(texts: readonly Text[], body: (item: Param) => Steps, options?: LoopOptions): Step;
export function forEach(matching: Target, body: (item: Target) => Steps, options?: ElementLoopOptions): Step;
export function forEach(
  over: readonly Text[] | Target,
  body: (item: never) => Steps,
  options?: ElementLoopOptions,
  ...extra: unknown[]
): Step {
  refuseExtra("forEach", extra, LIST_STEPS);
  if (typeof body !== "function")
    refuseArgument("forEach", "a function", body, "Write forEach(items, (item) => [ ... ]).");
  const isTexts = Array.isArray(over);
  const { as, limit = DEFAULT_LOOP_LIMIT } = optionsOf(
    "forEach",
    options,
    "as",
    ...(isTexts ? [] : (["limit"] as const)),
  );
  const parameter = as === undefined ? variableName(body) : stringOf('"as"', as);
  const items = isTexts
    ? { values: over.map((text) => toText(text, "forEach")) }
    : { matching: toTarget(over, "forEach"), limit: wholeOf('"limit"', limit) };
  const item = (isTexts ? new Param({ ref: parameter }) : new TargetParam({ ref: parameter })) as Param | TargetParam;
  const steps = withVariables([item], () => toSteps(body(item as never), "forEach"));
  const site = currentSite(forEach);
  return items.values
    ? new Step({ type: "for_each_string", for_each_string: { ...items, parameter, body: steps } }, site)
    : new Step({ type: "for_each_element", for_each_element: { ...items, parameter, body: steps } }, site);
}

/** Puts a warning in the receipt, and goes on. */
export function warn(message: string, ...extra: never[]): Step {
  refuseExtra("warn", extra);
  return new Step({ type: "warn", warn: { message: stringOf("warn", message) } }, currentSite(warn));
}

/** Fails the heist. */
export function fail(message: string, ...extra: never[]): Step {
  refuseExtra("fail", extra);
  return new Step({ type: "fail", fail: { message: stringOf("fail", message) } }, currentSite(fail));
}
