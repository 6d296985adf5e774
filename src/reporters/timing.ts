// Where a run's real time went. A receipt's own times are the app's, and include the idle time that was skipped.
import type { Report, StepView, TestReport } from "./model.ts";

export function skippedMs({ settling, steps }: Pick<StepView, "settling" | "steps">): number {
  return steps.reduce((sum, step) => sum + skippedMs(step), settling?.skippedMs ?? 0);
}

/** How long a step, or a whole run, really took. */
export function realMs(step: Pick<StepView, "durationMs" | "settling" | "steps">): number {
  return Math.max(0, step.durationMs - skippedMs(step));
}

/** The steps that hold no others, which are the ones that spend time. */
export function innermost(steps: readonly StepView[]): StepView[] {
  return steps.flatMap((step) => (step.steps.length > 0 ? innermost(step.steps) : step));
}

export interface TimedStep {
  readonly test: TestReport;
  readonly step: StepView;
  readonly ms: number;
}

/** Every step of every attempt, the slowest first. */
export function stepsByTime({ tests }: Report): TimedStep[] {
  return tests
    .flatMap((test) =>
      test.attempts
        .flatMap(({ runs }) => runs.flatMap(({ steps }) => innermost(steps)))
        .map((step) => ({ test, step, ms: realMs(step) })),
    )
    .sort((one, other) => other.ms - one.ms);
}

export interface TotalWait {
  readonly for: string;
  readonly ms: number;
  readonly steps: number;
}

/** What the steps waited for, with the real time that each thing took in all, the longest first. */
export function totalWaits(steps: readonly TimedStep[]): TotalWait[] {
  const totals = new Map<string, TotalWait>();
  for (const wait of steps.flatMap(({ step }) => step.settling?.waited ?? [])) {
    const { ms = 0, steps: count = 0 } = totals.get(wait.for) ?? {};
    totals.set(wait.for, { for: wait.for, ms: ms + wait.ms, steps: count + 1 });
  }
  return [...totals.values()].sort((one, other) => other.ms - one.ms);
}
