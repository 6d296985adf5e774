import type { Page } from "playwright-core";
import { showMarks } from "../../device-agent/dom/mark.ts";
import { launchBrowser } from "../devices/browser.ts";
import type { Device } from "../runtime/device.ts";
import { Problem } from "../runtime/problem.ts";
import { messageOf } from "../protocol/errors.ts";
import { shownAddress } from "./resolve.ts";
import type { Dialling } from "../devices/address.ts";
import { attach } from "../devices/page/attach.ts";
import { onLost } from "../devices/lost.ts";

export async function visit(page: Page, url: string, timeoutMs?: number): Promise<void> {
  await page.goto(url, { waitUntil: "domcontentloaded", timeout: timeoutMs }).catch((cause: unknown) => {
    // The message repeats the URL, whose query may hold a token, and follows its first line with a log.
    const [said = ""] = messageOf(cause).replaceAll(url, "the page").split("\n");
    const why = /net::\w+/.exec(said)?.[0] ?? said.replace(/^page\.goto: |\.$/g, "");
    throw new Problem(
      "connection.endpoint_unreachable",
      `Can't open ${shownAddress(url)}: ${why}.`,
      "Check the URL, and that the app's server is running.",
    );
  });
}

/** Opens a page in a browser of its own, which closes with the device. */
export async function openPage(url: URL, { headed, timeoutMs, signal }: Dialling): Promise<Device> {
  const browser = await launchBrowser({ headless: !headed });
  const quit = (): void => void browser.close();
  signal?.addEventListener("abort", quit);
  try {
    signal?.throwIfAborted();
    const page = await browser.newPage(headed ? { viewport: null } : {});
    if (headed) await page.addInitScript(showMarks);
    const device = await attach(page);
    await visit(page, url.href, timeoutMs);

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
