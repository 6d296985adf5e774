// The entry point `button-heist/jest`. Loading it adds the matchers to Jest's `expect`.
import { dirname, resolve } from "node:path";
import { attach } from "../../devices/attach-window.ts";
import { HeistError } from "../../run/error.ts";
import { currentJestTest, jestTitles, jestUpdateMode, onJestTimeout } from "../../run/jest-state.ts";
import { addProjectOptions, type ProjectOptions } from "../../run/project-options.ts";
import { createMatchers, type HeistMatchers, type RunnerAdapter } from "../matchers.ts";
import { readIfExists, writeWhole } from "../files.ts";
import type { ReceiptStore } from "../receipt-file.ts";
import { numbered } from "../receipt-path.ts";
import { createScreenMatchers, type ScreenMatchers, snapshotUpdates } from "../screen-matchers.ts";
import { collectRuns, TestAttempt } from "../test-attempt.ts";
import { jestGlobals, type MatcherState } from "./globals.ts";

export type { HeistMatchers };

// The first serves @types/jest, and the second @jest/globals.
declare global {
  namespace jest {
    // oxlint-disable-next-line no-unused-vars -- An interface merges only with one that has the same parameters.
    interface Matchers<R> extends HeistMatchers, ScreenMatchers {}
  }
}
// @ts-ignore Jest's types are found only in the user's project.
declare module "expect" {
  // oxlint-disable-next-line no-unused-vars -- As above.
  interface Matchers<R> extends HeistMatchers, ScreenMatchers {}
}

let attempt: TestAttempt | undefined;

/** Jest's rules for snapshots, on files under `__receipts__/`. They count in its summary. */
function storeOf({ testPath, snapshotState }: MatcherState): ReceiptStore {
  const test = currentJestTest();
  const titles = test ? jestTitles(test).map(([title, place]) => numbered(title, place)) : [];
  const locate = (path: string): string => resolve(dirname(testPath), path);
  return {
    test: { file: testPath, titles },
    updateCommand: "jest --updateSnapshot",
    read: (path) => readIfExists(locate(path)),
    offer(path, text, stored) {
      const mode = jestUpdateMode(snapshotState);
      const written = stored !== text && (mode === "all" || (mode === "new" && stored === undefined));
      if (written) writeWhole(locate(path), text);
      const pass = written || stored === text;
      snapshotState[written ? (stored === undefined ? "added" : "updated") : pass ? "matched" : "unmatched"]++;
      return { pass, written };
    },
  };
}

const { expect, beforeEach, afterEach } = jestGlobals();
const runner: RunnerAdapter<MatcherState> = { attempt: () => attempt, store: storeOf };

collectRuns(() => attempt);
// Jest puts the `globals` of its config in the global scope.
addProjectOptions(() => (globalThis as { buttonHeistOptions?: ProjectOptions }).buttonHeistOptions);
expect.extend({
  ...createMatchers(runner),
  ...createScreenMatchers(runner, ({ snapshotState }) => ({
    update: snapshotUpdates[jestUpdateMode(snapshotState)],
    passesWhenNew: true,
  })),
});

beforeEach(async () => {
  const test = currentJestTest();
  const started = test && new TestAttempt({ hasNoReporter: true });
  attempt = started;
  if (started) onJestTimeout(test, (reason) => started.interrupt(reason));
  // The agent has to be there before the test renders, to see the work that rendering starts.
  if (typeof document !== "undefined" && document.defaultView) await attach(document.defaultView);
});

afterEach(async () => {
  const ended = attempt;
  attempt = undefined;
  const error = await ended?.stop(Boolean(currentJestTest()?.errors.length));
  if (error) throw error;
  // Jest has stopped awaiting the test, so the receipt would be lost.
  if (ended?.interrupted) throw new HeistError(ended.interrupted);
});
