// Steps, and the methods that can be chained onto them. Each method gives a new step that keeps the original's call
// site.
import { admit } from "../plan/admit.ts";
import { refuse } from "../plan/error.ts";
import { defaultTimeouts, limits } from "../plan/limits.ts";
import type { Routine } from "../plan/link.ts";
import type * as IR from "../plan/model.ts";
import { rawSiteOf, withSite, type Site } from "../plan/sites.ts";
import { combine, isStatePredicate } from "../plan/vocabulary/predicates.ts";
import { refuseSteps } from "../plan/admit/size.ts";
import {
  booleanOf,
  Built,
  isOptions,
  kindOf,
  refuseExtra,
  optionsOf,
  secondsOf,
  stringOf,
  refuseArgument,
} from "./arguments.ts";
import { toPredicate, toPredicates, type Predicate, type StatePredicate } from "./predicates.ts";
import { nestedPlans } from "./scope.ts";

export interface TimeoutOptions {
  /** In milliseconds. */
  readonly timeout?: number;
}

export interface ExpectOptions extends TimeoutOptions {
  /** With `false`, the step passes as soon as its predicates hold, while the app is still working. It is for loading states. */
  readonly settle?: boolean;
}

export type ExpectArguments = Predicate[] | [Predicate, ...Predicate[], ExpectOptions];

/** A step, a heist, or an array of these, nested as deep as is convenient. */
export type Steps = Step | IR.Plan | readonly Steps[];

export class Step<Node extends IR.Step = IR.Step> extends Built<Node> {
  readonly kind = "step";

  constructor(node: Node, site: Site | undefined) {
    super(withSite(node, site));
  }
}

export function timeoutOf(recipient: string, options: TimeoutOptions | undefined): number | undefined {
  const { timeout } = optionsOf(recipient, options, "timeout");
  return timeout === undefined ? undefined : secondsOf("timeout", timeout);
}

/** The options of `.expect` or `waitFor` as the plan holds them. `earlier` has those of an earlier `.expect`. */
export function toExpectationOptions(
  recipient: string,
  options: ExpectOptions | undefined,
  earlier?: ExpectationOptions,
): ExpectationOptions {
  const given = optionsOf(recipient, options, "timeout", "settle");
  const timeout = given.timeout === undefined ? earlier?.timeout : secondsOf("timeout", given.timeout);
  const settle = booleanOf('"settle"', given.settle ?? earlier?.settle ?? true);
  return { ...(timeout !== undefined && { timeout }), ...(!settle && { settle }) };
}

type ExpectationOptions = Omit<IR.Expectation, "predicate">;

/** What the `.expect` calls on a step have said so far. */
interface Expected extends ExpectationOptions {
  readonly predicates: readonly IR.Predicate[];
}

function addExpected(earlier: Expected | undefined, args: readonly unknown[]): Expected {
  const options = args.at(-1);
  const hasOptions = isOptions(options) || (options === undefined && args.length > 1);
  if (typeof options === "number")
    refuseArgument(".expect", "options", options, "Write a timeout as { timeout: 2000 }.");
  const added = toPredicates(hasOptions ? args.slice(0, -1) : args, ".expect");
  const settings = toExpectationOptions(".expect", isOptions(options) ? options : undefined, earlier);
  return { predicates: [...(earlier?.predicates ?? []), ...added], ...settings };
}

function expecting(expected: Expected | undefined): { expectation?: IR.Expectation } {
  if (!expected) return {};
  const { predicates, ...settings } = expected;
  return { expectation: { predicate: combine(predicates), ...settings } };
}

/** An action that has said what it expects, or why it expects nothing. */
export class SettledAction extends Step<IR.StepOf<"action">> {
  /** Does the action, and again until the predicate holds. */
  until(predicate: Predicate, options?: TimeoutOptions, ...extra: never[]): Loop {
    refuseExtra(".until", extra, "Join predicates with allOf(...).");
    const timeout = timeoutOf(".until", options) ?? defaultTimeouts.repeat;
    return new Loop({ predicate: toPredicate(predicate, ".until"), timeout, body: [this.node] }, rawSiteOf(this.node));
  }
}

export class ExpectingAction extends SettledAction {
  readonly #expected: Expected | undefined;

  constructor(command: IR.Command, site: Site | undefined, expected?: Expected) {
    super({ type: "action", action: { command, ...expecting(expected) } }, site);
    this.#expected = expected;
  }

