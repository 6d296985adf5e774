// The matchers on devices and receipts. Every test runner shares them, through a `RunnerAdapter`.
import { asReceipt, overrunLine } from "../run/format.ts";
import { tryHeist, type RunOptions } from "../run/run.ts";
import { toPredicate, type HeistInput } from "../dsl/compile.ts";
import { isRegExp, kindOf, refuseExtra, optionsOf } from "../dsl/arguments.ts";
import { appeared, disappeared, exists, label, missing, notification, screenChanged, waitFor } from "../dsl/index.ts";
import type { NotificationOptions } from "../dsl/predicates.ts";
import type { ExpectOptions } from "../dsl/steps.ts";
import { atSourceSite } from "../dsl/scope.ts";
import { matcherSite } from "../run/sites.ts";
import type { TextMatch } from "../dsl/text.ts";
import { type Budget, checkBudget } from "../receipts/budget.ts";
import { defaultTimeouts, toMilliseconds } from "../plan/limits.ts";
import { printPredicate } from "../plan/print.ts";
import { formatRun } from "../reporters/text.ts";
import { whyAbsenceIsUnproved, whyUnrecorded } from "../runtime/answerable.ts";
import type { Device } from "../runtime/device.ts";
import { everyStep, type FailureKind, type FindingKind, findingKinds, type Receipt } from "../runtime/receipt.ts";
import { holdsIn } from "../runtime/replay.ts";
import { hasMaskedText, unmaskedOf } from "../runtime/secrets/unmasked.ts";
import { matchFile, type ReceiptFileOptions, type ReceiptStore } from "./receipt-file.ts";
import type { TestAttempt } from "./test-attempt.ts";
import { matcherResult, type MatcherResult } from "./matcher-result.ts";

/** A matcher also takes plain text in place of a target, as short for `label(text)`. */
type Target = Parameters<typeof exists>[0] | TextMatch;

function asTarget(given: Target): Parameters<typeof exists>[0] {
  const isText = typeof given === "string" || isRegExp(given) || kindOf(given) === "match";
  return isText ? label(given as TextMatch) : (given as Parameters<typeof exists>[0]);
}

const ONE_EACH = "Use one assertion for each.";

export interface HeistMatchers {
  /** Runs the steps on a device. With `.not`, they have to fail because of what the app did, not of a lost connection. */
  toFulfill(steps: HeistInput, options?: Omit<RunOptions, "device">): Promise<void>;
  /** Waits until the device's interface has the target. With `.not`, until it is proved missing. */
  toExpose(target: Target, options?: ExpectOptions): Promise<void>;
  /** The target appeared during a step of the receipt. */
  toHaveAppeared(target: Target): void;
  /** The target disappeared during a step of the receipt. */
  toHaveDisappeared(target: Target): void;
  /** A screen reader was told this during a step of the receipt. */
  toHaveAnnounced(text?: TextMatch, options?: NotificationOptions): void;
  /** The screen changed, to this title, during a step of the receipt. */
  toHaveChangedScreen(title?: TextMatch): void;
  /** Some step has a finding, of this kind if one is given. Mostly used with `.not`. */
  toHaveFindings(kind?: FindingKind): void;
  /** Every step kept within the limits. The default is 55 frames a second, with at most 5% dropped. */
  toMeetBudget(budget?: Budget): void;
  /** Compares the receipt with the test's file under `__receipts__/`. Await it in vitest's browser mode. */
  toMatchReceipt(options?: ReceiptFileOptions): void | Promise<void>;
}

type ResultFor<Result> = Result extends Promise<void> ? Promise<MatcherResult> : MatcherResult;

export type Matchers<State> = {
  readonly [Name in keyof HeistMatchers]: (
    this: State,
    received: unknown,
    ...args: Parameters<HeistMatchers[Name]>
  ) => ResultFor<ReturnType<HeistMatchers[Name]>>;
};

/** What the matchers need from a runner. `State` is a matcher's `this`. */
export interface RunnerAdapter<State> {
  /** The attempt of the test that called the matcher, if it was called in a test. */
  attempt(state: State): TestAttempt | undefined;
  store(state: State): ReceiptStore;
}

export function asDevice(matcher: string, received: unknown): Device {
  if (typeof (received as Partial<Device> | undefined)?.exclusive === "function") return received as Device;
  throw new TypeError(`${matcher}() takes a device: the \`device\` fixture, or the result of \`await attach(...)\`.`);
}

const inconclusiveKinds: readonly (FailureKind | undefined)[] = ["connectionLost", "unsupported", "appError"];

/** Whether a run failed for a reason that says nothing about its steps. A crash is no proof that the app refuses them. */
function isInconclusive({ failure, history }: Receipt): boolean {
  return inconclusiveKinds.includes(failure?.kind) || history.events.at(-1)?.type === "abort";
}

