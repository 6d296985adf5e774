import { createRequire } from "node:module";
import type * as PlaywrightTest from "@playwright/test";
import { isVitestWorker } from "../../../device-agent/core/vitest-worker.ts";
import { checkPeer } from "../../peers/index.ts";

type Playwright = typeof PlaywrightTest;

function load(): Playwright | undefined {
  // Loading @playwright/test replaces the formatting of stack traces, which would break vitest's source maps.
  if (isVitestWorker()) return undefined;
  const require = createRequire(import.meta.url);
  try {
    require.resolve("@playwright/test");
  } catch {
    return undefined;
  }
  checkPeer("@playwright/test");
  return require("@playwright/test") as Playwright;
}

/** Absent under vitest and in a project that has only `playwright-core`, where `attach` still has to load. */
const runner = load();

export function requirePlaywright(): Playwright {
  if (runner) return runner;
  throw new Error("This works only under `playwright test`: npm install --save-dev @playwright/test");
}

/** Gives what `make` builds from @playwright/test. Without that package, it gives a value whose every use says what to install. */
export function withPlaywright<Value extends object>(make: (found: Playwright) => Value): Value {
  return runner ? make(runner) : (new Proxy(requirePlaywright, { get: requirePlaywright }) as Value);
}
