import type { Patch } from "../../../src/protocol/patch.ts";
import type { Host } from "../platform.ts";
import { BACKGROUND, type Cause } from "./cause.ts";

/** How many microtasks after a callback still count as that callback's doing. */
const LINGER = 100;

/** An event, whose phase is 0 once it has been dispatched. */
export interface Dispatch {
  readonly eventPhase: number;
}

/** Knows why the code that is running now runs: for the last action, an earlier one, or none. */
export class Attribution {
  /** Called at the edges of background work, while the cause is still the old one. */
  readonly onEdge = new Set<() => void>();
  /** The cause of code that no hook of ours called, where the platform can tell. */
  guess: () => Cause | undefined = () => undefined;
  /** Whether such code may be work from before the agent came. */
  mayBeUntracked: (() => boolean) | undefined;
  step = 0;
  stopped = false;

  private cause: Cause | undefined;
  private event: Dispatch | undefined;
  private hops = 0;
  private lingering: Promise<void> | undefined;
  private last: Cause = { step: 0 };
  /** The last time that we scrolled to an element, which is counted like an action. */
  private scrollStep = NaN;

  constructor(readonly host: Host) {}

  current(): Cause {
    if (this.hops > 0) this.hops = LINGER;
    const known = this.known() ?? this.guess();
    return (
      known ?? {
        ...this.last,
        step: this.step,
        guessed: true,
        uncertainty: this.mayBeUntracked?.() ? "untracked" : undefined,
      }
    );
  }

  /** The cause of the running code, if a hook of ours has given it. */
  known(): Cause | undefined {
    return this.hops > 0 || this.event?.eventPhase ? this.cause : undefined;
  }

  uncertainty(): Cause["uncertainty"] {
    return this.current().uncertainty;
  }

  /** What runs from now to the end of `event`, and in the microtasks just after, has this cause. */
  enter(cause: Cause, event?: Dispatch): void {
    if (this.stopped) return;
    // The step's own code has dispatched this event, and goes on after it.
    if (event && this.displacedBy(cause)) return;
    if (this.isOwn(cause) === this.inBackground()) this.edge();
    this.cause = this.isOwn(cause) || cause.background || this.isScroll(cause) ? cause : BACKGROUND;
    this.remember(cause);
    this.event = event;
    const idle = this.hops <= 0;
    this.hops = LINGER;
    if (idle) this.lingering = this.linger();
  }

  /** Makes `cause` the likeliest one for code whose own is lost. */
  remember(cause: Cause): void {
    if (this.isOwn(cause)) this.last = cause;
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
    // A short step may act before the load is over, or before one of its loops is found out.
    return cause.step === 0 && this.step > 0 && cause.sites ? "background" : undefined;
  }

  /** Whether the scrolling that led up to the last action is behind `cause`. */
  protected isScroll(cause: Cause): boolean {
    return cause.step === this.scrollStep && cause.step === this.step - 1;
  }

  /** Counts an action. All the scrolling that leads up to one counts once. */
  protected advance(scrolling: boolean): void {
    if (!scrolling || this.step !== this.scrollStep) this.step++;
    if (scrolling) this.scrollStep = this.step;
  }

  /** Ends the present cause early. */
  protected leave(): void {
    if (this.inBackground()) this.edge();
    this.cause = undefined;
  }

  /** The step's own cause, if its microtasks are still running and `cause` is not of that step. */
  protected displacedBy(cause: Cause): Cause | undefined {
    return this.hops > 0 && this.cause?.step === this.step && cause.step !== this.step ? this.cause : undefined;
  }

  /** Calls `then` once no microtasks of another step than that of `cause` are running: their causes would mix. */
  protected inTurn<Result>(cause: Cause, then: () => Result): Result | Promise<Result> {
    const taken = this.hops > 0 && this.cause !== undefined && this.cause.step !== cause.step;
    return taken && this.lingering ? this.lingering.then(() => this.inTurn(cause, then)) : then();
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
    // The app may have replaced `Promise` with one that has a queue of its own.
    // oxlint-disable-next-line typescript/await-thenable
    while (--this.hops > 0) await undefined;
    if (!this.cause || this.isOwn(this.cause) || this.stopped) return;
    this.hops = 1;
    try {
      this.edge();
    } finally {
      this.hops = 0;
    }
  }
}
