import { clock } from "../clock/real.ts";
import { HeistError } from "../run/error.ts";
import { locate, runHeist, setRunHook, type RunOptions } from "../run/run.ts";
import { framesOf } from "../run/sites.ts";
import { captureSite } from "../plan/sites.ts";
import type { Attempt, FileChange, RunView } from "../reporters/model.ts";
import { Playhead } from "../reporters/playhead.ts";
import { viewRun } from "../reporters/view.ts";
import { toBase64 } from "../runtime/base64.ts";
import { Device } from "../runtime/device.ts";
import type { Receipt } from "../runtime/receipt.ts";
import { Watched } from "./watched.ts";

type Run = (options: RunOptions) => Promise<Receipt>;

/** What a runner adds to each run of a test. */
export interface Host {
  /** Runs it, with the runner's own steps or timers around it. */
  around?(run: Run, options: RunOptions): Promise<Receipt>;
  /** Attaches a run to the runner's own report. A failed one may come with a PNG. */
  record?(receipt: Receipt, screenshot: Uint8Array | undefined): void;
}

const SCREENSHOT_MS = 10_000;

/** The failure matters more than its picture, so a device that can't give one in time gives none. */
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

let claimed: { readonly session: Session; readonly name: string } | undefined;

/** One process can load both runners: vitest, say, with Playwright for its `attach`. */
const finders: (() => Session | undefined)[] = [];

/** Sends every run to a session: the one that started it, or else that of the test under way. */
export function collectRuns(current: () => Session | undefined): void {
  finders.push(current);
  setRunHook((run, options) => {
    const { session, name } = claimed ?? { session: finders.map((find) => find()).find(Boolean), name: "runHeist()" };
    claimed = undefined;
    // A device in place of the options is refused with the clearest message as it stands.
    return session && !(options instanceof Device) ? session.run(name, run, options) : run(options);
  });
}

/** One try of one test: its runs, and what the reporters are told about them. */
export class Session {
  readonly changes: FileChange[] = [];
  readonly problems: string[] = [];
  /** Where a run goes when it names no device. */
  device: Device | undefined;
  /** The run that the end of the test cut short. */
  interrupted: Receipt | undefined;
  receiptFiles = 0;
  /** Whether `stop` will be called. If not, a failure that nobody awaits must stay an unhandled rejection. */
  willStop = true;
  private readonly host: Host;
  private readonly runs: RunView[] = [];
  private readonly places = new WeakMap<Receipt, number>();
  private readonly devices = new Set<Device>();
  private readonly open = new Set<AbortController>();
  private readonly watched: { readonly promise: Watched<unknown>; readonly name: string; readonly site: Error }[] = [];
  private playhead: Playhead | undefined;
  private stopping: Promise<Error | undefined> | undefined;

  constructor(host: Host = {}) {
    this.host = host;
  }

  get attempt(): Attempt {
    return { runs: this.runs, changes: this.changes, problems: this.problems };
  }

  /** How many things there are to report. */
  get size(): number {
    return this.runs.length + this.changes.length + this.problems.length;
  }

  /** Claims the run that `start` begins, which tells concurrent tests apart. */
  claim<Result>(name: string, start: () => Result): Result {
    claimed = { session: this, name };
    try {
      return start();
    } finally {
      claimed = undefined;
    }
  }

  /** Fails the test if nothing has awaited `promise` by its end. */
  watch<Result>(name: string, promise: Promise<Result>): Promise<Result> {
    if (!this.willStop) return promise;
    const watched = Watched.over(promise);
    this.watched.push({ promise: watched, name, site: captureSite(name === "runHeist()" ? runHeist : captureSite) });
    return watched;
  }

  run(name: string, run: Run, options: RunOptions): Promise<Receipt> {
    return this.watch(name, this.perform(run, options));
  }

  /** Says that a run was meant to fail, so that reports don't blame it. */
  excuse(receipt: Receipt): void {
    const place = this.places.get(receipt) ?? -1;
    const run = this.runs[place];
    if (run) this.runs[place] = { ...run, excused: true };
  }

  /** Masks what any device of this test knows to be secret. */
  redact(text: string): string {
    return [...this.devices].reduce((result, device) => device.redact(result), text);
  }

  /** Ends the runs that are under way. Each still gives its receipt. */
  interrupt(reason: string): void {
    for (const controller of this.open) controller.abort(new Error(reason));
  }

  /** Ends all runs, and gives the error that the test has earned for one it left behind. */
  stop(failed: boolean): Promise<Error | undefined> {
    return (this.stopping ??= this.endRuns(failed));
  }

  private async endRuns(failed: boolean): Promise<Error | undefined> {
    // A test that fails or times out may fairly leave an awaited run unfinished.
    const left = this.watched.findLast(({ promise }) => !promise.awaited || (!failed && !promise.settled));
    if (left) for (const { promise } of this.watched) promise.abandon();
    this.interrupt("The test ended.");
    await Promise.all(this.watched.map(({ promise }) => promise.done));
    if (!left) return undefined;
    const error = new Error(`${left.name} was not awaited. Put \`await\` before it.`);
    error.stack = [String(error), ...framesOf(left.site)].join("\n");
    this.problems.push(error.message);
    return error;
  }

  private async perform(run: Run, given: RunOptions): Promise<Receipt> {
    const controller = new AbortController();
    const forward = (): void => controller.abort(given.signal?.reason);
    // `AbortSignal.any` refuses a signal from another realm, such as jsdom's.
    if (given.signal?.aborted) forward();
    given.signal?.addEventListener("abort", forward);
    const options = { ...given, device: given.device ?? this.device, signal: controller.signal };
    if (options.device) this.devices.add(options.device);
    this.open.add(controller);

    let receipt: Receipt | undefined;
    try {
      receipt = await (this.host.around?.(run, options) ?? run(options));
      return receipt;
    } catch (error) {
      if (error instanceof HeistError) receipt = error.receipt;
      throw error;
    } finally {
      this.open.delete(controller);
      given.signal?.removeEventListener("abort", forward);
      if (receipt) {
        if (controller.signal.aborted && !given.signal?.aborted && receipt.failure) this.interrupted = receipt;
        const png = receipt.failure && options.device ? await screenshotOf(options.device) : undefined;
        this.playhead = new Playhead(receipt.history, this.playhead);
        this.places.set(receipt, this.runs.length);
        this.runs.push({ ...viewRun(receipt, locate, this.playhead), screenshot: png && toBase64(png) });
        this.host.record?.(receipt, png);
      }
    }
  }
}
