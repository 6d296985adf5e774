// What each event does to a task, by the phase that it is in.
import type { Reply, Timing } from "../../protocol/messages.ts";
import { sceneOf } from "../effects.ts";
import { appErrorFailure } from "../errors.ts";
import { fieldsInstead } from "../explain/miss.ts";
import { subjectFindings } from "../findings/controls.ts";
import { appendDelta } from "../growing-text.ts";
import type { Delta } from "../mirror.ts";
import type { HistoryEvent } from "../receipt.ts";
import { addWaits } from "../settling.ts";
import { holds, observe, startWatch } from "../watch/watch.ts";
import { attempt, attemptFirst, prepare, scrollToElement } from "./act.ts";
import { failOnError, onError } from "./app-errors.ts";
import { expire, explainFailure, giveUp, interrupt, judgeOverdue } from "./deadline.ts";
import { isBroken, isMet, judge, windowEnd } from "./judge.ts";
import { addScannedRows, neededListSearch, recount, searchLists } from "./list-search.ts";
import { watchLists } from "./loading-lists.ts";
import { locate } from "./locate.ts";
import { alarmOf, ask, fail, idle, isOverdue, provesAbsence, settle, withAction } from "./phases.ts";
import type { EventContext, Goal, Progress, SentInput, Task } from "./task.ts";

type ReplyOf<Type extends Reply["type"]> = Extract<Reply, { type: Type }>;

function takeBaseline(task: Task, now: EventContext): Task {
  if (task.baseline) return task;
  const { goal, action } = task;
  const watch = task.watch ?? (goal.predicate && startWatch(goal.predicate, now.mirror));
  const held = goal.watch ? (goal.held ?? false) : watch !== undefined && holds(watch, now.mirror);
  const findings = goal.command && action.subject ? subjectFindings(now.mirror, goal.command, action.subject) : [];
  const baseline = {
    at: now.at,
    index: now.index + 1,
    scene: sceneOf(now.mirror, task.goal.predicate),
    held,
    findings,
    // A step that doesn't settle is about a loading state.
    lists: watch && goal.settle !== false ? watchLists(watch, now.mirror) : [],
  };
  const next = { ...task, watch, baseline };
  return { ...next, deadline: Math.min(Math.max(task.deadline, windowEnd(next)), goal.latest) };
}

/** `settled` says that the mirror is current and that the app was quiet a moment ago. */
export function startTask(goal: Goal, now: EventContext, settled: boolean): Progress {
  const task: Task = {
    goal,
    phase: { name: "starting" },
    deadline: goal.deadline,
    action: { searches: 0 },
    watch: goal.watch,
    waitedFor: {},
    deltas: undefined,
    errors: undefined,
  };
  if (now.at >= goal.deadline) {
    return fail(task, { kind: "timedOut", message: `${goal.limit} ran out before this step.` });
  }
  if (goal.command) return settled ? attempt(task, goal.command, now) : attemptFirst(task, goal.command, now);
  if (!settled) return ask(task, now, { name: "syncing" }, { type: "sync" });
  const begun = takeBaseline(task, now);
  if (goal.afterChange) return idle(begun, { name: "watching" });
  // An absence needs a stricter wait than the previous step may have settled with.
  return provesAbsence(task) ? settle(begun, now) : judge(begun, now);
}

function onPatch(earlier: Task, delta: Delta, now: EventContext): Progress {
  const isOwn = earlier.baseline !== undefined && delta.cause === undefined;
  const changed = delta.changes.length > 0;
  const searchOutdated = isOwn && changed && earlier.phase.name === "watching";
  const observed = {
    ...earlier,
    watch: earlier.watch && observe(earlier.watch, delta, now.mirror),
    deltas: earlier.baseline && appendDelta(earlier.deltas, delta),
    listSearch: searchOutdated ? undefined : earlier.listSearch,
  };
  const met = isMet(observed, now);
  const task = { ...observed, metAt: met ? (earlier.metAt ?? now.at) : undefined };
  const { command, afterChange } = task.goal;
  if (task.phase.name === "awaitingElement" && command) {
    const mayBeReady = (!delta.cause && changed) || locate(now.mirror, command, task.action.choice).kind === "found";
    return mayBeReady ? prepare(task, now) : { task };
  }
  // Once a `never` is broken, following the step's work to the deadline could change nothing.
  if (task.phase.name === "settling" && task.waitedFor.allOwnWork && isBroken(task)) {
    return settle({ ...task, waitedFor: { ...task.waitedFor, allOwnWork: undefined } }, now);
  }
  if (task.phase.name !== "watching") return { task };
  if (afterChange && changed) return settle(task, now);
  if (met && now.at < windowEnd(task)) return { task };
  const mayBeDecided = met || isBroken(task) || (searchOutdated && neededListSearch(task, now.mirror));
  return mayBeDecided ? settle(task, now) : { task };
}

