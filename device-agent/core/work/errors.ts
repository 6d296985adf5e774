// Reports the app's errors, and says of each whether it happened in the step's own work.
import type { AppError } from "../../../src/protocol/messages.ts";
import type { Hooks } from "../hooks.ts";
import type { Cause } from "./cause.ts";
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
function describeLog([first, ...rest]: unknown[]): string {
  if (typeof first !== "string") return [first, ...rest].map(describeError).join(" ");
  const text = first.replace(/%[sdifoOc]/g, (code) => {
    const value = rest.length > 0 ? describeError(rest.shift()) : code;
    return code === "%c" ? "" : value;
  });
  return [text, ...rest.map(describeError)].join(" ");
}

/** Whether the last action, or a loop that it started, is certainly behind `cause`. */
function isActions(tracker: WorkTracker, { step, startedIn = step }: Cause): boolean {
  return startedIn === tracker.step;
}

export function reportError(tracker: WorkTracker, source: AppError["source"], message: string, cause: Cause): void {
  const own = isActions(tracker, cause);
  tracker.host.report({ type: "error", source, message: message.slice(0, LONGEST_MESSAGE), ...(own && { own }) });
}

/** Reports the exceptions and rejections of one app, which may have several frames. */
export class UncaughtErrors {
  private readonly fromBackground = new Set<string>();

  constructor(private readonly tracker: WorkTracker) {}

  /** Call for an uncaught exception, while the task that threw it is still running. */
  thrown(error: unknown): void {
    const cause = this.tracker.current();
    this.report(error, cause.guessed || cause.uncertainty ? this.suspectsOf(cause) : [cause]);
  }

  /** Call for an unhandled rejection. Browsers tell of one in a later task, and other code may have run in between. */
  rejected(reason: unknown): void {
    this.report(reason, this.tracker.recentCauses());
  }

  private suspectsOf(likeliest: Cause): Cause[] {
    const { tracker } = this;
    // A timer that is older than the agent may have thrown, but a dead button must not pass on that doubt.
    return likeliest.uncertainty === "unknown" ? tracker.recentCauses() : [likeliest];
  }

  /** If both the step and the background may be behind an error, it is the step's unless the background has had it before. */
  private report(error: unknown, suspects: Cause[]): void {
    const { tracker, fromBackground } = this;
    const message = describeError(error);
    const own = suspects.find((cause) => isActions(tracker, cause));
    const isCertain = suspects.length === 1 && !own?.uncertainty;
    const blamed = own && (isCertain || !fromBackground.has(message)) ? own : { step: -1 };
    if (blamed !== own && fromBackground.size < MOST_REMEMBERED) fromBackground.add(message);
    reportError(tracker, "exception", message, blamed);
    // The step must not settle before its error has been sent.
    if (blamed === own) tracker.stir();
  }
}

/** Reports each call of `console.error`, which is where React and Vue tell of errors that they have caught. */
export function trackConsole(tracker: WorkTracker, hooks: Hooks, scope: object): void {
  hooks.after((scope as Partial<typeof globalThis>).console, "error", (_, args) =>
    reportError(tracker, "console", describeLog(args), tracker.current()),
  );
}
