import { playwright } from "@vitest/browser-playwright";
import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { "process.env.SAMPLE_PASSWORD": JSON.stringify(process.env.SAMPLE_PASSWORD) },
  test: {
    testTimeout: 60_000,
    fileParallelism: false,
    setupFiles: ["button-heist/vitest"],
    reporters: ["default", "button-heist/vitest/reporter"],
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      provider: playwright({ launchOptions: { executablePath: process.env.SAMPLE_BROWSER } }),
      instances: [{ browser: "chromium" }],
    },
  },
});
