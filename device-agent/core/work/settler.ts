// A step is settled once a whole task has passed with none of its work open. While it waits for
// nothing but time, skipping.ts moves the app's clock on.
import { clock } from "../../../src/clock/real.ts";
import type { WaitAccount } from "../../../src/protocol/messages.ts";
import type { Patch } from "../../../src/protocol/patch.ts";
import type { Settler, SettleTerms } from "../platform.ts";
import { appNow, sharedTime } from "../time/app-clock.ts";
import { BUSY_PAGE_MS, MOST_LISTED, OWN_TIMER_MS } from "../time/limits.ts";
import { Skipper } from "../time/skipping.ts";
import { BACKGROUND, type Cause, LEFT_BEHIND } from "./cause.ts";
import { describeUrl } from "./network.ts";
import type { WorkTracker } from "./tracker.ts";
import { WaitLog } from "./waits.ts";
import type { Work } from "./work.ts";

export class WorkSettler implements Settler {
  private readonly skipper: Skipper;
  private readonly waits = new WaitLog();
  private test: unknown;
  private lastWatch: Work | undefined;

  constructor(readonly tracker: WorkTracker) {
    this.skipper = new Skipper(tracker, this.waits);
    this.test = tracker.currentTest?.();
  }

  begin(scrolling = false): void {
    const { tracker } = this;
    this.refresh();
    for (const note of tracker.onBegin) note();
    tracker.advance(scrolling);
    tracker.enter({ step: tracker.step }, undefined, true);
    tracker.stir();
  }

  async settled(terms: SettleTerms, live: () => boolean): Promise<"idle" | undefined> {
    return (await this.look(terms, live, true)) === "idle" ? "idle" : undefined;
  }

  async isQuiet(live: () => boolean): Promise<boolean> {
    return (await this.look({ strictness: "outcome", withinMs: 0 }, live, false)) === "quiet";
  }

  pending(): string[] {
    const { tracker } = this;
    const open = [...tracker.works].filter((work) => tracker.mustEnd(work) && work.holds?.() !== false);
    for (const work of open) work.overdue = true;
    tracker.stir();
    return [
      ...new Set(open.map(({ name, isStopped }) => (isStopped?.() ? `${name} on the test's stopped clock` : name))),
    ];
  }

  account(): WaitAccount | undefined {
    const { tracker } = this;
    const left = new Set<string>();
    for (const work of tracker.works) {
      const { step, startedIn = step } = work.cause;
      const isLeft = startedIn === tracker.step && !work.pushes && !work.onlyForAbsence && work.holds?.() !== false;
      if (isLeft && left.size < MOST_LISTED && !tracker.mustEnd(work)) left.add(work.name);
    }
    const waits = this.waits.take();
    return waits.length + left.size > 0 ? { waits, ...(left.size > 0 && { left: [...left] }) } : undefined;
  }

  immediateWork(withinMs: number): "timer" | "frame" | "task" | undefined {
    const { tracker } = this;
    const isOwn = (work: Work): boolean =>
      work.cause.step === tracker.step && work.holds?.() !== false && !work.isStopped?.();
    const own = [...tracker.works].filter(isOwn);
    if (own.some(({ delay = Infinity }) => delay <= withinMs)) return "timer";
    return own.some(({ isFrame }) => isFrame) ? "frame" : own.some(({ shared }) => shared) ? "task" : undefined;
  }

  runDueTimers(): Promise<void> | undefined {
    const timers = this.tracker.time.immediateTimers();
    return timers.length > 0 ? this.runInOneTask(timers) : undefined;
  }

  stayed(urls: readonly string[]): void {
    const names = urls.map(describeUrl).flatMap((address) => [`navigation to ${address}`, `iframe ${address}`]);
    for (const work of this.tracker.works)
      if (work.name === "navigation" || names.includes(work.name)) this.tracker.end(work);
  }

  holdTimers(): () => void {
    return this.tracker.time.hold();
  }

  patched(): void {
    this.skipper.patched();
  }

  inheritTime(skippedMs: number): void {
    this.tracker.time.inherit(skippedMs);
  }

  inBackground(): boolean {
    return this.tracker.inBackground();
  }

  earlierCause(): Patch["cause"] {
    return this.tracker.earlierCause();
  }

  uncertainty(): Cause["uncertainty"] {
    return this.tracker.uncertainty();
  }

  rest(): void {
    const { tracker } = this;
    tracker.active = false;
    for (const note of tracker.onRest) note();
    tracker.stir();
    this.waits.take();
  }

  stop(): void {
    const { tracker } = this;
    tracker.stopped = true;
    tracker.works.clear();
    tracker.time.stop();
    this.rest();
    for (const note of tracker.onStop) note();
  }

