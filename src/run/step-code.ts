// Catches two mistakes in the function of a `step`, which both come from taking it for Playwright's `test.step`.
import { kindOf } from "../dsl/arguments.ts";
import { isPlan } from "../dsl/steps.ts";
import type { Device } from "../runtime/device.ts";

const GROUP_STEPS = 'To give some steps a title, write heist("name", [...]) around them.';

/** The function that each device's heist is waiting for. */
const running = new WeakMap<Device, () => unknown>();

const isSteps = (value: unknown): boolean =>
  [value].flat().some((each) => kindOf(each) === "step" || (isPlan(each) && each.version === 3));

/** Calls the function of a `step`. Steps that it returns would never run, and the heist would pass without them. */
export async function callStepCode(device: Device, code: () => unknown): Promise<void> {
  running.set(device, code);
  try {
    if (isSteps(await code()))
      throw new TypeError(`The function returned steps, and nothing runs them. ${GROUP_STEPS}`);
  } finally {
    if (running.get(device) === code) running.delete(device);
  }
}

/** Call it when a run ends, since a function that timed out may never return. */
export function forgetStepCode(device: Device): void {
  running.delete(device);
}

/** A run that starts inside the function would wait for the run that is waiting for it. */
export function refuseInsideStepCode(device: Device): void {
  if (!running.has(device)) return;
  throw new TypeError(
    `The function of a step(...) can't run a heist on its own device, or read it. Put that before or after the step. ${GROUP_STEPS}`,
  );
}
