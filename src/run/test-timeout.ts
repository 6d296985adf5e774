// vitest and Jest give a test 5 s, as we give a step, so their own bare "timed out" would hide every miss.
// `button-heist/vitest` and `button-heist/jest` do more, but a plain import of `runHeist` has to explain itself too.
import { currentVitestTest, onVitestTimeout } from "../../device-agent/core/vitest-worker.ts";
import { Device } from "../runtime/device.ts";
import { HeistError } from "./error.ts";
import { currentJestTest, onJestTimeout } from "./jest-state.ts";
import type { RunHook } from "./options.ts";

interface RunningTest {
  /** The result unsubscribes. */
  onTimeout(listener: (reason: string) => void): () => void;
  /** If `run` rejects with a `HeistError`, adds that to the errors of the test, which has stopped awaiting it. */
  reportFailure(run: Promise<unknown>): void;
}

function runningTest(): RunningTest | undefined {
  const jest = currentJestTest();
  if (jest) {
    return {
      onTimeout: (listener) => onJestTimeout(jest, listener),
      reportFailure: (run) =>
        void run.catch((error: unknown) => error instanceof HeistError && jest.errors.push(error)),
    };
  }
  const vitest = currentVitestTest();
  const onTestFinished = vitest?.context?.onTestFinished;
  // Among concurrent tests there is no telling which one is running.
  if (!onTestFinished || vitest.concurrent) return undefined;
  return {
    onTimeout: (listener) => onVitestTimeout(vitest, listener),
    reportFailure: (run) =>
      onTestFinished(async () => {
        const error = await run.catch((thrown: unknown) => thrown);
        if (error instanceof HeistError) throw error;
      }),
  };
}

/** Stops a run when its test times out, and adds the receipt to the test's errors. */
export const endWithTest: RunHook = (run, options) => {
  const test = runningTest();
  if (!test || options instanceof Device) return run(options);

  const controller = new AbortController();
  const { signal: own } = options;
  const forward = (): void => controller.abort(own?.reason);
  if (own?.aborted) forward();
  own?.addEventListener("abort", forward);
  const unsubscribe = test.onTimeout((reason) => {
    controller.abort(new Error(reason));
    test.reportFailure(running);
  });
  const running = run({ ...options, signal: controller.signal }).finally(() => {
    own?.removeEventListener("abort", forward);
    unsubscribe();
  });
  return running;
};
