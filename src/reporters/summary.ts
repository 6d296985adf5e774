// The questions that every format asks of a report.
import { inert, plural } from "./inert.ts";
import { NO_EVIDENCE, type Attempt, type FileChange, type Report, type RunView, type TestReport } from "./model.ts";
import { formatStepTexts } from "./text.ts";

/** Other errors are not copied into reports: nothing has masked the secrets in them. */
export const FAILED_ELSEWHERE = "The test failed outside its heists. The runner's own output has the error.";

export const CHANGE_WORDS = {
  differs: "differs from",
  missing: "has no file at",
  updated: "updated",
  written: "written to",
} as const satisfies Record<FileChange["state"], string>;

export function testTitle({ project, titles }: TestReport): string {
  return inert(`${project ? `[${project}] ` : ""}${titles.join(" › ")}`);
}

export function fullTitle(test: TestReport): string {
  return `${inert(test.file)} › ${testTitle(test)}`;
}

/** The try that explains the status: for a flaky test, the last one that failed. */
export function decidingAttempt({ status, attempts }: TestReport): Attempt {
  return (status === "flaky" ? attempts.at(-2) : undefined) ?? attempts.at(-1) ?? NO_EVIDENCE;
}

export function changesOf(test: TestReport): readonly FileChange[] {
  return test.attempts.at(-1)?.changes ?? [];
}

export function formatRuns(runs: readonly RunView[], color = false): string {
  return runs.map((run) => formatStepTexts(run.steps, color)).join("\n\n");
}

/** Says which side of a diff is which. A new file has only one. */
export function diffLegend({ state }: FileChange): string | undefined {
  if (state === "differs") return "- the file, + this run";
  return state === "updated" ? "- the old file, + the new file" : undefined;
}

export function maskAdvice({ masks }: FileChange): string | undefined {
  return (
    masks &&
    `Only text that looks volatile differs. If it is, mask it and update the file: toMatchReceipt({ mask: [${masks.join(", ")}] })`
  );
}

export function changeHeadline({ state, path }: FileChange): string {
  return `Receipt ${CHANGE_WORDS[state]} ${inert(path)}`;
}

export function formatChange(change: FileChange): string {
  const [legend, advice] = [diffLegend(change), maskAdvice(change)];
  return [
    changeHeadline(change) + (legend ? ` (${legend})` : ""),
    ...change.diff,
    ...(advice ? ["", advice] : []),
  ].join("\n");
}

export interface Cause {
  readonly kind: string;
  /** One line. */
  readonly headline: string;
  readonly detail: string;
  readonly run?: RunView;
}

/** Why a failed or flaky test failed. */
export function causeOf(test: TestReport, color = false): Cause {
  const { runs, changes, problems } = decidingAttempt(test);
  const stale = changes.filter(({ state }) => state === "differs" || state === "missing");
  const run = runs.findLast(({ status, excused }) => status === "failed" && !excused);
  const detail = [...(run ? [formatRuns([run], color)] : []), ...stale.map(formatChange), ...problems].join("\n\n");
  // The test may have caught a failed heist, so a later complaint is the surer cause.
  if (stale[0]) return { kind: "receiptChanged", headline: changeHeadline(stale[0]), detail };
  if (problems[0]) return { kind: "assertion", headline: problems[0].split("\n", 1).join(""), detail, run };
  if (run?.failure)
    return { kind: run.failure.kind, headline: `${run.failure.kind}: ${run.failure.source}`, detail, run };
  return { kind: "other", headline: FAILED_ELSEWHERE, detail: FAILED_ELSEWHERE };
}

function countTests({ tests }: Report, status: TestReport["status"]): number {
  return tests.filter((test) => test.status === status).length;
}

/** Such as `1 failed, 12 passed, 2 receipts changed`. */
export function totals(report: Report): string {
  const changes = report.tests.flatMap(changesOf);
  const changed = changes.filter(({ state }) => state === "differs" || state === "updated").length;
  const parts = [
    ...(["failed", "flaky", "passed"] as const)
      .map((status) => [countTests(report, status), status] as const)
      .flatMap(([count, status]) => (count ? `${count} ${status}` : [])),
    ...(changed ? [`${plural(changed, "receipt")} changed`] : []),
    ...(changes.length > changed ? [plural(changes.length - changed, "new receipt")] : []),
    ...(report.otherFailures ? [`${plural(report.otherFailures, "failure")} elsewhere in the run`] : []),
  ];
  return parts.join(", ") || "no heists ran";
}
