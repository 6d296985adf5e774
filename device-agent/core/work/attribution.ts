import { clock } from "../../../src/clock/real.ts";
import type { Patch } from "../../../src/protocol/patch.ts";
import type { Host } from "../platform.ts";
import { BACKGROUND_IDLE_MS, CAUSE_MICROTASKS } from "../time/limits.ts";
import { BACKGROUND, type Cause, LEFT_BEHIND } from "./cause.ts";
import { RecentCauses } from "./recent-causes.ts";

/** An event. Its phase is 0 once it has been dispatched. */
export interface Dispatch {
  readonly eventPhase: number;
}

/** Knows why the code that is running now runs: for the last action, for an earlier one, or for none. */
export class Attribution {
  /** Called when the running code changes between a step's and the background's, while the old cause still holds. */
  readonly onEdge = new Set<() => void>();
  /** The cause of code that no hook of ours called, where the platform can tell. */
  guess: () => Cause | undefined = () => undefined;
  /** Whether such code may be work that the app began before the agent came. */
  mayBeUntracked: (() => boolean) | undefined;
  /** The number of the last action. It is 0 until the first one. */
  step = 0;
  stopped = false;
  /** True during a run. */
  active = false;
  /** Counts the times that the app's code has been entered: for a step, and in all. */
  readonly runs = { own: 0, all: 0 };

  private cause: Cause | undefined;
  private event: Dispatch | undefined;
  /** How many more microtasks `cause` holds for. */
  private microtasksLeft = 0;
  private countdown: Promise<void> | undefined;
  private lastOwn: Cause = { step: 0 };
  private readonly recent = new RecentCauses();
  private backgroundRanAt = -Infinity;
  /** The number that our last scrolling to an element was given. It is counted like an action. */
  private scrollStep = NaN;

  constructor(readonly host: Host) {}

  current(): Cause {
    if (this.microtasksLeft > 0) this.microtasksLeft = CAUSE_MICROTASKS;
    return this.known() ?? this.guess() ?? this.likeliest();
  }

  /** The cause of the running code, if a hook of ours has given it. */
  known(): Cause | undefined {
    return this.microtasksLeft > 0 || this.event?.eventPhase ? this.cause : undefined;
  }

  uncertainty(): Cause["uncertainty"] {
    return this.current().uncertainty;
  }

  /** Gives this cause to what runs from now to the end of `event`, and in the microtasks that follow. */
  enter(cause: Cause, event?: Dispatch): void {
    if (this.stopped) return;
    // The step's own code has dispatched this event, and goes on after it.
    if (event && this.displacedBy(cause)) return;
    if (this.isOwn(cause) === this.inBackground()) this.edge();
    this.cause = this.isOwn(cause) || cause.background || this.isScroll(cause) ? cause : BACKGROUND;
    this.runs.all++;
    if (this.active || this.isOwn(cause)) this.recent.add(this.cause);
    if (this.isOwn(cause)) this.runs.own++;
    // An earlier step's timer runs once, but a loop may be behind any later code that no hook explains.
    else if (cause.background && cause !== LEFT_BEHIND) this.noteBackground();
    this.remember(cause);
    this.event = event;
    this.renew();
  }

  /** Whether the step's code has run so lately that the browser may yet report a rejection in it. */
  get mayReject(): boolean {
    return this.recent.all().some((cause) => this.isOwn(cause));
  }

  /** The causes that may be behind something that is only reported a task or two after it happened. */
  recentCauses(): Cause[] {
    const causes = this.recent.all();
    return causes.length > 0 ? causes : [this.active ? this.likeliest() : BACKGROUND];
  }

  /** Resolves when the microtasks that are credited to the last callback have run. */
  async microtasksDone(): Promise<void> {
    await this.countdown;
  }

  /** Says that background work has just run, so that code of unknown cause may be its doing. */
  noteBackground(): void {
    this.backgroundRanAt = clock.now();
  }

