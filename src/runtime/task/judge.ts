import type { HiddenNode } from "../../protocol/node.ts";
import type { Failure } from "../receipt.ts";
import { describe } from "../explain/describe.ts";
import { explainMiss } from "../explain/miss.ts";
import { explainUnmet } from "../explain/unmet.ts";
import { holds, everyPart } from "../watch/watch.ts";
import { attempt, collapse } from "./act.ts";
import { predicatesIn } from "./input.ts";
import { isStillOpen, locate } from "./locate.ts";
import { provesOnlyAbsence, scan, surveyFor } from "./survey.ts";
import { ask, fail, idle, type EventContext, type Progress, provesAbsence, settle, type Task } from "./task.ts";

/** How long the app has to answer once a deadline has passed. */
export const GRACE_MS = 800;

export function isMet(task: Task, now: EventContext): boolean {
  return !task.watch || holds(task.watch, now.mirror, task.survey?.found);
}

/** A `never` that has been broken stays broken, so there is nothing to wait for. */
export function isBroken({ watch }: Task): boolean {
  const broken = (part: NonNullable<Task["watch"]>): boolean =>
    part.type === "all" ? part.parts.some(broken) : part.type === "never" && part.part.seen;
  return watch !== undefined && broken(watch);
}

/** When the longest `never(..., { for })` has been watched for long enough. */
export function windowEnd({ watch, began }: Task): number {
  const windows = watch ? everyPart(watch).map((part) => (part.type === "never" ? part.forMs : 0)) : [];
  return (began?.at ?? 0) + Math.max(0, ...windows);
}

function isChoosing({ goal, choice }: Task): boolean {
  return goal.command?.type === "choose" && choice?.picked === undefined;
}

function pass(task: Task, now: EventContext): Progress {
  const needsAllRows = provesAbsence(task) || predicatesIn(task.goal.predicate).some(({ type }) => type === "count");
  if (task.survey?.end === "bounded" && needsAllRows) {
    return fail(task, {
      kind: "timedOut",
      message: "A list couldn't be searched to its end, so this can't be proved.",
    });
  }
  if (provesOnlyAbsence(task)) {
    const { mirror } = now;
    const frames = mirror.resolve(mirror.lookUp("unreadable", (node) => (node.unreadable ? 1 : undefined), 1));
    const frame = frames.find(({ id }) => mirror.isExposed(id));
    if (frame) {
      const message = `Absence can't be proved: the agent can't read the frame ${describe(frame)}. Expect something that does happen as well.`;
      return fail(task, { kind: "unsupported", message });
    }
  }
  return { task, verdict: { met: true } };
}

function untrue(task: Task): Progress {
  return { task, verdict: { met: false, unsearched: task.survey?.end === "bounded" } };
}

/** The app has settled: finish, or say what the verdict still needs. */
export function judge(task: Task, now: EventContext): Progress {
  const { command, probe } = task.goal;
  if (command && isChoosing(task)) return attempt(task, command, now);
  if (task.choice && isStillOpen(now.mirror, task.choice)) return collapse(task, now);
  if (isBroken(task)) return probe ? { task, verdict: { met: false } } : conclude(task, now, []);
  if (isMet(task, now)) {
    if (command && now.job.lingerMs && !task.lingered) {
      const withinMs = Math.max(0, Math.min(now.job.lingerMs, task.deadline - now.at));
      return ask({ ...task, lingered: true }, now, "settling", { type: "settle", strictness: "exhaustive", withinMs });
    }
    // Only a step that acted has timers of its own.
    if (provesOnlyAbsence(task) && !task.exhaustive && (command || task.goal.watch))
      return settle({ ...task, exhaustive: true }, now);
    if (now.at < windowEnd(task)) return idle(task, "watching", windowEnd(task));
  }
  const survey = surveyFor(task, now.mirror);
  if (survey) return scan(task, survey, now);
  if (isMet(task, now)) return pass(task, now);
  return probe ? untrue(task) : idle(task, "watching");
}

