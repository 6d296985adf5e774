import { clock } from "../../../src/clock/real.ts";
import type { Strictness } from "../../../src/protocol/messages.ts";
import type { Host } from "../platform.ts";
import { AppClock, appNow } from "../time/app-clock.ts";
import { EXCHANGE_MS } from "../time/limits.ts";
import { Attribution, type Dispatch } from "./attribution.ts";
import { appCallback, type Cause, extend, LEFT_BEHIND } from "./cause.ts";
import type { Work, WorkOptions } from "./work.ts";

interface Terms {
  /** `lasting` is given as `outcome`, from which it differs only in following intervals. */
  readonly strictness: Exclude<Strictness, "lasting">;
  /** Whether the step waits for the ticks of its own intervals in their first second. */
  readonly followsIntervals: boolean;
  /** On the app's clock. */
  readonly deadline: number;
}

/** Knows the app's open work, its causes, and which of it holds up the step. Platforms feed it through hooks. */
export class WorkTracker extends Attribution {
  readonly time = new AppClock();
  readonly works = new Set<Work>();
  /** The background's frames and timers with no delay, which a step may take over. See batches.ts. */
  readonly batches = new Set<Work>();
  /** Called as a step begins or asks to settle, since the test may have swapped the timers by then. */
  readonly onRefresh = new Set<() => void>();
  /** Called when nothing but time holds the step, to open the work that no hook announces. */
  readonly onQuiet = new Set<() => void>();
  /** Called before a wait for a request or the like, during which such work could come and go unseen. */
  readonly onWait = new Set<() => void>();
  readonly onBegin = new Set<() => void>();
  readonly onRest = new Set<() => void>();
  readonly onStop = new Set<() => void>();
  /** Called whenever the settler should look at the open work again. */
  readonly onStir = new Set<() => void>();
  /** The app's clock may jump only if there is at least one of these, and all return true. */
  readonly skipConditions = new Set<() => boolean>();
  /** Whether the process has no socket or file open, so that a mock must be answering its requests. */
  isOffline: (() => boolean) | undefined;
  /** Whether the app may have work open that no hook sees. */
  hasUnseenWork: (() => boolean) | undefined;
  /** Whether the app shows only a placeholder, which one of its load's long timers may be about to replace. */
  looksUnfinished: (() => boolean) | undefined;
  /** The running test, where tests share one window. */
  currentTest: (() => unknown) | undefined;
  /** True while our own code, or the platform's, calls a hooked timer. */
  muted = false;
  /** The work whose callback is on the stack. */
  running: Work | undefined;
  /** The step's code has run, or may have, since the settler last looked. */
  stirred = false;
  /** The terms of the settling that was last asked for. */
  terms: Terms = { strictness: "outcome", followsIntervals: false, deadline: 0 };
  /**
   * The last step during which the app sent something to a server, whether a loop has ever done so, and the last
   * step that did so from a loop of its own or after a pause.
   */
  readonly contact = { step: NaN, polls: false, pollingStep: NaN };

  /** The last step in which one of its own timers ran that is long enough to be a poll's pause. */
  private pausedStep = NaN;
  private readonly loopingSites = new Set<string>();
  /** The schedulers' tasks that background work has posted. */
  private readonly backgroundTasks = new Set<Work>();

  constructor(host: Host) {
    super(host);
    // Otherwise input could land between a ticker's update and its render, and be given the credit.
    // WebKit may also run background microtasks at the start of a task of ours.
    const busy = (): boolean => this.active && (this.backgroundTasks.size > 0 || this.known()?.background === true);
    clock.ahead.add(busy);
    this.onStop.add(() => clock.ahead.delete(busy));
  }

  /** Opens work for the running code. `end` closes it. */
  open(name: string, options: WorkOptions = {}): Work {
    const cause = options.cause ?? this.follow(this.current(), options.ms ?? 0, options.site);
    const work = { ...options, name, cause, test: this.currentTest?.() };
    if (this.stopped) return work;
    this.works.add(work);
    if (cause.startedIn !== undefined && !work.isMilestone) this.noteBackground();
    if (work.shared && !this.isOwn(cause)) this.backgroundTasks.add(work);
    return work;
  }

  follow(parent: Cause, ms: number, site?: string): Cause {
    return extend(parent, ms, this.loopingSites, site);
  }

  end(work: Work | undefined): void {
    if (!work) return;
    this.backgroundTasks.delete(work);
    this.batches.delete(work);
    if (!this.works.delete(work)) return;
    if (this.isOwn(work.cause) || this.isScroll(work.cause) || this.isFollowed(work)) this.stir();
    else this.wake();
  }