  /** What must be true once the action has settled. A second `.expect` adds to the first. */
  expect(...predicates: ExpectArguments): ExpectingAction {
    return new ExpectingAction(this.node.action.command, rawSiteOf(this.node), addExpected(this.#expected, predicates));
  }
}

export class Action extends ExpectingAction {
  /** Says why the action needs no proof of its own. */
  withoutExpectation(reason: string, ...extra: never[]): SettledAction {
    refuseExtra(".withoutExpectation", extra);
    const without_expectation = stringOf(".withoutExpectation", reason);
    return new SettledAction(
      { type: "action", action: { ...this.node.action, without_expectation } },
      rawSiteOf(this.node),
    );
  }
}

export class Loop extends Step<IR.StepOf<"repeat_until">> {
  readonly #expected: Expected | undefined;

  constructor(loop: IR.Payloads["repeat_until"], site: Site | undefined, expected?: Expected) {
    super({ type: "repeat_until", repeat_until: { ...loop, ...expecting(expected) } }, site);
    this.#expected = expected;
  }

  /** What must be true of the loop as a whole. */
  expect(...predicates: ExpectArguments): Loop {
    return new Loop(this.node.repeat_until, rawSiteOf(this.node), addExpected(this.#expected, predicates));
  }
}

const CALLEE = Symbol.for("button-heist.callee");

/** The definition that a call was made from. A call by path has none. */
export function calleeOf({ invoke }: IR.StepOf<"invoke">): Routine | undefined {
  return (invoke as { [CALLEE]?: Routine })[CALLEE];
}

export class Call extends Step<IR.StepOf<"invoke">> {
  readonly #expected: Expected | undefined;

  constructor(invoke: IR.Payloads["invoke"], callee: Routine | undefined, site: Site | undefined, expected?: Expected) {
    super(
      {
        type: "invoke",
        invoke: Object.defineProperty({ ...invoke, ...expecting(expected) }, CALLEE, { value: callee }),
      },
      site,
    );
    this.#expected = expected;
  }

  /** What must be true of the definition's whole body. */
  expect(...predicates: ExpectArguments): Call {
    const { node } = this;
    return new Call(node.invoke, calleeOf(node), rawSiteOf(node), addExpected(this.#expected, predicates));
  }
}

export class Wait extends Step<IR.StepOf<"wait">> {
  /** Steps to run if the wait times out. The wait then passes if they do. */
  else(steps: Steps, ...extra: never[]): Step {
    refuseExtra(".else", extra, LIST_STEPS);
    return new Step(
      { type: "wait", wait: { ...this.node.wait, else_body: toSteps(steps, ".else") } },
      rawSiteOf(this.node),
    );
  }
}

export const LIST_STEPS = "Put several steps in an array.";

export function toCase(
  predicate: unknown,
  steps: unknown,
  extra: unknown[],
): IR.Payloads["conditional"]["cases"][number] {
  refuseExtra("when", extra, LIST_STEPS);
  const test = toPredicate(predicate, "when");
  if (isStatePredicate(test)) return { predicate: test, body: toSteps(steps, "when") };
  const hint = "Use a state, such as exists, missing or count. To branch on a change, use waitFor(...).else(...).";
  refuse("invalid_argument", "when looks at the interface as it is, so it takes a state predicate.", hint);
}

export class Choice extends Step<IR.StepOf<"conditional">> {
  /** Another case. The first that holds runs. */
  when(predicate: StatePredicate, steps: Steps, ...extra: never[]): Choice {
    const cases = [...this.node.conditional.cases, toCase(predicate, steps, extra)];
    return new Choice({ type: "conditional", conditional: { cases } }, rawSiteOf(this.node));
  }

  /** Steps to run if no case holds. */
  else(steps: Steps, ...extra: never[]): Step {
    refuseExtra(".else", extra, LIST_STEPS);
    const choice = { ...this.node.conditional, else_body: toSteps(steps, ".else") };
    return new Step({ type: "conditional", conditional: choice }, rawSiteOf(this.node));
  }
}

export function isPlan(given: unknown): given is IR.Plan {
  return isOptions(given) && ("body" in given || "version" in given);
}

function stepHint(given: unknown): string {
  const kind = kindOf(given);
  if (kind === "predicate") return "Use waitFor(predicate), or put it in an action's .expect(...).";
  if (kind === "target" || kind === "check") return "Say what to do with it, as in activate(target).";
  if (kind === "definition") return "Call it, with parentheses.";
  if (given instanceof Promise) return "A body builds steps, and runs none of them: leave out async and await.";
  if (given === undefined) return "A body must return its steps: write (item) => [ ... ], with square brackets.";
  return 'A step is activate(label("Save")), waitFor(...) or the like.';
}

export function toSteps(given: unknown, recipient: string): IR.Step[] {
  const steps: IR.Step[] = [];
  let arrays = 0;
  function add(each: unknown, depth: number): void {
    if (Array.isArray(each)) {
      if (depth > limits.nesting || ++arrays > limits.parts)
        refuse("too_deep", "Arrays of steps nest too deep.", "Flatten them.");
      for (const inner of each) add(inner, depth + 1);
    } else if (kindOf(each) === "step") steps.push((each as Step).node);
    else if (isPlan(each)) steps.push(inline(each));
    else refuseArgument(recipient, "steps", each, stepHint(each));
    if (steps.length > limits.steps) refuseSteps();
  }
  add(given, 0);
  return steps;
}

/**
 * Makes a plan a step of another. One that was built inside a body may use that body's refs, so it is admitted
 * later with the whole.
 */
function inline(plan: IR.Plan): IR.Step {
  return Object.freeze({ type: "heist", heist: nestedPlans.has(plan) ? plan : admit(plan) });
}
