import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { clock } from "../../../device-agent/core/clock.ts";
import { launchBrowser } from "../../devices/browser.ts";
import { Injection } from "../../devices/page/injection.ts";
import { Journal } from "../../evidence/record/journal.ts";
import { transcribe } from "../../evidence/record/transcript.ts";
import type { Refinement } from "../../evidence/refine/refinement.ts";
import { Problem } from "../../runtime/problem.ts";
import { messageOf } from "../../tree/errors.ts";
import { shownAddress } from "../connect/resolve.ts";
import { attach } from "../playwright.ts";
import { onLost } from "../connect/lost.ts";

export interface RecordOptions {
  /** A Playwright page to record in. Without one, a visible browser opens. */
  readonly page?: { mainFrame(): object };
  /** Ends the recording, as closing the page does. */
  readonly signal?: AbortSignal;
}

export interface Recording {
  /** Resolves when the page has been closed or the signal has fired. */
  readonly ended: Promise<void>;
  /** The heist so far. */
  readonly heist: () => Refinement;
  /** Closes the browser, if the recording opened it. */
  readonly close: () => Promise<void>;
}

async function recordIn(page: Page, url: string, signal: AbortSignal | undefined): Promise<Omit<Recording, "close">> {
  const root = dirname(createRequire(import.meta.url).resolve("button-heist/package.json"));
  const script = await readFile(join(root, "dist/recorder.js"), "utf8");
  const device = await attach(page);
  // With no listener, Playwright would answer the browser's dialogs before the person could.
  page.on("dialog", () => {});
  const journal = new Journal(device, clock.now);
  const { name } = Injection.of(page.context());
  await page.addInitScript({ content: `(() => { ${script}\nbuttonHeist.startRecorder("${name}"); })()` });
  await page.goto(url, { waitUntil: "domcontentloaded" }).catch((cause: unknown) => {
    // The message repeats the URL, whose query may hold a token.
    const reason = `Can't open ${shownAddress(url)}: ${/net::\w+/.exec(messageOf(cause))?.[0] ?? "it didn't load"}.`;
    throw new Problem(
      "connection.endpoint_unreachable",
      reason,
      "Check the URL, and that the app's server is running.",
    );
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
  if (page) return { ...(await recordIn(page as Page, url, signal)), close: () => Promise.resolve() };
  // Ctrl-C is ours to handle: the recording has to be written first.
  const browser = await launchBrowser({ headless: false, handleSIGINT: false }).catch((cause: unknown) => {
    const reason = messageOf(cause).split("\n", 1).join();
    throw new Problem("browser.unavailable", reason, "Recording needs a browser, and a display to show it on.", {
      cause,
    });
  });
  try {
    return {
      ...(await recordIn(await browser.newPage({ viewport: null }), url, signal)),
      close: () => browser.close(),
    };
  } catch (error) {
    await browser.close();
    throw error;
  }
}
