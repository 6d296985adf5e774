// `(state, event) -> (state, decision)`. It reads no clock and does no I/O, and never changes a
// state that it was given, so a stored history replays to the same receipt.
import type { Step } from "../plan/model.ts";
import type { Request } from "../protocol/messages.ts";
import { type HeardError, withErrors } from "./errors.ts";
import { describeTime } from "./explain/describe.ts";
import { predicateHint } from "./explain/hints.ts";
import type { Frame, Transition, Signal } from "./flow/frame.ts";
import { goalFor } from "./flow/goals.ts";
import { whyUnsupported } from "./flow/needs.ts";
import { closeFrame, openFrame, recordTask } from "./flow/record.ts";
import { nextTransition, readsInterface } from "./flow/steps.ts";
import type { Intent } from "./link.ts";
import { append, appendAll, type List, toArray } from "./list.ts";
import { type Delta, Mirror, type NodeChange } from "./mirror.ts";
import {
  type History,
  type HistoryEvent,
  type Job,
  type Receipt,
  RECEIPT_VERSION,
  type StepReceipt,
} from "./receipt.ts";
import { startTask, stepTask } from "./task/machine.ts";
import { alarmOf, fail, settle } from "./task/phases.ts";
import type { EventContext, Progress, Task } from "./task/task.ts";
import { passWithoutSettling } from "./task/unsettled.ts";
import { TooDeepError } from "./tree.ts";
import { observe } from "./watch/watch.ts";

export interface State {
  readonly job: Job;
  /** How many events there have been. */
  readonly seen: number;
  /** The open steps, outermost first. The first stands for the plan itself. */
  readonly frames: readonly Frame[];
  readonly task?: Task;
  /** Some task has brought the mirror up to date. */
  readonly synced: boolean;
  /** The last task didn't wait for the app to settle. */
  readonly busy?: boolean;
  /** How many actions the run has sent. */
  readonly actions: number;
  /** Changes that ended up behind an overlay. They count toward the step in which they return. */
  readonly carried: readonly NodeChange[];
  /** The app's errors from before the run, until the first task takes them. */
  readonly earlierErrors: List<HeardError>;
  /** The app's errors in the tasks that have ended. */
  readonly errors: List<HeardError>;
}

/** An entry of the history, with the mirror that the history gives and what this entry did to it. */
export interface Observation {
  readonly event: HistoryEvent;
  readonly mirror: Mirror;
  readonly delta?: Delta;
}

/** A step starting or ending, for those who follow a run as it goes. */
export type Mark =
  | { readonly kind: "start"; readonly step: Step; readonly path: string; readonly source: string }
  | { readonly kind: "end"; readonly status: StepReceipt["status"] };

/** `until` is when to send an alarm, if nothing else has happened. */
export type Decision = { readonly marks: readonly Mark[] } & (
  | { readonly kind: "perform"; readonly request: Request; readonly intent: Intent; readonly until: number }
  | { readonly kind: "wait"; readonly until: number }
  | { readonly kind: "complete"; readonly run: StepReceipt }
);

export function initialState(job: Job): State {
  return {
    job,
    seen: 0,
    frames: [],
    synced: false,
    actions: 0,
    carried: [],
    earlierErrors: undefined,
    errors: undefined,
  };
}

/** The step that a failure belongs to: the outermost that has one of its own. */
export function failedStep(step: Pick<StepReceipt, "steps">): StepReceipt | undefined {
  const last = step.steps?.at(-1);
  return last?.status === "failed" ? (last.failure ? last : failedStep(last)) : undefined;
}

function transitionOf(frame: Frame, signal: Signal, state: State, now: EventContext): Transition {
  const lack = signal.kind === "enter" ? whyUnsupported(frame, now.job) : undefined;
  if (lack) return { end: "failed", failure: lack };
  if (signal.kind === "enter" && !state.synced && readsInterface(frame.step)) {
    return { task: { ...goalFor(frame.scope, now, undefined), probe: true }, frame: { awaits: "interface" } };
  }
  if (signal.kind !== "judged" || frame.awaits !== "interface")
    return nextTransition(frame, signal, now, state.actions);
  const { failure } = signal.verdict;
  return failure
    ? { end: "failed", failure }
    : nextTransition({ ...frame, awaits: undefined }, { kind: "enter" }, now, state.actions);
}

function withRunErrors(step: StepReceipt, { errors }: State): StepReceipt {
  if (!step.failure || !errors) return step;
  return { ...step, failure: withErrors(step.failure, toArray(errors)) };
}

