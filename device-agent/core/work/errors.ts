// Reports the app's errors, and says of each whether it happened in the step's own work.
import { clock } from "../../../src/clock/real.ts";
import type { AppError } from "../../../src/protocol/messages.ts";
import type { Hooks } from "../hooks.ts";
import { BACKGROUND, type Cause } from "./cause.ts";
import type { WorkTracker } from "./tracker.ts";

/** A longer message is cut. The limit is generous, because a secret that is cut in two can't be masked. */
const LONGEST_MESSAGE = 10_000;

/** How many of the background's errors are remembered, so that they are known when they come again. */
const MOST_REMEMBERED = 100;

/** How Chromium, Firefox and WebKit say that an `import()` failed. */
const FAILED_IMPORT = /dynamically imported module|Importing a module script failed/;

/** The names that the platform and libraries give to the error with which they call off work. */
const CANCELLATION = /^(Abort|Cancel|Cancell?ed|Cancell?ation)(Error)?$/;

export function describeError(error: unknown): string {
  const { name, message } = Object(error) as Partial<Error>;
  if (typeof message === "string") return name ? `${name}: ${message}` : message;
  return Object(error) === error ? Object.prototype.toString.call(error) : String(error);
}

/** Formats the arguments of a console call, with the `%s` substitutions that React's messages use. */
export function describeLog([first, ...rest]: unknown[]): string {
  if (typeof first !== "string") return [first, ...rest].map(describeError).join(" ");
  const text = first.replace(/%[sdifoOc]/g, (code) => {
    const value = rest.length > 0 ? describeError(rest.shift()) : code;
    return code === "%c" ? "" : value;
  });
  return [text, ...rest.map(describeError)].join(" ");
}

/** Whether the last action, or a loop that it started, is behind `cause`. The load's loops are only background. */
function isActions(tracker: WorkTracker, { step, startedIn }: Cause): boolean {
  return step === tracker.step || (startedIn === tracker.step && startedIn > 0);
}

export function reportError(tracker: WorkTracker, source: AppError["source"], message: string, cause: Cause): void {
  const own = isActions(tracker, cause);
  const blame = own && { own, ...(cause.uncertainty && { unsure: own }) };
  tracker.host.report({ type: "error", source, message: message.slice(0, LONGEST_MESSAGE), ...blame });
}

/** The message and the place where the error was made. Deeper frames differ between a native timer and a jump. */
function signatureOf(error: unknown): string {
  return (
    describeError(error) +
    String((Object(error) as Partial<Error>).stack)
      .split("\n", 2)
      .join()
  );
}

const madeAudible = new WeakSet<object>();

/**
 * Chromium sends no `unhandledrejection` for the error of `response.json()`, because no script made it. This
 * returns a copy that one did make. Any other error is returned as it is.
 */
export function audible(error: unknown): unknown {
  const { name, message, stack, constructor } = Object(error) as Error;
  if (name !== "SyntaxError" || stack !== `${name}: ${message}`) return error;
  const copy = new (constructor as SyntaxErrorConstructor)(message);
  madeAudible.add(copy);
  return copy;
}

/** Whether the browser tells of this rejection only because of `audible`, so that the app must not hear of it. */
export function isOnlyForAgent(reason: unknown): boolean {
  return madeAudible.has(reason as object);
}

/** Reports the exceptions and rejections of one app, which may have several frames. */
export class UncaughtErrors {
  private readonly fromBackground = new Set<string>();

  constructor(private readonly tracker: WorkTracker) {}

  /** Call for an uncaught exception, while the task that threw it is still running. */
  thrown(error: unknown): void {
    const cause = this.tracker.current();
    this.report(error, cause.uncertainty && !this.tracker.active ? BACKGROUND : cause);
  }

  /** Call for an unhandled rejection. Browsers tell of one in a later task, and other code may have run in between. */
  rejected(reason: unknown, event?: { readonly defaultPrevented: boolean }): void {
    const { tracker } = this;
    // No hook sees a native `import()`, so whatever ran just before its failure says nothing about whose it is.
    const suspects = FAILED_IMPORT.test(describeError(reason)) ? [tracker.likeliest()] : tracker.recentCauses();
    const own = suspects.filter((cause) => isActions(tracker, cause));
    const hasOtherSuspects = own.length < suspects.length || tracker.mayBeUntracked?.();
    const [cause = BACKGROUND] = own;
    const suspect: Cause = hasOtherSuspects ? { ...cause, uncertainty: "unknown" } : cause;
    if (!event || !CANCELLATION.test(String((Object(reason) as Partial<Error>).name)))
      return this.report(reason, suspect);
    // Some apps call off work by rejecting it, and dismiss those rejections in one listener, which has yet to run.
    // Other errors count even if they are dismissed, since a listener that logs them does that too.
    const listeners = tracker.open("task", { cause: suspect });
    clock.post(() => {
      if (!event.defaultPrevented) this.report(reason, suspect);
      tracker.end(listeners);
    });
  }

  /** An error that may be the step's is the step's, unless the background has thrown it from the same place before. */
  private report(error: unknown, suspect: Cause): void {
    const { tracker, fromBackground } = this;
    const cause = suspect.uncertainty && fromBackground.has(signatureOf(error)) ? BACKGROUND : suspect;
    const isBackground = cause.background && !isActions(tracker, cause);
    if (isBackground && fromBackground.size < MOST_REMEMBERED) fromBackground.add(signatureOf(error));
    reportError(tracker, "exception", describeError(error), cause);
  }
}

/** Reports each call of `console.error`, which is where React and Vue tell of errors that they have caught. */
export function trackConsole(tracker: WorkTracker, hooks: Hooks, scope: object): void {
  hooks.after((scope as Partial<typeof globalThis>).console, "error", (_, args) =>
    reportError(tracker, "console", describeLog(args), tracker.current()),
  );
}
