// Verdicts and budgets as text, for the matchers and the commands.
import { everyStep, type Overrun } from "../evidence/budgets/budget.ts";
import type { VisionResult } from "../evidence/vision/verdicts.ts";
import { inert, plural } from "../reporters/inert.ts";
import type { StepReceipt } from "../runtime/receipt.ts";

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
