import { defaultTimeouts, toMilliseconds } from "../../plan/limits.ts";
import type { Command, Expectation, Predicate } from "../../plan/model.ts";
import { describeTime } from "../explain/describe.ts";
import { predicatesIn } from "../task/input.ts";
import type { Goal, EventContext, Verdict } from "../task/task.ts";
import { holds, startWatch } from "../watch/watch.ts";
import type { Frame, Transition, Scope } from "./frame.ts";

/** These actions load a page, so they get the time of a new screen whatever they expect. */
const NAVIGATIONS: ReadonlySet<Command["type"] | undefined> = new Set(["open", "reload", "back", "forward"]);

function defaultTimeout(predicate: Predicate | undefined, command: Command | undefined): number {
  const parts = predicatesIn(predicate);
  const forbidden = parts.flatMap((part) => (part.type === "never" ? predicatesIn(part.predicate) : []));
  const screen = parts.some((part) => part.type === "changed" && part.scope === "screen" && !forbidden.includes(part));
  const window = Math.max(0, ...parts.map((part) => (part.type === "never" ? (part.for ?? 0) : 0)));
  return (screen || NAVIGATIONS.has(command?.type) ? defaultTimeouts.screenChange : defaultTimeouts.step) + window;
}

/**
 * The predicate of an expectation. An empty `all` counts as none: a CLI command uses one to give a bare action a
 * timeout.
 */
export function predicateOf(expectation: Partial<Expectation> | undefined): Predicate | undefined {
  const predicate = expectation?.predicate;
  return predicate?.type === "all" && predicate.predicates.length === 0 ? undefined : predicate;
}

/**
 * The goal of a task. Its deadline is the step's own timeout, or that of the loop or heist around it if that comes
 * first.
 */
export function goalFor(
  scope: Scope,
  now: EventContext,
  expectation: Partial<Expectation> | undefined,
  command?: Command,
): Goal {
  const predicate = predicateOf(expectation);
  const ms = toMilliseconds(expectation?.timeout ?? defaultTimeout(predicate, command));
  const own = now.at + ms <= scope.deadline;
  return {
    predicate,
    settle: expectation?.settle,
    deadline: own ? now.at + ms : scope.deadline,
    latest: scope.deadline,
    limit: own ? `The step's ${describeTime(ms)}` : scope.limit,
  };
}

export function endWith({ failure }: Verdict): Transition {
  return failure ? { end: "failed", failure } : { end: "passed" };
}

/** Starts to watch an expectation that covers a whole body. */
export function watchBody(expectation: Expectation | undefined, now: EventContext): Partial<Frame> {
  const expect = expectation && startWatch(expectation.predicate, now.mirror);
  return expect ? { expect, held: holds(expect, now.mirror) } : {};
}

/** The body has run: prove the expectation that covers it, if there is one. */
export function judgeBody(frame: Frame, expectation: Expectation | undefined, now: EventContext): Transition {
  if (!expectation) return { end: "passed" };
  const task = { ...goalFor(frame.scope, now, expectation), watch: frame.expect, held: frame.held };
  return { task, frame: { awaits: "expectation", expect: undefined, until: undefined } };
}
