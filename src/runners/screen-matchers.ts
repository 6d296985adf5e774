// The matchers on screenshots. They need files and the network, so vitest's browser mode doesn't get them.
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { type CaptureOptions, judgeScreen, type ScreenOptions, type VisionOptions } from "../screenshots/index.ts";
import { sizeOf } from "../screenshots/presets.ts";
import type { ScreenComparison, Update } from "../screenshots/stored.ts";
import { verdictLines } from "../run/format.ts";
import { optionsOf } from "../dsl/arguments.ts";
import { asDevice, type RunnerAdapter } from "./matchers.ts";
import { receiptPath } from "./receipt-path.ts";
import type { TestAttempt } from "./test-attempt.ts";
import { matcherResult, type MatcherResult } from "./matcher-result.ts";

export interface ScreenMatchers {
  /** Compares the device's screen with the test's image under `__screens__/`. */
  toMatchScreen(options?: ScreenOptions): Promise<void>;
  /** Has Claude judge the expectations on a screenshot. With `.not`, each has to be judged false. */
  toLookLike(expectations: string | readonly string[], options?: VisionOptions & CaptureOptions): Promise<void>;
}

/** When a test runner writes snapshots, applied to stored screenshots. */
export interface ScreenRules {
  readonly update: Update;
  /** Whether storing a test's first image passes. */
  readonly passesWhenNew: boolean;
  /** Where a failure's images go, if not beside the stored one. */
  outputPath?(name: string): string;
  attach?(comparison: ScreenComparison): Promise<void>;
}

/** The update modes of vitest's and Jest's snapshots, as those of stored screenshots. */
export const snapshotUpdates = { all: "changed", new: "missing", none: "none" } as const;

type Matchers<State> = {
  readonly [Name in keyof ScreenMatchers]: (
    this: State,
    received: unknown,
    ...args: Parameters<ScreenMatchers[Name]>
  ) => Promise<MatcherResult>;
};

/** How many times each attempt has called `toMatchScreen`, which numbers its files. */
const calls = new WeakMap<TestAttempt, number>();

export function createScreenMatchers<State extends { readonly isNot?: boolean }>(
  runner: RunnerAdapter<State>,
  rulesOf: (state: State) => ScreenRules,
): Matchers<State> {
  async function match(
    state: State,
    attempt: TestAttempt,
    received: unknown,
    options: ScreenOptions,
  ): Promise<MatcherResult> {
    const device = asDevice("toMatchScreen", received);
    if (state.isNot) throw new TypeError("toMatchScreen() can't be used with .not.");
    optionsOf("toMatchScreen", options, "preset", "tolerance", "threshold");
    const { test, ignored, updateCommand } = runner.store(state);
    if (ignored) return { pass: true, message: () => "" };
    const { update, passesWhenNew, ...rules } = rulesOf(state);
    const call = (calls.get(attempt) ?? 0) + 1;
    calls.set(attempt, call);
    const { preset } = options;
    const size = preset === undefined ? undefined : sizeOf(preset);
    // Fonts are drawn differently on each system, so each has images of its own.
    const ending = ["", ...(size ? [`${size.width}x${size.height}`] : []), process.platform, "png"].join(".");
    const name = receiptPath(test, call)
      .replace("__receipts__", "__screens__")
      .replace(/\.txt$/, ending);

    const { compareWithStored } = await import("../screenshots/stored.ts");
    const beside = rules.outputPath?.(`screen-${call}.png`);
    const result = await compareWithStored(device, resolve(dirname(test.file), name), { ...options, update, beside });
    const { state: outcome, summary, diffPath } = result;
    await rules.attach?.(result);
    const met = outcome === "matches" || outcome === "updated" || (outcome === "written" && passesWhenNew);
    if (!met) {
      const [expected, actual, diff] = await Promise.all(
        [result.path, result.actualPath, diffPath].map(
          async (path) => path && readFile(path, "base64").catch(() => undefined),
        ),
      );
      attempt.screens.push({ path: name, expected, actual, diff });
    }
    const advice =
      outcome === "written"
        ? "Review it, and run the test again."
        : `If the screen is right, accept it with \`${updateCommand}\`.`;
    const text = (): string =>
      [`${name}: ${summary}`, diffPath && `The differences are in ${diffPath}`, advice].filter(Boolean).join("\n");
    return {
      ...matcherResult(state, attempt, met, text),
      ...(outcome === "written" && !met && { shouldNotRetryTest: true }),
    };
  }

  return {
    toMatchScreen(received, options = {}) {
      const attempt = runner.attempt(this);
      if (!attempt) throw new Error("toMatchScreen() can only be used inside a test.");
      return attempt.requireAwait("toMatchScreen()", match(this, attempt, received, options));
    },

    toLookLike(received, expectations, options) {
      const attempt = runner.attempt(this);
      const screen = ArrayBuffer.isView(received) ? (received as Uint8Array) : asDevice("toLookLike", received);
      const judged = judgeScreen(screen, [expectations].flat(), options).then(({ results, model }) => {
        const met = results.every(({ passed }) => passed !== Boolean(this.isNot));
        const lead = `Expected ${model} to find ${this.isNot ? "none" : "each"} of these true:`;
        return matcherResult(this, attempt, met, () => [lead, "", ...verdictLines(results)].join("\n"));
      });
      return attempt?.requireAwait("toLookLike()", judged) ?? judged;
    },
  };
}
