import type { Strictness } from "../../../src/protocol/messages.ts";
import { clock } from "../../../src/clock/real.ts";
import type { Host, Settler } from "../platform.ts";
import { Attribution, type Dispatch } from "./attribution.ts";
import { BACKGROUND, type Cause, extend } from "./cause.ts";

export interface Work {
  /** For a person: `request GET /api/cart`. */
  readonly name: string;
  cause: Cause;
  /** When it should finish, if that is known. */
  due?: number;
  /** Too long to wait for, unless an absence has to be proved. */
  long?: boolean;
  /** When to give up on it. */
  expires?: number;
  /** False while it can't finish by itself. */
  holds?: () => boolean;
  /** A scheduler's task, which also runs whatever is queued after it was posted. */
  shared?: boolean;
  /** Its callback adds nothing to a scheduler's task. */
  apart?: boolean;
  /** It has outlived a deadline. */
  overdue?: boolean;
}

export interface WorkOptions extends Partial<Omit<Work, "name">> {
  /** Its nominal length, which tells a loop from a short chain. Absent for a bare task. */
  readonly ms?: number;
  /** Stands in for the call site. */
  readonly site?: string;
}

/** Knows the app's open work and its causes. Platforms feed it through hooks. */
export class WorkTracker extends Attribution implements Settler {
  readonly works = new Set<Work>();
  /** The background's frames and timers of no length, in which a library may run all that is queued by then. */
  readonly batches = new Set<Work>();
  /** Called as a step begins or asks to settle: the test may have swapped the timers. */
  readonly onRefresh = new Set<() => void>();
  /** Called when all looks quiet, to open the work that no hook announces. */
  readonly onQuiet = new Set<() => void>();
  /** Called before a wait for a timer or a request, during which such work could come and go unseen. */
  readonly onWait = new Set<() => void>();
  readonly onBegin = new Set<() => void>();
  readonly onRest = new Set<() => void>();
  readonly onStop = new Set<() => void>();
  /** True while our own code, or the platform's, calls a hooked timer. */
  muted = false;
  /** The work whose callback is on the stack. */
  running: Work | undefined;
  /** True during a run. */
  active = false;

  private stirred = false;
  private strictness: Strictness = "outcome";
  private deadline = 0;
  private readonly endless = new Set<string>();
  /** The shared tasks that background work has posted. */
  private readonly queued = new Set<Work>();
  private readonly waiters = new Set<() => void>();

  constructor(host: Host) {
    super(host);
    // Otherwise input could land between a ticker's update and its render, and be given the credit.
    // WebKit may also run background microtasks at the start of a task of ours.
    const busy = (): boolean => this.active && (this.queued.size > 0 || this.known()?.background === true);
    clock.ahead.add(busy);
    this.onStop.add(() => clock.ahead.delete(busy));
  }

  /** Opens work for the running code. `end` closes it. */
  open(name: string, options: WorkOptions = {}): Work {
    const cause = options.cause ?? this.follow(this.current(), options.ms ?? 0, options.site);
    const work = { ...options, name, cause };
    if (this.stopped) return work;
    this.works.add(work);
    if (work.shared && !this.isOwn(cause)) this.queued.add(work);
    return work;
  }

  follow(parent: Cause, ms: number, site?: string): Cause {
    return extend(parent, ms, this.endless, site);
  }

  end(work: Work | undefined): void {
    if (!work) return;
    this.queued.delete(work);
    this.batches.delete(work);
    if (this.works.delete(work) && (this.isOwn(work.cause) || this.isScroll(work.cause))) this.stir();
  }

  /** The app has run, or may have: look again after one more task. */
  stir(): void {
    this.stirred = true;
    for (const wake of this.waiters) wake();
  }

  /** Ends `work`, and calls the app's `callback` as its effect. */
  run<Result>(work: Work, callback: () => Result, again = false): Result {
    if (!again) this.end(work);
    // What the load didn't wait for is no part of a later step.
    const left = work.cause.step !== this.step && (work.long || (work.expires ?? Infinity) < clock.now());
    const cause = left && !this.isScroll(work.cause) ? BACKGROUND : work.cause;
    // Fake clocks, and React Native, run several timers before the microtasks of the first.
    const displaced = this.displacedBy(cause);
    this.enter(cause, undefined, work.shared || work.apart);
    const outer = this.running;
    this.running = work;
    try {
      return callback();
    } finally {
      this.running = outer;
      if (displaced) this.enter(displaced, undefined, true);
    }
  }

