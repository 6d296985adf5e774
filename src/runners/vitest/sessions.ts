import { onTestFinished, TestRunner, type RunnerTestCase } from "vitest";
import { HeistError } from "../../run/error.ts";
import { NO_EVIDENCE } from "../../reporters/model.ts";
import { Session } from "../session.ts";
import { pack } from "../transfer.ts";

declare module "vitest" {
  interface TaskMeta {
    /** The test's attempts, packed for Button Heist's reporter. */
    buttonHeist?: string;
    /** The most receipt files that one attempt used. */
    buttonHeistFiles?: number;
  }
}

const sessions = new WeakMap<RunnerTestCase, { readonly key: string; session?: Session }>();

/** The session of a test's present try, started on first use. There is none once that has ended. */
export function sessionOf(test: RunnerTestCase | undefined): Session | undefined {
  if (!test) return undefined;
  const key = `${test.result?.repeatCount}.${test.result?.retryCount}`;
  const known = sessions.get(test);
  if (known?.key === key) return known.session;

  const session = new Session();
  const entry: { key: string; session?: Session } = { key, session };
  sessions.set(test, entry);
  const { signal } = test.context;
  const interrupt = (): void =>
    session.interrupt(
      signal.reason instanceof Error ? (signal.reason.message.split("\n")[0] ?? "") : "The test was cancelled.",
    );
  signal.addEventListener("abort", interrupt);

  const finish = async (): Promise<void> => {
    signal.removeEventListener("abort", interrupt);
    const error = await session.stop(test.result?.state !== "pass");
    entry.session = undefined;
    if (session.size > 0) {
      // Earlier tries that ran no heist keep their places.
      const earlier = test.meta.buttonHeist ?? pack(NO_EVIDENCE).repeat(test.result?.retryCount ?? 0);
      test.meta.buttonHeist = earlier + pack(session.attempt);
    }
    if (session.receiptFiles > (test.meta.buttonHeistFiles ?? 0)) test.meta.buttonHeistFiles = session.receiptFiles;
    if (error) throw error;
    // vitest has stopped listening to the test, so the receipt would be lost.
    if (session.interrupted) throw new HeistError(session.interrupted);
  };
  (test === TestRunner.getCurrentTest() ? onTestFinished : test.context.onTestFinished)(finish);
  return session;
}

/** Among concurrent tests there is no telling which one is running. */
export function currentSession(): Session | undefined {
  const test = TestRunner.getCurrentTest<RunnerTestCase | undefined>();
  return test?.concurrent ? undefined : sessionOf(test);
}
