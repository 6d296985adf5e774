// What an error in the app does to a task.
import type { AppError } from "../../protocol/messages.ts";
import { appErrorFailure, type HeardError, isFatal } from "../errors.ts";
import { append, appendAll, toArray } from "../list.ts";
import { fail, idle, settle } from "./phases.ts";
import type { EventContext, Progress, Task } from "./task.ts";

/** How long a step waits for the background to throw an `unsure` error again. A slower loop seldom runs beside a step. */
const RECURRENCE_MS = 2000;

function originOf({ goal, baseline, action, inheritsWork }: Task, { source, own }: AppError): HeardError["origin"] {
  if (inheritsWork && (own ?? source === "document")) return "step";
  // In keyboard mode, the keys that lead to the element are the step's too, though they precede its baseline.
  if (!baseline && !action.keyboard) return "before";
  // A step that only waits has no work of its own: what the agent calls its own is an earlier step's.
  const acted = goal.command !== undefined || goal.watch !== undefined;
  return source === "document" || (own && acted) ? "step" : "background";
}

/** Whether `error` shows that the fatal error, which was `unsure`, is the background's. */
function isRecurrence({ fatalError, recurrenceBy }: Task, error: HeardError): boolean {
  if (!fatalError?.unsure || error.message !== fatalError.message || error.source !== fatalError.source) return false;
  // Once the step's work has ended, only a loop can throw the error again, though the agent may not see that loop.
  return error.origin === "background" || (error.unsure === true && recurrenceBy !== undefined);
}

/** Puts every `unsure` error with this message down to the background. */
function blameBackground(task: Task, message: string, now: EventContext): Task {
  const errors = toArray(task.errors).map((error): HeardError =>
    error.unsure && error.message === message ? { ...error, origin: "background" } : error,
  );
  return {
    ...task,
    errors: appendAll(undefined, errors),
    fatalError: errors.find((error) => isFatal(error, now.job)),
    recurring: [...(task.recurring ?? []), message],
  };
}

function withError(earlier: Task, reported: AppError, now: EventContext): Task {
  const { source, message, unsure } = reported;
  const origin = unsure && earlier.recurring?.includes(message) ? "background" : originOf(earlier, reported);
  const error = { source, message, origin, unsure };
  const task = { ...earlier, errors: append(earlier.errors, error) };
  if (isRecurrence(task, error)) return blameBackground(task, message, now);
  const isFirst = !task.fatalError || (task.fatalError.unsure && !unsure);
  return isFirst && isFatal(error, now.job) ? { ...task, fatalError: error } : task;
}

export function onError(earlier: Task, error: AppError, now: EventContext): Progress {
  const task = withError(earlier, error, now);
  // The step fails only once the app has settled, so that its receipt shows what the error did to the interface.
  return task.fatalError === earlier.fatalError || "request" in task.phase ? { task } : settle(task, now);
}

/** The app has settled after an error. If the background may have thrown it, it first gets the time to do so again. */
export function failOnError(task: Task, error: HeardError, now: EventContext): Progress {
  const { recurrenceBy = now.at + Math.min(RECURRENCE_MS, task.deadline - now.at) } = task;
  if (!error.unsure || now.at >= recurrenceBy) return fail(task, appErrorFailure(error));
  return idle({ ...task, recurrenceBy }, { name: "watching", until: recurrenceBy });
}
