// The app's clock is real time plus all that has been skipped. Its timers are set natively as usual,
// so nothing differs until the first jump. A jump leaves their native alarms too late, and from then
// on this file fires those timers itself, in the order that they are due.
import { clock } from "../../../src/clock/real.ts";
import { FRAME_MS, SHORTEST_PERIOD_MS } from "./limits.ts";

interface SharedTime {
  skippedMs: number;
  /** The agents that are running in this realm. */
  readonly clocks: Set<object>;
  /** The `Date` functions and `performance` objects that already include the skipped time. */
  readonly shifted: WeakSet<object>;
}

const scope = globalThis as unknown as Record<symbol, SharedTime | undefined>;

/** Skipped time belongs to the realm and outlives an agent, since the app's clock must never go back. */
export const sharedTime: SharedTime = (scope[Symbol.for("button-heist.time")] ??= {
  skippedMs: 0,
  clocks: new Set(),
  shifted: new WeakSet(),
});

/** The time on the app's clock, on the scale of `clock.now`. */
export function appNow(): number {
  return clock.now() + sharedTime.skippedMs;
}

export interface Timer {
  due: number;
  /** Set for an interval. */
  readonly period?: number;
  /** It has no delay to speak of, and only defers work to a later task. */
  readonly isImmediate?: boolean;
  /** Runs the app's callback. `early` says that its native alarm has yet to go off, and must be cancelled. */
  readonly fire: (early: boolean) => void;
  /** False once it has been cancelled in a way that no hook sees. */
  readonly isLive: () => boolean;
}

/** A callback for the next animation frame or idle period, which a jump runs without the display. */
export interface FrameCallback {
  readonly fire: () => void;
}

export class AppClock {
  /** Called with the length of each jump, to move along what keeps its own time, such as animations. */
  readonly onJump = new Set<(ms: number) => void>();
  /** The time that had been skipped before this document began. */
  inheritedMs = 0;
  /** How many frames have been run without the display. */
  frameCount = 0;
  /** Ordered by when they are due, and then by when they were set. */
  private readonly timers: Timer[] = [];
  /** The timers that were set since the last jump, whose native alarms are therefore right. */
  private readonly onTime = new Set<Timer>();
  private readonly frameCallbacks = new Set<FrameCallback>();
  private frameDue = 0;
  private lastFrame = -Infinity;
  private posted = 0;
  private holders = 0;
  private cancelAlarm: (() => void) | undefined;
  private stopped = false;

  constructor() {
    sharedTime.clocks.add(this);
  }

  /** Whether another agent shares this realm's timers, and may have work open that this one can't see. */
  get isShared(): boolean {
    return sharedTime.clocks.size > 1;
  }

  /** Whether callbacks that a jump made due have yet to run. */
  get isCatchingUp(): boolean {
    return this.posted > 0;
  }

  /** When the next timer or frame is due, or Infinity. */
  get nextDue(): number {
    return Math.min(this.first()?.due ?? Infinity, this.frameCallbacks.size > 0 ? this.frameDue : Infinity);
  }

  /** Whether the next thing due is a frame or an interval's tick. */
  get isNextPeriodic(): boolean {
    const first = this.first();
    return first?.due !== this.nextDue || first.period !== undefined;
  }

  /** Takes a timer whose native alarm has just been set. Call `ring` when that goes off. */
  add(timer: Timer): void {
    this.insert(timer);
    this.onTime.add(timer);
  }

  remove(timer: Timer): void {
    this.onTime.delete(timer);
    const index = this.indexOf(timer);
    if (index >= 0) this.timers.splice(index, 1);
  }

  /** A timer's native alarm has gone off. It fires now, unless a timer from before a jump must come first. */
  ring(timer: Timer): void {
    // Node's timers can be taken off the clock by `unref`, and set again by `refresh`. They then keep real time.
    if (this.stopped || this.indexOf(timer) < 0) return timer.fire(false);
    if (this.holders > 0 && timer.isImmediate) return this.run(timer, true);
    if (this.holders > 0) this.onTime.delete(timer);
    if (!this.onTime.has(timer)) return this.arm();
    for (const earlier of this.timers) {
      if (earlier === timer) break;
      if (this.onTime.has(earlier)) continue;
      this.onTime.delete(timer);
      return this.arm();
    }
    this.run(timer, true);
  }

  /** Keeps all but immediate timers from firing, until the result is called. */
  hold(): () => void {
    let isHeld = true;
    this.holders++;
    this.arm();
    return () => {
      if (isHeld) this.holders--;
      isHeld = false;
      this.arm();
    };
  }

