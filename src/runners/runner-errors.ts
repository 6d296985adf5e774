// A runner's own errors, made fit for a report. Only the process that ran a test knows its secrets, so that one
// masks the errors that it sees. The reporter gives no more than the first line of any other error.
import { firstLine, withoutColours } from "../protocol/errors.ts";
import { fingerprint } from "../reporters/fingerprint.ts";
import { inert } from "../reporters/inert.ts";
import type { Attempt, RunnerError, TestReport } from "../reporters/model.ts";
import { changeHeadline } from "../reporters/summary.ts";
import { framesOf, isUsersFile, locationOf } from "../run/sites.ts";
import type { SourceLocation } from "../runtime/receipt.ts";
import { maskQueries, maskUrls } from "../runtime/secrets/urls.ts";

/** An error as vitest or Playwright passes it on. */
export interface RawError {
  readonly message?: string;
  readonly stack?: string;
  /** Playwright's form of a thrown value that isn't an error. */
  readonly value?: string;
}

/** Masked messages, by the fingerprint of the original. */
export type MaskedMessages = Readonly<Record<string, string>>;

const LONGEST = { lines: 30, line: 500 } as const;

const textOf = ({ message, value }: RawError): string =>
  withoutColours(String(message ?? value ?? "An error with no message"));

export const keyOf = (error: RawError): string => fingerprint(textOf(error));

export function maskMessages(errors: readonly RawError[], mask: (text: string) => string): MaskedMessages {
  // Playwright's call log holds the text of a `fill` that never reached its field, which nothing knows for a secret.
  return Object.fromEntries(errors.map((error) => [keyOf(error), mask(textOf(error).replace(/\n+Call log:[^]*/, ""))]));
}

/** The first line, without the values that an assertion quotes in it. */
function cautious(text: string): string {
  const first = firstLine(text.trim());
  const shown = maskUrls(maskQueries(first.replace(/(?<![\w)])(["'`]).*?(?:\1(?!\w)|$)/g, "$1…$1")));
  return shown === text.trim() ? shown : `${shown}\nThe runner's own output has the whole error.`;
}

function shortened(text: string): string {
  const lines = text.trim().split("\n");
  const shown = lines
    .slice(0, LONGEST.lines)
    .map((line) => (line.length > LONGEST.line ? `${line.slice(0, LONGEST.line)}…` : line));
  return [...shown.map(inert), ...(lines.length > shown.length ? ["…"] : [])].join("\n");
}

/** Which of an attempt's own failures an error is, going by its message. */
function originOf(text: string, { runs, changes, problems }: Attempt): RunnerError["of"] {
  if (changes.some((change) => text.includes(changeHeadline(change)))) return "receiptFile";
  if (problems.some((problem) => text.includes(problem))) return "matcher";
  const run = runs.findLastIndex(
    ({ failure, intended, steps }) =>
      failure && !intended && (text.includes(`✗ ${steps.at(-1)?.title}`) || text.includes(` failed: ${failure.kind}`)),
  );
  return run < 0 ? undefined : run;
}

export interface ErrorContext {
  readonly attempt?: Attempt;
  readonly masked?: MaskedMessages;
  /** Maps a place in the code that ran to one in the user's source, where the runner hasn't. */
  readonly relocate?: (location: SourceLocation) => SourceLocation | undefined;
}

export function toRunnerError(
  error: RawError,
  { attempt, masked, relocate = (same) => same }: ErrorContext = {},
): RunnerError {
  const text = textOf(error);
  const locations = framesOf({ stack: withoutColours(error.stack ?? "").replace(text, "") })
    .flatMap((frame) => locationOf(frame) ?? [])
    .flatMap((location) => relocate(location) ?? [])
    .filter(({ file }) => isUsersFile(file));
  const of = attempt && originOf(text, attempt);
  const known = masked?.[keyOf(error)];
  // Our own errors are masked already, and the report has their details.
  const message = of === undefined ? (known ?? cautious(text)) : firstLine(known ?? text);
  return { message: shortened(message), locations, ...(of !== undefined && { of }) };
}

/** An error that we word ourselves. */
export const runError = (message: string): RunnerError => ({ message, locations: [] });

/** For a run that the runner failed: an error, if nothing in the report would show that. */
export function unexplainedFailure(tests: readonly TestReport[], errors: readonly RunnerError[]): RunnerError[] {
  if (errors.length > 0 || tests.some(({ status }) => status === "failed")) return [];
  const flaky = tests.some(({ status }) => status === "flaky");
  return [
    runError(
      flaky
        ? "The runner failed the run, which has flaky tests."
        : "The runner failed the run. Its own output says why.",
    ),
  ];
}
