import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import which from "which";
import { launchBrowser } from "../../src/devices/browser.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Call at the top of a test file. One Chromium serves the file, and a page closes with its test.
 * The headless shell, where there is one, opens pages twice as fast. `full` asks for the whole browser.
 */
export function useBrowser({ full = false } = {}) {
  const shell =
    full || process.env.BUTTONHEIST_BROWSER ? null : which.sync("chromium-headless-shell", { nothrow: true });
  let launched: Promise<Browser> | undefined;
  const browser = () => (launched ??= launchBrowser(shell ? { executablePath: shell } : {}));
  afterAll(async () => (await launched)?.close());

  async function newPage(options?: BrowserContextOptions): Promise<Page> {
    const context = await (await browser()).newContext(options);
    onTestFinished(() => context.close());
    return context.newPage();
  }
  return { browser, newPage };
}

/** A module of ours (a path from the project's root) as a classic script that defines `globalName`. */
export async function bundle(path: string, globalName: string): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [path],
    bundle: true,
    write: false,
    globalName,
    footer: { js: `globalThis.${globalName} = ${globalName};` },
    logLevel: "error",
  });
  return outputFiles[0].text;
}
