import { fileURLToPath } from "node:url";
import { defineConfig } from "@playwright/test";
import { findBrowser } from "button-heist/playwright";

// Where the package is installed, its name is enough: ["button-heist/playwright/reporter"].
const reporter = fileURLToPath(import.meta.resolve("button-heist/playwright/reporter"));

export default defineConfig({
  globalSetup: "./serve-shop.ts",
  fullyParallel: true,
  reporter: [["list"], [reporter]],
  use: {
    baseURL: process.env.SHOP_URL,
    // The Chrome or Chromium on this machine. Leave it out to use Playwright's own browsers.
    launchOptions: { executablePath: await findBrowser() },
  },
});
