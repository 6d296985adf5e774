import { onTestFinished, type MatcherState, type RunnerTask, type RunnerTestCase } from "vitest";
import { currentVitestTest, onVitestTimeout } from "../../../device-agent/core/vitest-worker.ts";
import { HeistError } from "../../run/error.ts";
import { NO_EVIDENCE } from "../../reporters/model.ts";
import { TestAttempt } from "../test-attempt.ts";
import { pack } from "../transfer.ts";
import { allTasks, pathOf } from "./tasks.ts";

/** A matcher's `this`. */
export type State = MatcherState & { readonly task?: Readonly<RunnerTestCase> };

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
  // vitest keeps the errors of all attempts in one list.
  const earlierErrors = test.result?.errors?.length ?? 0;
  const unsubscribe = onVitestTimeout(test, (reason) => attempt.interrupt(reason));

  const finish = async (): Promise<void> => {
    unsubscribe();
    const error = await attempt.stop(test.result?.state !== "pass");
    entry.attempt = undefined;
    const errors = test.result?.errors?.slice(earlierErrors) ?? [];
    if (attempt.size + errors.length > 0) {
      // Earlier attempts that ran no heist get empty entries, so that the reporter numbers the retries right.
      const earlier = test.meta.buttonHeist ?? "";
      const skipped = Math.max(0, (test.result?.retryCount ?? 0) - (earlier.split("\n").length - 1));
      test.meta.buttonHeist = earlier + pack(NO_EVIDENCE).repeat(skipped) + pack(attempt.toReport(errors));
    }
    if (attempt.receiptFiles > (test.meta.buttonHeistFiles ?? 0)) test.meta.buttonHeistFiles = attempt.receiptFiles;
    if (error) throw error;
    // vitest has stopped listening to the test, so the receipt would be lost.
    if (attempt.interrupted) throw new HeistError(attempt.interrupted);
  };
  (test === currentTest() ? onTestFinished : test.context.onTestFinished)(finish);
  return attempt;
}

/** The test that started last. vitest's public `getCurrentTest` is imported from another place in each major version. */
function currentTest(): RunnerTestCase | undefined {
  const test = currentVitestTest();
  return test?.context && (test as RunnerTestCase);
}

/** The test that called a matcher. Before vitest 3.2, the matcher is told only its name. */
export function callingTest({ task, currentTestName }: State): RunnerTestCase | undefined {
  if (task) return task;
  const current = currentTest();
  if (current && !current.concurrent) return current;
  const file = (currentVitestTest() as RunnerTask | undefined)?.file;
  return (file ? allTasks(file) : []).find((each): each is RunnerTestCase => {
    const fullName = pathOf(each).map(({ name }) => name);
    return each.type === "test" && each.result?.state === "run" && currentTestName === fullName.join(" > ");
  });
}

/** Among concurrent tests there is no telling which one is running. */
export function currentAttempt(): TestAttempt | undefined {
  const test = currentTest();
  return test?.concurrent ? undefined : attemptOf(test);
}
