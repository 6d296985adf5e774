import { readFileSync } from "node:fs";
import { type Device, listen } from "button-heist";
import { attach } from "button-heist/playwright";
import type { Page } from "playwright-core";
import { launchBrowser } from "../../src/devices/browser.ts";

export type Carrier = "attach" | "socket";

const agent = readFileSync(new URL(import.meta.resolve("button-heist/agent.js")), "utf8");

export const browser = await launchBrowser();

/** Lends a blank page in a context of its own, so that no peer pays for another's hooks. */
export async function withPage<Result>(use: (page: Page) => Promise<Result>, timed = true): Promise<Result> {
  const context = await browser.newContext();
  try {
    const page = await context.newPage();
    // A new window loads Chromium's own interface in two more renderers, which would share our cores.
    if (timed) await page.waitForTimeout(process.env.BUTTONHEIST_BROWSER?.includes("headless-shell") ? 50 : 700);
    return await use(page);
  } finally {
    await context.close();
  }
}

/** Opens `url` with the agent in it from the start. */
export async function driving<Result>(
  page: Page,
  carrier: Carrier,
  url: string,
  use: (device: Device) => Promise<Result>,
): Promise<Result> {
  if (carrier === "attach") {
    const device = await attach(page);
    await page.goto(url);
    return use(device);
  }
  const server = await listen();
  try {
    await page.addInitScript(
      `${agent}; buttonHeist.startAgent(${JSON.stringify({ url: server.url, token: server.token })})`,
    );
    await page.goto(url);
    return await use(await server.device());
  } finally {
    await server.close();
  }
}