/** Runs the plan's control flow on from `first`, until a task has to wait or the plan ends. */
function advance(earlier: State, first: Signal | Progress, now: EventContext): [State, Decision] {
  const marks: Mark[] = [];
  const frames = [...earlier.frames];
  let state = earlier;
  let next: Signal | Progress | "body" = first;
  for (let frame = frames.pop(); frame; frame = frames.pop()) {
    if (next === "body") {
      const step: Step | undefined = frame.body?.steps[frame.next];
      if (frame.body && step) {
        const child = openFrame(step, `${frame.body.path}[${frame.next}]`, frame.body.scope, now);
        marks.push({ kind: "start", step, path: child.receipt.path, source: child.receipt.source });
        frames.push({ ...frame, next: frame.next + 1 }, child);
      } else frames.push(frame);
      next = { kind: step ? "enter" : "ran" };
    } else if ("task" in next) {
      const { task, ask, verdict }: Progress = passWithoutSettling(next, now);
      if (!verdict) {
        const until = alarmOf(task);
        const intent = { command: task.goal.command, predicate: task.goal.predicate };
        const decision: Decision = ask
          ? { kind: "perform", request: { ...ask, id: now.index }, intent, until, marks }
          : { kind: "wait", until, marks };
        return [{ ...state, frames: [...frames, frame], task }, decision];
      }
      const [recorded, carried] = recordTask(frame, task, now, state.carried);
      state = {
        ...state,
        synced: true,
        busy: task.goal.settle === false,
        carried,
        actions: state.actions + (task.goal.command && task.baseline ? 1 : 0),
      };
      state = { ...state, errors: appendAll(state.errors, toArray(task.errors)) };
      frames.push(recorded);
      next = { kind: "judged", verdict };
    } else {
      const transition = transitionOf(frame, next, state, now);
      const updated: Frame = { ...frame, awaits: undefined, ...transition.frame };
      if ("run" in transition) {
        frames.push({ ...updated, body: transition.run, next: 0 });
        next = "body";
      } else if ("task" in transition) {
        frames.push(updated);
        let started = startTask(transition.task, now, state.synced);
        // An action may go ahead in a busy app, as a click on Cancel must. A mere look at the interface has to wait.
        const mustSettle = state.busy && !transition.task.command && transition.task.settle !== false;
        if (mustSettle && started.task.baseline) started = settle(started.task, now);
        next = { ...started, task: { ...started.task, errors: state.earlierErrors, inheritsWork: state.busy } };
        state = { ...state, earlierErrors: undefined };
      } else {
        const step = withRunErrors(closeFrame(updated, transition, now), state);
        const parent = frames.pop();
        if (!parent)
          return [
            { ...state, frames, task: undefined },
            { kind: "complete", run: step, marks },
          ];
        marks.push({ kind: "end", status: step.status });
        frames.push({ ...parent, done: append(parent.done, step) });
        const failure = step.failure ?? failedStep(step)?.failure;
        next = failure ? { kind: "failed", step, failure } : "body";
      }
    }
  }
  throw new Error("The run has already ended.");
}

function rootFrame(job: Job, now: EventContext): Frame {
  const { plan, args, timeoutMs } = job;
  const scope = {
    root: plan,
    plan,
    bindings: args,
    deadline: timeoutMs,
    limit: `The heist's ${describeTime(timeoutMs)}`,
  };
  return openFrame({ type: "heist", heist: plan }, "$", scope, now);
}

/** Shows a patch to the predicates that cover a whole call or loop. */
function observeInFrame(frame: Frame, delta: Delta, mirror: Mirror): Frame {
  const { until, expect } = frame;
  return (until ?? expect)
    ? { ...frame, until: until && observe(until, delta, mirror), expect: expect && observe(expect, delta, mirror) }
    : frame;
}

function reduceEvent(earlier: State, { event, mirror, delta }: Observation): [State, Decision] {
  const now: EventContext = { at: event.at, index: earlier.seen, mirror, job: earlier.job };
  const state = { ...earlier, seen: earlier.seen + 1 };
  if (event.type === "start") {
    const before = (event.errors ?? []).map((error): HeardError => ({ ...error, origin: "before" }));
    const first = { ...state, frames: [rootFrame(state.job, now)], earlierErrors: appendAll(undefined, before) };
    return advance(first, { kind: "enter" }, now);
  }
  if (!state.task) throw new Error("The run has already ended.");
  const frames = delta ? state.frames.map((frame) => observeInFrame(frame, delta, mirror)) : state.frames;
  return advance({ ...state, frames }, stepTask(state.task, event, delta, now), now);
}

/** Ends the run on a tree that is too deep to read. The step is closed on an empty mirror, so it lists no changes. */
function refuseTree(earlier: State, { event }: Observation, { message }: TooDeepError): [State, Decision] {
  const mirror = new Mirror();
  const [state, { marks }] = earlier.task ? [earlier, { marks: [] }] : reduceEvent(earlier, { event, mirror });
  if (!state.task) throw new Error(message);
  const now: EventContext = { at: event.at, index: earlier.seen, mirror, job: earlier.job };
  const failed = fail({ ...state.task, baseline: undefined }, { kind: "unsupported", message });
  const [last, decision] = advance({ ...state, seen: earlier.seen + 1 }, failed, now);
  return [last, { ...decision, marks: [...marks, ...decision.marks] }];
}

export function reduce(earlier: State, observation: Observation): [State, Decision] {
  try {
    return reduceEvent(earlier, observation);
  } catch (error) {
    if (error instanceof TooDeepError) return refuseTree(earlier, observation, error);
    throw error;
  }
}

/** Adds the `try` hint to a step whose predicate was unmet. It takes the whole history to check that hint. */
function withHint(step: StepReceipt, history: History): StepReceipt {
  const { failure, steps = [] } = step;
  const last = steps.at(-1);
  if (!failure)
    return last?.status === "failed" ? { ...step, steps: [...steps.slice(0, -1), withHint(last, history)] } : step;
  const isUnmet =
    failure.expected !== undefined && (failure.kind === "expectationUnmet" || failure.kind === "timedOut");
  const suggestion = isUnmet && predicateHint(step, history);
  return suggestion ? { ...step, failure: { ...failure, suggestion } } : step;
}

export function receiptOf(job: Job, completed: StepReceipt, history: History): Receipt {
  const run = withHint(completed, history);
  const failed = failedStep(run);
  return {
    version: RECEIPT_VERSION,
    ...(job.plan.name && { name: job.plan.name }),
    status: run.status,
    ...(failed?.failure && { failure: { ...failed.failure, path: failed.path, source: failed.source } }),
    steps: run.steps ?? [],
    durationMs: run.durationMs,
    job,
    history,
  };
}
