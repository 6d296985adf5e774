import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectUnchanged } from "../settle/heists.ts";
import { type Kind, routes } from "../settle/kinds.ts";
import { useBrowser } from "../support/browser.ts";
import { serve, type Site } from "../support/serve.ts";
import { started, verdictOf } from "./pages.ts";
import { sharedPage } from "./shared-page.ts";

const { browser } = useBrowser();
let site: Site;
beforeAll(
  async () =>
    void (site = await serve({ ...routes, "/throws.js": "window.fail = () => { throw new Error('foreign') }" })),
);
afterAll(() => site.close());

const openPage = sharedPage(browser, () => site);
let shared;
async function open(kind: Kind) {
  shared = await openPage(kind);
  return shared.device;
}

const THROW = `throw new Error("broken")`;
const REJECT = `Promise.reject(new Error("broken"))`;

describe("an error is the step's own", () => {
  test.for(
    Object.entries({
      "in its handler": THROW,
      "in a timer that a jump fired": `setTimeout(() => { ${THROW} }, 900)`,
      "in a frame that a jump ran": `for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame); ${THROW}`,
      "after its request": `await fetch("/quick"); ${THROW}`,
      "in its interval": `setInterval(() => { ${THROW} }, 100)`,
      "after more microtasks than a cause lasts for": `for (let i = 0; i < 500; i++) await 0; ${THROW}`,
      "in an observer": `new ResizeObserver(() => { ${THROW} }).observe($("go"))`,
      "in a view transition": `document.startViewTransition(() => { ${THROW} })`,
    }),
  )("%s, beside a ticker", async ([, go]) => {
    const device = await open({ load: "setInterval(tick, 1)", go });
    const receipt = await verdictOf(device, started, "appError");
    expect(receipt.failure.message).toContain("Error: broken");
  });
});

test.for(
  Object.entries({
    "follows the last of its work": `await (await fetch("/quick")).text(); null.x`,
    "Chromium doesn't tell the page of": `fetch("/quick").then((response) => response.json())`,
    "comes of a failed import": `await import("/absent.js")`,
    "follows the start of a navigation": `location.href = "/next"; null.x`,
  }),
)("a step doesn't end before a rejection that %s", async ([, go]) => {
  for (let round = 0; round < 3; round++) await verdictOf(await open({ go }), `activate(label("Go"))`, "appError");
});

describe("an error fails nothing, and is in the receipt,", () => {
  test.for(Object.entries({ throws: THROW, rejects: REJECT }))("when a ticker %s", async ([, code]) => {
    const device = await open({ load: `setInterval(() => { ${code} }, 5)`, go: "await sleep(20); await sleep(20)" });
    await shared.page.waitForTimeout(30);
    const { steps } = await verdictOf(device, Array(10).fill(started).join(";"));
    expect(steps.at(-1).diagnostics).toContainEqual(
      expect.objectContaining({ origin: "background", message: "Error: broken" }),
    );
  });

  test("when a ticker first rejects just as the step's code runs", async () => {
    const load = `setInterval(async () => { if (window.clicked) ${THROW} }, 4)`;
    await verdictOf(await open({ load, go: "window.clicked = true; await sleep(20)" }), started);
  });

  test("when an earlier step's long timer throws", async () => {
    const go = `window.clicked ? await sleep(900) : setTimeout(() => { ${THROW} }, 1700); window.clicked = true`;
    const { steps } = await verdictOf(await open({ go }), `${started}; ${started}; ${started}`);
    expect(steps.flatMap((step) => step.diagnostics ?? []).filter(({ origin }) => origin !== "before")).toMatchObject([
      { origin: "background", message: "Error: broken" },
    ]);
  });

  test("when a request fails or the app logs it", async () => {
    const go = `await fetch("/absent?token=hunter2"); const xhr = new XMLHttpRequest(); xhr.open("post", "/gone"); xhr.send();
      const abort = new AbortController(); fetch("/hang", abort).catch(() => {}); abort.abort();
      console.error("%s failed: %c%d", "Saving", "color: red", 2, new TypeError("no cart"))`;
    const [{ diagnostics }] = (await verdictOf(await open({ go }), started)).steps;
    expect(diagnostics).toEqual([
      { source: "request", origin: "step", message: "GET /absent: 404" },
      { source: "console", origin: "step", message: "Saving failed: 2 TypeError: no cart" },
      { source: "request", origin: "step", message: "POST /gone: 404" },
    ]);
  });
});

test("a rejection is excused only if it is a cancellation and the app dismisses it", async () => {
  const load = `addEventListener("unhandledrejection", (event) => event.preventDefault())`;
  const cancel = `Promise.reject(Object.assign(new Error("Canceled"), { name: "Canceled" }))`;
  await verdictOf(await open({ load, go: `${cancel}; Promise.reject(AbortSignal.abort().reason)` }), started);
  await verdictOf(await open({ load, go: REJECT }), started, "appError");
  await verdictOf(await open({ go: cancel }), started, "appError");
});

test("the browser's observer notice and another origin's opaque error are not the app's", async () => {
  const device = await open({
    html: `<script src="${site.url.replace("127.0.0.1", "localhost")}/throws.js"></script>`,
    load: "window.heard = []; addEventListener('error', ({ message }) => heard.push(message))",
    go: `let turns = 0; new ResizeObserver(() => ++turns < 3 && ($("tick").style.width = turns + "px")).observe($("tick"));
      setTimeout(fail, 100)`,
  });
  const [step] = (await verdictOf(device, started)).steps;
  expect((await shared.page.evaluate("heard")).join()).toMatch(/ResizeObserver loop.*Script error/);
  expect([step.errors, step.diagnostics]).toEqual([undefined, undefined]);
});

describe("a dead button is not vouched for by a ticker that draws", () => {
  test.for(
    Object.entries({
      "after 150 microtasks": "setInterval(async () => { for (let i = 0; i < 150; i++) await 0; draw() }, 20)",
      "through a window message": `onmessage = draw; setInterval(() => postMessage(1, "*"), 20)`,
      "through a broadcast": `new BroadcastChannel("a").onmessage = draw; const out = new BroadcastChannel("a"); setInterval(() => out.postMessage(1), 20)`,
      "through an observer": `new ResizeObserver(draw).observe($("tick")); setInterval(() => ($("tick").style.width = ++ticks + "px"), 20)`,
      "through a scroll event": `make("div").style.height = "9999px"; onscroll = draw; setInterval(() => scrollBy(0, 1), 20)`,
      "through a pipe": `new ReadableStream({ start: (feed) => void setInterval(() => feed.enqueue(1), 20) }).pipeTo(new WritableStream({ write: draw }))`,
    }),
  )("%s", async ([, load]) => {
    // Each tick is a new element, so nothing but its cause can tell whose it is.
    await expectUnchanged(
      await open({ html: "<button>Nothing</button>", load: `const draw = () => say("Tick"); ${load}` }),
    );
  });
});
