// Decides when the app's clock may jump. The aim is that a jump never changes a verdict: nothing
// that would have come from outside may be overtaken by a timer.
import { clock } from "../../../src/clock/real.ts";
import type { Skip } from "../../../src/protocol/messages.ts";
import type { WorkTracker } from "../work/tracker.ts";
import type { WaitLog } from "../work/waits.ts";
import type { Work } from "../work/work.ts";
import { appNow, sharedTime } from "./app-clock.ts";
import { SHORTEST_JUMP_MS, SKIP_BUDGET_MS } from "./limits.ts";

/** The settler's next move: look again after a jump, ask the runtime, or wait in real time, perhaps for other work. */
type Next = "jumped" | "ask" | { readonly until?: Work };

/** What the app had done when the runtime was asked. Its permission is about that state. */
interface Question {
  readonly ownRuns: number;
  readonly allRuns: number;
  readonly patches: number;
}

export class Skipper {
  private skip: Skip | undefined;
  private question: Question | undefined;
  /** `limit` is the time on the app's clock that no jump may pass. */
  private permission: (Question & { readonly limit: number; usedMs: number }) | undefined;
  private patches = 0;

  constructor(
    private readonly tracker: WorkTracker,
    private readonly waits: WaitLog,
  ) {}

  get isEnabled(): boolean {
    return this.skip !== undefined;
  }

  /** A request begins. Without `skip`, time is real throughout. */
  start(skip: Skip | undefined): void {
    const { question } = this;
    this.skip = skip;
    this.question = undefined;
    this.permission =
      question && skip?.upToMs !== undefined ? { ...question, limit: appNow() + skip.upToMs, usedMs: 0 } : undefined;
  }

  /** The interface has changed, so the runtime's expectation may have too. */
  patched(): void {
    this.patches++;
    if (this.skip) this.tracker.wake();
  }

  /** `open` is the work that holds the step. There is none when the step only watches for its expectation. */
  next(open: Work | undefined): Next {
    const { tracker, skip, permission } = this;
    const { time, skipConditions, runs } = tracker;
    if (!skip || skipConditions.size === 0 || time.isShared) return {};
    // A mocked request, and a page that is still blank, may be waiting for a timer of any length.
    const mayAwaitTimer = (open?.isRequest && tracker.isOffline?.()) || (open?.onlyForAbsence && !open.answerBy);
    if (open && !open.onClock && !mayAwaitTimer) return {};
    const goal = open?.onClock ? open : this.firstWorthWatching();
    if (!goal || ![...skipConditions].every((allows) => allows())) return {};
    const unanswered = this.unanswered();
    if (unanswered) return { until: unanswered };
    if (tracker.isOffline?.() === false) return {};

    const isCurrent = permission?.patches === this.patches;
    // An expectation that was met when permission was given may have been undone by a change since.
    const expectation = skip.expectation === "met" && !isCurrent ? "unmet" : skip.expectation;
    if (permission && this.couldBeOvertaken(expectation, goal)) return isCurrent ? { until: goal } : this.ask();
    // A watching step must be shown each state of the interface before time moves on from it.
    if (!permission || (skip.watching && !isCurrent)) return this.ask();

    const due = Math.min(this.nextDue(), permission.limit);
    const ms = Math.max(0, due - appNow());
    // The app's code may have begun an `import()` since the link was asked. Its loops are trusted for a short way.
    const isLoop = permission.ownRuns === runs.own || time.isNextPeriodic || goal.cause.repeats;
    const isCovered = permission.allRuns === runs.all || (isLoop && permission.usedMs + ms <= SKIP_BUDGET_MS);
    if (!isCovered || appNow() >= permission.limit) return this.ask();

    permission.usedMs += ms;
    this.waits.add(goal.name, 0, ms);
    // The runtime must hear of the jump before it hears of anything that the jump brings about.
    if (ms > 0) tracker.host.report({ type: "skipped", ms, totalMs: sharedTime.skippedMs + ms });
    time.jump(ms);
    // A timer that is due already is left to its native alarm.
    return ms > 0 || time.isCatchingUp ? "jumped" : { until: goal };
  }

  private ask(): "ask" {
    const { runs } = this.tracker;
    this.question = { ownRuns: runs.own, allRuns: runs.all, patches: this.patches };
    return "ask";
  }

  /** When the next timer, frame or animation event is due, the background's included. */
  private nextDue(): number {
    const now = appNow();
    let due = this.tracker.time.nextDue;
    for (const work of this.tracker.works) {
      if (!work.isMilestone || work.due === undefined) continue;
      if (work.due > now) due = Math.min(due, work.due);
      // An animation may have fallen due since it was measured. It needs a jump to end it, and none may pass it.
      else if (work.holds?.() !== false) due = Math.min(due, now + SHORTEST_JUMP_MS);
    }
    return due;
  }

  /**
   * The first timer or animation that could still meet the step's expectation, though the step doesn't last
   * for it. Loops that no action started are not worth a jump: the step may be waiting for the test itself.
   */
  private firstWorthWatching(): Work | undefined {
    const { works, terms } = this.tracker;
    let first: Work | undefined;
    for (const work of works) {
      const { onClock, cause, due = appNow() } = work;
      if (!onClock || due >= terms.deadline || (cause.background && !cause.startedIn) || work.isEndless) continue;
      if (due < (first?.due ?? Infinity) && work.holds?.() !== false) first = work;
    }
    return first;
  }

  /** Work of the step's or the background's that something other than the app's clock has to end. */
  private unanswered(): Work | undefined {
    const { tracker } = this;
    const now = clock.now();
    for (const work of tracker.works) {
      if (work.onClock || work.pushes || work.overdue || (work.onlyForAbsence && work.answerBy === undefined)) continue;
      if ((work.expires ?? now) < now || work.holds?.() === false || (work.isRequest && tracker.isOffline?.()))
        continue;
      // An action's message counts for the whole of its step, even once the step has stopped waiting for it.
      if ((work.answerBy ?? now) >= now || (work.cause.step === tracker.step && tracker.step > 0)) return work;
    }
    return undefined;
  }

  /**
   * Whether something from outside could still decide the step: a push, or the next answer of a server that
   * the app is talking to, whose own time doesn't jump.
   */
  private couldBeOvertaken(expectation: Skip["expectation"], goal: Work): boolean {
    const { tracker } = this;
    const { contact, step, terms } = tracker;
    const mayPush = tracker.mayBePushed();
    const isTalking = contact.step === step;
    if (expectation === "unmet" || terms.strictness !== "outcome") {
      const isEarlier = (goal.cause.startedIn ?? goal.cause.step) !== step;
      return mayPush || isTalking || contact.polls || (isEarlier && !Number.isNaN(contact.step));
    }
    const isPolling =
      contact.pollingStep === step && !goal.isFrame && (goal.cause.repeats === true || goal.followed === true);
    // A server may follow what an action sent with a push, which undoes the outcome or which a later step expects.
    return isTalking && (isPolling || (mayPush && step > 0));
  }
}
