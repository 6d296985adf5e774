// The options of `runHeist`, and their checks.
import { isOptions, isRegExp } from "../dsl/arguments.ts";
import type { HeistArguments } from "../dsl/compile.ts";
import { isPlan, LIST_STEPS } from "../dsl/steps.ts";
import { Device } from "../runtime/device.ts";
import {
  type FindingKind,
  type Job,
  findingKinds,
  type Receipt,
  type SourceLocation,
  type StepReceipt,
} from "../runtime/receipt.ts";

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
  /** Uncaught errors and failed pages that don't fail their step: parts of their messages, patterns, or `true` for all. */
  readonly allowErrors?: boolean | string | RegExp | readonly (string | RegExp)[];
  /** Waits out the app's timers and animations, instead of skipping the time in which it is idle. */
  readonly realTime?: boolean;
  /** Stops the run, which then fails with the steps so far. */
  readonly signal?: AbortSignal;
  /** Called as each step starts. A function that it returns is called when that step ends. */
  readonly onStep?: (step: StepStart) => ((end: Pick<StepReceipt, "status">) => void) | undefined | void;
}

/** Lets a test runner wrap every run that a test starts. The caller gets the hook's own promise. */
export type RunHook = (
  run: (options: RunOptions, onDevice?: (device: Device) => void) => Promise<Receipt>,
  options: RunOptions,
) => Promise<Receipt>;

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
  "allowErrors",
];

/** What is wrong with the arguments that follow a heist. Steps that were given there would never run. */
export function mistakeInArguments(options: unknown, extra: readonly unknown[]): TypeError | undefined {
  if (options instanceof Device) return new TypeError("Pass the device as an option: runHeist(steps, { device }).");
  if (!isOptions(options) || isPlan(options) || extra.length > 0) {
    return new TypeError(`runHeist takes steps, and then options such as { timeout: 10_000 }. ${LIST_STEPS}`);
  }
  const { signal } = options as RunOptions;
  const isSignal = signal === undefined || typeof signal?.addEventListener === "function";
  return isSignal ? undefined : new TypeError("`signal` is an AbortSignal, such as `controller.signal`.");
}

export function checkOptions(options: RunOptions): void {
  const { device, timeout, onStep } = options;
  const unknown = Object.keys(options).find((name) => !optionNames.includes(name));
  if (unknown) throw new TypeError(`runHeist has no option "${unknown}". It takes ${optionNames.join(", ")}.`);
  if (device !== undefined && typeof device?.exclusive !== "function") {
    throw new TypeError(
      "`device` isn't a device. Get one with `await attach(page)`, `await attach(window)` or `await connect(address)`.",
    );
  }
  for (const name of ["keyboard", "measure", "realTime"] as const) {
    if (typeof (options[name] ?? false) !== "boolean") throw new TypeError(`\`${name}\` is true or false.`);
  }
  if (onStep !== undefined && typeof onStep !== "function") throw new TypeError("`onStep` is a function.");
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

/** `allowErrors` as plain JSON, so that a stored receipt replays with it. */
export function allowedErrors({ allowErrors = false }: RunOptions): Pick<Job, "allowErrors"> {
  if (typeof allowErrors === "boolean") return allowErrors ? { allowErrors } : {};
  const allowed = [allowErrors].flat().map((item: unknown) => {
    if (isRegExp(item)) return { pattern: item.source, flags: item.flags.replace(/[gy]/g, "") };
    // An empty text is part of every message, and is more likely a mistake than a way to say `true`.
    if (typeof item === "string" && item !== "") return item;
    throw new TypeError("`allowErrors` is true, or a list of patterns and of texts that aren't empty.");
  });
  return allowed.length > 0 ? { allowErrors: allowed } : {};
}
