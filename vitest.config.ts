import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/sequencer.ts";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    // Sample projects are started by tests, and the other three suites by scripts of their own.
    exclude: ["**/node_modules/**", "test/**/samples/**", "test/{native,other-browsers,package}/**"],
    globalSetup: "test/support/get-browser.ts",
    sequence: { sequencer: LongestFirst },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Many tests wait for a browser or a deadline, so two workers leave two cores 40% idle.
    maxWorkers: 3,
  },
});
