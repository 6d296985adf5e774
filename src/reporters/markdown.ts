// App text and test titles go only into code spans and blocks, where GitHub doesn't act on Markdown, HTML or @mentions.
import { inert } from "./inert.ts";
import type { Report, StepText, TestReport } from "./model.ts";
import { causeOf, formatCause } from "./cause.ts";
import { CHANGE_WORDS, changesOf, diffLegend, maskAdvice, fullTitle, totals } from "./summary.ts";

/** GitHub refuses a comment of more than 65,536 characters. */
const BUDGET = 60_000;
const LONGEST_BLOCK = 6000;

/** A run of backticks that is longer than any in the text, so that the text can't end its own code span. */
function ticks(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function code(text: string): string {
  const fence = ticks(text, 1);
  const pad = fence.length > 1 ? " " : "";
  return fence + pad + text + pad + fence;
}

/** A long block keeps its end, which is where a receipt has its failure. */
function block(language: string, text: string): string {
  const shown = text.length > LONGEST_BLOCK ? `…${text.slice(-LONGEST_BLOCK).replace(/^.*\n/, "\n")}` : text;
  return `${ticks(shown, 3)}${language}\n${shown}\n${ticks(shown, 3)}`;
}

function changed(test: TestReport, states: readonly string[]): string[] {
  return changesOf(test)
    .filter(({ state }) => states.includes(state))
    .map((change) => {
      const heading = `Receipt ${CHANGE_WORDS[change.state]} ${code(inert(change.path))}${diffLegend(change)}`;
      const advice = maskAdvice(change);
      return `${code(fullTitle(test))}\\\n${heading}\n\n${block("diff", change.diff.join("\n"))}${advice ? `\n\n${code(advice)}` : ""}`;
    });
}

function failed(test: TestReport, status: TestReport["status"]): string[] {
  if (test.status !== status) return [];
  const cause = causeOf(test);
  return cause.kind === "receiptChanged" && status === "failed"
    ? []
    : [`${code(fullTitle(test))}\n\n${block("text", formatCause(cause))}`];
}

function findingsIn(steps: readonly StepText[]): string[] {
  return steps.flatMap(({ title, lines, steps: inner }) => {
    const own = lines.flatMap(({ tone, text }) => (tone === "finding" ? `    ${text}` : []));
    return [...findingsIn(inner), ...(own.length > 0 ? [[title, ...own].join("\n")] : [])];
  });
}

function found(test: TestReport): string[] {
  const findings = new Set(findingsIn(test.attempts.at(-1)?.runs.flatMap(({ steps }) => steps) ?? []));
  return findings.size > 0 ? [`${code(fullTitle(test))}\n\n${block("text", [...findings].join("\n"))}`] : [];
}

/** For a pull request or a job summary: the behaviour that changed comes first. */
export function markdownReport(report: Report): string {
  const sections = {
    "Behaviour that changed": report.tests.flatMap((test) => changed(test, ["differs", "updated"])),
    "Errors outside tests": report.errors.map(({ message }) => block("text", message)),
    Failures: report.tests.flatMap((test) => failed(test, "failed")),
    "Passed only on a retry": report.tests.flatMap((test) => failed(test, "flaky")),
    "New behaviour": report.tests.flatMap((test) => changed(test, ["missing", "written"])),
    "Accessibility findings": report.tests.flatMap(found),
  };
  const filled = Object.entries(sections).filter(([, entries]) => entries.length > 0);
  const parts = [`## Button Heist: ${totals(report)}`];
  for (const [heading, entries] of filled) {
    let room = BUDGET / filled.length;
    const shown = entries.filter((entry) => (room -= entry.length + 2) > 0);
    parts.push(`### ${heading}`, ...shown);
    if (shown.length < entries.length) parts.push(`… and ${entries.length - shown.length} more, in the HTML report.`);
  }
  if (filled.length === 0 && report.tests.length > 0) parts.push("No heist failed, and no receipt file differed.");
  return `${parts.join("\n\n")}\n`;
}
