// Turns what a user passes to `runHeist` into an admitted plan and its bindings.
import { admit, admitBuilt, bindArguments, PlanError } from "../plan/admit.ts";
import { parametersOf } from "../plan/definitions.ts";
import { refuse } from "../plan/error.ts";
import { link } from "../plan/link.ts";
import type { Bindings, Plan } from "../plan/model.ts";
import { printHeist as printPlan } from "../plan/print.ts";
import { positionOf, siteOf } from "../plan/sites.ts";
import { isOptions, kindOf, refuseArgument, type Built } from "./arguments.ts";
import { nestedPlans } from "./scope.ts";
import { calleeOf, toSteps, type Steps } from "./steps.ts";
import type { Target } from "./targets.ts";
import type { Secret } from "./text.ts";

export { toPredicate } from "./predicates.ts";
export { toTarget } from "./targets.ts";

/** A plan, a step, or an array of steps. */
export type HeistInput = Steps;

/** The arguments of a heist, by name or in order. A single one may stand alone. */
export type HeistArguments = Readonly<Record<string, Argument>> | readonly Argument[] | Argument;

type Argument = string | Secret | Target;

/** Admits a plan that the builders made. If it is refused, the error points at the line that wrote the faulty step. */
export function admitWritten(plan: Plan): Plan {
  try {
    return admitBuilt(plan);
  } catch (error) {
    if (!(error instanceof PlanError) || !error.step) throw error;
    const position = positionOf(error.step);
    if (position) throw error.at(position);
    const frames = siteOf(error.step)?.stack?.replace(/^Error.*\n/, "");
    if (frames) error.stack = `${error.name}: ${error.message}\n${frames}`;
    throw error;
  }
}

export function toPlan(input: HeistInput): Plan {
  if (isOptions(input)) return nestedPlans.has(input) ? admitWritten(input as Plan) : admit(input);
  if (typeof input === "string")
    refuseArgument("A heist", "steps", input, "To read source text, use parseHeist(source).");
  return admitWritten(link({ parameters: [], body: toSteps(input, "A heist"), listed: [] }, calleeOf));
}

function named(plan: Plan, args: unknown): [name: string, given: unknown][] {
  if (isOptions(args)) return Object.entries(args);
  const parameters = parametersOf(plan);
  return [args].flat().map((given, index) => {
    const parameter = parameters[index];
    if (parameter) return [parameter.name, given];
    const reason = `"args" holds more arguments than the heist has parameters (${parameters.length}).`;
    refuse("invalid_argument", reason, 'Name each argument, as in args: { item: "Milk" }.');
  });
}

export function toBindings(plan: Plan, args: HeistArguments | Readonly<Record<string, unknown>> = {}): Bindings {
  const nodes = named(plan, args).map(([name, given]) => [
    name,
    kindOf(given) ? (given as Built<unknown>).node : given,
  ]);
  return bindArguments(plan, Object.fromEntries(nodes) as Record<string, unknown>);
}

/** The source text of a plan or of steps. `parseHeist` gives the same plan back, unless it holds a secret. */
export function printHeist(input: HeistInput): string {
  return printPlan(toPlan(input));
}
