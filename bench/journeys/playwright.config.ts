import { fileURLToPath } from "node:url";
import { defineConfig } from "@playwright/test";
import type { HeistOptions } from "button-heist/playwright";
import which from "which";

// These keep Chromium from calling home, which would only add noise to the timings.
const args =
  "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync".split(
    " ",
  );
const executablePath =
  which.sync(process.env.BUTTONHEIST_BROWSER ?? "chromium-headless-shell", { nothrow: true }) ?? undefined;

export default defineConfig<HeistOptions>({
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 10_000 },
  outputDir: "test-results",
  // The package is loaded as a user's node_modules would hold it, and not compiled again.
  build: { external: ["**/dist/**"] },
  reporter: [
    ["list"],
    ["json", { outputFile: "test-results/times.json" }],
    [fileURLToPath(import.meta.resolve("button-heist/playwright/reporter")), { formats: ["json", "html"] }],
  ],
  use: {
    realTime: process.env.REAL_TIME === "1",
    baseURL: `http://127.0.0.1:${process.env.PORT ?? 38411}`,
    locale: "en-US",
    timezoneId: "UTC",
    actionTimeout: 15_000,
    launchOptions: { executablePath, args },
  },
});