  /** Says that the step's code has run, or may have, so that the settler lets one more task pass. */
  stir(): void {
    this.stirred = true;
    this.wake();
  }

  /** Has the settler look at the open work again. */
  wake(): void {
    for (const wake of this.onStir) wake();
  }

  /** Notes that the running code has sent something to a server. */
  noteContact(cause: Cause): void {
    this.contact.step = this.step;
    if (cause.repeats || cause.background) this.contact.polls = true;
    const mayBeOwnPoll = this.isOwn(cause)
      ? cause.repeats || this.pausedStep === this.step
      : cause.startedIn === this.step;
    if (mayBeOwnPoll) this.contact.pollingStep = this.step;
  }

  /** Calls the app's `callback` as the effect of `work`, which ends unless it `repeats`. */
  run<Result>(work: Work, callback: () => Result, repeats = false): Result {
    if (!repeats) this.end(work);
    if ((work.delay ?? 0) >= EXCHANGE_MS && this.isOwn(work.cause)) this.pausedStep = this.step;
    // What the load didn't wait for is no part of a later step.
    const lapsed = Math.min(work.expires ?? Infinity, work.answerBy ?? Infinity) < clock.now();
    const isLeft = !work.cause.background && work.cause.step !== this.step && (work.long || lapsed);
    const cause = isLeft && !this.isScroll(work.cause) ? LEFT_BEHIND : work.cause;
    // Fake clocks, and React Native, run several timers before the microtasks of the first.
    const displaced = this.displacedBy(cause);
    this.enter(cause, undefined, work.shared || work.apart);
    const outer = this.running;
    this.running = work;
    try {
      return appCallback(callback);
    } finally {
      this.running = outer;
      if (displaced) this.enter(displaced, undefined, true);
    }
  }

  /** Unless it is `apart` from schedulers, a step's code may add to their tasks, which then become the step's. */
  override enter(cause: Cause, event?: Dispatch, apart = false): void {
    super.enter(cause, event);
    if (apart || !this.isOwn(cause)) return;
    const { step, uncertainty } = cause;
    for (const work of this.backgroundTasks) work.cause = { step, uncertainty, guessed: true };
    this.backgroundTasks.clear();
    // Two busy libraries would otherwise hand the step back and forth for ever.
    if (uncertainty) return;
    for (const work of this.batches) if (work.cause.background) work.cause = { step, uncertainty: "batch" };
    this.batches.clear();
  }

  /** Ends `work` when `promise` is settled. Give the app the result in place of `promise`. */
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

  /** Calls a hooked timer without counting it as the app's work. */
  mute<Result>(call: () => Result): Result {
    const before = this.muted;
    this.muted = true;
    try {
      return call();
    } finally {
      this.muted = before;
    }
  }

  /** Whether something outside the app's own code may send it a message at any time. */
  mayBePushed(): boolean {
    for (const work of this.works) if ((work.pushes ?? work.overdue) && work.holds?.() !== false) return true;
    return this.hasUnseenWork?.() === true;
  }

  /** Whether `work` holds up the settling that was last asked for. */
  holds(work: Work): boolean {
    return (this.mustEnd(work) || this.isFollowed(work)) && work.holds?.() !== false;
  }

  /** Whether the step isn't over until `work` has ended. If it is still open at the deadline, the receipt says so. */
  mustEnd(work: Work): boolean {
    const { strictness, deadline } = this.terms;
    const isScroll = this.isScroll(work.cause);
    if (!(isScroll || this.isOwn(work.cause)) || work.pushes) return false;
    if (strictness === "outcome" && (isScroll || work.overdue || work.onlyForAbsence)) return false;
    if (work.answerBy !== undefined && work.answerBy < clock.now()) return false;
    const isRecent = isScroll || work.cause.step === this.step;
    // The test alone can make a stopped clock's timer fire, and until it does, no absence is proved.
    if (work.isStopped?.() && (strictness === "outcome" || !isRecent)) return false;
    if (!work.long) return true;
    if (strictness === "outcome" || !isRecent || (work.due ?? 0) >= deadline) return false;
    return strictness === "exhaustive" || (this.step === 0 && this.looksUnfinished?.() === true);
  }

  /** Whether the step watches `work`, which may never end, for as long as it has time. */
  private isFollowed(work: Work): boolean {
    const { strictness, followsIntervals, deadline } = this.terms;
    const { step, startedIn = step } = work.cause;
    if (
      this.isScrolling ||
      startedIn !== this.step ||
      Math.max(work.due ?? 0, appNow()) >= deadline ||
      work.isStopped?.()
    )
      return false;
    return strictness === "exhaustive" || (followsIntervals && work.followed === true);
  }
}
