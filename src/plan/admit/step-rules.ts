// The rules for steps and definitions. Calls are expanded as they are met, and every step visited
// counts toward the limit, so the walk stops as soon as a plan is too big.
import { argumentsOf, bodiesOf, findDefinition, parametersOf } from "../definitions.ts";
import { didYouMean } from "../spelling.ts";
import { limits } from "../limits.ts";
import type { Expectation, Parameter, Payloads, Plan, Step } from "../model.ts";
import { admitCommand } from "../vocabulary/commands.ts";
import { admitPredicate, predicatesIn } from "../vocabulary/predicates.ts";
import { admitTarget } from "../vocabulary/targets.ts";
import { admitText } from "../vocabulary/text.ts";
import { refuseSteps } from "./size.ts";
import { noRefs, type Refs, type Admission, type TargetFacts, type TextFacts } from "./admission.ts";

interface Context {
  readonly admission: Admission;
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

function refuseRepeats(admission: Admission, names: readonly (string | undefined)[], what: string): void {
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated === undefined) return;
  admission.name(repeated);
  admission.refuse("duplicate_name", `Two ${what} are named "${repeated}".`, "Give one of them another name.");
}

function checkPlan(plan: Plan, path: string, context: Context): void {
  const { admission } = context;
  const { definitions = [], body } = plan;
  const parameters = parametersOf(plan).map(({ name }) => name);
  admission.path = path;
  if (plan.name !== undefined) admission.name(plan.name);
  if (parameters.length > limits.parameters) {
    admission.refuse("out_of_range", `A plan has more than ${limits.parameters} parameters.`, "Split it up.");
  }
  if (plan.parameters) admission.extend("A second parameter");
  for (const name of parameters) admission.name(name);
  refuseRepeats(admission, parameters, "parameters");
  refuseRepeats(
    admission,
    definitions.map(({ name }) => name),
    "definitions",
  );
  if (body.length + definitions.length === 0) {
    const owner = plan.name === undefined ? "The heist" : `"${plan.name}"`;
    admission.refuse("empty_body", `${owner} has no steps.`, "Give it at least one.");
  }
  definitions.forEach((current, index) => {
    admission.path = `${path}.definitions[${index}]`;
    if (current.name === undefined) admission.refuse("invalid_name", "A definition has no name.", `Give it a "name".`);
    const refs = unknownRefs(current);
    const depth = context.depth + 1;
    checkPlan(current, admission.path, { ...context, current, refs, depth, inLoop: false, callers: [current] });
  });
  checkBody(body, `${path}.body`, context);
}

function checkBody(steps: readonly Step[], path: string, context: Context): void {
  const { admission } = context;
  steps.forEach((step, index) => {
    const here = `${path}[${index}]`;
    admission.path = `${here}.${step.type}`;
    admission.step = step;
    if (++admission.steps > limits.steps) refuseSteps(here);
    if (context.depth > limits.depth) {
      const hint = "Every branch, loop, definition and call adds a level. Flatten the heist.";
      admission.refuse("too_deep", `Steps nest more than ${limits.depth} deep.`, hint);
    }
    const inner = checkStep(step, context);
    for (const body of bodiesOf(step)) checkBody(body.steps, here + body.path, { ...inner, depth: context.depth + 1 });
  });
  admission.step = undefined;
}

function requireSteps({ admission }: Context, body: readonly Step[]): void {
  if (body.length === 0) admission.refuse("empty_body", "A loop has no steps.", "Give it at least one.");
}

function enterLoop(
  context: Context,
  loop: Pick<Payloads["for_each_string"], "parameter" | "body">,
  facts: TextFacts | TargetFacts,
): Context {
  if (context.inLoop) {
    const hint = "That holds through definitions too. Write the inner loop's steps out, or use repeatUntil.";
    context.admission.refuse("nested_loop", "A forEach can't run inside another.", hint);
  }
  requireSteps(context, loop.body);
  context.admission.name(loop.parameter);
  return { ...context, inLoop: true, refs: withRef(context.refs, loop.parameter, facts) };
}

