import { Problem } from "../../runtime/problem.ts";

/** The parts of a Jest matcher's `this` that are used here. */
export interface MatcherState {
  readonly isNot?: boolean;
  readonly testPath: string;
  readonly snapshotState: Record<"added" | "updated" | "matched" | "unmatched", number>;
}

interface JestGlobals {
  readonly expect: { extend(matchers: object): void };
  readonly beforeEach: (hook: () => Promise<void>) => void;
  readonly afterEach: (hook: () => Promise<void>) => void;
}

/** Jest's API. Jest answers a `require` of @jest/globals itself, so this works under `injectGlobals: false` too. */
export function jestGlobals(): JestGlobals {
  if ("expect" in globalThis && "afterEach" in globalThis) return globalThis as unknown as JestGlobals;
  try {
    return require("@jest/globals") as JestGlobals;
  } catch (cause) {
    const next = "Import it in a test file, or list it in `setupFilesAfterEnv`.";
    throw new Problem("setup.peer", "button-heist/jest works only in a Jest test.", next, { cause });
  }
}
