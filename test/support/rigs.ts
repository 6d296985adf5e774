import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { formatReceipt, listen, parseHeist } from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { tryHeist } from "../../src/run/run.ts";
import type { Device } from "../../src/runtime/device.ts";
import { root } from "./browser.ts";
import type { Driver } from "./other-browsers.ts";
import { serve, type Route } from "./serve.ts";

export interface App {
  /** The path to open. */
  page: string;
  routes?: Record<string, Route>;
  folder?: string;
  headers?: Record<string, string>;
  backgroundRequests?: string[];
}

/** One way to put an app behind a device, for the length of a test. */
export type Rig = (app: App) => Promise<{ device: Device }>;

/** An app of one page. */
export const html = (body: string, routes?: App["routes"]): App => ({
  page: "",
  routes: { "/": `<!doctype html><title>Test</title>${body}`, ...routes },
});

/** Through `attach(page)`, before `goto`. */
export async function attached(page: Page, app: App) {
  const site = await serve({ ...app.routes }, app);
  const device = await attach(page, app);
  onTestFinished(() => device.close().then(site.close));
  await page.goto(`${site.url}/${app.page}`);
  return { device, page, site };
}

/** Serves an app with `agent.js` at the top of each page, dialling a listener of its own. */
export async function serveDialling(app: App) {
  const listener = await listen(app);
  const scripts = '<script src="/agent.js"></script><script src="/dial.js"></script>';
  const rewrite = (page: string) => page.replace(/^(\s*<!doctype html>)?/i, `$&${scripts}`);
  const agent = readFileSync(join(root, "dist/agent.js"), "utf8");
  const site = await serve({ ...app.routes, "/agent.js": agent }, { ...app, rewrite });
  // A strict policy allows only the page's own origin, so the site passes the socket on, as a dev server does.
  const url = app.headers ? site.url.replace("http", "ws") : listener.url;
  site.routes["/dial.js"] = `window.agent = buttonHeist.startAgent(${JSON.stringify({ url, token: listener.token })});`;
  site.server.on("upgrade", (request, stream) => {
    const onward = connect(Number(new URL(listener.url).port), "127.0.0.1");
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    pipeline(stream, onward, stream, () => {});
  });
  return { listener, site, url: `${site.url}/${app.page}`, close: () => listener.close().then(site.close) };
}

/** Through `agent.js` and its socket. The browser only opens the page. */
export async function dialled<Opener extends Pick<Driver, "goto">>(page: Opener, app: App) {
  const served = await serveDialling(app);
  onTestFinished(async () => {
    // So that the agent isn't left dialling. The test may have closed the page.
    await page.goto("about:blank").catch(() => {});
    await served.close();
  });
  await page.goto(served.url);
  return { ...served, page, device: await served.listener.device() };
}

/** Call in a suite: one browser serves it. */
export function useDriver(launch: () => Promise<Driver>): Rig {
  let driver: Driver;
  beforeAll(async () => void (driver = await launch()));
  afterAll(() => driver?.close());
  return (app) => dialled(driver, app);
}

/** Runs source text, checks that it passes or fails as `want`, and gives the receipt. */
export async function run(device: Device, source: string, want = "passed") {
  const receipt = await tryHeist(parseHeist(source), { device });
  expect(receipt.failure?.kind ?? receipt.status, `\n${formatReceipt(receipt)}\n`).toBe(want);
  return receipt;
}