function onScanned(task: Task, reply: ReplyOf<"scanned">, now: EventContext): Progress {
  const { phase, goal } = task;
  if (phase.name === "askingForLists") {
    const search = addScannedRows(phase.search, reply, now.mirror);
    return judgeOverdue({ ...task, listSearch: search.scrolled ? { ...search, end: undefined } : search }, phase, now);
  }
  if (phase.name === "searchingLists") {
    const search = addScannedRows(phase.search, reply, now.mirror);
    if (!search.end) return searchLists(task, search, now);
    const next = { ...task, listSearch: search };
    return search.scrolled
      ? ask(next, now, { name: "settling" }, { type: "endScan", restore: true })
      : judge(next, now);
  }
  const found = goal.command && locate(now.mirror, goal.command, task.action.choice);
  const absent = found?.kind === "elementNotFound";
  const next = withAction(task, { searchUnfinished: absent && reply.end !== "complete" });
  if (absent && !reply.end) return scrollToElement(next, found, now);
  return ask(next, now, { name: "endingScroll" }, { type: "endScan", restore: absent });
}

function onSettled(task: Task, now: EventContext): Progress {
  const { phase, listSearch } = task;
  const { command } = task.goal;
  if (task.fatalError) return failOnError(task, task.fatalError, now);
  if (listSearch?.end) return judge({ ...task, listSearch: recount(listSearch, now.mirror) }, now);
  if (phase.name === "acting" || phase.name === "settling") return judge(task, now);
  if (!command) return settle(takeBaseline(task, now), now);
  // Work that our scrolling began must finish first, or it would count as the action's. That is left
  // out where a server observes or samples for us, since it drops the row when it looks again.
  const scrolled = phase.name === "endingScroll" && !now.job.relayed && !now.job.sampled;
  const isReady = scrolled && locate(now.mirror, command, task.action.choice).kind === "found";
  return isReady ? prepare(task, now) : attempt(task, command, now);
}

/** A step with no input of its own may be told the measurement of the step before it, and ignores that. */
function withTiming(task: Task, timing: Timing | undefined): Task {
  const { input, timings } = task.action;
  return timing && input?.acted ? withAction(task, { timings: { ...timings, [input.request]: timing } }) : task;
}

/** The time spent tabbing to an element doesn't count, so that keyboard mode needs no longer timeouts. */
function onKey(task: Task, key: string, now: EventContext): Task {
  const { keys = [], leftMs = task.deadline - now.at } = task.action.keyboard ?? {};
  const deadline = Math.min(Math.max(task.deadline, now.at + leftMs), task.goal.latest);
  return withAction({ ...task, deadline }, { keyboard: { keys: [...keys, key], leftMs } });
}

function onStale(task: Task, now: EventContext): Progress {
  const { choice, input } = task.action;
  if (input?.begun && !choice?.closed) {
    const again = withAction(task, { choice: input.begun.choice, input: undefined, missed: true });
    return onStale({ ...again, deadline: task.deadline - (input.allowanceMs ?? 0) }, now);
  }
  if (now.at >= task.deadline) return expire(task, now);
  if (choice?.picked === undefined || !input) return prepare(task, now);
  // The list that `choose` was about to close has closed by itself.
  return settle(withAction(task, { choice: input.choice, input: { ...input, acted: {} } }), now);
}

