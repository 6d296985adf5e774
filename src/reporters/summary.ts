// The titles, totals and wording that all formats of a report share.
import type { SourceLocation } from "../runtime/receipt.ts";
import { inert, plural } from "./inert.ts";
import { NO_EVIDENCE, type Attempt, type FileChange, type Report, type RunView, type TestReport } from "./model.ts";
import { formatStepTexts } from "./text.ts";

export const CHANGE_WORDS = {
  differs: "differs from",
  missing: "has no file at",
  updated: "updated",
  written: "written to",
} as const satisfies Record<FileChange["state"], string>;

export function testTitle({ project, titles }: TestReport): string {
  return inert(`${project ? `[${project}] ` : ""}${titles.join(" › ") || "(outside its tests)"}`);
}

export function fullTitle(test: TestReport): string {
  return `${inert(test.file)} › ${testTitle(test)}`;
}

/** The attempt that explains the status: for a flaky test, the last one that failed. */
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
export function diffSides({ state }: FileChange): readonly [removed: string, added: string] | undefined {
  if (state === "differs") return ["the file", "this run"];
  return state === "updated" ? ["the old file", "the new file"] : undefined;
}

export function maskAdvice({ masks }: FileChange): string | undefined {
  const call = masks && `toMatchReceipt({ mask: [${masks.join(", ")}] })`;
  return call && `Only text that looks volatile differs. If it is, mask it and update the file: ${call}`;
}

export function changeHeadline({ state, path }: FileChange): string {
  return `Receipt ${CHANGE_WORDS[state]} ${inert(path)}`;
}

export function diffLegend(change: FileChange): string {
  const sides = diffSides(change);
  return sides ? ` (- ${sides[0]}, + ${sides[1]})` : "";
}

export function formatChange(change: FileChange): string {
  const advice = maskAdvice(change);
  return [changeHeadline(change) + diffLegend(change), ...change.diff, ...(advice ? ["", advice] : [])].join("\n");
}

/** A location as a person would type it, from the project's root. */
export function formatLocation({ file, line }: SourceLocation, root: string): string {
  const [path, folder] = [file, `${root}/`].map((each) => each.replaceAll("\\", "/")) as [string, string];
  return `${inert(path.startsWith(folder) ? path.slice(folder.length) : path)}:${line}`;
}

function countTests({ tests }: Report, status: TestReport["status"]): number {
  return tests.filter((test) => test.status === status).length;
}

export function hasFailed(report: Report): boolean {
  return report.errors.length + countTests(report, "failed") > 0;
}

/** Such as `1 failed, 12 passed, 2 receipts changed`. */
export function totals(report: Report): string {
  const changes = report.tests.flatMap(changesOf);
  const changed = changes.filter(({ state }) => state === "differs" || state === "updated").length;
  const parts = [
    ...(report.errors.length > 0 ? [`${plural(report.errors.length, "error")} outside tests`] : []),
    ...(["failed", "flaky", "passed"] as const)
      .map((status) => [countTests(report, status), status] as const)
      .flatMap(([count, status]) => (count ? `${count} ${status}` : [])),
    ...(changed ? [`${plural(changed, "receipt")} changed`] : []),
    ...(changes.length > changed ? [plural(changes.length - changed, "new receipt")] : []),
  ];
  return parts.join(", ") || "no heists ran";
}
