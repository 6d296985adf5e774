// The hard cases in Chromium: a first capture, a large change, a busy page, a virtual list.
import { expect } from "@playwright/test";
import { activate, appeared, type Device, exists, label, runHeist, waitFor } from "button-heist";
import { attach } from "button-heist/playwright";
import type { Page } from "playwright-core";
import { buildKits } from "../test/support/kits.ts";
import { serve } from "../test/support/serve.ts";
import { browser, driving, withPage } from "./support/chromium.ts";
import { scrollTo } from "./support/kit-flows.ts";
import { median, medianTime, ms, ratio, table, time } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

const site = await serve({}, { folder: await buildKits() });
const rows: string[][] = [];
const row = (name: string, ours: number, theirs: number): void =>
  void rows.push([name, ms(ours), ms(theirs), ratio(theirs, ours)]);

/** The median over fresh pages, each loaded and drawn before `use` starts. */
async function fresh(url: string, runs: number, use: (page: Page) => Promise<number>): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    times.push(
      await withPage(async (page) => {
        await page.goto(url);
        await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 50)))");
        return use(page);
      }),
    );
  }
  return median(times);
}

for (const size of [2000, 20_000]) {
  for (const shape of ["list", "table", "styled"] as const) {
    const url = site.page(pageOf(shapes[shape](size)));
    const ours = await fresh(url, 3, (page) =>
      time(async () => runHeist(waitFor(exists(label("Add"))), { device: await attach(page) })),
    );
    row(
      `Attach and first capture, ${shape} of ${size}; ariaSnapshot`,
      ours,
      await fresh(url, 3, (page) => time(() => page.locator("body").ariaSnapshot())),
    );
  }
}

const ourStep = (device: Device, n: number): Promise<unknown> =>
  runHeist(activate(label("Add")).expect(appeared(label(`Count ${n}`))), { device });

async function theirStep(page: Page, n: number): Promise<void> {
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByText(`Count ${n}`, { exact: true })).toBeVisible();
}

async function steps(name: string, html: string, runs: number): Promise<void> {
  const url = site.page(html);
  const ours = await withPage((page) =>
    driving(page, "attach", url, (device) => medianTime(runs, (n) => ourStep(device, n), 1)),
  );
  const theirs = await withPage(async (page) => (await page.goto(url), medianTime(runs, (n) => theirStep(page, n), 1)));
  row(name, ours, theirs);
}

const replace = `rows.innerHTML = Array.from({ length: 1000 }, (_, i) => "<li><span>Row " + clicks + "." + i + "</span> <button>Open</button></li>").join(""); show()`;
await steps("A step that replaces 1,000 rows", pageOf('<ul id="rows"></ul>', replace), 11);
const ticker = `<p id="tick"></p><script>(function draw(now) { tick.textContent = "Frame " + now; requestAnimationFrame(draw); })(0)</script>`;
await steps("A step on a page that changes 60 times a second", pageOf(ticker + shapes.list(2000)), 21);

const orders = `${site.url}/tanstack-virtual.html`;
const far = await fresh(orders, 3, async (page) => {
  const device = await attach(page);
  return time(() =>
    runHeist(activate(label("Order 4000")).expect(appeared(label("Details of order 4000")), { timeout: 30_000 }), {
      device,
    }),
  );
});
const scrolled = await fresh(orders, 1, (page) =>
  time(async () => {
    await (await scrollTo(page, "Order 4000", 1)).click();
    await expect(page.getByRole("dialog", { name: "Details of order 4000" })).toBeVisible();
  }),
);
row("Finding row 4,000 of a virtual list", far, scrolled);

table("Hard cases in Chromium, median ms", ["Case", "Button Heist", "Playwright", "Ratio"], rows);
await Promise.all([browser.close(), site.close()]);
