import picocolors from "picocolors";
import type { FileChange, Report, TestReport } from "./model.ts";
import { causeOf, formatCause } from "./cause.ts";
import { changesOf, formatChange, formatRuns, fullTitle, decidingAttempt, totals } from "./summary.ts";

export interface TerminalOptions {
  readonly color: boolean;
  /** Also prints the receipts of tests that passed. */
  readonly verbose: boolean;
}

export function terminalReport(report: Report, { color, verbose }: TerminalOptions): string {
  const { bold, green, red, yellow } = picocolors.createColors(color);
  const badges = { passed: green("PASS"), failed: red("FAIL"), flaky: yellow("FLAKY") };
  const indent = (line: string): string => {
    const paint = line.startsWith("+ ") ? green : line.startsWith("- ") ? red : String;
    return line && `  ${paint(line)}`;
  };
  const accepted = ({ state }: FileChange): boolean => state === "updated" || state === "written";

  // The runner has already printed the errors that aren't ours.
  const explain = (test: TestReport): string => {
    const cause = causeOf(test);
    return cause.kind === "other" ? cause.headline : formatCause(cause, color);
  };

  const section = (test: TestReport): string[] => {
    const parts = [
      test.status === "passed" ? verbose && formatRuns(decidingAttempt(test).runs, color) : explain(test),
      ...changesOf(test)
        .filter(accepted)
        .map((change) => formatChange(change.state === "written" ? { ...change, diff: [] } : change)),
    ].filter(Boolean);
    if (parts.length === 0) return [];
    return [`${badges[test.status]} ${bold(fullTitle(test))}`, ...parts.join("\n\n").split("\n").map(indent), ""];
  };
  return ["", ...report.tests.flatMap(section), `${bold("Button Heist:")} ${totals(report)}`, ""].join("\n");
}
