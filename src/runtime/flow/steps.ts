// What each kind of step does next, given what has just happened to it.
import { findDefinition } from "../../plan/definitions.ts";
import type { Payloads, Step } from "../../plan/model.ts";
import { printTarget } from "../../plan/print.ts";
import type { EventContext } from "../task/task.ts";
import { callBindings } from "./bind.ts";
import type { Frame, Transition, Signal } from "./frame.ts";
import { watchBody, endWith, goalFor, judgeBody } from "./goals.ts";
import { forEachElement, forEachString, repeatUntil } from "./loops.ts";

const passed: Transition = { end: "passed" };

function branch(frame: Frame, name: string, steps: readonly Step[] | undefined): Transition {
  return steps
    ? { run: { steps, path: `${frame.receipt.path}.${frame.step.type}.${name}`, scope: frame.scope } }
    : passed;
}

function wait(payload: Payloads["wait"], frame: Frame, signal: Signal, now: EventContext): Transition {
  if (signal.kind === "enter") return { task: goalFor(frame.scope, now, payload) };
  if (signal.kind !== "judged") return passed;
  const { failure, unmet, expired } = signal.verdict;
  if (!failure || !unmet) return endWith(signal.verdict);
  // `else` runs only if the wait's own timeout passed, and not that of the loop or heist around it.
  if (payload.else_body && now.at < frame.scope.deadline) return branch(frame, "else_body", payload.else_body);
  return {
    end: "failed",
    failure: expired ? { ...failure, kind: "timedOut", message: `${expired} ran out. ${failure.message}` } : failure,
  };
}

function conditional(
  { cases, else_body }: Payloads["conditional"],
  frame: Frame,
  signal: Signal,
  now: EventContext,
): Transition {
  if (signal.kind === "ran") return passed;
  if (signal.kind === "judged" && signal.verdict.failure) return endWith(signal.verdict);
  if (signal.kind === "judged" && signal.verdict.met)
    return branch(frame, `cases[${frame.iteration}].body`, cases[frame.iteration]?.body);
  if (signal.kind === "judged" && signal.verdict.unsearched) {
    const message = "A list couldn't be searched to its end, so no branch can be chosen.";
    return { end: "failed", failure: { kind: "timedOut", message } };
  }
  const scope = signal.kind === "judged" && signal.verdict.unmatchedScope;
  const warning = scope
    ? `The scope ${printTarget(scope)} matched nothing, so the absence within it didn't hold.`
    : frame.warning;
  const iteration = signal.kind === "enter" ? 0 : frame.iteration + 1;
  const next = cases[iteration];
  if (!next) return { ...branch(frame, "else_body", else_body), frame: { warning } };
  const task = { ...goalFor(frame.scope, now, next), probe: true };
  return { task, frame: { iteration, warning, awaits: "probe" } };
}

function invoke(payload: Payloads["invoke"], frame: Frame, signal: Signal, now: EventContext): Transition {
  if (signal.kind === "judged") return endWith(signal.verdict);
  if (signal.kind === "ran") return judgeBody(frame, payload.expectation, now);
  const plan = findDefinition(frame.scope.root, frame.scope.plan, payload.path);
  if (!plan) throw new Error(`There is no definition "${payload.path}".`);
  const scope = { ...frame.scope, plan, bindings: callBindings(plan, payload) };
  return {
    run: { steps: plan.body, path: `${frame.receipt.path}.invoke.body`, scope },
    frame: watchBody(payload.expectation, now),
  };
}

/** Whether the step reads the mirror as it starts, and so needs it current. */
export function readsInterface(step: Step): boolean {
  return (
    step.type === "for_each_element" ||
    step.type === "repeat_until" ||
    (step.type === "invoke" && !!step.invoke.expectation)
  );
}

/** `actions` counts the actions that the run has sent. */
export function nextTransition(frame: Frame, signal: Signal, now: EventContext, actions: number): Transition {
  const { step, scope } = frame;
  if (signal.kind === "failed" && step.type !== "repeat_until") return { end: "failed" };
  switch (step.type) {
    case "action":
      if (signal.kind === "judged") return endWith(signal.verdict);
      return {
        task: { ...goalFor(scope, now, step.action.expectation, step.action.command), command: step.action.command },
      };
    case "wait":
      return wait(step.wait, frame, signal, now);
    case "conditional":
      return conditional(step.conditional, frame, signal, now);
    case "for_each_string":
      return forEachString(step.for_each_string, frame, signal);
    case "for_each_element":
      return forEachElement(step.for_each_element, frame, signal, now);
    case "repeat_until":
      return repeatUntil(step.repeat_until, frame, signal, now, actions);
    case "warn":
      return { end: "passed", warning: step.warn.message };
    case "fail":
      return { end: "failed", failure: { kind: "explicitFailure", message: step.fail.message } };
    case "heist": {
      const path = frame.receipt.path === "$" ? "$.body" : `${frame.receipt.path}.heist.body`;
      return signal.kind === "enter"
        ? { run: { steps: step.heist.body, path, scope: { ...scope, root: step.heist, plan: step.heist } } }
        : passed;
    }
    case "invoke":
      return invoke(step.invoke, frame, signal, now);
  }
}
