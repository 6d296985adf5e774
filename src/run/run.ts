import { clock } from "../clock/real.ts";
import { type HeistInput, toBindings, toPlan } from "../dsl/compile.ts";
import { attachmentsIn, readFiles } from "../plan/attachments.ts";
import { defaultTimeouts, toMilliseconds } from "../plan/limits.ts";
import type { Plan, Step } from "../plan/model.ts";
import { captureSite, siteOf } from "../plan/sites.ts";
import { codeInterceptor } from "../runtime/code.ts";
import type { Device } from "../runtime/device.ts";
import { findingKinds, type Receipt } from "../runtime/receipt.ts";
import { run } from "../runtime/run.ts";
import { hideAllowedErrors } from "./allowed-errors.ts";
import { defaultDevice } from "./default-device.ts";
import { HeistError } from "./error.ts";
import { allowedErrors, checkOptions, mistakeInArguments, type RunHook, type RunOptions } from "./options.ts";
import { withProjectOptions } from "./project-options.ts";
import { firstLocation, framesOf, rememberSteps, rememberThrown } from "./sites.ts";
import { callStepCode, forgetStepCode, refuseInsideStepCode } from "./step-code.ts";
import { endWithTest, useInRunningTest } from "./test-timeout.ts";

export type { RunHook, RunOptions, StepStart } from "./options.ts";
export { locate } from "./sites.ts";

let runHook: RunHook = endWithTest;

export function setRunHook(hook: RunHook): void {
  runHook = hook;
}

/** Called when a test reads a device, which doesn't go through the run hook. */
export let readHook: (device: Device) => void = useInRunningTest;

export function setReadHook(hook: typeof readHook): void {
  readHook = hook;
}

/** Stores the receipt of a run. */
export type ReceiptStore = (receipt: Receipt) => Promise<void>;

/** What the library's own callers add to a run. */
export interface RunExtras {
  readonly store?: ReceiptStore;
  /** Called with the device before the run starts. The caller may not know it, if it is the default one. */
  readonly onDevice?: (device: Device) => void;
  /** After each action, also wait for its timers that fall due within this time. */
  readonly lateOutcomeMs?: number;
  /** Nobody will see the receipt, so the app's errors are left for the next run's. */
  readonly leavesErrors?: boolean;
}

let findReceiptStore: () => ReceiptStore | undefined = () => undefined;

/** Only Node can store receipts, so the Node entry point supplies the store. */
export function setReceiptStore(find: typeof findReceiptStore): void {
  findReceiptStore = find;
}

/** Runs a plan without admitting it first, so that a live session can send commands that a stored plan may not have. */
export async function runPlan(
  plan: Plan,
  given: RunOptions = {},
  { store, lateOutcomeMs, onDevice, leavesErrors }: RunExtras = {},
): Promise<Receipt> {
  const options = withProjectOptions(given);
  checkOptions(options);
  const allowed = allowedErrors(options);
  const { signal, onStep, keyboard, measure, failOnFindings } = options;
  const failOn = failOnFindings === true ? findingKinds : failOnFindings;
  const audit = { ...(keyboard && { keyboard }), ...(measure && { measure }), ...(failOn && { failOn }) };
  const args = toBindings(plan, options.args);
  const timeoutMs = options.timeout ?? toMilliseconds(defaultTimeouts.heist);
  const steps = new Map<string, Step>();
  const { device, release } = options.device ? { device: options.device } : await defaultDevice();
  refuseInsideStepCode(device);
  const stopHiding = leavesErrors ? undefined : hideAllowedErrors(device, allowed);
  try {
    onDevice?.(device);
    const { platform, capabilities, sampled, relayed } = device.hello;
    const attached = attachmentsIn(plan);
    if (attached.length > 0) await readFiles(attached);
    const keys = keyboard ? (await import("../runtime/keyboard/index.ts")).keyboardInterceptor(device) : undefined;
    const thrown: unknown[] = [];
    const receipt = await run(
      device,
      {
        plan,
        args,
        timeoutMs,
        platform,
        capabilities,
        ...(sampled && { sampled }),
        ...(relayed && { relayed }),
        ...(device.link.eager && !keyboard && { eager: true }),
        ...(lateOutcomeMs && { lateOutcomeMs }),
        ...(options.realTime && { realTime: true }),
        ...allowed,
        ...audit,
      },
      {
        clock,
        leavesErrors,
        signal,
        interceptor: codeInterceptor(device, {
          clock,
          measure,
          next: keys,
          call: (code) => callStepCode(device, code),
          onThrow: (error) => thrown.push(error),
        }),
        onStep(step, path, title) {
          steps.set(path, step);
          const end = onStep?.({ title: title(), location: firstLocation(framesOf(siteOf(step))) });
          return typeof end === "function" ? (status) => end({ status }) : undefined;
        },
      },
    );
    forgetStepCode(device);
    rememberSteps(receipt.steps, steps);
    for (const error of thrown) rememberThrown(receipt, error, device);
    if (store) await store(receipt);
    return receipt;
  } finally {
    stopHiding?.();
    if (release) await release();
  }
}

/** Like `runHeist`, but a failed heist resolves too, to its receipt. */
export function tryHeist(input: HeistInput, options: RunOptions = {}): Promise<Receipt> {
  return runHook(
    async (given, onDevice) => runPlan(toPlan(input), given, { store: findReceiptStore(), onDevice }),
    options,
  );
}

/** Runs a plan, a step or an array of steps. Resolves to the receipt, or throws a `HeistError` that holds it. */
export function runHeist(input: HeistInput, options: RunOptions = {}, ...extra: never[]): Promise<Receipt> {
  const caller = captureSite(runHeist);
  const mistake = mistakeInArguments(options, extra);
  if (mistake) return Promise.reject(mistake);
  return runHook(async (given, onDevice) => {
    const receipt = await runPlan(toPlan(input), given, { store: findReceiptStore(), onDevice });
    if (receipt.status === "failed") throw new HeistError(receipt, caller);
    return receipt;
  }, options);
}

/** Waits until the app has settled and the device's mirror is current. */
export async function settleDevice(
  device: Device,
  options: Pick<RunOptions, "timeout" | "signal"> = {},
): Promise<void> {
  const predicate = { type: "all", predicates: [] } as const;
  const wait: Step = { type: "wait", wait: { predicate, timeout: defaultTimeouts.step } };
  const { failure } = await runPlan(
    { version: 3, body: [wait] },
    { ...options, device, allowErrors: true },
    { leavesErrors: true },
  );
  if (failure) throw new Error(failure.message);
}
