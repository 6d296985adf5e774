import { bindCommand, bindPredicate, bindTarget, bindText, type Substitution } from "../bind.ts";
import { argumentsOf, findDefinition, parametersOf } from "../definitions.ts";
import { PlanError } from "../error.ts";
import { DEFAULT_LOOP_LIMIT, defaultTimeouts, toMilliseconds } from "../limits.ts";
import { link, type Routine } from "../link.ts";
import type { Expectation, Parameter, Payloads, Plan, Predicate, Step } from "../model.ts";
import { takenWords } from "../names.ts";
import { printCommand } from "../vocabulary/commands.ts";
import { printExpected, printPredicate } from "../vocabulary/predicates.ts";
import { printTarget } from "../vocabulary/targets.ts";
import { printText } from "../vocabulary/text.ts";
import { call, fields, printString } from "./syntax.ts";

/** What a whole source text has declared so far. */
interface Source {
  /** The name of each `const`, by the text of its definition. */
  readonly constants: Map<string, string>;
  readonly variables: Set<string>;
}

interface PrintScope {
  readonly source: Source;
  readonly root: Plan;
  readonly current: Plan;
  /** Set when definitions are printed in place and called by path, not as constants. */
  readonly literal: boolean;
  /** The variable that stands for each ref. */
  readonly names: Substitution;
}

interface Listing {
  readonly path: string;
  readonly plan: Plan;
}

const noNames: Substitution = { texts: {}, targets: {} };

function list(items: readonly string[]): string {
  return items.length > 0 ? `[\n${items.map((item) => `  ${item.replaceAll("\n", "\n  ")},\n`).join("")}]` : "[]";
}

function freshName(wanted: string, isTaken: (name: string) => boolean): string {
  const base = /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(wanted) ? wanted : "item";
  let name = base;
  for (let suffix = 2; takenWords.has(name) || isTaken(name); suffix++) name = `${base}${suffix}`;
  return name;
}

function declare(scope: PrintScope, { type, name }: Parameter): [variable: string, scope: PrintScope] {
  const { source, names } = scope;
  const inScope = [...Object.values(names.texts).map(printText), ...Object.values(names.targets).map(printTarget)];
  const taken = new Set([...inScope, ...source.constants.values()]);
  const variable = freshName(name, (candidate) => taken.has(candidate));
  source.variables.add(variable);
  const kind = type === "string" ? "texts" : "targets";
  return [variable, { ...scope, names: { ...names, [kind]: { ...names[kind], [name]: { ref: variable } } } }];
}

/** The definitions that have steps, with namespaces turned into dotted paths. */
function flatten(plan: Plan, prefix = ""): Listing[] {
  return (plan.definitions ?? []).flatMap((definition) => {
    const path = `${prefix}${definition.name}`;
    return definition.body.length > 0 ? [{ path, plan: definition }] : flatten(definition, `${path}.`);
  });
}

/**
 * Whether printing the definitions as constants, with `listed` in `{ definitions }`, would parse back to exactly
 * this plan.
 */
function relinks(root: Plan, listed: readonly Listing[]): boolean {
  const plans = new Map<Routine, Plan>();
  function routineOf(plan: Plan, path: string | undefined, holds: readonly Routine[] = []): Routine {
    for (const [routine, known] of plans) if (known === plan && routine.path === path) return routine;
    const routine = { path, parameters: parametersOf(plan), body: plan.body, listed: holds };
    plans.set(routine, plan);
    return routine;
  }
  const same = (one: Plan, other: Plan | undefined): boolean =>
    one.name === other?.name &&
    (one.body === other?.body ||
      one.body.length + (other?.body.length ?? 1) === 0 ||
      sameText(one.body, other?.body)) &&
    sameText(parametersOf(one), other && parametersOf(other)) &&
    one.definitions?.length === other?.definitions?.length &&
    (one.definitions ?? []).every((definition, index) => same(definition, other?.definitions?.[index]));
  try {
    const holds = listed.map(({ plan, path }) => routineOf(plan, path));
    const linked = link(routineOf(root, root.name, holds), ({ invoke: { path } }, caller) => {
      const callee = findDefinition(root, plans.get(caller) ?? root, path);
      return callee && routineOf(callee, path);
    });
    return same(root, linked);
  } catch (error) {
    if (error instanceof PlanError) return false;
    throw error;
  }
}

