import picocolors from "picocolors";
import type { Receipt, StepReceipt } from "../runtime/receipt.ts";
import type { Detail } from "./change-lines.ts";
import { stepText } from "./lines.ts";
import type { Line, LineKind, StepText } from "./model.ts";
import { type Mask, maskingFor } from "./mask.ts";
import { maskedSteps } from "./masked-steps.ts";

export { describeElement } from "./elements.ts";
export type { Mask };

export interface FormatOptions {
  /** Adds terminal colours. */
  readonly color?: boolean;
  readonly mask?: readonly Mask[];
  /** Masks relative times, UUIDs and hashes. It is on unless it is `false`. */
  readonly maskVolatile?: boolean;
}

type Colors = ReturnType<typeof picocolors.createColors>;

const INDENT = "    ";
const NOTE_COLUMN = 47;
const FAILURE_LEAD_WIDTH = 10;
const MOST_EXPLAINED = { counts: 3, lines: 40 };
const TONES = {
  added: "green",
  removed: "red",
  updated: "yellow",
  moved: "yellow",
  downloaded: "cyan",
  announced: "cyan",
  focus: "dim",
  keys: "dim",
  finding: "yellow",
  warning: "yellow",
  failure: "red",
  help: "cyan",
} as const satisfies Record<LineKind, keyof Colors>;

function stepLines({ status, title, note, lines, steps }: StepText, indent: string, colors: Colors): string[] {
  const passed = status === "passed";
  const gap = " ".repeat(Math.max(2, NOTE_COLUMN - indent.length - title.length - 2));
  const line = ({ tone, lead, text }: Line): string => {
    const width = tone === "failure" || tone === "help" ? FAILURE_LEAD_WIDTH : 0;
    return `${indent}${INDENT}${colors[TONES[tone]](lead.padEnd(width))} ${text}`;
  };
  return [
    `${indent}${passed ? colors.green("✓") : colors.red("✗")} ${title}${note && gap + colors[passed ? "cyan" : "red"](note)}`,
    ...steps.flatMap((inner) => stepLines(inner, indent + INDENT, colors)),
    ...lines.map(line),
  ];
}

export function formatStepTexts(steps: readonly StepText[], color = false): string {
  const colors = picocolors.createColors(color);
  return steps.flatMap((step) => stepLines(step, "", colors)).join("\n");
}

/** One step and the steps inside it. */
export function formatStep(step: StepReceipt, options: Pick<FormatOptions, "color"> = {}): string {
  return formatStepTexts([stepText(step, "full")], options.color);
}

/** A run as it happened, with no volatile text masked, for the message of a failure. */
export function formatRun({ steps }: Receipt, detail: Detail = "brief"): string {
  return formatStepTexts(steps.map((step) => stepText(step, detail)));
}

function maskedTexts(receipt: Receipt, { mask = [], maskVolatile = true }: FormatOptions, detail: Detail): StepText[] {
  return maskedSteps(receipt, maskingFor(receipt, mask, maskVolatile)).map((step) => stepText(step, detail));
}

/** The text kept for review. The same behaviour gives the same bytes: no times, ports or ids. */
export function formatReceipt(receipt: Receipt, options: FormatOptions = {}): string {
  return formatStepTexts(maskedTexts(receipt, options, "brief"), options.color);
}

/** Says what this run's counts stand for, where the file `kept` lacks them. A digest alone doesn't show what changed. */
export function explainCounts(receipt: Receipt, options: FormatOptions, kept: string): string[] {
  const linesIn = ({ lines, steps }: StepText): Line[] => [...steps.flatMap(linesIn), ...lines];
  const changed = maskedTexts(receipt, options, "itemised")
    .flatMap(linesIn)
    .filter(({ text, counted }) => counted && !kept.includes(text));
  return changed.slice(0, MOST_EXPLAINED.counts).flatMap(({ text, counted = [] }) => {
    const more = counted.length - MOST_EXPLAINED.lines;
    return [
      `In this run, "${text}" stands for:`,
      ...counted.slice(0, MOST_EXPLAINED.lines).map((line) => `${INDENT}${line.lead} ${line.text}`),
      ...(more > 0 ? [`${INDENT}… and ${more} more`] : []),
    ];
  });
}
