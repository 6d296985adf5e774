// The transitions and questions that all parts of a task share.
import type { Ask, Strictness } from "../../protocol/messages.ts";
import type { Failure } from "../receipt.ts";
import { isAbsence } from "../watch/absence.ts";
import { predicatesIn } from "./input.ts";
import type { ActionState, EventContext, OverduePhase, Phase, Progress, Task } from "./task.ts";

type WithoutRequest<Each> = Each extends { readonly request: number } ? Omit<Each, "request"> : never;

/** Sends a request, and enters the phase that waits for its answer. */
export function ask(task: Task, now: EventContext, phase: WithoutRequest<Phase>, request: Ask): Progress {
  return { task: { ...task, phase: { ...phase, request: now.index } }, ask: request };
}

/** Enters a phase that waits only for the interface to change or for time to pass. */
export function idle(task: Task, phase: Exclude<Phase, { readonly request: number }>): Progress {
  return { task: { ...task, phase } };
}

export function fail(task: Task, failure: Failure): Progress {
  return { task, verdict: { met: false, failure } };
}

export function withAction(task: Task, changes: Partial<ActionState>): Task {
  return { ...task, action: { ...task.action, ...changes } };
}

export function isOverdue(phase: Phase): phase is OverduePhase {
  return "wasIdle" in phase;
}

/** When the task has to be woken if nothing else happens. */
export function alarmOf({ phase, deadline }: Task): number {
  if (isOverdue(phase)) return phase.until;
  return "until" in phase ? Math.min(phase.until ?? Infinity, deadline) : deadline;
}

export function provesAbsence({ goal }: Task): boolean {
  return predicatesIn(goal.predicate).some(isAbsence);
}

/** Whether the task expects a change that a rollback would leave unmet. */
function provesLastingChange({ goal }: Task): boolean {
  const changes = predicatesIn(goal.predicate).filter(({ type }) => type === "disappeared" || type === "updated");
  return changes.length > 0 || goal.command?.type === "setChecked";
}

export function strictnessOf(task: Task): Strictness {
  if (task.waitedFor.allOwnWork) return "exhaustive";
  return provesAbsence(task) ? "absence" : provesLastingChange(task) ? "lasting" : "outcome";
}

/** The terms of settling, which `act` and `settle` both carry. */
export function settlingTerms(
  task: Task,
  now: EventContext,
  strictness = strictnessOf(task),
): { strictness: Strictness; withinMs: number } {
  return { strictness, withinMs: Math.max(0, task.deadline - now.at) };
}

export function settle(task: Task, now: EventContext): Progress {
  return ask(task, now, { name: "settling" }, { type: "settle", ...settlingTerms(task, now) });
}
