// What each carrier costs: loading a page with the agent in it, and one round trip to that agent.
import { exists, label, runHeist, waitFor } from "button-heist";
import { serve } from "../test/support/serve.ts";
import { browser, driving, withPage } from "./support/chromium.ts";
import { median, medianTime, ms, ratio, table, time } from "./support/measure.ts";

const site = await serve();
const url = site.page("<p>Ready</p>");
const ready = waitFor(exists(label("Ready")));

const samples = { playwright: [], attach: [], socket: [] } as Record<string, { load: number; trip: number }[]>;
for (let run = 0; run < 7; run++) {
  await withPage(async (page) => {
    const load = await time(() => page.goto(url).then(() => page.evaluate("0")));
    samples.playwright.push({ load, trip: await medianTime(50, () => page.evaluate("0")) });
  });
  for (const carrier of ["attach", "socket"] as const) {
    await withPage((page) => {
      const start = performance.now();
      return driving(page, carrier, url, async (device) => {
        await runHeist(ready, { device });
        const load = performance.now() - start;
        samples[carrier].push({ load, trip: await medianTime(50, () => runHeist(ready, { device })) });
      });
    });
  }
}

const of = (name: string, key: "load" | "trip"): number => median(samples[name].map((sample) => sample[key]));
table(
  "Carriers, median ms. Playwright's are goto and an empty evaluate; ours are a heist of one waitFor.",
  ["Carrier", "Load and first answer", "Of Playwright's", "A later answer", "Of Playwright's"],
  Object.keys(samples).map((name) => [
    name,
    ...(["load", "trip"] as const).flatMap((key) => [ms(of(name, key)), ratio(of(name, key), of("playwright", key))]),
  ]),
);
await Promise.all([browser.close(), site.close()]);
