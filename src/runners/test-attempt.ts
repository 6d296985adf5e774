import { clock } from "../clock/real.ts";
import { HeistError } from "../run/error.ts";
import { followSignal } from "../run/follow-signal.ts";
import { locate, runHeist, setReadHook, setRunHook, type RunHook, type RunOptions } from "../run/run.ts";
import { framesOf } from "../run/sites.ts";
import { captureSite } from "../plan/sites.ts";
import type { FileChange, RunView, ScreenChange } from "../reporters/model.ts";
import { Playhead } from "../reporters/playhead.ts";
import { viewRun } from "../reporters/view.ts";
import { toBase64 } from "../plan/base64.ts";
import type { Device } from "../runtime/device.ts";
import type { Receipt } from "../runtime/receipt.ts";
import { redact } from "../runtime/secrets/redact.ts";
import { maskMessages, type RawError } from "./runner-errors.ts";
import { TrackedPromise } from "./tracked-promise.ts";
import type { PackedAttempt } from "./transfer.ts";

type Run = Parameters<RunHook>[0];

/** What a runner adds to each run of a test. */
export interface RunnerHooks {
  /** Set if the runner has no reporter of ours, so that no time is spent on preparing its runs for one. */
  readonly hasNoReporter?: true;
  /** Calls `run`, with the runner's own steps or timers around it. */
  around?(run: Run, options: RunOptions): Promise<Receipt>;
  /** Attaches a run to the runner's own report. A failed one may come with a PNG. */
  record?(receipt: Receipt, screenshot: Uint8Array | undefined): void;
}

const SCREENSHOT_MS = 10_000;

/** A screenshot for a failed run. One that fails or takes too long is left out, so that it can't hide the failure. */
function screenshotOf(device: Device): Promise<Uint8Array | undefined> {
  return new Promise((resolve) => {
    if (device.closed || !device.link.screenshot) return resolve(undefined);
    const cancel = clock.after(SCREENSHOT_MS, () => resolve(undefined));
    void device
      .screenshot()
      .then(resolve, () => resolve(undefined))
      .finally(cancel);
  });
}

/** Set only while `TestAttempt.claim` starts a run. */
let claimed: { readonly attempt: TestAttempt; readonly name: string } | undefined;

/** How each loaded runner finds its current test. There can be two: a vitest test may import Playwright's `attach`. */
const finders: (() => TestAttempt | undefined)[] = [];

/** Hands every run to a test attempt: the one that claimed it, or else that of the test under way. */
export function collectRuns(current: () => TestAttempt | undefined): void {
  finders.push(current);
  const findAttempt = (): TestAttempt | undefined => finders.map((find) => find()).find(Boolean);
  setReadHook((device) => findAttempt()?.use(device));
  setRunHook((run, options) => {
    const { attempt, name } = claimed ?? { attempt: findAttempt(), name: "runHeist()" };
    claimed = undefined;
    return attempt ? attempt.run(name, run, options) : run(options);
  });
}

/** One attempt at one test (a retry is another): its runs, and what the reporters are told about them. */
export class TestAttempt {
  /** The receipt files that were written, or that didn't match. */
  readonly changes: FileChange[] = [];
  /** The messages of failures other than a failed run: our matchers, and runs that nothing awaited. */
  readonly problems: string[] = [];
  /** The screens that didn't match their stored images. */
  readonly screens: ScreenChange[] = [];
  /** The run that the end of the test cut short. */
  interrupted: Receipt | undefined;
  /** How many times `toMatchReceipt` was called, which numbers its files. */
  receiptFiles = 0;
  /** Whether the runner will call `stop`. If not, a failure that nobody awaits must stay an unhandled rejection. */
  hasTeardown = true;
  private readonly hooks: RunnerHooks;
  private readonly runs: RunView[] = [];
  private readonly runIndexes = new WeakMap<Receipt, number>();
  /** The devices that the test has used, each with the function that tells it that the test is over. */
  private readonly devices = new Map<Device, () => void>();
  private defaultDevice: Device | undefined;
  private readonly open = new Set<AbortController>();
  private readonly tracked: {
    readonly promise: TrackedPromise<unknown>;
    readonly name: string;
    readonly site: Error;
  }[] = [];
  private playhead: Playhead | undefined;
  private stopping: Promise<Error | undefined> | undefined;

  constructor(hooks: RunnerHooks = {}) {
    this.hooks = hooks;
  }

  /** The device for runs that name none. */
  get device(): Device | undefined {
    return this.defaultDevice;
  }

  set device(device: Device) {
    this.defaultDevice = device;
    this.use(device);
  }

