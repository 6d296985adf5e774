import { expect, test as base, type TestAPI } from "vitest";
import { defaultDevice } from "../../run/default-device.ts";
import type { ProjectOptions } from "../../run/project-options.ts";
import "../../run/interface/read.ts";
import { runHeist } from "../../run/run.ts";
import type { Device } from "../../runtime/device.ts";
import { createMatchers, type HeistMatchers, type RunnerAdapter } from "../matchers.ts";
import { collectRuns } from "../test-attempt.ts";
import { attemptOf, callingTest, currentAttempt, type State } from "./attempts.ts";
import { storeOf, type Read } from "./snapshots.ts";

declare module "vitest" {
  // With no type parameters, this merges with the interfaces of vitest 2 to 5.
  interface Assertion extends HeistMatchers {}
  interface ProvidedContext extends ProjectOptions {}
}

export interface HeistFixtures {
  /** The test's document, or else `BUTTONHEIST_DEVICE`. It is attached before the test renders. */
  device: Device;
  /** `runHeist`, on `device`. */
  runHeist: typeof runHeist;
}

/** Adds the matchers, and sends every run in a test to the reporter. */
export function install(read: Read): RunnerAdapter<State> {
  collectRuns(currentAttempt);
  const runner: RunnerAdapter<State> = {
    attempt: (state) => attemptOf(callingTest(state)),
    store: (state) => storeOf(state, read),
  };
  expect.extend(createMatchers(runner));
  return runner;
}

export const test: TestAPI<HeistFixtures> = base.extend<HeistFixtures>({
  device: async ({ task }, use) => {
    const { device, release } = await defaultDevice();
    await use(device);
    if (!release) return;
    await attemptOf(task)?.stop(task.result?.state !== "pass");
    await release();
  },
  runHeist: async ({ device, task }, use) => {
    const attempt = attemptOf(task);
    if (attempt) attempt.device = device;
    // vitest can't tell which concurrent test is running, so such a test claims each of its runs.
    await use(
      task.concurrent && attempt
        ? (steps, options) => attempt.claim("runHeist()", () => runHeist(steps, options))
        : runHeist,
    );
  },
});
