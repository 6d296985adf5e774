import { createRequire } from "node:module";
import type * as PlaywrightTest from "@playwright/test";

type Runner = typeof PlaywrightTest;

function load(): Runner | undefined {
  // Loading it takes over stack traces, which vitest needs for its own source maps.
  if ("__vitest_worker__" in globalThis) return undefined;
  const require = createRequire(import.meta.url);
  try {
    require.resolve("@playwright/test");
  } catch {
    return undefined;
  }
  return require("@playwright/test") as Runner;
}

/** Absent under vitest and in a project that has only `playwright-core`, where `attach` still has to load. */
const runner = load();

export function needRunner(): Runner {
  if (runner) return runner;
  throw new Error("This works only under `playwright test`: npm install --save-dev @playwright/test");
}

/** What `make` builds on the runner; without one, a value whose every use says what to install. */
export function withRunner<Value extends object>(make: (found: Runner) => Value): Value {
  return runner ? make(runner) : (new Proxy(needRunner, { get: needRunner }) as Value);
}
