// The verdict of a task whose app has settled.
import { describe } from "../explain/describe.ts";
import { isFatal } from "../errors.ts";
import { toArray } from "../list.ts";
import { unreadWithin } from "../watch/absence.ts";
import { conjuncts, everyPart, holds, isBreached, type Watch } from "../watch/watch.ts";
import { explainUnmet } from "../explain/unmet.ts";
import type { HiddenNode } from "../../protocol/node.ts";
import { attempt, collapse } from "./act.ts";
import { needsSecondActivation, whyUnset } from "./checked.ts";
import {
  closedOverlay,
  isBareAbsence,
  isCounting,
  neededListSearch,
  provesOnlyAbsence,
  searchLists,
} from "./list-search.ts";
import { findLoadingList } from "./loading-lists.ts";
import { isStillOpen } from "./locate.ts";
import { ask, fail, idle, isOverdue, provesAbsence, settle, withAction } from "./phases.ts";
import type { EventContext, Progress, Task } from "./task.ts";

export function isMet({ goal, action, watch, listSearch, baseline }: Task, now: EventContext): boolean {
  if (whyUnset(goal.command, action.subject, now.mirror)) return false;
  if (!watch) return true;
  return holds(watch, now.mirror, listSearch?.found) && !findLoadingList(baseline?.lists ?? [], watch, now.mirror);
}

/** A `never` that has been broken stays broken, so there is nothing to wait for. */
export function isBroken({ watch }: Task): boolean {
  return watch !== undefined && conjuncts(watch).some(isBreached);
}

/** The time at which the longest `never(..., { for })` has been watched for long enough. */
export function windowEnd({ watch, baseline }: Task): number {
  const windows = watch ? everyPart(watch).map((part) => (part.type === "never" ? part.forMs : 0)) : [];
  return (baseline?.at ?? 0) + Math.max(0, ...windows);
}

/** Whether the command is a `choose` that has yet to pick its option. */
export function isChoosing({ goal, action }: Task): boolean {
  return goal.command?.type === "choose" && action.choice?.picked === undefined;
}

/** Why an absence that holds still proves nothing, if it doesn't. */
function whyUnproved({ watch, listSearch, errors }: Task, { mirror, job }: EventContext): string | undefined {
  if (listSearch && closedOverlay(listSearch, mirror)) {
    return "The overlay closed when a virtualised list was scrolled to search its rows. Give the target a scope that leaves the list out, with within(...).";
  }
  const absences = watch ? everyPart(watch).filter(isBareAbsence) : [];
  if (absences.length === 0) return undefined;
  const unread = absences.map(({ source }) => unreadWithin(source, mirror)).find(Boolean);
  if (unread) {
    return `Absence can't be proved: the agent can't read the content of ${describe(unread)}. Give the target a scope that leaves it out, with within(...).`;
  }
  const crashed = mirror.size === 0 && toArray(errors).some((error) => isFatal({ ...error, origin: "step" }, job));
  return crashed ? "Absence can't be proved on a screen that is blank after an error." : undefined;
}

/** The predicate holds. The step passes, unless part of the interface couldn't be read. */
export function pass(task: Task, now: EventContext): Progress {
  const needsAllRows = provesAbsence(task) || (task.watch && everyPart(task.watch).some(isCounting));
  if (task.listSearch?.end === "bounded" && needsAllRows) {
    return fail(task, {
      kind: "timedOut",
      message: "A list couldn't be searched to its end, so this can't be proved.",
    });
  }
  const message = whyUnproved(task, now);
  return message ? fail(task, { kind: "unsupported", message }) : { task, verdict: { met: true } };
}

/** The answer of a probe whose predicate isn't true. */
export function answerNo(task: Task): Progress {
  const [unmatchedScope] = task.watch ? conjuncts(task.watch).flatMap((part) => part.unmatchedScopes) : [];
  return { task, verdict: { met: false, unsearched: task.listSearch?.end === "bounded", unmatchedScope } };
}

/** Fails the task because its predicate isn't true. `hidden` helps to say why. */
export function failUnmet(task: Task, watch: Watch, now: EventContext, hidden: readonly HiddenNode[]): Progress {
  const loading = findLoadingList(task.baseline?.lists ?? [], watch, now.mirror);
  const evidence = { hidden, unrendered: task.listSearch?.found, deltas: task.deltas, loading };
  const failure = explainUnmet(watch, now.mirror, evidence);
  const expired = isOverdue(task.phase) && !isBroken(task) ? task.goal.limit : undefined;
  const note = task.action.input?.acted?.note;
  const explained = note ? { ...failure, message: `${failure.message} ${note}` } : failure;
  return { task, verdict: { met: false, failure: explained, unmet: true, expired } };
}

/** What a task whose predicate holds must still wait for, if anything. */
function waitLonger(task: Task, now: EventContext): Progress | undefined {
  const { goal, waitedFor } = task;
  const { lateOutcomeMs } = now.job;
  if (goal.command && lateOutcomeMs && !waitedFor.lateOutcomes) {
    const withinMs = Math.max(0, Math.min(lateOutcomeMs, task.deadline - now.at));
    const next: Task = { ...task, waitedFor: { ...waitedFor, lateOutcomes: true } };
    return ask(next, now, { name: "settling" }, { type: "settle", strictness: "exhaustive", withinMs });
  }
  // Only a step that acted, by a command or through its body, has work of its own to follow.
  if (provesOnlyAbsence(task) && !waitedFor.allOwnWork && (goal.command || goal.watch)) {
    return settle({ ...task, waitedFor: { ...waitedFor, allOwnWork: true } }, now);
  }
  return now.at < windowEnd(task) ? idle(task, { name: "watching", until: windowEnd(task) }) : undefined;
}

/** The app has settled. This gives the verdict, or asks for what the verdict still needs. */
export function judge(task: Task, now: EventContext): Progress {
  const { command, probe } = task.goal;
  const { choice } = task.action;
  if (command && isChoosing(task)) return attempt(task, command, now);
  if (choice && isStillOpen(now.mirror, choice)) return collapse(task, choice, now);
  if (command && !task.action.repeated && needsSecondActivation(command, task.action.subject, now.mirror)) {
    return attempt(withAction(task, { repeated: true }), command, now);
  }
  if (task.watch && isBroken(task)) {
    return probe ? { task, verdict: { met: false } } : failUnmet(task, task.watch, now, []);
  }
  const met = isMet(task, now);
  const waiting = met ? waitLonger(task, now) : undefined;
  if (waiting) return waiting;
  const search = neededListSearch(task, now.mirror);
  if (search) return searchLists(task, search, now);
  if (met) return pass(task, now);
  return probe ? answerNo(task) : idle(task, { name: "watching" });
}
