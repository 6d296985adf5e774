import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { launchBrowser } from "../../src/devices/browser.ts";
import { quickBrowser } from "./quick-browser.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Call at the top of a test file. One Chromium serves the file, and a page closes with its test.
 * `full` asks for the whole browser in place of the headless shell.
 */
export function useBrowser({ full = false } = {}) {
  const options = full || !quickBrowser ? {} : { executablePath: quickBrowser };
  let launched: Promise<Browser> | undefined;
  const browser = () => (launched ??= launchBrowser(options));
  afterAll(async () => (await launched)?.close());

  async function newPage(contextOptions?: BrowserContextOptions): Promise<Page> {
    const context = await (await browser()).newContext(contextOptions);
    onTestFinished(() => context.close());
    return context.newPage();
  }

  let shared: Promise<Page> | undefined;
  /** One tab for all the tests that ask for it. It suits tests that leave nothing behind but their document. */
  const sharedPage = () => (shared ??= browser().then((each) => each.newPage()));

  return { browser, newPage, sharedPage };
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