function checkExpectation(admission: Admission, expectation: Expectation | undefined): void {
  if (!expectation) return;
  admitPredicate(expectation.predicate, admission, expectation.timeout);
  if (expectation.settle !== false) return;
  admission.extend("{ settle: false }", 2);
  if (predicatesIn(expectation.predicate).some(({ type }) => type === "never")) {
    const reason = "never watches until the app settles, so it can't be used with { settle: false }.";
    admission.refuse("invalid_argument", reason, "Leave the option out, or put the never in a step of its own.");
  }
}

function checkCall(invoke: Payloads["invoke"], context: Context): void {
  const { admission, root, current, callers } = context;
  const { path } = invoke;
  for (const name of path.split(".")) admission.name(name);
  const callee = findDefinition(root, current, path);
  if (!callee) {
    const known = [...pathsIn(current), ...pathsIn(root).filter((each) => each.includes("."))];
    const rule = "A bare name finds only the caller's own definitions; a dotted path also finds the root's.";
    return admission.refuse(
      "unresolved_path",
      `No definition "${path}" can be reached.`,
      didYouMean(path, known, rule),
    );
  }
  if (callers.includes(callee)) admission.refuse("recursion", `"${path}" calls itself.`, "Use repeatUntil or forEach.");
  const parameters = parametersOf(callee);
  const given = argumentsOf(invoke);
  if (given.length !== parameters.length || given.some(({ type }, index) => type !== parameters[index]?.type)) {
    const wanted = parameters.map(({ type }) => kindNames[type]).join(", then ") || "no arguments";
    admission.refuse("invalid_argument", `The arguments of "${path}" don't fit its parameters.`, `It takes ${wanted}.`);
  }
  const refs = given.reduce((bound, argument, index) => {
    const facts =
      "target" in argument
        ? admitTarget(argument.target, admission)
        : admitText("value" in argument ? argument.value : { ref: argument.value_ref }, admission);
    return withRef(bound, parameters[index]?.name ?? "", facts);
  }, noRefs);
  checkExpectation(admission, invoke.expectation);
  const inner = { ...context, current: callee, refs, depth: context.depth + 1, callers: [...callers, callee] };
  checkBody(callee.body, `${admission.path}.body`, inner);
}

/** Admits a step's own fields, and gives the context in which its bodies are admitted. */
function checkStep(step: Step, context: Context): Context {
  const { admission } = context;
  admission.refs = context.refs;
  switch (step.type) {
    case "action": {
      const { command, expectation, without_expectation: reason } = step.action;
      admitCommand(command, admission);
      checkExpectation(admission, expectation);
      if (reason !== undefined) admission.nonBlank(reason, "The reason for having no expectation");
      return context;
    }
    case "wait":
      checkExpectation(admission, step.wait);
      return context;
    case "conditional":
      for (const { predicate } of step.conditional.cases) admitPredicate(predicate, admission);
      return context;
    case "for_each_element": {
      const { matching } = step.for_each_element;
      if (!("checks" in matching) || matching.ordinal !== undefined)
        admission.extend("A loop over more than plain checks");
      return enterLoop(context, step.for_each_element, admitTarget(matching, admission));
    }
    case "for_each_string": {
      const { values } = step.for_each_string;
      if (values.some((text) => typeof text !== "string")) admission.extend("A ref or secret as a loop value");
      const empty = values.filter((text) => admitText(text, admission).empty).length > 0;
      return enterLoop(context, step.for_each_string, { empty });
    }
    case "repeat_until":
      requireSteps(context, step.repeat_until.body);
      checkExpectation(admission, step.repeat_until);
      if (step.repeat_until.expectation) admission.extend("An expectation on a loop");
      checkExpectation(admission, step.repeat_until.expectation);
      return context;
    case "warn":
    case "fail":
      admission.nonBlank(step.type === "warn" ? step.warn.message : step.fail.message, "The message");
      return context;
    case "heist": {
      const root = step.heist;
      if (parametersOf(root).length > 0) {
        admission.refuse("invalid_argument", "A heist that is used as a step can't have parameters.", "Use define.");
      }
      checkPlan(root, admission.path, { ...context, root, current: root, depth: context.depth + 1 });
      return context;
    }
    case "invoke":
      checkCall(step.invoke, context);
      return context;
  }
}

/** Throws the first rule that a plan of the right shape breaks. */
export function checkRules(plan: Plan, admission: Admission, refs: Refs = unknownRefs(plan)): void {
  checkPlan(plan, "$", { admission, root: plan, current: plan, refs, depth: 1, inLoop: false, callers: [] });
}
