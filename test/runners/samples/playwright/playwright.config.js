import { defineConfig } from "@playwright/test";
import { findBrowser } from "button-heist/playwright";

export default defineConfig({
  workers: 1,
  timeout: 60_000,
  reporter: [["list"], ["button-heist/playwright/reporter"], ["./steps-reporter.js"]],
  projects: [{ name: "desktop" }],
  use: { launchOptions: { executablePath: await findBrowser() } },
});
