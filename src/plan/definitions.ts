import type { Argument, Parameter, Payloads, Plan, Step } from "./model.ts";

function descend(plan: Plan, names: readonly string[]): Plan | undefined {
  let found: Plan | undefined = plan;
  for (const name of names) found = found?.definitions?.find((definition) => definition.name === name);
  return found;
}

/**
 * A path resolves among the current plan's own definitions, and only a dotted one falls back
 * to the root. An inline heist is a new root.
 */
export function findDefinition(root: Plan, current: Plan, path: string): Plan | undefined {
  const names = path.split(".");
  return descend(current, names) ?? (names.length > 1 ? descend(root, names) : undefined);
}

export function parametersOf(plan: Plan): readonly Parameter[] {
  return plan.parameters ?? (plan.parameter ? [plan.parameter] : []);
}

/** The arguments of a call, in the order of the parameters. `none` is left out. */
export function argumentsOf(invoke: Payloads["invoke"]): readonly Exclude<Argument, { type: "none" }>[] {
  const given = invoke.arguments ?? (invoke.argument ? [invoke.argument] : []);
  return given.filter((argument) => argument.type !== "none");
}

export interface Body {
  /** The JSON path from the step to this list of steps, such as `.wait.else_body`. */
  readonly path: string;
  readonly steps: readonly Step[];
}

/** The branches and loop bodies of a step. An inline heist is a plan of its own, and has none. */
export function bodiesOf(step: Step): readonly Body[] {
  const otherwise = (steps?: readonly Step[]): Body[] => (steps ? [{ path: `.${step.type}.else_body`, steps }] : []);
  switch (step.type) {
    case "wait":
      return otherwise(step.wait.else_body);
    case "conditional":
      return [
        ...step.conditional.cases.map(({ body }, index) => ({
          path: `.conditional.cases[${index}].body`,
          steps: body,
        })),
        ...otherwise(step.conditional.else_body),
      ];
    case "for_each_element":
      return [{ path: ".for_each_element.body", steps: step.for_each_element.body }];
    case "for_each_string":
      return [{ path: ".for_each_string.body", steps: step.for_each_string.body }];
    case "repeat_until":
      return [{ path: ".repeat_until.body", steps: step.repeat_until.body }];
    default:
      return [];
  }
}
