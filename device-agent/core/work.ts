import type { Rigour } from "../../src/tree/messages.ts";
import type { Patch } from "../../src/tree/patch.ts";
import { clock } from "./clock.ts";
import type { Host, Settler } from "./platform.ts";
import { BACKGROUND, type Cause, extend } from "./work-cause.ts";

/** How many microtasks after a callback still count as that callback's doing. */
const LINGER = 100;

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
export class WorkTracker implements Settler {
  readonly works = new Set<Work>();
  /** Called as a step begins or asks to settle: the test may have swapped the timers. */
  readonly onRefresh = new Set<() => void>();
  /** Called when all looks quiet, to open the work that no hook announces. */
  readonly onQuiet = new Set<() => void>();
  /** Called at the edges of background work, while the cause is still the old one. */
  readonly onEdge = new Set<() => void>();
  readonly onBegin = new Set<() => void>();
  readonly onRest = new Set<() => void>();
  readonly onStop = new Set<() => void>();
  /** The cause of code that no hook of ours called, where the platform can tell. */
  guess: () => Cause | undefined = () => undefined;
  /** True while our own code, or the platform's, calls a hooked timer. */
  muted = false;
  /** The work whose callback is on the stack. */
  running: Work | undefined;
  step = 0;
  /** True during a run. */
  active = false;
  stopped = false;

  private cause: Cause | undefined;
  private event: { readonly eventPhase: number } | undefined;
  private hops = 0;
  private last: Cause = { step: 0 };
  /** The last time that we scrolled to an element, which is counted like an action. */
  private scrollStep = NaN;
  private stirred = false;
  private rigour: Rigour = "outcome";
  private deadline = 0;
  private readonly endless = new Set<string>();
  /** The shared tasks that background work has posted. */
  private readonly queued = new Set<Work>();
  private readonly waiters = new Set<() => void>();
  readonly host: Host;

  constructor(host: Host) {
    this.host = host;
    // Otherwise input could land between a ticker's update and its render, and be given the credit.
    const busy = (): boolean => this.active && this.queued.size > 0;
    clock.ahead.add(busy);
    this.onStop.add(() => clock.ahead.delete(busy));
  }

  /** Why the code that is running now runs. */
  current(): Cause {
    if (this.hops > 0) this.hops = LINGER;
    const known = this.hops > 0 || this.event?.eventPhase ? this.cause : undefined;
    return known ?? this.guess() ?? { ...this.last, step: this.step, guessed: true };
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
    this.enter(left && !this.isScroll(work.cause) ? BACKGROUND : work.cause, undefined, work.shared || work.apart);
    const outer = this.running;
    this.running = work;
    try {
      return callback();
    } finally {
      this.running = outer;
    }
  }

  /**
   * What runs from now to the end of `event`, and in the microtasks just after, has this cause.
   * Unless it is `apart` from schedulers, a step's code may add to their tasks, which become the step's.
   */
  enter(cause: Cause, event?: { readonly eventPhase: number }, apart = false): void {
    if (this.stopped) return;
    if (this.isOwn(cause) === this.inBackground()) this.edge();
    this.cause = this.isOwn(cause) || cause.background || this.isScroll(cause) ? cause : BACKGROUND;
    this.remember(cause);
    if (!apart && this.isOwn(cause)) {
      for (const work of this.queued) work.cause = { step: cause.step, guessed: true };
      this.queued.clear();
    }
    this.event = event;
    const idle = this.hops <= 0;
    this.hops = LINGER;
    if (idle) void this.linger();
  }

  /** Makes `cause` the likeliest one for code whose own is lost. */
  remember(cause: Cause): void {
    if (this.isOwn(cause)) this.last = cause;
  }

  /** Ends `work` with `promise`. The app gets the result in place of `promise`. */
  promised<Value>(work: Work, promise: Promise<Value>): Promise<Value> {
    if (typeof promise?.then !== "function") {
      this.end(work);
      return promise;
    }
    return promise.then(
      (value) => this.run(work, () => value),
      (error: unknown) =>
        this.run(work, () => {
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

  /** Whether the last action, or the loading of the app, is behind `cause`. */
  isOwn(cause: Cause): boolean {
    return cause.step === this.step || cause.step === 0;
  }

  /** Whether `work` holds up the settling that was last asked for. */
  holds(work: Work): boolean {
    const scrolled = this.isScroll(work.cause);
    if (!(scrolled || this.isOwn(work.cause)) || ((scrolled || work.overdue) && this.rigour === "outcome"))
      return false;
    const recent = scrolled || work.cause.step === this.step;
    const awaited = this.rigour === "patient" && recent && (work.due ?? 0) < this.deadline;
    return (!work.long || awaited) && work.holds?.() !== false;
  }

  begin(scrolling = false): void {
    this.refresh();
    for (const note of this.onBegin) note();
    if (!scrolling || this.step !== this.scrollStep) this.step++;
    if (scrolling) this.scrollStep = this.step;
    this.enter({ step: this.step }, undefined, true);
    this.stir();
  }

  async settled(rigour: Rigour, withinMs: number, live: () => boolean): Promise<void> {
    this.refresh();
    this.rigour = rigour;
    this.deadline = clock.now() + withinMs;
    this.stir();
    while (live() && !this.stopped) {
      this.stirred = false;
      await clock.yieldTask();
      if (!live() || this.stopped) return;
      let open = this.holding();
      if (!open && !this.stirred) {
        for (const look of this.onQuiet) look();
        open = this.holding();
      }
      if (open) await this.change(open);
      else if (!this.stirred) {
        this.last = { step: this.step };
        return;
      }
    }
  }

  pending(): string[] {
    const open = [...this.works].filter((work) => this.holds(work));
    for (const work of open) work.overdue = true;
    this.stir();
    return [...new Set(open.map((work) => work.name))];
  }

  inBackground(): boolean {
    return !this.isOwn(this.current());
  }

  earlierCause(): Patch["cause"] {
    const cause = this.current();
    if (this.isScroll(cause)) return "scroll";
    // A short step may act before the load is over, or before one of its loops is found out.
    return cause.step === 0 && this.step > 0 && cause.sites ? "background" : undefined;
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

  /** Whether the scrolling that led up to the last action is behind `cause`. */
  private isScroll(cause: Cause): boolean {
    return cause.step === this.scrollStep && cause.step === this.step - 1;
  }

  private holding(): Work | undefined {
    for (const work of this.works) if (this.holds(work)) return work;
    return undefined;
  }

  private refresh(): void {
    // With direct calls a request can arrive in the microtasks of the app's own callback.
    if (this.inBackground()) this.edge();
    this.cause = undefined;
    this.active = true;
    for (const refresh of this.onRefresh) refresh();
    const now = clock.now();
    // Timers cleared behind our back. The margin is for a page that was too busy to run them.
    for (const work of this.works) if ((work.expires ?? now) < now - 60_000) this.end(work);
  }

  private edge(): void {
    this.host.flush();
    for (const look of this.onEdge) look();
  }

  /**
   * Promises carry no context, so a cause lasts for a run of microtasks. That always ends inside
   * the same task: no later task can inherit it by accident.
   */
  private async linger(): Promise<void> {
    while (--this.hops > 0) await Promise.resolve();
    if (!this.cause || this.isOwn(this.cause) || this.stopped) return;
    this.hops = 1;
    try {
      this.edge();
    } finally {
      this.hops = 0;
    }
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
