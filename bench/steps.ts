// One verified step in Chromium: activate a button by role and name, and see a text change.
// Arguments narrow the run: `npx tsx bench/steps.ts list 2000`.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { expect } from "@playwright/test";
import { activate, appeared, element, label, role, runHeist } from "button-heist";
import type { Page } from "playwright-core";
import { WebSocketServer } from "ws";
import { serve } from "../test/support/serve.ts";
import { browser, type Carrier, driving, withPage } from "./support/chromium.ts";
import { medianTime, ms, ratio, table } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

const chosen = <Item>(items: Item[]): Item[] => {
  const named = items.filter((item) => process.argv.includes(String(item)));
  return named.length > 0 ? named : items;
};

function ours(carrier: Carrier, url: string): Promise<number> {
  return withPage((page) =>
    driving(page, carrier, url, (device) =>
      medianTime(60, (n) =>
        runHeist(activate(element(role("button"), label("Add"))).expect(appeared(label(`Count ${n}`))), { device }),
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
    return medianTime(11, (n) => step(page, n), 2);
  });
}

/** The least that any tool must do: one socket round trip, a hit test and the events of a click. */
function floor(url: string): Promise<number> {
  return withPage(async (page) => {
    const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    await once(server, "listening");
    await page.goto(url);
    const connected = once(server, "connection");
    await page.evaluate(`{
      const socket = new WebSocket("ws://127.0.0.1:${(server.address() as AddressInfo).port}");
      socket.onmessage = () => {
        const box = document.getElementById("add").getBoundingClientRect();
        const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        for (const type of ["pointerdown", "mousedown", "focus", "pointerup", "mouseup", "click"]) {
          if (type === "focus") hit.focus();
          else hit.dispatchEvent(new PointerEvent(type, { bubbles: true }));
        }
        socket.send(document.getElementById("count").textContent);
      };
    }`);
    const [socket] = await connected;
    const time = await medianTime(60, () => (socket.send("go"), once(socket, "message")));
    server.close();
    return time;
  });
}

const site = await serve();
const rows = [];
for (const size of chosen([200, 2000, 20_000])) {
  for (const shape of chosen(Object.keys(shapes))) {
    const url = site.page(pageOf(shapes[shape](size)));
    const [attached, socket] = [await ours("attach", url), await ours("socket", url)];
    const [roles, css, least] = [await playwright(byRole, url), await playwright(byCss, url), await floor(url)];
    const both = (theirs: number): string => `${ratio(theirs, attached)} / ${ratio(theirs, socket)}`;
    rows.push([
      size,
      shape,
      ...[attached, socket, roles, css, least].map(ms),
      both(roles),
      both(css),
      `${ratio(attached, least)} / ${ratio(socket, least)}`,
    ]);
  }
}
table(
  "A verified step in Chromium, median ms. Ratios are for attach(page) / the WebSocket.",
  ["Elements", "Page", "attach", "Socket", "By role", "By CSS", "Floor", "vs role", "vs CSS", "Of the floor"],
  rows,
);
await Promise.all([browser.close(), site.close()]);
