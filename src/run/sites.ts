// Where the steps of a receipt were written. This stays out of the receipt, which holds no paths.
import type { Step } from "../plan/model.ts";
import { captureSite, type Site, siteOf } from "../plan/sites.ts";
import type { Device } from "../runtime/device.ts";
import type { Receipt, SourceLocation, StepReceipt } from "../runtime/receipt.ts";

const written = new WeakMap<StepReceipt, Step>();

export function rememberSteps(receipts: readonly StepReceipt[] | undefined, steps: ReadonlyMap<string, Step>): void {
  for (const receipt of receipts ?? []) {
    const step = steps.get(receipt.path);
    if (step) written.set(receipt, step);
    rememberSteps(receipt.steps, steps);
  }
}

/** The lines of a stack that are frames, in V8's form or in Firefox's and Safari's. */
export function framesOf(site: Pick<Error, "stack"> | undefined): string[] {
  return site?.stack?.split("\n").filter((line) => /^\s+at |@.*:\d+$/.test(line)) ?? [];
}

/** What the function of a `step` threw. */
interface Thrown {
  readonly frames: readonly string[];
  /** The error itself, unless the device has seen a secret. */
  readonly cause?: unknown;
}

const thrown = new WeakMap<Receipt, Thrown>();

export function rememberThrown(receipt: Receipt, error: unknown, device: Device): void {
  const { stack } = Object(error) as Record<string, unknown>;
  const frames = framesOf({ stack: device.redact(typeof stack === "string" ? stack : "") });
  // Runners print all that hangs on an error, such as compared values, a request's body or another cause.
  const isSafe = device.secrets.all().length + device.secrets.quotedOnly.size === 0;
  thrown.set(receipt, { frames, ...(isSafe && { cause: error }) });
}

export const thrownIn = (receipt: Receipt): Thrown | undefined => thrown.get(receipt);

export function framesOfStep(receipt: StepReceipt): string[] {
  const step = written.get(receipt);
  return framesOf(step && siteOf(step));
}

export function locationOf(frame: string): SourceLocation | undefined {
  const [, place, line, column] = /(?:^\s+at (?:async )?(?:[^(]* \()?|@)(.+?):(\d+):(\d+)\)?$/.exec(frame) ?? [];
  if (!place) return undefined;
  const file = place.startsWith("file://")
    ? decodeURIComponent(new URL(place).pathname).replace(/^\/(?=\w:)/, "")
    : place;
  return { file, line: Number(line), column: Number(column) };
}

/** The first frame that has a file and line. The stack of `targets.map(activate)` starts with a native frame. */
export function firstLocation(frames: readonly string[]): SourceLocation | undefined {
  return frames.map(locationOf).find(Boolean);
}

/** The line that wrote a step, for a receipt that this process made. */
export function locate(step: StepReceipt): SourceLocation | undefined {
  return firstLocation(framesOfStep(step));
}

/** The folder of this package's own code, which isn't under `node_modules` when the package is linked. */
let ownFolder: string | undefined;

/** Whether a file of a stack is the user's, and not ours, a runner's or Node's. */
export function isUsersFile(file: string): boolean {
  ownFolder ??=
    /^.*[\\/](?:dist|src)[\\/]/.exec(firstLocation(framesOf(new Error()))?.file ?? "")?.[0] ?? "node_modules";
  return /[\\/]/.test(file) && !/^node:|[\\/]node_modules[\\/]/.test(file) && !file.startsWith(ownFolder);
}

/** A runner's `expect` puts several frames of its own between a matcher and the line that called it. */
const MATCHER_FRAMES = 15;

/** The line of the test that called the matcher that is running. */
export function matcherSite(): Site {
  const frames = framesOf(captureSite(matcherSite, MATCHER_FRAMES));
  const own = frames.filter((frame) => isUsersFile(locationOf(frame)?.file ?? ""));
  return Object.assign(new Error(), { stack: ["Error", ...own].join("\n") });
}
