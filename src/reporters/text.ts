import picocolors from "picocolors";
import type { Receipt, StepReceipt } from "../runtime/receipt.ts";
import { inert } from "./inert.ts";
import { effectLines, failureLines, stepNote, stepTitle, type Line, type Tone } from "./lines.ts";
import { maskSteps, type Mask } from "./mask.ts";

export { describeElement } from "./elements.ts";
export type { Mask };

export interface FormatOptions {
  /** Adds terminal colours. */
  readonly color?: boolean;
  readonly mask?: readonly Mask[];
}

type Colors = ReturnType<typeof picocolors.createColors>;

const INDENT = "    ";
const NOTE_COLUMN = 47;
const FAILURE_LEAD_WIDTH = 10;
const TONES = {
  added: "green",
  removed: "red",
  updated: "yellow",
  announced: "cyan",
  focus: "dim",
  warning: "yellow",
  failure: "red",
  help: "cyan",
} as const satisfies Record<Tone, keyof Colors>;

function stepLines(step: StepReceipt, indent: string, colors: Colors): string[] {
  const [mark, paint] = step.status === "passed" ? ["✓", colors.green] : ["✗", colors.red];
  const title = stepTitle(step);
  const note = stepNote(step);
  const gap = " ".repeat(Math.max(2, NOTE_COLUMN - indent.length - title.length - 2));
  const line = ({ tone, lead, text }: Line, width: number): string =>
    `${indent}${INDENT}${colors[TONES[tone]](lead.padEnd(width))} ${text}`;
  return [
    `${indent}${paint(mark)} ${title}${note && gap + (step.failure ? colors.red : colors.cyan)(note)}`,
    ...(step.steps ?? []).flatMap((inner) => stepLines(inner, indent + INDENT, colors)),
    ...(step.failure ? failureLines(step.failure) : []).map((item) => line(item, FAILURE_LEAD_WIDTH)),
    ...effectLines(step).map((item) => line(item, 0)),
  ];
}

/** One step and the steps inside it. */
export function formatStep(step: StepReceipt, options: Pick<FormatOptions, "color"> = {}): string {
  return stepLines(step, "", picocolors.createColors(options.color ?? false)).join("\n");
}

/** The text kept for review. The same behaviour gives the same bytes: no times, ports or ids. */
export function formatReceipt(receipt: Receipt, options: FormatOptions = {}): string {
  const lines = maskSteps(receipt, options.mask ?? []).map((step) => formatStep(step, options));
  // A run can fail before its first step, when the app is already gone.
  if (receipt.failure && receipt.steps.at(-1)?.status !== "failed") {
    lines.push(`✗ ${receipt.failure.kind}: ${inert(receipt.failure.message)}`);
  }
  return lines.join("\n");
}
