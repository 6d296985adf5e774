import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    // Sample projects and the native suite are started by tests of their own.
    exclude: ["**/node_modules/**", "test/**/samples/**", "test/native/**"],
    globalSetup: "test/support/get-browser.ts",
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
