// Reports the app's errors, and says of each whether it happened in the step's own work.
import type { AppError } from "../../../src/protocol/messages.ts";
import type { Hooks } from "../hooks.ts";
import { BACKGROUND, type Cause } from "./cause.ts";
import type { WorkTracker } from "./tracker.ts";

/** A longer message is cut. The limit is generous, because a secret that is cut in two can't be masked. */
const LONGEST_MESSAGE = 10_000;

/** How many of the background's errors are remembered, so that they are known when they come again. */
const MOST_REMEMBERED = 100;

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
  tracker.host.report({ type: "error", source, message: message.slice(0, LONGEST_MESSAGE), ...(own && { own }) });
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
    if (!cause.uncertainty) return reportError(this.tracker, "exception", this.note(error, cause), cause);
    this.reportDoubtful(error, this.tracker.active ? cause : BACKGROUND);
  }

  /** Call for an unhandled rejection. Browsers tell of one in a later task, and other code may have run in between. */
  rejected(reason: unknown): void {
    const suspects = this.tracker.recentCauses();
    this.reportDoubtful(reason, suspects.find((cause) => isActions(this.tracker, cause)) ?? BACKGROUND);
  }

  /** An error that may be the step's is the step's, unless the background has thrown it from the same place before. */
  private reportDoubtful(error: unknown, suspect: Cause): void {
    const cause = this.fromBackground.has(signatureOf(error)) ? BACKGROUND : suspect;
    reportError(this.tracker, "exception", this.note(error, cause), cause);
  }

  /** Remembers an error that is the background's, and describes it. */
  private note(error: unknown, cause: Cause): string {
    if (cause.background && this.fromBackground.size < MOST_REMEMBERED) this.fromBackground.add(signatureOf(error));
    return describeError(error);
  }
}

/** Reports each call of `console.error`, which is where React and Vue tell of errors that they have caught. */
export function trackConsole(tracker: WorkTracker, hooks: Hooks, scope: object): void {
  hooks.after((scope as Partial<typeof globalThis>).console, "error", (_, args) =>
    reportError(tracker, "console", describeLog(args), tracker.current()),
  );
}
