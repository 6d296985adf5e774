// Formats the result of a run of several steps, as text and as MCP's `structuredContent`.
import { figureLines, overrunLine } from "../../run/format.ts";
import type { Overrun } from "../../receipts/budget.ts";
import { inert } from "../../reporters/inert.ts";
import { describeStep, innerSteps } from "../../reporters/lines.ts";
import { formatStep } from "../../reporters/text.ts";
import type { StepReceipt } from "../../runtime/receipt.ts";
import type { Style } from "../descriptor.ts";
import { compactDetails } from "./compact.ts";
import type { StepResult } from "./step.ts";

export interface RunResult extends Omit<StepResult, "source" | "durationMs"> {
  readonly overruns?: readonly Overrun[];
  /** What went wrong after the run had ended. */
  readonly message?: string;
}

function compactSteps(result: RunResult): string[] {
  const detailsOf = compactDetails(result.steps, result);
  const linesOf = (step: StepReceipt): string[] => {
    const { status, title, note } = describeStep(step);
    const inside = [...innerSteps(step).flatMap(linesOf), ...detailsOf(step)];
    return [`${status === "passed" ? "✓" : "✗"} ${title}${note && ` ${note}`}`, ...inside.map((line) => ` ${line}`)];
  };
  return result.steps.flatMap(linesOf);
}

function runLines(result: RunResult, style: Style): string[] {
  const { steps, failure, code, message, next, overruns = [] } = result;
  const early = failure && steps.at(-1)?.status !== "failed" ? [`✗ ${failure.kind}: ${inert(failure.message)}`] : [];
  return [
    ...(style === "human" ? steps.map((step) => formatStep(step)) : compactSteps(result)),
    ...early,
    ...figureLines(steps),
    ...overruns.map(overrunLine),
    ...(message ? [`error ${code}: ${inert(message)}`] : []),
    ...(next ? [`next: ${next}`] : []),
  ];
}

export const runForms = {
  format: (result: RunResult, style: Style): string => runLines(result, style).join("\n"),
  structured(result: RunResult): object {
    const { status, failure, code, next } = result;
    const lines = runLines(result, "compact");
    return { status, failure: failure && { kind: failure.kind, path: failure.path }, code, next, lines };
  },
};
