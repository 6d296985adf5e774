import type { Reply, Timing } from "../../protocol/messages.ts";
import { sceneOf } from "../effects.ts";
import { fieldsInstead } from "../explain/miss.ts";
import { subjectFindings } from "../findings/controls.ts";
import { append } from "../list.ts";
import type { Delta } from "../mirror.ts";
import type { HistoryEvent } from "../receipt.ts";
import { holds, observe, startWatch } from "../watch/watch.ts";
import { attempt, open, prepare, scanFor } from "./act.ts";
import { close, conclude, expire, giveUp, interrupt, isBroken, isMet, judge, windowEnd } from "./judge.ts";
import { locate } from "./locate.ts";
import { recount, scan, surveyFor, tally } from "./survey.ts";
import {
  ask,
  fail,
  type Goal,
  idle,
  type EventContext,
  type Progress,
  provesAbsence,
  settle,
  type Task,
} from "./task.ts";

/** Takes the baseline: change predicates and the step's effects read from here. */
function begin(task: Task, now: EventContext): Task {
  if (task.began) return task;
  const { command, predicate, watch: covering } = task.goal;
  const watch = task.watch ?? (predicate && startWatch(predicate, now.mirror));
  const held = covering ? (task.goal.held ?? false) : watch !== undefined && holds(watch, now.mirror);
  const noted = command && task.subject && subjectFindings(now.mirror, command, task.subject);
  const next = { ...task, watch, noted, began: { at: now.at, index: now.index + 1, scene: sceneOf(now.mirror), held } };
  return { ...next, deadline: Math.min(Math.max(task.deadline, windowEnd(next)), task.goal.latest) };
}

/** `settled` says that the mirror is current and that the app was quiet a moment ago. */
export function startTask(goal: Goal, now: EventContext, settled: boolean): Progress {
  const task: Task = {
    goal,
    phase: "syncing",
    deadline: goal.deadline,
    searches: 0,
    watch: goal.watch,
    log: undefined,
  };
  if (now.at >= goal.deadline)
    return fail(task, { kind: "timedOut", message: `${goal.limit} ran out before this step.` });
  if (goal.command) return settled ? attempt(task, goal.command, now) : open(task, goal.command, now);
  if (!settled) return ask(task, now, "syncing", { type: "sync" });
  if (goal.afterChange) return idle(begin(task, now), "watching");
  // Absence is proved under stricter terms than the last step may have settled on.
  return provesAbsence(task) && !goal.probe ? settle(begin(task, now), now) : judge(begin(task, now), now);
}

function onPatch(earlier: Task, delta: Delta, now: EventContext): Progress {
  const counts = earlier.began !== undefined && delta.cause === undefined;
  const watch = earlier.watch && observe(earlier.watch, delta, now.mirror);
  const outdated = counts && delta.changes.length > 0 && earlier.phase === "watching";
  const seen = {
    ...earlier,
    watch,
    log: counts ? append(earlier.log, delta) : earlier.log,
    aside: earlier.began && !counts ? append(earlier.aside, delta) : earlier.aside,
    survey: outdated ? undefined : earlier.survey,
  };
  const met = isMet(seen, now);
  const task = { ...seen, metAt: met ? (earlier.metAt ?? now.at) : undefined };
  const { command } = task.goal;
  if (task.phase === "seeking" && command) {
    const worthALook =
      (!delta.cause && delta.changes.length > 0) || locate(now.mirror, command, task.choice).kind === "found";
    return worthALook ? prepare(task, now) : { task };
  }
  if (task.phase !== "watching") return { task };
  if (task.goal.afterChange && delta.changes.length > 0) return settle(task, now);
  const inWindow = met && now.at < windowEnd(task);
  return !inWindow && (met || isBroken(task) || (outdated && surveyFor(task, now.mirror)))
    ? settle(task, now)
    : { task };
}

function onScanned(task: Task, reply: Extract<Reply, { type: "scanned" }>, now: EventContext): Progress {
  if ((task.phase === "surveying" || task.phase === "closing") && task.survey) {
    const survey = tally(task.survey, reply, now.mirror);
    if (task.phase === "closing") {
      return close({ ...task, survey: survey.scrolled ? { ...survey, end: undefined } : survey }, now);
    }
    if (!survey.end) return scan(task, survey, now);
    return survey.scrolled
      ? ask({ ...task, survey }, now, "settling", { type: "endScan", restore: true })
      : judge({ ...task, survey }, now);
  }
  const found = task.goal.command && locate(now.mirror, task.goal.command, task.choice);
  const absent = found?.kind === "elementNotFound";
  if (absent && !reply.end) return scanFor(task, found, now);
  return ask(task, now, "returning", { type: "endScan", restore: absent });
}

