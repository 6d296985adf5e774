// What reading a page costs: the first capture, and a flush after one change.
import { build } from "esbuild";
import { JSDOM } from "jsdom";
import { startReader } from "../device-agent/dom/read/index.ts";
import { browser, withPage } from "./support/chromium.ts";
import { median, medianTime, ms, ratio, table } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

const { outputFiles } = await build({
  entryPoints: [new URL("../device-agent/dom/read/index.ts", import.meta.url).pathname],
  bundle: true,
  write: false,
  globalName: "reading",
});

/** Runs in the page too, so it is source text. Style is recalculated before the clock starts: the browser owes that anyway. */
const measure = `(window, startReader) => {
  const { document } = window;
  const host = { firstId: 1, backgroundRequests: [], changed() {}, flush() {}, report() {} };
  const start = performance.now();
  const reader = startReader(window, host);
  reader.flush();
  const capture = performance.now() - start;
  const mean = (change) => {
    let total = 0;
    for (let run = 0; run < 40; run++) {
      change(run);
      if (window === globalThis) window.getComputedStyle(document.body).display;
      const before = performance.now();
      reader.flush();
      total += performance.now() - before;
    }
    return total / 40;
  };
  const holder = document.querySelector("ul, tbody, form") ?? document.body;
  const text = mean((run) => (document.getElementById("count").textContent = "Count " + run));
  const append = mean(() => holder.append(holder.querySelector(":scope > :is(li, tr, div)").cloneNode(true)));
  const app = [...document.body.children];
  const dialog = Object.assign(document.createElement("div"), { role: "dialog", textContent: "Edit" });
  const modal = mean((run) => {
    for (const each of app) run % 2 ? each.removeAttribute("aria-hidden") : each.setAttribute("aria-hidden", "true");
    run % 2 ? dialog.remove() : document.body.append(dialog);
  });
  reader.stop();
  return [capture, text, append, modal];
}`;

const medians = (runs: number[][]): number[] => [0, 1, 2, 3].map((column) => median(runs.map((run) => run[column])));
const rows: string[][] = [];
for (const [shape, body] of Object.entries(shapes)) {
  for (const size of [2000, 20_000]) {
    await withPage(async (page) => {
      const runs: number[][] = [];
      for (let run = 0; run < 3; run++) {
        await page.goto("about:blank");
        await page.setContent(pageOf(body(size)));
        await page.addScriptTag({ content: outputFiles[0].text });
        runs.push(await page.evaluate(`document.body.offsetTop, (${measure})(window, reading.startReader)`));
      }
      const [capture, ...flushes] = medians(runs);
      const theirs = await medianTime(1, () => page.locator("body").ariaSnapshot(), 1);
      rows.push([shape, String(size), ms(capture), ms(theirs), ratio(theirs, capture), ...flushes.map(ms)]);
    });
  }
}
await browser.close();
const flushes = ["text", "append", "modal"];
table("Chromium, ms", ["page", "elements", "capture", "ariaSnapshot", "ratio", ...flushes], rows);

const inNode = new Function(`return ${measure}`)();
table(
  "jsdom, 2,000 elements, ms",
  ["page", "capture", ...flushes],
  Object.entries(shapes).map(([shape, body]) => [
    shape,
    ...medians([1, 2, 3].map(() => inNode(new JSDOM(pageOf(body(2000))).window, startReader))).map(ms),
  ]),
);