const sameText = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

function printRoutine(builder: string, name: string | undefined, outer: PrintScope, listed: readonly string[]): string {
  const parameters = parametersOf(outer.current);
  const variables: string[] = [];
  let scope = outer;
  for (const parameter of parameters) {
    const [variable, inner] = declare(scope, parameter);
    variables.push(variable);
    scope = inner;
  }
  const steps = printBody(scope.current.body, scope);
  return call(
    builder,
    name === undefined ? undefined : printString(name),
    ...parameters.map((each) => call(each.type === "string" ? "param" : "targetParam", printString(each.name))),
    parameters.length > 0 || builder === "define" ? `(${variables.join(", ")}) => ${steps}` : steps,
    listed.length > 0 ? fields({ definitions: scope.literal ? list(listed) : `[${listed.join(", ")}]` }) : undefined,
  );
}

function printInPlace(scope: PrintScope): string[] {
  return (scope.current.definitions ?? []).map((current) => {
    const inner = { ...scope, current, names: noNames };
    return printRoutine("define", current.name, inner, printInPlace(inner));
  });
}

/** Declares a definition as a constant, once, and gives the constant's name. */
function constantFor({ path, plan }: Listing, scope: PrintScope): string {
  const { constants, variables } = scope.source;
  const text = printRoutine("define", path, { ...scope, current: plan, names: noNames }, []);
  const taken = new Set([...variables, ...constants.values()]);
  const name = constants.get(text) ?? freshName(path.slice(path.lastIndexOf(".") + 1), (word) => taken.has(word));
  constants.set(text, name);
  return name;
}

/** Picks the plainest spelling of a heist's definitions that gives the same plan back. */
function enter(root: Plan, source: Source, names: Substitution): [scope: PrintScope, listed: string[]] {
  const choices = root.definitions ? [[], flatten(root)] : [];
  const listed = choices.find((choice) => relinks(root, choice));
  const scope = { source, root, current: root, literal: !listed, names };
  return [scope, listed ? listed.map((listing) => constantFor(listing, scope)) : printInPlace(scope)];
}

function printArguments(invoke: Payloads["invoke"], names?: Substitution): string[] {
  return argumentsOf(invoke).map((argument) => {
    if ("target" in argument) return printTarget(names ? bindTarget(argument.target, names) : argument.target);
    const text = "value" in argument ? argument.value : { ref: argument.value_ref };
    return printText(names ? bindText(text, names) : text);
  });
}

/** The options of an expectation, a wait or a loop. `usual` is the timeout that needn't be written. */
function printOptions({ timeout, settle }: Omit<Expectation, "predicate">, usual?: number): string | undefined {
  return fields({ timeout: timeout === undefined || timeout === usual ? undefined : toMilliseconds(timeout), settle });
}

function printExpectation(expectation: Expectation | undefined, { names }: PrintScope): string {
  if (!expectation) return "";
  return call(".expect", printExpected(bindPredicate(expectation.predicate, names)), printOptions(expectation));
}

function printBody(steps: readonly Step[], scope: PrintScope): string {
  return list(steps.map((step) => printInScope(step, scope)));
}

function printLoop(
  over: string,
  parameter: Parameter,
  body: readonly Step[],
  scope: PrintScope,
  limit?: number,
): string {
  const [variable, inner] = declare(scope, parameter);
  const as = variable === parameter.name ? undefined : printString(parameter.name);
  return call("forEach", over, `(${variable}) => ${printBody(body, inner)}`, fields({ limit, as }));
}