export function expire(task: Task, now: EventContext): Progress {
  return ask({ ...task, expiredIn: task.phase }, now, "closing", { type: "pending" }, now.at + GRACE_MS);
}

function timedOut(task: Task, what: string): Progress {
  return fail(task, { kind: "timedOut", message: `${task.goal.limit} ran out ${what}.` });
}

/** Whether the app had answered every request when the deadline passed. */
function wasIdle({ phase, expiredIn = phase, coveredBy }: Task): boolean {
  return expiredIn === "seeking" || expiredIn === "watching" || coveredBy !== undefined;
}

/** The deadline has passed, and the app has said what is still open. */
export function close(task: Task, now: EventContext): Progress {
  const unsent = task.goal.command && (!task.began || isChoosing(task));
  if (!unsent && task.goal.command && !task.acted) return timedOut(task, "in the middle of the action");
  if (!task.began && !unsent) return timedOut(task, "before the app had an interface");
  const open = (task.pending?.length ?? 0) > 0;
  if (!unsent && !isBroken(task)) {
    if (open && provesAbsence(task)) return timedOut(task, "with work still open, so absence can't be proved");
    if (task.survey?.scrolled && !task.survey.end) return timedOut(task, "before a list was searched to its end");
    const met = isMet(task, now);
    if (met || task.goal.probe) {
      const survey = surveyFor(task, now.mirror);
      if (met && now.at < windowEnd(task)) return timedOut(task, "before absence was proved");
      if (!survey) return met ? pass(task, now) : untrue(task);
      if (task.survey) return timedOut(task, "before a list was searched to its end");
      // There is no time to search, but one question shows whether there is a list to search at all.
      return ask({ ...task, survey }, now, "closing", { type: "scan", scopes: survey.scopes }, now.at + GRACE_MS);
    }
  }
  return ask(task, now, "explaining", { type: "hidden" }, now.at + GRACE_MS);
}

/** The app gave no answer after the deadline. Nothing passes on that. */
export function giveUp(task: Task, now: EventContext): Progress {
  const explained = task.phase === "explaining" || (wasIdle(task) && !(task.began && isMet(task, now)));
  return explained ? conclude(task, now, []) : timedOut(task, "and the app isn't answering: it may be stuck in a loop");
}

/** The run was stopped. A test that times out before its step does still learns what the step was waiting for. */
export function interrupt(task: Task, stop: Failure, now: EventContext): Progress {
  const waiting = wasIdle(task) && !(task.began && isMet(task, now));
  const exact = waiting ? conclude(task, now, []).verdict?.failure : undefined;
  if (!exact) return fail(task, stop);
  const kind = stop.kind === "timedOut" && task.goal.command ? exact.kind : stop.kind;
  return fail(task, { ...exact, kind, message: `${exact.message} ${stop.message}` });
}

/** Fails with the most exact kind that the evidence gives. */
export function conclude(task: Task, now: EventContext, hidden: readonly HiddenNode[]): Progress {
  const { command } = task.goal;
  if (command && (!task.began || isChoosing(task))) {
    const found = locate(now.mirror, command, task.choice);
    if (found.kind !== "found") return fail(task, explainMiss(now.mirror, command, found, hidden));
    if (task.coveredBy === undefined) {
      const { disabled: message } = task;
      return message
        ? fail(task, { kind: "elementDisabled", message })
        : timedOut(task, "before the action could be sent");
    }
    return fail(task, {
      kind: "elementCovered",
      message: `${found.node ? describe(found.node) : "The point"} is covered by ${task.coveredBy}.`,
    });
  }
  if (!task.watch) return timedOut(task, "before the app settled");
  const failure = explainUnmet(task.watch, now.mirror, { hidden, unrendered: task.survey?.found, log: task.log });
  return {
    task,
    verdict: {
      met: false,
      failure,
      unmet: true,
      expired: task.expiredIn && !isBroken(task) ? task.goal.limit : undefined,
    },
  };
}