  /** One function for each immediate timer, which fires it ahead of its native alarm. */
  immediateTimers(): (() => void)[] {
    const fire = (timer: Timer): void => {
      if (this.indexOf(timer) >= 0 && timer.isLive()) this.run(timer, false);
    };
    return this.timers.filter(({ isImmediate }) => isImmediate).map((timer) => () => fire(timer));
  }

  addFrameCallback(callback: FrameCallback): void {
    // The display may be at any point of its cycle, so a first frame is half of one away.
    if (this.frameCallbacks.size === 0) this.frameDue = Math.max(this.lastFrame + FRAME_MS, appNow() + FRAME_MS / 2);
    this.frameCallbacks.add(callback);
  }

  /** `ran` says that a real frame has run it. */
  removeFrameCallback(callback: FrameCallback, ran = false): void {
    if (this.frameCallbacks.delete(callback) && ran) this.frameDue = (this.lastFrame = appNow()) + FRAME_MS;
  }

  /** Moves the app's clock on, and fires what is then due, each callback in a task of its own. */
  jump(ms: number): void {
    if (ms > 0) {
      sharedTime.skippedMs += ms;
      this.onTime.clear();
      for (const move of this.onJump) move(ms);
    }
    const isFrameNext = this.frameCallbacks.size > 0 && this.frameDue < (this.first()?.due ?? Infinity);
    if (isFrameNext && this.frameDue <= appNow()) this.runFrame();
    this.arm();
  }

  /** Takes over time that was skipped before this document, without bringing any timer nearer. */
  inherit(totalMs: number): void {
    const ms = Math.max(0, totalMs - sharedTime.skippedMs);
    sharedTime.skippedMs += ms;
    for (const timer of this.timers) timer.due += ms;
    this.frameDue += ms;
    this.inheritedMs += ms;
  }

  /** Leaves the remaining timers to their native alarms. */
  stop(): void {
    this.stopped = true;
    this.cancelAlarm?.();
    this.timers.length = 0;
    sharedTime.clocks.delete(this);
  }

  private first(): Timer | undefined {
    for (let timer = this.timers[0]; timer; timer = this.timers[0]) {
      if (timer.isLive()) return timer;
      this.remove(timer);
    }
    return undefined;
  }

  private indexOf(timer: Timer): number {
    for (let index = this.indexAfter(timer.due) - 1; this.timers[index]?.due === timer.due; index--)
      if (this.timers[index] === timer) return index;
    return -1;
  }

  private indexAfter(due: number): number {
    let [low, high] = [0, this.timers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.timers[middle]?.due ?? Infinity) <= due) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private insert(timer: Timer): void {
    this.timers.splice(this.indexAfter(timer.due), 0, timer);
  }

  private run(timer: Timer, rang: boolean): void {
    this.remove(timer);
    if (timer.period !== undefined) {
      // Like a browser, keep to the interval's phase, and drop the ticks that a busy page has missed.
      const period = Math.max(timer.period, SHORTEST_PERIOD_MS);
      timer.due += period * (1 + Math.max(0, Math.floor((appNow() - timer.due) / period)));
      if (rang) timer.due = Math.min(timer.due, appNow() + period);
      this.insert(timer);
      if (rang) this.onTime.add(timer);
    }
    try {
      timer.fire(!rang);
    } finally {
      this.arm();
    }
  }

  private runFrame(): void {
    this.frameCount++;
    this.lastFrame = this.frameDue;
    this.frameDue = Math.max(this.lastFrame + FRAME_MS, appNow());
    for (const callback of this.frameCallbacks)
      this.post(() => this.frameCallbacks.delete(callback) && callback.fire());
  }

  private post(run: () => void): void {
    this.posted++;
    clock.post(() => {
      this.posted--;
      if (!this.stopped) run();
    });
  }

  /** Sets one real alarm for the first timer, if any timer's own alarm can't be relied on. */
  private arm(): void {
    this.cancelAlarm?.();
    this.cancelAlarm = undefined;
    const first = this.holders === 0 && this.timers.length > this.onTime.size ? this.first() : undefined;
    if (!first) return;
    const fireFirst = (): void => {
      const timer = this.first();
      if (timer && timer.due <= appNow()) this.run(timer, false);
      else this.arm();
    };
    const wait = first.due - appNow();
    if (wait > 0) {
      this.cancelAlarm = clock.after(Math.min(Math.ceil(wait), 2 ** 31 - 1), fireFirst);
      return;
    }
    let cancelled = false;
    this.cancelAlarm = () => (cancelled = true);
    this.post(() => cancelled || fireFirst());
  }
}
