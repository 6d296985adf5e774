// vitest and Jest give a test 5 s, as we give a step, so their own bare "timed out" would hide every miss.
// `button-heist/vitest` and `button-heist/jest` do more, but a plain import of `runHeist` has to explain itself too.
import { currentVitestTest, onVitestTimeout } from "../../device-agent/core/vitest-worker.ts";
import type { Device } from "../runtime/device.ts";
import { HeistError } from "./error.ts";
import { followSignal } from "./follow-signal.ts";
import { currentJestTest, onJestTimeout } from "./jest-state.ts";
import type { RunHook } from "./options.ts";

interface RunningTest {
  /** The runner's own object for the test. */
  readonly identity: object;
  /** The result unsubscribes. */
  onTimeout(listener: (reason: string) => void): () => void;
  /** If `run` rejects with a `HeistError`, adds that to the errors of the test, which has stopped awaiting it. */
  reportFailure(run: Promise<unknown>): void;
}

function runningTest(): RunningTest | undefined {
  const jest = currentJestTest();
  if (jest) {
    return {
      identity: jest,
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
    identity: vitest,
    onTimeout: (listener) => onVitestTimeout(vitest, listener),
    reportFailure: (run) =>
      onTestFinished(async () => {
        const error = await run.catch((thrown: unknown) => thrown);
        if (error instanceof HeistError) throw error;
      }),
  };
}

const lastTests = new WeakMap<Device, object>();

/** Tells a device when another test starts to use it, so that the last one's secrets mask nothing in this one. */
function useInTest(device: Device, { identity }: RunningTest): void {
  if (lastTests.get(device) === identity) return;
  lastTests.set(device, identity);
  // The test isn't concurrent, so it is over by the time that the next one begins.
  const endTest = device.secrets.beginTest();
  endTest();
}

/** The same, for the test that is running, if one is. */
export function useInRunningTest(device: Device): void {
  const test = runningTest();
  if (test) useInTest(device, test);
}

/** Stops a run when its test times out, and adds the receipt to the test's errors. */
export const endWithTest: RunHook = (run, options) => {
  const test = runningTest();
  if (!test) return run(options);

  const { controller, unfollow } = followSignal(options.signal);
  const unsubscribe = test.onTimeout((reason) => {
    controller.abort(new Error(reason));
    test.reportFailure(running);
  });
  const running = run({ ...options, signal: controller.signal }, (device) => useInTest(device, test)).finally(() => {
    unfollow();
    unsubscribe();
  });
  return running;
};
