import { onTestFinished, TestRunner, type RunnerTestCase } from "vitest";
import { HeistError } from "../../run/error.ts";
import { NO_EVIDENCE } from "../../reporters/model.ts";
import { TestAttempt } from "../test-attempt.ts";
import { pack } from "../transfer.ts";

declare module "vitest" {
  interface TaskMeta {
    /** The test's attempts, packed for Button Heist's reporter. */
    buttonHeist?: string;
    /** The most receipt files that one attempt used. */
    buttonHeistFiles?: number;
  }
}

const attempts = new WeakMap<RunnerTestCase, { readonly key: string; attempt?: TestAttempt }>();

/** The current attempt of a test, created on first use. There is none once that attempt has ended. */
export function attemptOf(test: RunnerTestCase | undefined): TestAttempt | undefined {
  if (!test) return undefined;
  const key = `${test.result?.repeatCount}.${test.result?.retryCount}`;
  const known = attempts.get(test);
  if (known?.key === key) return known.attempt;

  const attempt = new TestAttempt();
  const entry: { key: string; attempt?: TestAttempt } = { key, attempt };
  attempts.set(test, entry);
  const { signal } = test.context;
  const interrupt = (): void =>
    attempt.interrupt(
      signal.reason instanceof Error ? (signal.reason.message.split("\n")[0] ?? "") : "The test was cancelled.",
    );
  signal.addEventListener("abort", interrupt);

  const finish = async (): Promise<void> => {
    signal.removeEventListener("abort", interrupt);
    const error = await attempt.stop(test.result?.state !== "pass");
    entry.attempt = undefined;
    if (attempt.size > 0) {
      // Earlier attempts that ran no heist get empty entries, so that the reporter numbers the retries right.
      const earlier = test.meta.buttonHeist ?? pack(NO_EVIDENCE).repeat(test.result?.retryCount ?? 0);
      test.meta.buttonHeist = earlier + pack(attempt.toReport());
    }
    if (attempt.receiptFiles > (test.meta.buttonHeistFiles ?? 0)) test.meta.buttonHeistFiles = attempt.receiptFiles;
    if (error) throw error;
    // vitest has stopped listening to the test, so the receipt would be lost.
    if (attempt.interrupted) throw new HeistError(attempt.interrupted);
  };
  (test === TestRunner.getCurrentTest() ? onTestFinished : test.context.onTestFinished)(finish);
  return attempt;
}

/** Among concurrent tests there is no telling which one is running. */
export function currentAttempt(): TestAttempt | undefined {
  const test = TestRunner.getCurrentTest<RunnerTestCase | undefined>();
  return test?.concurrent ? undefined : attemptOf(test);
}
