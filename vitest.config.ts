import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    // Sample projects are started by tests, and the native and package suites by scripts of their own.
    exclude: ["**/node_modules/**", "test/**/samples/**", "test/native/**", "test/package/**"],
    globalSetup: "test/support/get-browser.ts",
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Many tests wait for a browser or a deadline, so two workers leave two cores 40% idle.
    maxWorkers: 3,
  },
});
