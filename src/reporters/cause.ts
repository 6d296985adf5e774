// Why an attempt at a test failed, and where.
import { firstLine } from "../protocol/errors.ts";
import { failedSteps, type SourceLocation } from "../runtime/receipt.ts";
import type { Attempt, RunView, StepView, TestReport } from "./model.ts";
import { changeHeadline, decidingAttempt, formatChange, formatRuns } from "./summary.ts";

export interface Cause {
  /** A step's failure kind; or `receiptChanged`, `assertion` for a matcher of ours, or `other`. */
  readonly kind: string;
  /** One line. */
  readonly headline: string;
  /** The failed run, if that is the cause, and its failed step. */
  readonly run?: RunView;
  readonly step?: StepView;
  /** The texts of all else that failed: receipt files, our matchers, and other errors. */
  readonly others: readonly string[];
  /** The line that failed, and then the lines that led to it. */
  readonly locations: readonly SourceLocation[];
}

const UNEXPLAINED = "The test failed outside its heists. The runner's own output has the error.";

function distinct(locations: readonly (SourceLocation | undefined)[]): SourceLocation[] {
  const byLine = new Map<string, SourceLocation>();
  for (const each of locations)
    if (each && !byLine.has(`${each.file}:${each.line}`)) byLine.set(`${each.file}:${each.line}`, each);
  return [...byLine.values()];
}

export function causeOfAttempt({ runs, changes, problems, errors = [] }: Attempt): Cause {
  const stale = changes.filter(({ state }) => state === "differs" || state === "missing");
  const foreign = errors.filter((error) => error.of === undefined).map(({ message }) => message);
  const others = [...stale.map(formatChange), ...problems, ...foreign];
  const thrown = errors.find((error) => typeof error.of === "number");
  // A test may catch a heist's error and fail later for another reason. With no errors to go by, that can't be told.
  const run =
    typeof thrown?.of === "number"
      ? runs[thrown.of]
      : errors.length > 0
        ? undefined
        : runs.findLast(({ status, intended }) => status === "failed" && !intended);
  const [error] = errors;

  if (run?.failure && (thrown ? thrown === error || error?.of === undefined : others.length === 0)) {
    const steps = failedSteps(run.steps);
    const locations = distinct([
      run.failure.location,
      ...steps.map((step) => step.location),
      ...(thrown?.locations ?? []),
    ]);
    const step = steps.find(({ lines }) => lines[0]?.tone === "failure");
    return {
      kind: run.failure.kind,
      headline: `${run.failure.kind}: ${run.failure.source}`,
      run,
      step,
      others,
      locations,
    };
  }
  const rest = { run, others, locations: distinct(error?.locations ?? []) };
  const isFirst = (of: "receiptFile" | "matcher"): boolean => !error || error.of === of;
  if (stale[0] && isFirst("receiptFile"))
    return { kind: "receiptChanged", headline: changeHeadline(stale[0]), ...rest };
  if (problems[0] && isFirst("matcher")) return { kind: "assertion", headline: firstLine(problems[0]), ...rest };
  return {
    kind: "other",
    headline: firstLine(error?.message ?? UNEXPLAINED),
    ...rest,
    others: others.length > 0 ? others : [UNEXPLAINED],
  };
}

/** Why a failed or flaky test failed. */
export function causeOf(test: TestReport): Cause {
  return causeOfAttempt(decidingAttempt(test));
}

/** The whole story, in the order that it happened. */
export function formatCause({ run, others }: Cause, color = false): string {
  return [...(run ? [formatRuns([run], color)] : []), ...others].join("\n\n");
}

/** The line to send a person to: the innermost one in the test's own file, if there is any. */
export function lineInTest({ locations }: Cause, test: TestReport): SourceLocation | undefined {
  return locations.find(({ file }) => file.replaceAll("\\", "/").endsWith(`/${test.file}`)) ?? locations[0];
}
