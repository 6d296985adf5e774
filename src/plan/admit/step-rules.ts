// The rules for steps and definitions. Calls are expanded as they are met, and every step visited
// counts toward the limit, so the walk stops as soon as a plan is too big.
import { argumentsOf, bodiesOf, findDefinition, parametersOf } from "../definitions.ts";
import { didYouMean } from "../error.ts";
import { limits } from "../limits.ts";
import type { Expectation, Parameter, Payloads, Plan, Step } from "../model.ts";
import { NodeRules } from "./node-rules.ts";
import { refuseSteps } from "./size.ts";
import { noRefs, type Refs, type Survey, type TargetFacts, type TextFacts } from "./survey.ts";

interface Context {
  readonly survey: Survey;
  readonly root: Plan;
  readonly current: Plan;
  readonly refs: Refs;
  readonly depth: number;
  readonly inLoop: boolean;
  readonly callers: readonly Plan[];
}

export const kindNames: Record<Parameter["type"], string> = { string: "text", accessibility_target: "a target" };

export function withRef(refs: Refs, name: string, facts: TextFacts | TargetFacts): Refs {
  return "empty" in facts
    ? { ...refs, texts: new Map(refs.texts).set(name, facts) }
    : { ...refs, targets: new Map(refs.targets).set(name, facts) };
}

/** Refs for parameters whose values aren't known yet. */
function unknownRefs(plan: Plan): Refs {
  const facts = { string: { empty: false }, accessibility_target: { endsInContainer: false, parts: 1 } };
  return parametersOf(plan).reduce((refs, { type, name }) => withRef(refs, name, facts[type]), noRefs);
}

function pathsIn(plan: Plan, prefix = ""): string[] {
  return (plan.definitions ?? []).flatMap((each) => [
    `${prefix}${each.name}`,
    ...pathsIn(each, `${prefix}${each.name}.`),
  ]);
}

function refuseRepeats(survey: Survey, names: readonly (string | undefined)[], what: string): void {
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated === undefined) return;
  survey.name(repeated);
  survey.refuse("duplicate_name", `Two ${what} are named "${repeated}".`, "Give one of them another name.");
}

function checkPlan(plan: Plan, path: string, context: Context): void {
  const { survey } = context;
  const { definitions = [], body } = plan;
  const parameters = parametersOf(plan).map(({ name }) => name);
  survey.path = path;
  if (plan.name !== undefined) survey.name(plan.name);
  if (parameters.length > limits.parameters) {
    survey.refuse("out_of_range", `A plan has more than ${limits.parameters} parameters.`, "Split it up.");
  }
  if (plan.parameters) survey.extend("A second parameter");
  for (const name of parameters) survey.name(name);
  refuseRepeats(survey, parameters, "parameters");
  refuseRepeats(
    survey,
    definitions.map(({ name }) => name),
    "definitions",
  );
  if (body.length + definitions.length === 0) {
    const owner = plan.name === undefined ? "The heist" : `"${plan.name}"`;
    survey.refuse("empty_body", `${owner} has no steps.`, "Give it at least one.");
  }
  definitions.forEach((current, index) => {
    survey.path = `${path}.definitions[${index}]`;
    if (current.name === undefined) survey.refuse("invalid_name", "A definition has no name.", `Give it a "name".`);
    const refs = unknownRefs(current);
    const depth = context.depth + 1;
    checkPlan(current, survey.path, { ...context, current, refs, depth, inLoop: false, callers: [current] });
  });
  checkBody(body, `${path}.body`, context);
}

function checkBody(steps: readonly Step[], path: string, context: Context): void {
  const { survey } = context;
  steps.forEach((step, index) => {
    const here = `${path}[${index}]`;
    survey.path = `${here}.${step.type}`;
    survey.step = step;
    if (++survey.steps > limits.steps) refuseSteps(here);
    if (context.depth > limits.depth) {
      const hint = "Every branch, loop, definition and call adds a level. Flatten the heist.";
      survey.refuse("too_deep", `Steps nest more than ${limits.depth} deep.`, hint);
    }
    const inner = checkStep(step, context);
    for (const body of bodiesOf(step)) checkBody(body.steps, here + body.path, { ...inner, depth: context.depth + 1 });
  });
  survey.step = undefined;
}

function requireSteps({ survey }: Context, body: readonly Step[]): void {
  if (body.length === 0) survey.refuse("empty_body", "A loop has no steps.", "Give it at least one.");
}