  /** Resolves to `idle` when the runtime has to be asked before time is skipped, and to nothing when cancelled or busy. */
  private async look(terms: SettleTerms, live: () => boolean, wait: boolean): Promise<"quiet" | "idle" | undefined> {
    const { tracker, skipper } = this;
    const isLive = (): boolean => live() && !tracker.stopped;
    this.refresh();
    tracker.terms = {
      strictness: terms.strictness === "lasting" ? "outcome" : terms.strictness,
      followsIntervals: terms.strictness !== "outcome",
      deadline: appNow() + terms.withinMs,
    };
    skipper.start(terms.skip);
    // This also wakes the wait of the request that this one replaces.
    tracker.stir();
    let awaited: Work | undefined;
    for (let since = clock.now(); isLive();) {
      tracker.stirred = false;
      await clock.yieldTask();
      if (awaited && !terms.skip?.watching) this.waits.add(awaited.name, clock.now() - since);
      since = clock.now();
      if (!isLive()) break;

      let open = this.holding();
      if ((!open || open.onClock) && !tracker.stirred) {
        for (const look of tracker.onQuiet) look();
        open = this.holding();
      } else if (open && !open.shared && wait) for (const look of tracker.onWait) look();
      if (open && !wait) break;
      awaited = open;
      if (tracker.stirred && (!open || open.onClock)) continue;
      if (!open && wait && tracker.mayReject) continue;
      awaited = open ??= this.watchForIndirectOutcome();
      if (!open && !terms.skip?.watching) return this.conclude();
      if (tracker.time.isCatchingUp) continue;

      const outcome = skipper.next(open);
      if (outcome === "ask") return "idle";
      if (outcome !== "jumped") await this.change([open, outcome.until], since);
    }
    return undefined;
  }

  /** Runs callbacks as the browser would in tasks of their own: each is followed by its microtasks, and errors are uncaught. */
  private async runInOneTask(callbacks: readonly (() => void)[]): Promise<void> {
    for (const callback of callbacks) {
      queueMicrotask(callback);
      await Promise.resolve();
      await this.tracker.microtasksDone();
    }
  }

  /**
   * An outcome can come by a way that isn't the step's own work: a frame loop draws it, a stream that was open
   * brings it, or no hook sees it. Where there is such a way, a step that proves only absences watches a while longer.
   */
  private watchForIndirectOutcome(): Work | undefined {
    const { tracker } = this;
    const { step, terms } = tracker;
    if (terms.strictness !== "exhaustive" || tracker.isScrolling || this.lastWatch?.cause.startedIn === step) return;
    if (!tracker.hasBackground() && !tracker.mayBePushed()) return undefined;
    const due = Math.min(appNow() + OWN_TIMER_MS, terms.deadline - 1);
    tracker.end(this.lastWatch);
    this.lastWatch = tracker.open("an outcome from the background", {
      cause: { ...BACKGROUND, startedIn: step },
      holds: () => appNow() < due,
      due,
      onClock: true,
      isMilestone: true,
    });
    return tracker.holds(this.lastWatch) ? this.lastWatch : undefined;
  }

  private conclude(): "quiet" {
    const { tracker } = this;
    // What the reader finds in its last look, such as a change of style, is the step's doing.
    tracker.remember({ step: tracker.step });
    if (tracker.uncertainty()) tracker.enter({ step: tracker.step }, undefined, true);
    return "quiet";
  }

  /** Some work that holds the step. Work that time alone won't end is preferred, and otherwise the one that is due first. */
  private holding(): Work | undefined {
    let first: Work | undefined;
    for (const work of this.tracker.works) {
      if (!this.tracker.holds(work)) continue;
      if (!work.onClock) return work;
      if (!first || (work.due ?? 0) < (first.due ?? 0)) first = work;
    }
    return first;
  }

  private refresh(): void {
    const { tracker } = this;
    // With direct calls a request can arrive in the microtasks of the app's own callback.
    tracker.leave();
    tracker.active = true;
    this.leaveEarlierTests();
    for (const refresh of tracker.onRefresh) refresh();
    const now = clock.now();
    for (const work of tracker.works) {
      const isUnanswered = (work.answerBy ?? now) < now && work.cause.step !== tracker.step;
      if (isUnanswered || (work.expires ?? now) < now - BUSY_PAGE_MS) tracker.end(work);
    }
  }

  /** Where tests share a window, what one of them left open is no concern of the next. */
  private leaveEarlierTests(): void {
    const { tracker } = this;
    const test = tracker.currentTest?.();
    if (test === undefined || test === this.test) return;
    this.test = test;
    Object.assign(tracker.contact, { step: NaN, polls: false, pollingStep: NaN });
    for (const work of tracker.works) {
      if (work.test === undefined || work.test === test) continue;
      tracker.end(work);
      work.cause = LEFT_BEHIND;
    }
  }

  /**
   * Sleeps until some work ends, or until one of `awaited` is no longer worth waiting for. They were chosen after
   * `since`, so a moment that has passed since then still has to end the sleep.
   */
  private change(awaited: readonly (Work | undefined)[], since: number): Promise<void> {
    const { tracker } = this;
    const works = awaited.filter((work) => work !== undefined);
    // No hook tells of an animation's end, nor of the deadline of work that is only being followed.
    const onAppClock = [tracker.terms.deadline, ...works.map(({ onClock, due }) => (onClock ? due : undefined))];
    const moments = [
      ...onAppClock.map((at = Infinity) => at - sharedTime.skippedMs),
      ...works.flatMap(({ answerBy = Infinity, expires = Infinity }) => [answerBy, Math.max(expires, since)]),
    ];
    const ms = Math.min(...moments.filter((at) => at >= since)) - clock.now();
    return new Promise((resolve) => {
      const finish = (): void => {
        cancel?.();
        tracker.onStir.delete(wake);
        resolve();
      };
      const wake = (): unknown => (tracker.stirred || this.skipper.isEnabled) && finish();
      const expire = (): void => {
        for (const work of works) if ((work.expires ?? Infinity) <= clock.now()) tracker.end(work);
        finish();
      };
      const cancel = ms < Infinity ? clock.after(Math.min(Math.max(0, Math.ceil(ms)), 2 ** 31 - 1), expire) : undefined;
      tracker.onStir.add(wake);
    });
  }
}
