import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { clock } from "../clock/real.ts";
import { launchBrowser } from "../devices/browser.ts";
import { Injection } from "../devices/page/injection.ts";
import { Journal } from "./journal.ts";
import { transcribe } from "./transcript.ts";
import type { Refinement } from "../refine/refinement.ts";
import { Problem } from "../runtime/problem.ts";
import { visit } from "../connect/page.ts";
import { attach } from "../devices/page/attach.ts";
import { onLost } from "../devices/lost.ts";

export interface RecordOptions {
  /** A Playwright page to record in. Without one, a visible browser opens. */
  readonly page?: { mainFrame(): object };
  /** Ends the recording, as closing the page does. */
  readonly signal?: AbortSignal;
}

export interface Recording {
  /** Resolves when the page has been closed or the signal has fired, and a browser that it opened has closed. */
  readonly ended: Promise<void>;
  /** The heist so far. */
  readonly heist: () => Refinement;
}

async function recordIn(page: Page, url: string, signal: AbortSignal | undefined): Promise<Recording> {
  const root = dirname(createRequire(import.meta.url).resolve("button-heist/package.json"));
  const script = await readFile(join(root, "dist/recorder.js"), "utf8");
  const device = await attach(page);
  // With no listener, Playwright would answer the browser's dialogs before the person could.
  page.on("dialog", () => {});
  const journal = new Journal(device, clock.now);
  page.context().on("page", () => journal.tabOpened());
  const { name } = Injection.of(page.context());
  await page.addInitScript({ content: `(() => { ${script}\nbuttonHeist.startRecorder("${name}"); })()` });
  await visit(page, new URL(url).href).catch((error: unknown) => {
    if (!signal?.aborted) throw error;
  });
  const ended = new Promise<void>((resolve) => {
    onLost(device, resolve);
    if (signal?.aborted) resolve();
    signal?.addEventListener("abort", () => resolve());
  });
  return { ended, heist: () => transcribe(journal, device) };
}

/** Resolves once the page at `url` is open and being recorded. */
export async function startRecording(url: string, { page, signal }: RecordOptions = {}): Promise<Recording> {
  if (!/^(https?|file):$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new Problem("request.invalid", "record needs an http, https or file URL.", "Such as http://localhost:5173.");
  }
  if (page) return recordIn(page as Page, url, signal);
  // Ctrl-C is ours to handle: the recording has to be written first.
  const browser = await launchBrowser({ headless: false, handleSIGINT: false });
  // A page that never loads must not hold up the end.
  signal?.addEventListener("abort", () => void browser.close());
  try {
    signal?.throwIfAborted();
    const { ended, heist } = await recordIn(await browser.newPage({ viewport: null }), url, signal);
    return { ended: ended.then(() => browser.close()), heist };
  } catch (error) {
    await browser.close();
    throw error;
  }
}