function enterLoop(
  context: Context,
  loop: Pick<Payloads["for_each_string"], "parameter" | "body">,
  facts: TextFacts | TargetFacts,
): Context {
  if (context.inLoop) {
    const hint = "That holds through definitions too. Write the inner loop's steps out, or use repeatUntil.";
    context.survey.refuse("nested_loop", "A forEach can't run inside another.", hint);
  }
  requireSteps(context, loop.body);
  context.survey.name(loop.parameter);
  return { ...context, inLoop: true, refs: withRef(context.refs, loop.parameter, facts) };
}

function checkExpectation(rules: NodeRules, expectation: Expectation | undefined): void {
  if (expectation) rules.predicate(expectation.predicate, expectation.timeout);
}

function checkCall(invoke: Payloads["invoke"], rules: NodeRules, context: Context): void {
  const { survey, root, current, callers } = context;
  const { path } = invoke;
  for (const name of path.split(".")) survey.name(name);
  const callee = findDefinition(root, current, path);
  if (!callee) {
    const known = [...pathsIn(current), ...pathsIn(root).filter((each) => each.includes("."))];
    const rule = "A bare name finds only the caller's own definitions; a dotted path also finds the root's.";
    return survey.refuse("unresolved_path", `No definition "${path}" can be reached.`, didYouMean(path, known, rule));
  }
  if (callers.includes(callee)) survey.refuse("recursion", `"${path}" calls itself.`, "Use repeatUntil or forEach.");
  const parameters = parametersOf(callee);
  const given = argumentsOf(invoke);
  if (given.length !== parameters.length || given.some(({ type }, index) => type !== parameters[index]?.type)) {
    const wanted = parameters.map(({ type }) => kindNames[type]).join(", then ") || "no arguments";
    survey.refuse("invalid_argument", `The arguments of "${path}" don't fit its parameters.`, `It takes ${wanted}.`);
  }
  const refs = given.reduce((bound, argument, index) => {
    const facts =
      "target" in argument
        ? rules.target(argument.target)
        : rules.text("value" in argument ? argument.value : { ref: argument.value_ref });
    return withRef(bound, parameters[index]?.name ?? "", facts);
  }, noRefs);
  checkExpectation(rules, invoke.expectation);
  const inner = { ...context, current: callee, refs, depth: context.depth + 1, callers: [...callers, callee] };
  checkBody(callee.body, `${survey.path}.body`, inner);
}

/** Gives the context of the step's bodies. */
function checkStep(step: Step, context: Context): Context {
  const { survey } = context;
  const rules = new NodeRules(survey, context.refs);
  switch (step.type) {
    case "action": {
      const { command, expectation, without_expectation: reason } = step.action;
      rules.command(command);
      checkExpectation(rules, expectation);
      if (reason !== undefined) survey.nonBlank(reason, "The reason for having no expectation");
      return context;
    }
    case "wait":
      checkExpectation(rules, step.wait);
      return context;
    case "conditional":
      for (const { predicate } of step.conditional.cases) rules.predicate(predicate);
      return context;
    case "for_each_element": {
      const { matching } = step.for_each_element;
      if (!("checks" in matching) || matching.ordinal !== undefined)
        survey.extend("A loop over more than plain checks");
      return enterLoop(context, step.for_each_element, rules.target(matching));
    }
    case "for_each_string": {
      const { values } = step.for_each_string;
      if (values.some((text) => typeof text !== "string")) survey.extend("A ref or secret as a loop value");
      const empty = values.filter((text) => rules.text(text).empty).length > 0;
      return enterLoop(context, step.for_each_string, { empty });
    }
    case "repeat_until":
      requireSteps(context, step.repeat_until.body);
      checkExpectation(rules, step.repeat_until);
      if (step.repeat_until.expectation) survey.extend("An expectation on a loop");
      checkExpectation(rules, step.repeat_until.expectation);
      return context;
    case "warn":
    case "fail":
      survey.nonBlank(step.type === "warn" ? step.warn.message : step.fail.message, "The message");
      return context;
    case "heist": {
      const root = step.heist;
      if (parametersOf(root).length > 0) {
        survey.refuse("invalid_argument", "A heist that is used as a step can't have parameters.", "Use define.");
      }
      checkPlan(root, survey.path, { ...context, root, current: root, depth: context.depth + 1 });
      return context;
    }
    case "invoke":
      checkCall(step.invoke, rules, context);
      return context;
  }
}

/** Throws the first rule that a plan of the right shape breaks. */
export function checkRules(plan: Plan, survey: Survey, refs: Refs = unknownRefs(plan)): void {
  checkPlan(plan, "$", { survey, root: plan, current: plan, refs, depth: 1, inLoop: false, callers: [] });
}