  /** `errors` are those that the runner has for this attempt so far. */
  toReport(errors: readonly RawError[] = []): PackedAttempt {
    const { runs, changes, problems, screens } = this;
    // With no device, nothing is known of the test's secrets.
    const masked = maskMessages(this.devices.size > 0 ? errors : [], (text) => this.redactForeign(text));
    return { runs, changes, problems, ...(screens.length > 0 && { screens }), masked };
  }

  /** How many things there are to report. */
  get size(): number {
    return this.runs.length + this.changes.length + this.problems.length;
  }

  /** Gives this attempt the run that `start` begins. Concurrent tests need it, since none of them is the current test. */
  claim<Result>(name: string, start: () => Result): Result {
    claimed = { attempt: this, name };
    try {
      return start();
    } finally {
      claimed = undefined;
    }
  }

  /** Fails the test if nothing has awaited `promise` by its end. */
  requireAwait<Result>(name: string, promise: Promise<Result>): Promise<Result> {
    if (!this.hasTeardown) return promise;
    const tracked = TrackedPromise.track(promise);
    this.tracked.push({ promise: tracked, name, site: captureSite(name === "runHeist()" ? runHeist : captureSite) });
    return tracked;
  }

  run(name: string, run: Run, options: RunOptions): Promise<Receipt> {
    return this.requireAwait(name, this.perform(run, options));
  }

  /** Records that a run was meant to fail, so that the reports don't show it as the cause of a failure. */
  markExpectedFailure(receipt: Receipt): void {
    const index = this.runIndexes.get(receipt) ?? -1;
    const run = this.runs[index];
    if (run) this.runs[index] = { ...run, intended: true };
  }

  /** Masks what any device of this test knows to be secret. */
  redact<Value>(value: Value): Value {
    return [...this.devices.keys()].reduce((result, device) => device.redact(result), value);
  }

  /** For text that the runner wrote: it also masks short secrets, and typed text that never reached its field. */
  redactForeign(text: string): string {
    return [...this.devices.keys()].reduce((result, { secrets }) => redact(result, secrets, secrets.quotedOnly), text);
  }

  /** Ends the runs that are under way. Each still gives its receipt. */
  interrupt(reason: string): void {
    for (const controller of this.open) controller.abort(new Error(reason));
  }

  /** Ends all runs. If the test didn't await one of them, this gives the error to fail it with. */
  stop(failed: boolean): Promise<Error | undefined> {
    return (this.stopping ??= this.endRuns(failed));
  }

  /** Tells a device that this test uses it, so that an earlier test's secrets mask nothing in this one. */
  use(device: Device): void {
    if (!this.devices.has(device)) this.devices.set(device, device.secrets.beginTest());
  }

  private async endRuns(failed: boolean): Promise<Error | undefined> {
    // An awaited run that is unfinished is no mistake in a test that has failed or timed out.
    const unawaited = this.tracked.findLast(({ promise }) => !promise.awaited || (!failed && !promise.settled));
    if (unawaited) for (const { promise } of this.tracked) promise.abandon();
    this.interrupt("The test ended.");
    await Promise.all(this.tracked.map(({ promise }) => promise.done));
    for (const endTest of this.devices.values()) endTest();
    if (!unawaited) return undefined;
    const error = new Error(`${unawaited.name} was not awaited. Put \`await\` before it.`);
    error.stack = [String(error), ...framesOf(unawaited.site)].join("\n");
    this.problems.push(error.message);
    return error;
  }

  private async perform(run: Run, given: RunOptions): Promise<Receipt> {
    const { controller, unfollow } = followSignal(given.signal);
    const options = { ...given, device: given.device ?? this.device, signal: controller.signal };
    const start: Run = (final) => run(final, (device) => this.use(device));
    this.open.add(controller);

    let receipt: Receipt | undefined;
    try {
      receipt = await (this.hooks.around?.(start, options) ?? start(options));
      return receipt;
    } catch (error) {
      if (error instanceof HeistError) receipt = error.receipt;
      throw error;
    } finally {
      this.open.delete(controller);
      unfollow();
      if (controller.signal.aborted && !given.signal?.aborted && receipt?.failure) this.interrupted = receipt;
      if (receipt && !this.hooks.hasNoReporter) {
        const png = receipt.failure && options.device ? await screenshotOf(options.device) : undefined;
        this.playhead = new Playhead(receipt.history, this.playhead);
        this.runIndexes.set(receipt, this.runs.length);
        this.runs.push({ ...viewRun(receipt, locate, this.playhead), screenshot: png && toBase64(png) });
        this.hooks.record?.(receipt, png);
      }
    }
  }
}