export function createMatchers<State extends { readonly isNot?: boolean }>(
  runner: RunnerAdapter<State>,
): Matchers<State> {
  const run = (state: State, matcher: string, steps: HeistInput, options: RunOptions): Promise<Receipt> =>
    runner.attempt(state)?.claim(`${matcher}()`, () => tryHeist(steps, options)) ?? tryHeist(steps, options);

  const matchChange = (
    state: State,
    matcher: string,
    received: unknown,
    change: Parameters<typeof toPredicate>[0],
  ): MatcherResult => {
    const receipt = asReceipt(matcher, received);
    const predicate = toPredicate(change);
    if (/[{,]"secret":/.test(JSON.stringify(predicate))) {
      throw new TypeError(
        `${matcher}() can't look for a secret, since the runner would print it. Check it in the step's .expect().`,
      );
    }
    const unmasked = unmaskedOf(receipt);
    const evidence = unmasked ?? receipt;
    const held = holdsIn(evidence, predicate);
    const gap = held
      ? undefined
      : (whyUnrecorded(evidence, predicate) ?? (state.isNot && whyAbsenceIsUnproved(evidence, predicate)));
    if (gap) {
      const reason = `${state.isNot ? ".not." : ""}${matcher}() can't be judged on this receipt: ${gap}.`;
      throw new TypeError(runner.attempt(state)?.redact(reason) ?? reason);
    }
    if (state.isNot && !held && !unmasked && hasMaskedText(receipt)) {
      throw new TypeError(
        `.not.${matcher}() can't be proved on a copy of a receipt whose text is partly masked. Pass the receipt that runHeist gave.`,
      );
    }
    const text = (): string =>
      `Expected ${printPredicate(predicate)} ${held ? "in no step, but it held" : "in some step, but it held in none"}:\n\n${formatRun(receipt, "full")}`;
    return matcherResult(state, runner.attempt(state), held !== Boolean(state.isNot), text);
  };

  return {
    async toFulfill(received, steps, options) {
      const receipt = await run(this, "toFulfill", steps, { ...options, device: asDevice("toFulfill", received) });
      const passed = receipt.status === "passed";
      const text = (lead: string) => (): string => `${lead}:\n\n${formatRun(receipt)}`;
      if (!this.isNot) return matcherResult(this, undefined, passed, text("Expected the steps to pass"));
      if (passed)
        return matcherResult(this, runner.attempt(this), false, text("Expected the steps to fail, but they passed"));
      const met = !isInconclusive(receipt);
      if (met) runner.attempt(this)?.markExpectedFailure(receipt);
      return matcherResult(this, undefined, met, text("Expected the steps to fail, but the app could not be judged"));
    },

    async toExpose(received, target, given) {
      const { timeout = toMilliseconds(defaultTimeouts.step), settle } = optionsOf(
        "toExpose",
        given,
        "timeout",
        "settle",
      );
      const state = this.isNot ? missing(asTarget(target)) : exists(asTarget(target));
      const step = atSourceSite(matcherSite(), () => waitFor(state, { timeout, settle }));
      const options = {
        device: asDevice("toExpose", received),
        timeout: timeout + toMilliseconds(defaultTimeouts.step),
      };
      const receipt = await run(this, "toExpose", step, options);
      const text = (): string =>
        `Expected the interface ${this.isNot ? "not " : ""}to expose the target:\n\n${formatRun(receipt)}`;
      return matcherResult(this, undefined, receipt.status === "passed", text);
    },

    toHaveAppeared(received, target, ...extra) {
      refuseExtra("toHaveAppeared", extra, ONE_EACH);
      return matchChange(this, "toHaveAppeared", received, appeared(asTarget(target)));
    },

    toHaveDisappeared(received, target, ...extra) {
      refuseExtra("toHaveDisappeared", extra, ONE_EACH);
      return matchChange(this, "toHaveDisappeared", received, disappeared(asTarget(target)));
    },

    toHaveAnnounced(received, text, options) {
      return matchChange(this, "toHaveAnnounced", received, notification(text, options));
    },

    toHaveChangedScreen(received, title, ...extra) {
      refuseExtra("toHaveChangedScreen", extra, ONE_EACH);
      return matchChange(this, "toHaveChangedScreen", received, screenChanged(title));
    },

    toHaveFindings(received, kind, ...extra) {
      refuseExtra("toHaveFindings", extra, ONE_EACH);
      const receipt = asReceipt("toHaveFindings", received);
      if (kind !== undefined && !findingKinds.includes(kind)) {
        throw new TypeError(`toHaveFindings() takes nothing, or one of ${findingKinds.join(", ")}.`);
      }
      const found = everyStep(receipt.steps).some(({ findings }) =>
        findings?.some((each) => !kind || each.kind === kind),
      );
      const text = (): string =>
        `Expected ${found ? "no" : "a"} ${kind ?? "accessibility"} finding:\n\n${formatRun(receipt)}`;
      return matcherResult(this, runner.attempt(this), found !== Boolean(this.isNot), text);
    },

    toMeetBudget(received, budget) {
      const overruns = checkBudget(asReceipt("toMeetBudget", received), budget);
      const text = (): string =>
        this.isNot
          ? "Expected a step to go over the budget, but none did."
          : ["Expected every step to keep within the budget:", "", ...overruns.map(overrunLine)].join("\n");
      return matcherResult(this, runner.attempt(this), overruns.length > 0 === Boolean(this.isNot), text);
    },

    toMatchReceipt(received, options = {}) {
      const receipt = asReceipt("toMatchReceipt", received);
      const attempt = runner.attempt(this);
      if (this.isNot) throw new TypeError("toMatchReceipt() can't be used with .not.");
      if (!attempt) throw new Error("toMatchReceipt() can only be used inside a test.");
      return matchFile(receipt, options, runner.store(this), attempt);
    },
  };
}
