// Generated races between timers, requests, animations and messages, each run with and without skipping.
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { formatReceipt, parseHeist } from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { tryHeist } from "../../src/run/run.ts";
import { pageOf } from "../settle/kinds.ts";
import { useBrowser } from "../support/browser.ts";
import { serve, type Site } from "../support/serve.ts";
import { skippedIn } from "./pages.ts";

const RUNS = Number(process.env.RACES ?? 12);

/** Racers finish this far apart, so that in real time their order holds on a busy machine too. */
const GAP_MS = Number(process.env.RACE_GAP_MS ?? 300);

/** Each is code for a promise that is resolved after `ms`. */
const waits = {
  timer: (ms) => `sleep(${ms})`,
  timers: (ms) => `sleep(${ms / 2}).then(() => sleep(${ms / 2}))`,
  interval: (ms) => `new Promise((done) => { const id = setInterval(() => (clearInterval(id), done()), ${ms}) })`,
  signal: (ms) => `new Promise((done) => (AbortSignal.timeout(${ms}).onabort = done))`,
  frames: (ms) =>
    `(async (end) => { while (Date.now() < end) await new Promise(requestAnimationFrame) })(Date.now() + ${ms})`,
  animation: (ms) => `make("i").animate({ opacity: 0 }, ${ms}).finished`,
  transition: (ms) =>
    `new Promise((done) => { const box = make("hr", { ontransitionend: done }); box.offsetWidth; box.style.cssText = "transition: opacity ${ms}ms; opacity: 0.5" })`,
  request: (ms) => `fetch("/after?${ms}")`,
  "timer, then request": (ms) => `sleep(${ms - 50}).then(() => fetch("/after?50"))`,
  "request, then timer": (ms) => `fetch("/after?50").then(() => sleep(${ms - 50}))`,
  import: (ms) => `import("/after?${ms}&" + Math.random())`,
  worker: (ms) =>
    `new Promise((done) => Object.assign(new Worker("/after.js"), { onmessage: done }).postMessage(${ms}))`,
};

const backgrounds = ["", "setInterval(tick, 30)", "(function loop() { requestAnimationFrame(loop) })()"];

const race = fc.record({
  // The racers, in the order that they should finish.
  racers: fc.array(fc.constantFrom(...Object.keys(waits)), { minLength: 2, maxLength: 3 }),
  reversed: fc.boolean(),
  background: fc.constantFrom(...backgrounds),
  expectation: fc.constantFrom(
    `appeared(label("Started"))`,
    `appeared(label("Winner 0"))`,
    `appeared(label("Finished 1"))`,
    `appeared(label("Started")), never(appeared(label("Winner 1")))`,
    `inOrder(appeared(label("Finished 0")), appeared(label("Finished 1")))`,
  ),
});

const { browser } = useBrowser();
let site: Site;
beforeAll(async () => {
  site = await serve({
    "/after": ({ url }, response) =>
      setTimeout(
        () => response.writeHead(200, { "Content-Type": "text/javascript" }).end(""),
        Number.parseInt(url.split("?")[1]),
      ),
    "/after.js": "onmessage = ({ data }) => setTimeout(() => postMessage(1), data)",
  });
});
afterAll(() => site.close());

test(
  "a race ends the same way, with the same receipt, whether or not time is skipped",
  { timeout: RUNS * 10_000 },
  async () => {
    const tabs = await Promise.all(
      [true, false].map(async (realTime) => {
        const page = await (await browser()).newPage();
        return { page, realTime, device: await attach(page) };
      }),
    );
    let skipped = 0;
    const agrees = fc.asyncProperty(race, async ({ racers, reversed, background, expectation }) => {
      const starts = racers.map((name, place) => `${waits[name](60 + place * GAP_MS)}.then(() => finish(${place}));`);
      // The last timer keeps the step open for a worker's late reply, which it wouldn't wait for by itself.
      const go = `let won; const finish = (place) => { won ??= (say("Winner " + place), true); say("Finished " + place) };
      ${(reversed ? starts.toReversed() : starts).join("\n")} sleep(${Math.min(1000, 60 + racers.length * GAP_MS)})`;
      const url = site.page(pageOf({ load: background, go }));
      const plan = parseHeist(`activate(label("Go")).expect(${expectation})`);
      const [real, skipping] = await Promise.all(
        tabs.map(async ({ page, device, realTime }) => {
          await page.goto(url);
          return tryHeist(plan, { device, realTime });
        }),
      );
      skipped += skippedIn(skipping);
      expect(skippedIn(real)).toBe(0);
      expect(real.status).toBe("passed");
      expect(formatReceipt(skipping)).toBe(formatReceipt(real));
    });
    await fc.assert(agrees, { seed: Number(process.env.SEED ?? 17), numRuns: RUNS, endOnFailure: true });
    expect(skipped).toBeGreaterThan(0);
  },
);
