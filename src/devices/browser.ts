import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Browser, BrowserType, LaunchOptions } from "playwright-core";
import which from "which";
import { importPeer } from "../peers/index.ts";
import { Problem } from "../runtime/problem.ts";
import { firstLine, messageOf } from "../protocol/errors.ts";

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

const NONE_FOUND = "No Chrome or Chromium was found.";
const GET_ONE =
  "Install one (`npx playwright-core install chromium`, or on Debian `sudo apt-get install chromium`), " +
  "or set BUTTONHEIST_BROWSER to its path.";
export const NO_BROWSER = `${NONE_FOUND} ${GET_ONE}`;

const unavailable = (reason: string, next: string, cause?: unknown): Problem =>
  new Problem("browser.unavailable", reason, next, { cause });

async function loadChromium(): Promise<BrowserType> {
  return (await importPeer("playwright-core", () => import("playwright-core"))).chromium;
}

/** The path of Chrome or Chromium: `BUTTONHEIST_BROWSER`, else PATH, the usual places, or Playwright's own. */
export async function findBrowser(): Promise<string | undefined> {
  const setting = process.env.BUTTONHEIST_BROWSER;
  if (setting) {
    const path = which.sync(setting, { nothrow: true });
    if (path) return path;
    const reason = `BUTTONHEIST_BROWSER is ${JSON.stringify(setting)}, which is not a program.`;
    throw unavailable(reason, "Set it to the path of Chrome or Chromium, or unset it.");
  }
  for (const candidate of [...commands, ...usualPlaces]) {
    const path = which.sync(candidate, { nothrow: true });
    if (path) return path;
  }
  const own = (await loadChromium()).executablePath();
  return existsSync(own) ? own : undefined;
}

/** Playwright's own first line only says that the browser has closed. The cause is in the log below it. */
function launchProblem(path: string | undefined, cause: unknown): Problem {
  const log = stripVTControlCharacters(messageOf(cause));
  if (path === undefined && log.includes("Executable doesn't exist")) return unavailable(NONE_FOUND, GET_ONE, cause);
  if (/Missing X server|without having a XServer/.test(log)) {
    return unavailable("There is no display to show a browser on.", "Run this on a desktop, or set DISPLAY.", cause);
  }
  const why = [...log.matchAll(/\[err\] (.+)/g)].at(-1)?.[1] ?? firstLine(log);
  const reason = `${path ?? "Playwright's Chromium"} didn't start: ${why.trim().replace(/\.$/, "")}.`;
  return unavailable(reason, "Repair it, or set BUTTONHEIST_BROWSER to another Chrome or Chromium.", cause);
}

/** Starts the browser that `findBrowser` gives, headless unless `options` say otherwise. */
export async function launchBrowser(options: LaunchOptions = {}): Promise<Browser> {
  const chromium = await loadChromium();
  // With no path, Playwright may still have its headless shell, as after `install --only-shell`.
  const executablePath = options.executablePath ?? (await findBrowser());
  return chromium.launch({ ...options, executablePath }).catch((cause: unknown) => {
    throw launchProblem(executablePath, cause);
  });
}