function printInScope(step: Step, scope: PrintScope): string {
  const { names } = scope;
  const test = (predicate: Predicate): string => printPredicate(bindPredicate(predicate, names));
  const otherwise = (steps?: readonly Step[]): string => (steps ? `.else(${printBody(steps, scope)})` : "");
  switch (step.type) {
    case "action": {
      const { command, expectation, without_expectation: reason } = step.action;
      const waiver = reason === undefined ? "" : `.withoutExpectation(${printString(reason)})`;
      return printCommand(bindCommand(command, names)) + printExpectation(expectation, scope) + waiver;
    }
    case "wait": {
      const { predicate, else_body } = step.wait;
      return call("waitFor", test(predicate), printOptions(step.wait, defaultTimeouts.wait)) + otherwise(else_body);
    }
    case "conditional": {
      const { cases, else_body } = step.conditional;
      const printed = cases.map(({ predicate, body }) => call("when", test(predicate), printBody(body, scope)));
      return printed.join(".") + otherwise(else_body);
    }
    case "for_each_element": {
      const { matching, limit, parameter: name, body } = step.for_each_element;
      const over = printTarget(bindTarget(matching, names));
      const most = limit === DEFAULT_LOOP_LIMIT ? undefined : limit;
      return printLoop(over, { type: "accessibility_target", name }, body, scope, most);
    }
    case "for_each_string": {
      const { values, parameter: name, body } = step.for_each_string;
      const over = `[${values.map((text) => printText(bindText(text, names))).join(", ")}]`;
      return printLoop(over, { type: "string", name }, body, scope);
    }
    case "repeat_until": {
      const { predicate, timeout, body, expectation } = step.repeat_until;
      const options = printOptions({ timeout }, defaultTimeouts.repeat);
      const [only] = body;
      const loop =
        body.length === 1 && only?.type === "action" && !only.action.expectation
          ? printInScope(only, scope) + call(".until", test(predicate), options)
          : call("repeatUntil", test(predicate), printBody(body, scope), options);
      return loop + printExpectation(expectation, scope);
    }
    case "warn":
    case "fail":
      return printStepHead(step);
    case "heist":
      return printRoutine("heist", step.heist.name, ...enter(step.heist, scope.source, names));
    case "invoke": {
      const { path, expectation } = step.invoke;
      const plan = scope.literal ? undefined : findDefinition(scope.root, scope.current, path);
      const args = printArguments(step.invoke, names);
      const head = plan
        ? call(constantFor({ path, plan }, scope), ...args)
        : call("invoke", printString(path), ...args);
      return head + printExpectation(expectation, scope);
    }
  }
}

/** Prints one step in full. It must have no refs, and a call is printed as `invoke(path)`. */
export function printStep(step: Step): string {
  const root: Plan = { version: 3, body: [step] };
  const source: Source = { constants: new Map(), variables: new Set() };
  return printInScope(step, { source, root, current: root, literal: true, names: noNames });
}

/** A step on one line, with no body and no `.expect`. */
export function printStepHead(step: Step): string {
  switch (step.type) {
    case "action":
      return printCommand(step.action.command);
    case "wait":
      return call("waitFor", printPredicate(step.wait.predicate));
    case "conditional":
      return step.conditional.cases.map(({ predicate }) => call("when", printPredicate(predicate))).join(".");
    case "for_each_element":
      return call("forEach", printTarget(step.for_each_element.matching));
    case "for_each_string":
      return `forEach([${step.for_each_string.values.map(printText).join(", ")}])`;
    case "repeat_until":
      return call("repeatUntil", printPredicate(step.repeat_until.predicate));
    case "warn":
      return call("warn", printString(step.warn.message));
    case "fail":
      return call("fail", printString(step.fail.message));
    case "heist":
      return call("heist", step.heist.name && printString(step.heist.name));
    case "invoke":
      return call(step.invoke.path, ...printArguments(step.invoke));
  }
}

/** The source of an admitted plan: its definitions as constants, then the heist or its steps. */
export function printHeist(plan: Plan): string {
  const source: Source = { constants: new Map(), variables: new Set() };
  const [scope, listed] = enter(plan, source, noNames);
  const isGroup = plan.body.length === 1 && plan.body[0]?.type === "heist";
  const bare = plan.name === undefined && parametersOf(plan).length + listed.length === 0 && !isGroup;
  const statements = bare
    ? plan.body.map((step) => printInScope(step, scope))
    : [printRoutine("heist", plan.name, scope, listed)];
  const constants = Array.from(source.constants, ([text, name]) => `const ${name} = ${text};\n\n`);
  return constants.join("") + statements.map((statement) => `${statement};\n`).join("");
}
