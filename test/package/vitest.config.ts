import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/package/*.test.ts"],
    globalSetup: "test/support/get-browser.ts",
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxConcurrency: 3,
  },
});
