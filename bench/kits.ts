// Whole flows on real component libraries, from a blank page: attaching and loading are included.
// Arguments pick flows by part of their name.
import { parseHeist, runHeist } from "button-heist";
import { buildKits, casesOf } from "../test/support/kits.ts";
import { serve } from "../test/support/serve.ts";
import { browser, type Carrier, driving, withPage } from "./support/chromium.ts";
import { flows, toolsFor } from "./support/kit-flows.ts";
import { median, ms, ratio, table, time } from "./support/measure.ts";

const site = await serve({}, { folder: await buildKits() });
const names = process.argv.slice(2);
const results: [string, number, number, number][] = [];

for (const { id, page: file, source } of casesOf("kits")) {
  const flow = flows[id];
  if (!flow || (names.length > 0 && !names.some((name) => id.includes(name)))) continue;
  const [url, plan] = [`${site.url}/${file}`, parseHeist(source)];
  const ours = (carrier: Carrier): Promise<number> =>
    withPage((page) => time(() => driving(page, carrier, url, (device) => runHeist(plan, { device }))));
  const theirs = (): Promise<number> =>
    withPage((page) => time(async () => (await page.goto(url), flow(toolsFor(page)))));
  const runs = [];
  for (let run = 0; run < 3; run++) runs.push([await ours("attach"), await ours("socket"), await theirs()]);
  const column = (index: number): number => median(runs.map((times) => times[index]));
  results.push([id, column(0), column(1), column(2)]);
}

const total = (name: string, some: typeof results): (typeof results)[number] =>
  some.reduce((sum, [, a, b, c]) => [name, sum[1] + a, sum[2] + b, sum[3] + c], [name, 0, 0, 0]);
const rows = [
  ...results,
  total("All", results),
  total(
    "All but virtual-far-row",
    results.filter(([id]) => id !== "virtual-far-row"),
  ),
];
table(
  "Kit flows, median ms of 3",
  ["Flow", "attach", "Socket", "Playwright", "attach / socket"],
  rows.map(([id, attached, socket, peer]) => [
    id,
    ms(attached),
    ms(socket),
    ms(peer),
    `${ratio(peer, attached)} / ${ratio(peer, socket)}`,
  ]),
);
await Promise.all([browser.close(), site.close()]);