function onSettled(task: Task, now: EventContext): Progress {
  const { command } = task.goal;
  if (task.survey?.end) return judge({ ...task, survey: recount(task.survey, now.mirror) }, now);
  if (task.phase === "acting" || task.phase === "settling") return judge(task, now);
  // What the search's scrolling began is no part of the action.
  // A server that observes or samples for us drops the row when it looks again.
  const searched = task.phase === "returning" && !now.job.relayed && !now.job.sampled;
  if (command && searched && locate(now.mirror, command, task.choice).kind === "found") return prepare(task, now);
  return command ? attempt(task, command, now) : settle(begin(task, now), now);
}

/** A step with no action of its own may hear the measurement of the one before. */
function measured(task: Task, timing: Timing | undefined): Task {
  if (!timing || !task.acted || task.action === undefined) return task;
  return { ...task, timings: { ...task.timings, [task.action]: timing } };
}

/** The way to an element is off the step's clock, so that a heist needs no longer timeouts for it. */
function onKey(task: Task, key: string, now: EventContext): Task {
  const { keys = [], leftMs = task.deadline - now.at } = task.travel ?? {};
  const deadline = Math.min(Math.max(task.deadline, now.at + leftMs), task.goal.latest);
  return { ...task, deadline, travel: { keys: [...keys, key], leftMs } };
}

function onReply(task: Task, reply: Reply, now: EventContext): Progress {
  // The action may have gone out just as the deadline cancelled it.
  if (reply.id === task.action && reply.type === "begin") {
    return { task: begin({ ...task, choice: task.offered, coveredBy: undefined, disabled: undefined }, now) };
  }
  if (reply.id === task.action && reply.type === "acted")
    return { task: { ...task, acted: true, result: reply.result, pointerOnly: reply.pointerOnly } };
  if (reply.id !== task.request) return { task };
  switch (reply.type) {
    case "settled":
      return onSettled(measured(task, reply.timing), now);
    case "stale":
      if (now.at >= task.deadline) return expire(task, now);
      return task.choice?.picked === undefined
        ? prepare(task, now)
        : settle({ ...task, choice: task.offered, acted: true }, now);
    case "covered":
      return { task: { ...task, coveredBy: reply.by } };
    case "refused":
      if (reply.kind === "elementDisabled" && !task.began)
        return idle({ ...task, coveredBy: undefined, disabled: reply.reason }, "seeking");
      // An agent breaks off an action that runs out of time.
      if (task.began && now.at >= task.deadline - 1) return expire(task, now);
      return fail(task, {
        kind: reply.kind,
        message: reply.reason,
        ...(reply.kind === "unsupported" && fieldsInstead(now.mirror, task.goal.command, task.subject)),
      });
    case "scanned":
      return onScanned(task, reply, now);
    case "pending":
      return close({ ...task, pending: reply.work }, now);
    case "hidden":
      return conclude(task, now, reply.nodes);
    default:
      return { task };
  }
}

function onAlarm(task: Task, now: EventContext): Progress {
  if (now.at < alarmOf(task)) return { task };
  if (task.phase === "closing" || task.phase === "explaining") return giveUp(task, now);
  if (now.at >= task.deadline) return expire(task, now);
  // Act only on an app that answers: a stuck one would take the action long after the step.
  return task.phase === "preparing" ? ask(task, now, "syncing", { type: "sync" }) : settle(task, now);
}

export function alarmOf(task: Task): number {
  return task.expiredIn ? (task.wake ?? task.deadline) : Math.min(task.wake ?? Infinity, task.deadline);
}

/** `delta` is what the event, if it is a patch, did to the mirror. */
export function stepTask(task: Task, event: HistoryEvent, delta: Delta | undefined, now: EventContext): Progress {
  switch (event.type) {
    case "start":
    case "alarm":
      return onAlarm(task, now);
    case "patch":
      return delta ? onPatch(task, delta, now) : { task };
    case "error":
      return { task: { ...task, log: append(task.log, event.message) } };
    case "key":
      return { task: onKey(task, event.key, now) };
    case "lost":
      return fail(task, { kind: "connectionLost", message: event.reason });
    case "abort":
      return interrupt(task, { kind: event.kind, message: event.reason }, now);
    default:
      return onReply(task, event, now);
  }
}
