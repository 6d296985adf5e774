import type { Browser } from "playwright-core";
import { showMarks } from "../../../device-agent/dom/mark.ts";
import { launchBrowser } from "../../devices/browser.ts";
import type { Device } from "../../runtime/device.ts";
import { Problem } from "../../runtime/problem.ts";
import { messageOf } from "../../tree/errors.ts";
import { shownAddress } from "./resolve.ts";
import type { Dialling } from "./open.ts";
import { attach } from "../playwright.ts";
import { onLost } from "./lost.ts";

/** Playwright follows its first line with a log. */
const firstLine = (error: unknown): string => messageOf(error).split("\n", 1).join();

function launch(headed: boolean): Promise<Browser> {
  return launchBrowser({ headless: !headed }).catch((cause: unknown) => {
    const next = headed ? "A visible browser needs a display. Or leave out `headed`." : "Then connect again.";
    throw new Problem("browser.unavailable", firstLine(cause), next, { cause });
  });
}

/** Opens a page in a browser of its own, which closes with the device. */
export async function openPage(url: URL, { headed, timeoutMs, signal }: Dialling): Promise<Device> {
  const browser = await launch(headed);
  const quit = (): void => void browser.close();
  signal?.addEventListener("abort", quit);
  try {
    signal?.throwIfAborted();
    const page = await browser.newPage(headed ? { viewport: null } : {});
    if (headed) await page.addInitScript(showMarks);
    const device = await attach(page);
    await page.goto(url.href, { waitUntil: "domcontentloaded", timeout: timeoutMs }).catch((cause: unknown) => {
      // The message repeats the URL, whose query may hold a token.
      const why = /net::\w+/.exec(messageOf(cause))?.[0] ?? firstLine(cause).replaceAll(url.href, "the page");
      const reason = `Can't open ${shownAddress(url.href)}: ${why.replace(/\.$/, "")}.`;
      throw new Problem(
        "connection.endpoint_unreachable",
        reason,
        "Check the URL, and that the app's server is running.",
      );
    });

    const detach = device.close.bind(device);
    let closing: Promise<unknown> | undefined;
    const closeBrowser = (): Promise<unknown> => (closing ??= browser.close().catch(() => undefined));
    onLost(device, () => void closeBrowser());
    device.close = async () => {
      await Promise.allSettled([detach(), closeBrowser()]);
    };
    return device;
  } catch (error) {
    await browser.close();
    throw error;
  } finally {
    signal?.removeEventListener("abort", quit);
  }
}