  /** Makes `cause` the likeliest one for code whose own cause is lost. */
  remember(cause: Cause): void {
    if (this.isOwn(cause)) this.lastOwn = cause;
  }

  /** Whether the last action, or the loading of the app, is behind `cause`. */
  isOwn(cause: Cause): boolean {
    return cause.step === this.step || cause.step === 0;
  }

  inBackground(): boolean {
    return !this.isOwn(this.current());
  }

  earlierCause(): Patch["cause"] {
    const cause = this.current();
    if (this.isScroll(cause)) return "scroll";
    // A short step may act before the load is over, or before one of the load's loops has been recognised.
    return cause.step === 0 && this.step > 0 && cause.sites ? "background" : undefined;
  }

  /** Whether the scrolling that led up to the last action is behind `cause`. */
  isScroll(cause: Cause): boolean {
    return cause.step === this.scrollStep && cause.step === this.step - 1;
  }

  /** Whether we are scrolling to an element, or through a list, and have yet to act. */
  get isScrolling(): boolean {
    return this.step === this.scrollStep;
  }

  /** Counts an action. All the scrolling that leads up to one action counts once. */
  advance(scrolling: boolean): void {
    if (!scrolling || this.step !== this.scrollStep) this.step++;
    if (scrolling) this.scrollStep = this.step;
  }

  /** Ends the present cause before its microtasks have run out. */
  leave(): void {
    if (this.inBackground()) this.edge();
    this.cause = undefined;
  }

  /** The step's own cause, if its microtasks are still running and `cause` is not of that step. */
  protected displacedBy(cause: Cause): Cause | undefined {
    const isOwnRunning = this.known()?.step === this.step;
    return isOwnRunning && cause.step !== this.step ? this.cause : undefined;
  }

  /** Calls `then` once no microtasks of another step than that of `cause` are running, since their causes would mix. */
  protected inTurn<Result>(cause: Cause, then: () => Result): Result | Promise<Result> {
    const running = this.known();
    if (!running || running.step === cause.step) return then();
    // A browser runs the microtasks after each listener of a real event, so the count may have ended with ours.
    if (this.microtasksLeft === 0) this.renew();
    return (this.countdown ?? Promise.resolve()).then(() =>
      this.microtasksLeft > 0 ? this.inTurn(cause, then) : then(),
    );
  }

  /** Makes the present cause hold for a full count of microtasks from now. */
  private renew(): void {
    const isCounting = this.microtasksLeft > 0;
    this.microtasksLeft = CAUSE_MICROTASKS;
    if (!isCounting) this.countdown = this.countMicrotasks();
  }

  /** Whether a loop, an interval or a stream has run lately. */
  hasBackground(): boolean {
    return clock.now() - this.backgroundRanAt < BACKGROUND_IDLE_MS;
  }

  /** Code that no hook explains is waited for as the step's, but it proves nothing if something else could be behind it. */
  likeliest(): Cause {
    const uncertainty = this.hasBackground() ? "unknown" : this.mayBeUntracked?.() ? "untracked" : undefined;
    return { ...this.lastOwn, step: this.step, guessed: true, uncertainty };
  }

  private edge(): void {
    this.host.flush();
    for (const look of this.onEdge) look();
  }

  /**
   * Promises carry no context, so a cause lasts for a number of microtasks. The count always
   * ends inside the same task, so that no later task can inherit the cause by accident.
   */
  private async countMicrotasks(): Promise<void> {
    // The app may have replaced `Promise` with one that has a queue of its own.
    // oxlint-disable-next-line typescript/await-thenable
    while (--this.microtasksLeft > 0) await undefined;
    if (!this.cause || this.isOwn(this.cause) || this.stopped) return;
    this.microtasksLeft = 1;
    try {
      this.edge();
    } finally {
      this.microtasksLeft = 0;
    }
  }
}
