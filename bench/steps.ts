// One verified step in Chromium: activate a button by role and name, and see a text change.
// Each figure is the median of a fresh page's first steps, since no test has a thousand to warm up in.
// Arguments narrow the run: `npx tsx bench/steps.ts list 2000`.
import { expect } from "@playwright/test";
import { activate, appeared, element, label, role, runHeist } from "button-heist";
import type { Page } from "playwright-core";
import { serve } from "../test/support/serve.ts";
import { browser, type Carrier, driving, withPage } from "./support/chromium.ts";
import { medianTime, ms, ratio, table } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

const chosen = <Item>(items: Item[]): Item[] => {
  const named = items.filter((item) => process.argv.includes(String(item)));
  return named.length > 0 ? named : items;
};

const STEPS = 15;

function ours(carrier: Carrier, url: string): Promise<number> {
  return withPage((page) =>
    driving(page, carrier, url, (device) =>
      medianTime(
        STEPS,
        (n) =>
          runHeist(activate(element(role("button"), label("Add"))).expect(appeared(label(`Count ${n}`))), { device }),
        0,
      ),
    ),
  );
}

async function byRole(page: Page, n: number): Promise<void> {
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByText(`Count ${n}`, { exact: true })).toBeVisible();
}

async function byCss(page: Page, n: number): Promise<void> {
  await page.locator("#add").click();
  await expect(page.locator("#count")).toHaveText(`Count ${n}`);
}

function playwright(step: typeof byRole, url: string): Promise<number> {
  return withPage(async (page) => {
    await page.goto(url);
    return medianTime(STEPS, (n) => step(page, n), 0);
  });
}

/** The least that a tool must do with real input: a click, and one task of the page's, in which a rejection would be reported. */
async function floor(page: Page): Promise<void> {
  const { x, y } = await page.evaluate<{ x: number; y: number }>(`add.getBoundingClientRect().toJSON()`);
  await page.mouse.click(x + 2, y + 2);
  await page.evaluate(`new Promise((resolve) => setTimeout(resolve))`);
}

const site = await serve();
const rows = [];
for (const size of chosen([200, 2000, 20_000])) {
  for (const shape of chosen(Object.keys(shapes))) {
    const url = site.page(pageOf(shapes[shape](size)));
    const [attached, socket] = [await ours("attach", url), await ours("socket", url)];
    const [roles, css, least] = [
      await playwright(byRole, url),
      await playwright(byCss, url),
      await playwright(floor, url),
    ];
    const both = (theirs: number): string => `${ratio(theirs, attached)} / ${ratio(theirs, socket)}`;
    rows.push([size, shape, ...[attached, socket, roles, css, least].map(ms), both(roles), both(css)]);
  }
}
table(
  "A verified step in Chromium, median ms. A fresh page's first 15. Ratios are for attach(page) / the WebSocket.",
  ["Elements", "Page", "attach", "Socket", "By role", "By CSS", "Floor", "vs role", "vs CSS"],
  rows,
);
await Promise.all([browser.close(), site.close()]);
