// Formats the result of a run of several steps, as text and as MCP's `structuredContent`.
import { figureLines, overrunLine } from "../../run/format.ts";
import type { Overrun } from "../../receipts/budget.ts";
import { inert } from "../../reporters/inert.ts";
import { formatStep } from "../../reporters/text.ts";
import type { Style } from "../descriptor.ts";
import type { StepResult } from "./step.ts";

export interface RunResult extends Omit<StepResult, "source" | "durationMs"> {
  readonly overruns?: readonly Overrun[];
}

function runLines({ steps, failure, next, overruns = [] }: RunResult): string[] {
  const early = failure && steps.at(-1)?.status !== "failed" ? [`✗ ${failure.kind}: ${inert(failure.message)}`] : [];
  return [
    ...steps.flatMap((step) => formatStep(step).split("\n")),
    ...early,
    ...figureLines(steps),
    ...overruns.map(overrunLine),
    ...(next ? [`next: ${next}`] : []),
  ];
}

/** Removes the padding that lines up notes for a person, since it only costs a model tokens. */
const tight = (line: string): string =>
  line.replace(/^( *[✓✗] .*\)) {2,}/, "$1 ").replace(/^( {4})+/, (run) => " ".repeat(run.length / 4));

export const runForms = {
  format: (result: RunResult, style: Style): string =>
    (style === "human" ? runLines(result) : runLines(result).map(tight)).join("\n"),
  structured(result: RunResult): object {
    const { status, failure, code, next } = result;
    const lines = runLines(result).map(tight);
    return { status, failure: failure && { kind: failure.kind, path: failure.path }, code, next, lines };
  },
};
