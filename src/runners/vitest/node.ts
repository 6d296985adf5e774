import { expect } from "vitest";
import { vitestUpdateMode } from "../../../device-agent/core/vitest-worker.ts";
import { readIfExists } from "../files.ts";
import { createScreenMatchers, type ScreenMatchers, snapshotUpdates } from "../screen-matchers.ts";
import { install } from "./setup.ts";

declare module "vitest" {
  interface Assertion extends ScreenMatchers {}
}

expect.extend(
  createScreenMatchers(install(readIfExists), ({ snapshotState }) => ({
    update: snapshotUpdates[vitestUpdateMode(snapshotState)],
    passesWhenNew: true,
  })),
);

export { expect } from "vitest";
export { test } from "./setup.ts";
