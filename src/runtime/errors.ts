// Which of the app's errors fail a step, and how the others are reported.
import type { AppError } from "../protocol/messages.ts";
import type { Diagnostic, Failure, Job, StepReceipt } from "./receipt.ts";

/** An error of the app, as a task heard it. */
export interface HeardError extends AppError {
  /** `step`: the step is answerable for it. `before`: it came before the step's baseline. */
  readonly origin: "step" | "before" | "background";
}

/** The most different errors that one step lists, and that one failure's message names. */
const MOST_LISTED = 50;
const MOST_NAMED = 5;

const sourceOf = ({ source = "exception" }: Pick<AppError, "source">): Diagnostic["source"] => source;

/** Whether the error says that the app is broken. A failed request or a logged error may have been handled. */
function isBreakage(error: Pick<AppError, "source">): boolean {
  return sourceOf(error) === "exception" || sourceOf(error) === "document";
}

export function isAllowed(
  { message }: Pick<AppError, "message">,
  { allowErrors = [] }: Pick<Job, "allowErrors">,
): boolean {
  if (allowErrors === true) return true;
  return allowErrors.some((allowed) =>
    typeof allowed === "string" ? message.includes(allowed) : new RegExp(allowed.pattern, allowed.flags).test(message),
  );
}

/** Whether the error fails the step that heard it. */
export function isFatal(error: HeardError, job: Job): boolean {
  return error.origin === "step" && isBreakage(error) && !isAllowed(error, job);
}

const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

export function appErrorFailure(error: AppError): Failure {
  const what = sourceOf(error) === "document" ? "The page failed to load:" : "The app threw";
  return { kind: "appError", message: sentence(`${what} ${error.message}`) };
}

/** Each different error once, with the number of times that it came. Breakages go first, so that none is left out. */
function distinct(errors: readonly HeardError[]): Diagnostic[] {
  const found = new Map<string, Diagnostic>();
  for (const error of [...errors.filter(isBreakage), ...errors.filter((other) => !isBreakage(other))]) {
    const { message, origin } = error;
    const key = `${origin} ${sourceOf(error)} ${message}`;
    const known = found.get(key);
    if (known) found.set(key, { ...known, count: (known.count ?? 1) + 1 });
    else if (found.size < MOST_LISTED) found.set(key, { source: sourceOf(error), origin, message });
  }
  return [...found.values()];
}

type ErrorFields = Pick<StepReceipt, "errors" | "diagnostics">;

/** The errors of a step's receipt. `earlier` is what the step has already, since a loop or branch has several tasks. */
export function errorFields(heard: readonly HeardError[], earlier: ErrorFields): ErrorFields {
  if (heard.length === 0) return {};
  const isOwnBreakage = (error: Diagnostic): boolean => error.origin === "step" && isBreakage(error);
  const all = distinct(heard);
  const errors = [...(earlier.errors ?? []), ...all.filter(isOwnBreakage).map(({ message }) => message)];
  const diagnostics = [...(earlier.diagnostics ?? []), ...all.filter((error) => !isOwnBreakage(error))];
  return {
    ...(errors.length > 0 && { errors: errors.slice(0, MOST_LISTED) }),
    ...(diagnostics.length > 0 && { diagnostics: diagnostics.slice(0, MOST_LISTED) }),
  };
}

const leads: Readonly<Record<Diagnostic["source"], string>> = {
  exception: "threw",
  document: "failed to load",
  request: "had a request fail:",
  console: "logged",
};

/** Adds to a failure's message what else went wrong in the app during the run, since that is often the cause. */
export function withErrors(failure: Failure, heard: readonly HeardError[]): Failure {
  const others = distinct(heard.filter(({ message }) => !failure.message.includes(message)));
  if (others.length === 0) return failure;
  const named = others.slice(0, MOST_NAMED).map(({ source, origin, message, count }) => {
    const subject = { step: "The app", before: "Earlier, the app", background: "In the background, the app" }[origin];
    return sentence(`${subject} ${leads[source]} ${message}${count ? ` (${count} times)` : ""}`);
  });
  const rest = others.length > MOST_NAMED ? [`The JSON receipt has ${others.length - MOST_NAMED} more.`] : [];
  return { ...failure, message: [failure.message, ...named, ...rest].join(" ") };
}
