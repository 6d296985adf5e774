import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Browser, BrowserType, LaunchOptions } from "playwright-core";
import which from "which";

const commands = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

const usualPlaces = [
  "/opt/google/chrome/chrome",
  "/snap/bin/chromium",
  ...["/Applications", join(homedir(), "Applications")].flatMap((folder) => [
    join(folder, "Google Chrome.app/Contents/MacOS/Google Chrome"),
    join(folder, "Chromium.app/Contents/MacOS/Chromium"),
  ]),
  ...["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].flatMap((name) => {
    const folder = process.env[name];
    return folder ? [join(folder, "Google/Chrome/Application/chrome.exe")] : [];
  }),
];

export const NO_BROWSER =
  "No Chrome or Chromium was found. Install one (`npx playwright-core install chromium`, or on Debian " +
  "`sudo apt-get install chromium`), or set BUTTONHEIST_BROWSER to its path.";

async function loadChromium(): Promise<BrowserType> {
  try {
    return (await import("playwright-core")).chromium;
  } catch (cause) {
    throw new Error("Opening a browser needs Playwright: npm install --save-dev playwright-core", { cause });
  }
}

/** The path of Chrome or Chromium: `BUTTONHEIST_BROWSER`, else PATH, the usual places, or Playwright's own. */
export async function findBrowser(): Promise<string | undefined> {
  const setting = process.env.BUTTONHEIST_BROWSER;
  if (setting) {
    const path = which.sync(setting, { nothrow: true });
    if (!path) throw new Error(`BUTTONHEIST_BROWSER is ${JSON.stringify(setting)}, which is not a program.`);
    return path;
  }
  for (const candidate of [...commands, ...usualPlaces]) {
    const path = which.sync(candidate, { nothrow: true });
    if (path) return path;
  }
  const own = (await loadChromium()).executablePath();
  return existsSync(own) ? own : undefined;
}

/** Starts the browser that `findBrowser` gives, headless unless `options` say otherwise. */
export async function launchBrowser(options: LaunchOptions = {}): Promise<Browser> {
  const chromium = await loadChromium();
  const executablePath = options.executablePath ?? (await findBrowser());
  if (!executablePath) throw new Error(NO_BROWSER);
  return chromium.launch({ ...options, executablePath });
}
