import { clock } from "../clock/real.ts";
import { type HeistArguments, type HeistInput, toBindings, toPlan } from "../dsl/compile.ts";
import { defaultTimeouts, toMilliseconds } from "../plan/limits.ts";
import type { Plan, Step } from "../plan/model.ts";
import { captureSite, siteOf } from "../plan/sites.ts";
import { Device } from "../runtime/device.ts";
import {
  type FindingKind,
  findingKinds,
  type Receipt,
  type SourceLocation,
  type StepReceipt,
} from "../runtime/receipt.ts";
import { run } from "../runtime/run.ts";
import { defaultDevice } from "./default-device.ts";
import { HeistError } from "./error.ts";
import { firstLocation, framesOf, rememberSteps } from "./sites.ts";
import { endWithTest } from "./test-timeout.ts";

export { locate } from "./sites.ts";

export interface StepStart {
  /** The step as source. Text that may be a secret is masked. */
  readonly title: string;
  readonly location: SourceLocation | undefined;
}

export interface RunOptions {
  /** Without one: the global `document`, and failing that `BUTTONHEIST_DEVICE`. */
  readonly device?: Device;
  /** For the whole heist, in milliseconds. */
  readonly timeout?: number;
  /** Values for the heist's parameters, by name or in order. */
  readonly args?: HeistArguments;
  /** Runs each action by Tab, arrows, Enter and Space, and lists the keys in its step. */
  readonly keyboard?: boolean;
  /** Fails the step that causes a finding: any, or one of these kinds. */
  readonly failOnFindings?: boolean | readonly FindingKind[];
  /** Adds frame rate, dropped frames and long tasks to each action's step. */
  readonly measure?: boolean;
  /** Waits out the app's timers and animations, instead of skipping the time in which it is idle. */
  readonly realTime?: boolean;
  /** Stops the run, which then fails with the steps so far. */
  readonly signal?: AbortSignal;
  /** Called as each step starts. A function that it returns is called when that step ends. */
  readonly onStep?: (step: StepStart) => ((end: Pick<StepReceipt, "status">) => void) | undefined | void;
}

/** Lets a test runner wrap every run that a test starts. The caller gets the hook's own promise. */
export type RunHook = (run: (options: RunOptions) => Promise<Receipt>, options: RunOptions) => Promise<Receipt>;

let runHook: RunHook = endWithTest;

export function setRunHook(hook: RunHook): void {
  runHook = hook;
}

/** Stores the receipt of a run. */
export type ReceiptStore = (receipt: Receipt) => Promise<void>;

/** What the library's own callers add to a run. */
export interface RunExtras {
  readonly store?: ReceiptStore;
  /** After each action, also wait for its timers that fall due within this time. */
  readonly lingerMs?: number;
}

let findReceiptStore: () => ReceiptStore | undefined = () => undefined;

/** Only Node can store receipts, so its entry point says how. */
export function setReceiptStore(find: typeof findReceiptStore): void {
  findReceiptStore = find;
}

const optionNames = [
  "device",
  "timeout",
  "args",
  "signal",
  "onStep",
  "keyboard",
  "failOnFindings",
  "measure",
  "realTime",
];

function check(options: RunOptions): void {
  const { device, timeout } = options;
  const unknown = Object.keys(options).find((name) => !optionNames.includes(name));
  if (options instanceof Device) throw new TypeError("Pass the device as an option: runHeist(steps, { device }).");
  if (unknown) throw new TypeError(`runHeist has no option "${unknown}". It takes ${optionNames.join(", ")}.`);
  if (device !== undefined && typeof device?.exclusive !== "function") {
    throw new TypeError(
      "`device` isn't a device. Get one with `await attach(page)`, `await attach(window)` or `await connect(address)`.",
    );
  }
  for (const name of ["keyboard", "measure", "realTime"] as const) {
    if (typeof (options[name] ?? false) !== "boolean") throw new TypeError(`\`${name}\` is true or false.`);
  }
  const { failOnFindings: kinds = false } = options;
  if (
    typeof kinds !== "boolean" &&
    !(Array.isArray(kinds) && kinds.every((kind: FindingKind) => findingKinds.includes(kind)))
  ) {
    throw new TypeError(`\`failOnFindings\` is true, or a list from ${findingKinds.join(", ")}.`);
  }
  if (timeout !== undefined && !(Number.isFinite(timeout) && timeout > 0)) {
    throw new RangeError(`The timeout must be a number of milliseconds above 0, not ${String(timeout)}.`);
  }
}

/** Runs a plan as it is, without admission: for the commands that only a live session may send. */
export async function runPlan(
  plan: Plan,
  options: RunOptions = {},
  { store, lingerMs }: RunExtras = {},
): Promise<Receipt> {
  check(options);
  const { signal, onStep, keyboard, measure, failOnFindings } = options;
  const failOn = failOnFindings === true ? findingKinds : failOnFindings;
  const audit = { ...(keyboard && { keyboard }), ...(measure && { measure }), ...(failOn && { failOn }) };
  const args = toBindings(plan, options.args);
  const timeoutMs = options.timeout ?? toMilliseconds(defaultTimeouts.heist);
  const steps = new Map<string, Step>();
  const { device, release } = options.device ? { device: options.device } : await defaultDevice();
  try {
    const { platform, capabilities, sampled, relayed } = device.hello;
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
        ...(lingerMs && { lingerMs }),
        ...(options.realTime && { realTime: true }),
        ...audit,
      },
      {
        clock,
        signal,
        pilot: keyboard ? (await import("../runtime/keyboard/index.ts")).keyboardPilot(device) : undefined,
        onStep(step, path, title) {
          steps.set(path, step);
          const end = onStep?.({ title: title(), location: firstLocation(framesOf(siteOf(step))) });
          return typeof end === "function" ? (status) => end({ status }) : undefined;
        },
      },
    );
    rememberSteps(receipt.steps, steps);
    if (store) await store(receipt);
    return receipt;
  } finally {
    if (release) await release();
  }
}

/** Like `runHeist`, but a failed heist resolves too, to its receipt. */
export function tryHeist(input: HeistInput, options: RunOptions = {}): Promise<Receipt> {
  return runHook(async (given) => runPlan(toPlan(input), given, { store: findReceiptStore() }), options);
}

/** Runs a plan, a step or an array of steps. Resolves to the receipt, or throws a `HeistError` that holds it. */
export function runHeist(input: HeistInput, options: RunOptions = {}): Promise<Receipt> {
  const caller = captureSite(runHeist);
  return runHook(async (given) => {
    const receipt = await runPlan(toPlan(input), given, { store: findReceiptStore() });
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
  const { failure } = await runPlan({ version: 3, body: [wait] }, { ...options, device });
  if (failure) throw new Error(failure.message);
}
