import { expect, test as base, type TestAPI } from "vitest";
import { defaultDevice } from "../../run/default-device.ts";
import { runHeist } from "../../run/run.ts";
import type { Device } from "../../runtime/device.ts";
import { createMatchers, type HeistMatchers, type Runner } from "../matchers.ts";
import { collectRuns } from "../session.ts";
import { currentSession, sessionOf } from "./sessions.ts";
import { storeOf, type Read, type State } from "./store.ts";

declare module "vitest" {
  // With no type parameters, this merges with the interfaces of both vitest 4 and vitest 5.
  interface Matchers extends HeistMatchers {}
}

export interface HeistFixtures {
  /** The test's document, or else `BUTTONHEIST_DEVICE`. It is attached before the test renders. */
  device: Device;
  /** `runHeist`, on `device`. */
  runHeist: typeof runHeist;
}

/** Adds the matchers, and sends every run in a test to the reporter. */
export function install(read: Read): Runner<State> {
  collectRuns(currentSession);
  const runner: Runner<State> = { session: ({ task }) => sessionOf(task), store: (state) => storeOf(state, read) };
  expect.extend(createMatchers(runner));
  return runner;
}

export const test: TestAPI<HeistFixtures> = base.extend<HeistFixtures>({
  device: async ({ task }, use) => {
    const { device, release } = await defaultDevice();
    await use(device);
    if (!release) return;
    await sessionOf(task)?.stop(task.result?.state !== "pass");
    await release();
  },
  runHeist: async ({ device, task }, use) => {
    const session = sessionOf(task);
    if (session) session.device = device;
    // Only a concurrent test has to say which test it is.
    await use(
      task.concurrent && session
        ? (steps, options) => session.claim("runHeist()", () => runHeist(steps, options))
        : runHeist,
    );
  },
});
