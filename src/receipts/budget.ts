// Limits on how fast and how smoothly each step's outcome came.
import { everyStep, type Receipt, type StepReceipt } from "../runtime/receipt.ts";
import { Problem } from "../runtime/problem.ts";

/** Each limit applies to every step. All but `outcomeMs` need a run with `measure: true`. */
export interface Budget {
  readonly outcomeMs?: number;
  readonly minFps?: number;
  readonly droppedFrames?: number;
  /** From 0 to 1. */
  readonly droppedRatio?: number;
  readonly longTasks?: number;
}

export interface Overrun {
  readonly path: string;
  readonly source: string;
  readonly limit: keyof Budget;
  readonly allowed: number;
  readonly measured: number;
}

const SMOOTH: Budget = { minFps: 55, droppedRatio: 0.05 };

/** Each figure of a step, if it was measured. A step that was over within one frame meets any frame rate. */
const figures: Record<keyof Budget, (step: StepReceipt) => number | undefined> = {
  outcomeMs: ({ outcomeMs }) => outcomeMs,
  minFps: ({ frames }) => frames && (frames.fps ?? Infinity),
  droppedFrames: ({ frames }) => frames?.dropped,
  droppedRatio: ({ frames }) => frames?.droppedRatio,
  longTasks: ({ frames }) => frames?.longTasks?.length,
};

function limitsOf(budget: Budget): [keyof Budget, number][] {
  const limits = Object.entries(Object(budget) as Record<string, unknown>).filter(([, value]) => value !== undefined);
  const valid = limits.every(
    ([name, value]) => Object.hasOwn(figures, name) && typeof value === "number" && value >= 0,
  );
  if (valid && limits.length > 0) return limits as [keyof Budget, number][];
  throw new TypeError(`A budget has one or more of ${Object.keys(figures).join(", ")}, each a number from 0.`);
}

function whyUnmeasured(limit: keyof Budget, { job }: Receipt): string {
  if (limit === "outcomeMs") return "Only a step whose expectation was met has a time to outcome.";
  if (!job.measure) return "Run the heist with { measure: true }.";
  return limit === "longTasks" ? "It needs an action, in Chromium." : "It needs an action that stays in its document.";
}

/** The steps that went over. It throws for a limit that no step has a figure for, which would prove nothing. */
export function checkBudget(receipt: Receipt, budget: Budget = SMOOTH): Overrun[] {
  const steps = everyStep(receipt.steps);
  return limitsOf(budget).flatMap(([limit, allowed]) => {
    const figure = figures[limit];
    if (steps.every((step) => figure(step) === undefined)) {
      throw new Problem("budget.unmeasured", `No step was measured for ${limit}.`, whyUnmeasured(limit, receipt));
    }
    return steps.flatMap((step) => {
      const measured = figure(step);
      const over = measured !== undefined && (limit === "minFps" ? measured < allowed : measured > allowed);
      return over ? { path: step.path, source: step.source, limit, allowed, measured } : [];
    });
  });
}
