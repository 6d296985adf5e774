// The app's errors and failed requests, as replies tell of them.
import type { AppError } from "../protocol/messages.ts";
import { inert } from "../reporters/inert.ts";

export interface ReportedError {
  readonly source: NonNullable<AppError["source"]>;
  readonly message: string;
  /** How many times it came, if more than once. */
  readonly count?: number;
}

const MOST_LINES = 10;
const LONGEST_MESSAGE = 300;

const leads: Readonly<Record<ReportedError["source"], string>> = {
  exception: "uncaught",
  document: "page failed",
  request: "request failed",
  console: "console.error",
};

/** Each different error once. Exceptions and failed pages go first, so that a noisy console can't push them out. */
export function distinctErrors(errors: readonly AppError[]): ReportedError[] {
  const found = new Map<string, ReportedError>();
  for (const { source = "exception", message } of errors) {
    const known = found.get(source + message);
    found.set(source + message, { source, message, ...(known && { count: (known.count ?? 1) + 1 }) });
  }
  const order = Object.keys(leads);
  return [...found.values()].sort((a, b) => order.indexOf(a.source) - order.indexOf(b.source));
}

/** Call it on errors whose secrets are masked: a secret that is cut in two can no longer be recognised. */
export function errorLines(errors: readonly ReportedError[]): string[] {
  const lines = errors.slice(0, MOST_LINES).map(({ source, message, count }) => {
    const short = message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message;
    return `! ${leads[source]}: ${inert(short)}${count ? ` (${count} times)` : ""}`;
  });
  return errors.length > MOST_LINES ? [...lines, `! ${errors.length - MOST_LINES} more errors`] : lines;
}