  /** Unless it is `apart` from schedulers, a step's code may add to their tasks, which become the step's. */
  override enter(cause: Cause, event?: Dispatch, apart = false): void {
    super.enter(cause, event);
    if (apart || !this.isOwn(cause)) return;
    const { step, uncertainty } = cause;
    for (const work of this.queued) work.cause = { step, uncertainty, guessed: true };
    this.queued.clear();
    // Two busy libraries would otherwise hand the step back and forth for ever.
    if (uncertainty) return;
    for (const work of this.batches) if (work.cause.background) work.cause = { step, uncertainty: "batch" };
    this.batches.clear();
  }

  /** Ends `work` with `promise`. The app gets the result in place of `promise`. */
  promised<Value>(work: Work, promise: Promise<Value>): Promise<Value> {
    if (typeof promise?.then !== "function") {
      this.end(work);
      return promise;
    }
    const deliver = (outcome: () => Value): Value | Promise<Value> =>
      this.inTurn(work.cause, () => this.run(work, outcome));
    return promise.then(
      (value) => deliver(() => value),
      (error: unknown) =>
        deliver(() => {
          throw error;
        }),
    );
  }

  /** Calls a hooked timer without counting it. */
  mute<Result>(call: () => Result): Result {
    const before = this.muted;
    this.muted = true;
    try {
      return call();
    } finally {
      this.muted = before;
    }
  }

  /** Whether `work` holds up the settling that was last asked for. */
  holds(work: Work): boolean {
    const scrolled = this.isScroll(work.cause);
    if (!(scrolled || this.isOwn(work.cause)) || ((scrolled || work.overdue) && this.strictness === "outcome"))
      return false;
    const recent = scrolled || work.cause.step === this.step;
    const awaited = this.strictness === "exhaustive" && recent && (work.due ?? 0) < this.deadline;
    return (!work.long || awaited) && work.holds?.() !== false;
  }

  begin(scrolling = false): void {
    this.refresh();
    for (const note of this.onBegin) note();
    this.advance(scrolling);
    this.enter({ step: this.step }, undefined, true);
    this.stir();
  }

  async settled(strictness: Strictness, withinMs: number, live: () => boolean): Promise<void> {
    await this.look(strictness, withinMs, live, true);
  }

  isQuiet(live: () => boolean): Promise<boolean> {
    return this.look("outcome", 0, live, false);
  }

  pending(): string[] {
    const open = [...this.works].filter((work) => this.holds(work));
    for (const work of open) work.overdue = true;
    this.stir();
    return [...new Set(open.map((work) => work.name))];
  }

  /** The run is over. */
  rest(): void {
    this.active = false;
    for (const note of this.onRest) note();
    this.stir();
  }

  stop(): void {
    this.stopped = true;
    this.works.clear();
    this.rest();
    for (const note of this.onStop) note();
  }

  /** True once a whole task has passed with no work open, and none ending. */
  private async look(strictness: Strictness, withinMs: number, live: () => boolean, wait: boolean): Promise<boolean> {
    this.refresh();
    this.strictness = strictness;
    this.deadline = clock.now() + withinMs;
    this.stir();
    while (live() && !this.stopped) {
      this.stirred = false;
      await clock.yieldTask();
      if (!live() || this.stopped) break;
      let open = this.holding();
      if (!open && !this.stirred) {
        for (const look of this.onQuiet) look();
        open = this.holding();
      }
      if (open && !wait) break;
      if (open && !open.shared) for (const look of this.onWait) look();
      if (open) await this.change(open);
      else if (!this.stirred) {
        this.remember({ step: this.step });
        // What the reader finds as it concludes is no untracked's doing.
        if (this.mayBeUntracked) this.enter({ step: this.step }, undefined, true);
        return true;
      }
    }
    return false;
  }

  private holding(): Work | undefined {
    for (const work of this.works) if (this.holds(work)) return work;
    return undefined;
  }

  private refresh(): void {
    // With direct calls a request can arrive in the microtasks of the app's own callback.
    this.leave();
    this.active = true;
    for (const refresh of this.onRefresh) refresh();
    const now = clock.now();
    // Timers cleared behind our back. The margin is for a page that was too busy to run them.
    for (const work of this.works) if ((work.expires ?? now) < now - 60_000) this.end(work);
  }

  /** Sleeps until some work ends, or `open` expires. */
  private change(open: Work): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel?.();
        this.waiters.delete(wake);
        resolve();
      };
      const expire = (): void => {
        this.end(open);
        wake();
      };
      const cancel = open.expires ? clock.after(Math.max(0, open.expires - clock.now()), expire) : undefined;
      this.waiters.add(wake);
    });
  }
}
