import { bindText } from "../../plan/bind.ts";
import { toMilliseconds } from "../../plan/limits.ts";
import type { Bindings, Payloads, Step, Target } from "../../plan/model.ts";
import { printTarget } from "../../plan/print.ts";
import { describeTime } from "../explain/describe.ts";
import { explainUnmet } from "../explain/unmet.ts";
import type { Mirror } from "../mirror.ts";
import { findAll, shapeOf, targetOf } from "../resolve.ts";
import { withoutNamesakes } from "../subject.ts";
import type { EventContext } from "../task/task.ts";
import { holds, startWatch } from "../watch/watch.ts";
import type { Frame, Transition, Scope, Signal } from "./frame.ts";
import { watchBody, endWith, goalFor, judgeBody } from "./goals.ts";

function iterate(
  frame: Frame,
  iteration: number,
  steps: readonly Step[],
  scope: Scope,
  also?: Partial<Frame>,
): Transition {
  const path = `${frame.receipt.path}.${frame.step.type}.iterations[${iteration}].body`;
  return { run: { steps, path, scope }, frame: { ...also, iteration } };
}

function extended(scope: Scope, more: Partial<Bindings>): Scope {
  const { texts, targets } = scope.bindings;
  return { ...scope, bindings: { texts: { ...texts, ...more.texts }, targets: { ...targets, ...more.targets } } };
}

export function forEachString(loop: Payloads["for_each_string"], frame: Frame, signal: Signal): Transition {
  const iteration = signal.kind === "enter" ? 0 : frame.iteration + 1;
  const value = loop.values[iteration];
  if (value === undefined) return { end: "passed" };
  const texts = { [loop.parameter]: bindText(value, frame.scope.bindings) };
  return iterate(frame, iteration, loop.body, extended(frame.scope, { texts }));
}

/**
 * Excludes text that merely has a control's name from a loop's matches, so that it is no item and doesn't shift
 * the ordinals.
 */
function narrowed(mirror: Mirror, matching: Target): Target {
  const all = findAll(mirror, matching);
  const kept = withoutNamesakes(all);
  const shape = shapeOf(matching);
  const roles = new Set(all.filter((node) => !kept.includes(node)).map(({ role }) => role));
  const checks = [...roles].map((value) => ({ kind: "exclude", check: { kind: "role", value } }) as const);
  return checks.length > 0 ? targetOf({ ...shape, checks: [...shape.checks, ...checks] }) : matching;
}

export function forEachElement(
  loop: Payloads["for_each_element"],
  frame: Frame,
  signal: Signal,
  { mirror }: EventContext,
): Transition {
  const matching = narrowed(mirror, loop.matching);
  const ids = mirror.inReadingOrder(findAll(mirror, matching)).map(({ id }) => id);
  const [iteration, items] = signal.kind === "enter" ? [0, ids] : [frame.iteration + 1, frame.items ?? []];
  if (items.length > loop.limit) {
    const expected = `at most ${loop.limit} elements for ${printTarget(loop.matching)}`;
    return {
      end: "failed",
      failure: {
        kind: "ambiguousTarget",
        expected,
        message: `${items.length} match. Narrow the target, or raise the limit.`,
      },
    };
  }
  const left = items.slice(iteration);
  const [id] = left;
  if (id === undefined)
    return { end: "passed", ...(iteration === 0 && { warning: "Nothing matched, so the body never ran." }) };
  // If the app has rebuilt or recycled its nodes, their ids are no help, and the remaining items are taken to be the
  // last matches.
  const ordinal = left.every((other) => ids.includes(other)) ? ids.indexOf(id) : Math.max(0, ids.length - left.length);
  const shape = shapeOf(matching);
  const targets = { [loop.parameter]: targetOf({ ...shape, ordinal: shape.ordinal ?? ordinal }) };
  return iterate(frame, iteration, loop.body, extended(frame.scope, { targets }), { items });
}

export function repeatUntil(
  loop: Payloads["repeat_until"],
  frame: Frame,
  signal: Signal,
  now: EventContext,
  actions: number,
): Transition {
  const ms = toMilliseconds(loop.timeout);
  const deadline = frame.receipt.startMs + ms;
  const scope =
    deadline < frame.scope.deadline
      ? { ...frame.scope, deadline, limit: `The loop's ${describeTime(ms)}` }
      : frame.scope;
  const until = frame.until ?? startWatch(loop.predicate, now.mirror);
  const again = (iteration: number, also?: Partial<Frame>): Transition =>
    iterate(frame, iteration, loop.body, scope, { ...also, actionsBefore: actions });
  const probe = (awaits: "probe" | "change"): Transition => {
    // A probe isn't held to the loop's deadline, since a body that ends right on the deadline still has to be judged.
    const goal = goalFor(awaits === "change" ? scope : frame.scope, now, {
      predicate: loop.predicate,
      timeout: awaits === "change" ? loop.timeout : undefined,
    });
    return { task: { ...goal, watch: until, probe: true, afterChange: awaits === "change" }, frame: { awaits } };
  };
  const ranOut = (): Transition => {
    const failure = explainUnmet(until, now.mirror, { hidden: [], deltas: undefined });
    const message = `${scope.limit} ran out. ${failure.message}`.trim();
    return { end: "failed", failure: { ...failure, kind: "timedOut", message } };
  };

  switch (signal.kind) {
    case "enter":
      return again(0, { until, ...watchBody(loop.expectation, now) });
    case "ran":
      return probe("probe");
    case "failed": {
      const { kind } = signal.failure;
      const unneeded = signal.step.type === "action" && (kind === "elementNotFound" || kind === "elementDisabled");
      // If the predicate holds already, a missing or disabled control is no failure: "Load more" goes when all is
      // loaded.
      if (unneeded && holds(until, now.mirror)) {
        const transition = probe("probe");
        return { ...transition, frame: { ...transition.frame, done: frame.done?.rest } };
      }
      return now.at >= scope.deadline && (kind === "timedOut" || kind === "expectationUnmet")
        ? ranOut()
        : { end: "failed" };
    }
    case "judged":
      if (signal.verdict.failure || frame.awaits === "expectation") return endWith(signal.verdict);
      if (signal.verdict.met) return judgeBody(frame, loop.expectation, now);
      if (now.at >= scope.deadline) return ranOut();
      // A body that sent no action would do the same again, so the loop first waits for the interface to change.
      return frame.awaits === "probe" && frame.actionsBefore === actions ? probe("change") : again(frame.iteration + 1);
  }
}