function onRefused(task: Task, { kind, reason }: ReplyOf<"refused">, now: EventContext): Progress {
  if (kind === "elementDisabled" && (!task.baseline || (task.action.missed && !task.action.input?.begun))) {
    return idle(withAction(task, { obstacle: { kind: "disabled", reason } }), { name: "awaitingElement" });
  }
  // An agent breaks off an action that runs out of time, and that is a timeout like any other.
  if (task.baseline && now.at >= task.deadline - 1) return expire(task, now);
  const fields = kind === "unsupported" && fieldsInstead(now.mirror, task.goal.command, task.action.subject);
  return fail(task, { kind, message: reason, ...fields });
}

/** A long text takes time to type, so the deadline moves out while the input is sent. */
function onBegin(task: Task, input: SentInput, now: EventContext): Task {
  const { choice, missed, obstacle } = task.action;
  const allowanceMs = Math.max(0, Math.min(input.allowanceMs ?? 0, task.goal.latest - task.deadline));
  const begun = { ...input, allowanceMs, begun: { at: now.at, choice } };
  // After a miss, the cover that caused it stays the reason until a press gets through.
  const next = takeBaseline(
    withAction(task, { input: begun, choice: input.choice, obstacle: missed ? obstacle : undefined }),
    now,
  );
  return { ...next, deadline: next.deadline + allowanceMs };
}

function onActed(
  task: Task,
  input: SentInput,
  { result, pointerOnly, note }: ReplyOf<"acted">,
  now: EventContext,
): Task {
  const unusedMs = Math.max(0, (input.allowanceMs ?? 0) - (now.at - (input.begun?.at ?? 0)));
  const acted = { ...input, acted: { result, pointerOnly, note } };
  return withAction(
    { ...task, deadline: task.deadline - unusedMs },
    { input: acted, missed: false, obstacle: undefined },
  );
}

function onReply(task: Task, reply: Reply, now: EventContext): Progress {
  const { phase } = task;
  const { input } = task.action;
  // These two are taken in any phase: the input may have gone out just as the deadline cancelled it.
  if (reply.id === input?.request && reply.type === "begin") {
    return { task: onBegin(task, input, now) };
  }
  if (reply.id === input?.request && reply.type === "acted") {
    return { task: onActed(task, input, reply, now) };
  }
  if (!("request" in phase) || reply.id !== phase.request) return { task };
  switch (reply.type) {
    case "settled":
      return onSettled(withTiming(task, reply.timing), now);
    case "stale":
      return onStale(task, now);
    case "covered":
      return { task: withAction(task, { obstacle: { kind: "covered", by: reply.by } }) };
    case "refused":
      return onRefused(task, reply, now);
    case "scanned":
      return onScanned(task, reply, now);
    case "pending":
      return isOverdue(phase) ? judgeOverdue({ ...task, openWork: reply.work }, phase, now) : { task };
    case "hidden":
      return explainFailure(task, now, reply.nodes);
    default:
      return { task };
  }
}

function onAlarm(task: Task, now: EventContext): Progress {
  if (now.at < alarmOf(task)) return { task };
  if (isOverdue(task.phase)) return giveUp(task, now);
  if (now.at >= task.deadline) return expire(task, now);
  // Before acting on a busy app, check that it answers: a stuck one would take the action long after the step.
  return task.phase.name === "preparing" ? ask(task, now, { name: "syncing" }, { type: "sync" }) : settle(task, now);
}

function onEvent(task: Task, event: HistoryEvent, delta: Delta | undefined, now: EventContext): Progress {
  switch (event.type) {
    case "start":
      return { task };
    case "alarm":
      return onAlarm(task, now);
    case "patch":
      return delta ? onPatch(task, delta, now) : { task };
    case "error":
      return onError(task, event, now);
    case "waited":
      // What is left before the baseline is an earlier step's.
      return { task: { ...task, settling: addWaits(task.settling, task.baseline ? event : { waits: event.waits }) } };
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

/** `delta` is what the event, if it is a patch, did to the mirror. */
export function stepTask(task: Task, event: HistoryEvent, delta: Delta | undefined, now: EventContext): Progress {
  const progress = onEvent(task, event, delta, now);
  const { fatalError } = progress.task;
  // However a step ends, an app that broke during it is the reason.
  return progress.verdict && fatalError ? fail(progress.task, appErrorFailure(fatalError)) : progress;
}
