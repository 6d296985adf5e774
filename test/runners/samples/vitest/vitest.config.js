import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    environment: "jsdom",
    maxWorkers: 1,
    testTimeout: 60_000,
    reporters: ["default", "button-heist/vitest/reporter"],
  },
});
