// Receipts, verdicts and budgets as text, for users, the matchers and the commands.
import { optionsOf } from "../dsl/arguments.ts";
import { toTarget } from "../dsl/compile.ts";
import type { Target } from "../dsl/index.ts";
import { type Overrun } from "../receipts/budget.ts";
import type { VisionResult } from "../vision/verdicts.ts";
import { inert, plural } from "../reporters/inert.ts";
import { formatReceipt as format, type FormatOptions as TextOptions } from "../reporters/text.ts";
import { everyStep, type Receipt, RECEIPT_VERSION, type StepReceipt } from "../runtime/receipt.ts";

type Mask = string | RegExp | Target;

export interface FormatOptions {
  readonly color?: boolean;
  /** Volatile text to leave out: a string, a pattern, or the text of the elements that a target matches. */
  readonly mask?: Mask | readonly Mask[];
  /** `false` keeps relative times, UUIDs and hashes, which are otherwise masked. */
  readonly maskVolatile?: boolean;
}

export function asReceipt(recipient: string, received: unknown): Receipt {
  const { version, steps, history } = (received ?? {}) as Partial<Receipt>;
  if (version === RECEIPT_VERSION && steps && history) return received as Receipt;
  const advice = received instanceof Promise ? "Put `await` before runHeist()." : "`await runHeist(...)` gives one.";
  throw new TypeError(`${recipient}() takes a receipt. ${advice}`);
}

/** The user's options as the reporters take them, with each target compiled. */
export function textOptions({ mask = [], ...rest }: FormatOptions): TextOptions {
  const masks = [mask]
    .flat()
    .map((item) => (typeof item === "string" || item instanceof RegExp ? item : toTarget(item, "A mask")));
  return { ...rest, mask: masks };
}

/** The text kept for review. It changes only when the app's behaviour does. */
export function formatReceipt(receipt: Receipt, options?: FormatOptions): string {
  const given = textOptions(optionsOf("formatReceipt", options, "color", "mask", "maskVolatile"));
  return format(asReceipt("formatReceipt", receipt), given);
}

export function verdictLines(results: readonly VisionResult[]): string[] {
  return results.flatMap(({ passed, expectation, reasoning }) => [
    `${passed ? "✓" : "✗"} ${inert(expectation)}`,
    `    ${inert(reasoning)}`,
  ]);
}

export function overrunLine({ source, limit, allowed, measured }: Overrun): string {
  return `✗ ${inert(source)}: ${limit} is ${allowed}, and it measured ${measured}`;
}

/** A line for each step that has a figure. */
export function figureLines(steps: readonly StepReceipt[]): string[] {
  return everyStep(steps).flatMap(({ source, outcomeMs, frames }) => {
    const parts = [
      outcomeMs !== undefined && `outcome ${outcomeMs} ms`,
      frames?.fps !== undefined && `${frames.fps} fps`,
      frames && `${frames.dropped} dropped`,
      frames?.longTasks && plural(frames.longTasks.length, "long task"),
    ];
    return frames ? `${inert(source)}: ${parts.filter(Boolean).join(", ")}` : [];
  });
}
