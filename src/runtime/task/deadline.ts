// The verdict of a task that ran out of time, or whose run was stopped.
import type { HiddenNode } from "../../protocol/node.ts";
import { describe } from "../explain/describe.ts";
import { explainMiss } from "../explain/miss.ts";
import type { Failure } from "../receipt.ts";
import { whyUnset } from "./checked.ts";
import { answerNo, failUnmet, isBroken, isChoosing, isMet, pass, windowEnd } from "./judge.ts";
import { neededListSearch, scanOf } from "./list-search.ts";
import { locate } from "./locate.ts";
import { ask, fail, isOverdue, provesAbsence } from "./phases.ts";
import type { EventContext, OverduePhase, Progress, Task } from "./task.ts";

/** How long the app has to answer each question once the deadline has passed. */
export const GRACE_MS = 800;

/** Whether the agent had answered every request when time ran out. `covered` counts as an answer. */
function wasIdle({ phase, action }: Task): boolean {
  if (action.obstacle?.kind === "covered") return true;
  return isOverdue(phase) ? phase.wasIdle : phase.name === "awaitingElement" || phase.name === "watching";
}

/** Whether the task was only waiting for an element or an outcome, so that we can say which. */
function wasWaitingInVain(task: Task, now: EventContext): boolean {
  return wasIdle(task) && !(task.baseline && isMet(task, now));
}

function isUnsent(task: Task): boolean {
  return task.goal.command !== undefined && (!task.baseline || isChoosing(task) || task.action.missed === true);
}

function timedOut(task: Task, what: string): Progress {
  return fail(task, { kind: "timedOut", message: `${task.goal.limit} ran out ${what}.` });
}

/** The deadline has passed. The verdict depends on whether the app still has work open. */
export function expire(task: Task, now: EventContext): Progress {
  const { phase } = task;
  const { name } = phase;
  // The app has settled, and the request that is out will show whether there is a list to search at all.
  if (name === "searchingLists" && !phase.search.scrolled) {
    return { task: { ...task, phase: { ...phase, name: "askingForLists", until: now.at + GRACE_MS, wasIdle: false } } };
  }
  const idle = name === "awaitingElement" || name === "watching";
  return ask(task, now, { name: "askingOpenWork", until: now.at + GRACE_MS, wasIdle: idle }, { type: "pending" });
}

/** The deadline has passed, and the agent has said what work is still open. */
export function judgeOverdue(task: Task, phase: OverduePhase, now: EventContext): Progress {
  const { goal, baseline, action, listSearch } = task;
  const overdue = { until: now.at + GRACE_MS, wasIdle: phase.wasIdle };
  const explain = (): Progress => ask(task, now, { name: "askingHidden", ...overdue }, { type: "hidden" });
  if (isUnsent(task)) return explain();
  if (goal.command && !action.input?.acted) {
    return timedOut(
      task,
      goal.command.type === "step" ? "before its function returned" : "in the middle of the action",
    );
  }
  if (!baseline) return timedOut(task, "before the app had an interface");
  if (isBroken(task)) return explain();
  if (task.openWork?.length && provesAbsence(task)) {
    return timedOut(task, "with work still open, so absence can't be proved");
  }
  if (listSearch?.scrolled && !listSearch.end) return timedOut(task, "before a list was searched to its end");
  const met = isMet(task, now);
  if (!met && !goal.probe) return explain();
  if (met && now.at < windowEnd(task)) return timedOut(task, "before absence was proved");
  const search = neededListSearch(task, now.mirror);
  if (!search) return met ? pass(task, now) : answerNo(task);
  if (listSearch) return timedOut(task, "before a list was searched to its end");
  // There is no time to search, but one request shows whether there is a list to search at all.
  const asking = { name: "askingForLists", search, ...overdue } as const;
  return ask({ ...task, listSearch: search }, now, asking, scanOf(search, now.mirror));
}

/** Fails with the most exact kind that the evidence gives. */
export function explainFailure(task: Task, now: EventContext, hidden: readonly HiddenNode[]): Progress {
  const { command } = task.goal;
  if (!command || !isUnsent(task)) {
    const unset = whyUnset(command, task.action.subject, now.mirror);
    if (unset) return fail(task, unset);
    return task.watch ? failUnmet(task, task.watch, now, hidden) : timedOut(task, "before the app settled");
  }
  const { choice, obstacle } = task.action;
  const found = locate(now.mirror, command, choice);
  if (found.kind !== "found") {
    const miss = explainMiss(now.mirror, command, found, hidden);
    const caveat = task.action.searchUnfinished ? " A list wasn't searched to its end, so it may be further on." : "";
    return fail(task, { ...miss, message: miss.message + caveat });
  }
  if (!obstacle) return timedOut(task, "before the action could be sent");
  if (obstacle.kind === "disabled") return fail(task, { kind: "elementDisabled", message: obstacle.reason });
  const message = `${found.node ? describe(found.node) : "The point"} is covered by ${obstacle.by}.`;
  return fail(task, { kind: "elementCovered", message });
}

/** The agent gave no answer after the deadline. The step fails, even if its predicate holds. */
export function giveUp(task: Task, now: EventContext): Progress {
  return task.phase.name === "askingHidden" || wasWaitingInVain(task, now)
    ? explainFailure(task, now, [])
    : timedOut(task, "and the app isn't answering: it may be stuck in a loop");
}

/** The run was stopped. A test that times out before its step does still learns what the step was waiting for. */
export function interrupt(task: Task, stop: Failure, now: EventContext): Progress {
  const exact = wasWaitingInVain(task, now) ? explainFailure(task, now, []).verdict?.failure : undefined;
  if (!exact) return fail(task, stop);
  const kind = stop.kind === "timedOut" && task.goal.command ? exact.kind : stop.kind;
  return fail(task, { ...exact, kind, message: `${exact.message} ${stop.message}` });
}
