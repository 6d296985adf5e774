import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import {
  activate,
  appeared,
  count,
  elementsChanged,
  exists,
  formatReceipt,
  label,
  missing,
  never,
  role,
  runHeist,
  typeText,
  waitFor,
} from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { useBrowser } from "../support/browser.ts";
import { serve, type Site } from "../support/serve.ts";
import { expectCaught, expectIgnored, expectUnchanged, expectUnproved, go, receiptOf, ticking } from "./heists.ts";
import {
  batching,
  browserBackground,
  browserWork,
  chromiumWork,
  commonBackground,
  commonWork,
  type Kind,
  pageOf,
  routes,
} from "./kinds.ts";

const { browser, newPage } = useBrowser();
let site: Site;
beforeAll(async () => void (site = await serve({ ...routes })));
afterAll(() => site.close());

async function attached(page) {
  return { page, device: await attach(page) };
}

// Most tests share a tab, since a new one costs more than they do.
let shared;

async function open(kind: Kind, prepare?: (page) => Promise<unknown>) {
  const { page, device } = prepare
    ? await attached(await newPage())
    : (shared ??= await attached(await (await browser()).newPage()));
  await prepare?.(page);
  await page.goto(site.page(pageOf(kind)));
  return { page, device };
}

const harmless = go.expect(appeared(label("Started")), never(appeared(label("Wrong"))));

async function socketUrl(onSocket) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await new Promise((resolve) => server.once("listening", resolve));
  server.on("connection", onSocket);
  onTestFinished(() => server.close());
  return `ws://127.0.0.1:${server.address().port}`;
}

describe("a wrong thing is caught after", () => {
  test.for(Object.entries({ ...commonWork, ...browserWork, ...chromiumWork }))("%s", async ([, kind]) => {
    await expectCaught((await open(kind)).device);
  });

  test("a navigation", async () => {
    await expectCaught((await open({ go: `location.href = "/next"` })).device);
  });

  test("a position that is looked for in vain", async () => {
    const kind = { go: "navigator.geolocation.getCurrentPosition(wrong, wrong, { timeout: 200 })" };
    await expectCaught((await open(kind, (page) => page.context().grantPermissions(["geolocation"]))).device);
  });

  test("a socket's reply", async () => {
    const url = await socketUrl((socket) => socket.on("message", () => setTimeout(() => socket.send("no"), 50)));
    const load = `const socket = new WebSocket("${url}"); socket.onmessage = wrong`;
    await expectCaught((await open({ load, go: "socket.send(1)" })).device);
  });

  test("a socket's reply that comes while the background's acknowledgements go unanswered", async () => {
    const url = await socketUrl((socket) => {
      socket.send("hello");
      socket.on("message", (data) => String(data) === "save" && socket.send("no"));
    });
    // The timer outlasts the wait for a reply, so the step has to know that the reply was its own.
    const load = `const socket = new WebSocket("${url}"); let acks = 0;
      socket.onmessage = ({ data }) => data === "no" ? setTimeout(wrong, 700) : setInterval(() => socket.send(++acks), 20)`;
    const { page, device } = await open({ load, go: `socket.send("save")` });
    await page.waitForFunction("acks > 2");
    await expectCaught(device);
  });

  test("a timer of Playwright's running clock", async () => {
    await expectCaught((await open({ go: "setTimeout(wrong, 200)" }, (page) => page.clock.install())).device);
  });

  test("a long timer, when the step proves only an absence", async () => {
    const { device } = await open({ go: "setTimeout(wrong, 800)" });
    const receipt = await receiptOf(go.expect(never(appeared(label("Wrong")))), { device });
    expect(receipt.failure?.kind).toBe("expectationUnmet");
  });
});

describe("a step is neither held up nor vouched for by", () => {
  test.for(Object.entries({ ...commonBackground, ...browserBackground }))("%s", async ([, load]) => {
    await expectIgnored((await open(ticking(load))).device);
  });

  // A scheduler's task may carry the step's own update too, so only a step with none can be sure of it.
  test("an interval's channel tasks", async () => {
    const load = `const { port1, port2 } = new MessageChannel(); port1.onmessage = tick; setInterval(() => port2.postMessage(0), 5)`;
    const { device } = await open(ticking(load));
    for (let round = 0; round < 4; round++) await expectUnchanged(device);
  });

  test("an interval that reads a cookie first, as axios does", async () => {
    const load = `setInterval(() => cookieStore.get("a").then(() => fetch("/quick")).then(tick, () => {}), 30)`;
    await expectIgnored((await open(ticking(load))).device);
  });

  test("a frame that it shares with a ticker", async () => {
    // Each tick is a new element, so nothing but its cause can tell.
    const load = batching("requestAnimationFrame").replace("draw(tick)", `draw(() => say("Tick"))`);
    await expectUnchanged((await open(ticking(load))).device);
  });

  test.for([
    ["an interval", commonBackground["an interval"]],
    ["a poll", commonBackground["a poll"]],
    ["a loop of window messages", `onmessage = tick; setInterval(() => postMessage(1, "*"), 20)`],
  ])("%s that is older than the agent", async ([, load]) => {
    const page = await newPage();
    await page.goto(site.page(pageOf(ticking(load))));
    const device = await attach(page);
    await expectUnchanged(device);
    await runHeist(go.expect(elementsChanged()), { device });
  });

  test("a socket's ticks", async () => {
    const url = await socketUrl((socket) => {
      const timer = setInterval(() => socket.send("tick"), 20);
      socket.on("close", () => clearInterval(timer));
    });
    await expectIgnored((await open(ticking(`new WebSocket("${url}").onmessage = tick`))).device);
  });

  test("a ticker in a frame", async () => {
    site.routes["/ticker"] =
      `<p id="p"></p><script>let n = 0; setInterval(() => (p.textContent = "Tick " + ++n), 20)</script>`;
    await expectIgnored((await open(ticking(`make("iframe", { src: "/ticker" })`))).device);
  });
});

test("a worker's unrelated message doesn't answer the step's, so the step's timer is real", async () => {
  const { page, device } = await open({
    load: `const worker = new Worker("/ticker.js"); let heard = 0; worker.onmessage = () => heard++`,
    go: "worker.postMessage(1); setTimeout(() => {}, 1000)",
  });
  await page.waitForFunction("heard > 4");
  const { steps } = await receiptOf(go.expect(appeared(label("Started"))), { device });
  expect(steps[0].settling.skippedMs ?? 0).toBe(0);
});

describe("a step settles though it", () => {
  test.for(
    Object.entries({
      "starts a poll": "(function loop() { tick(); setTimeout(loop, 100) })()",
      "starts a countdown bar": `$("go").animate({ color: "red" }, 60_000).onfinish = wrong`,
      "sets a long timer": "setTimeout(wrong, 60_000)",
      "clears its timer": "clearTimeout(setTimeout(wrong, 100))",
      "aborts its request": `const c = new AbortController(); fetch("/hang", c).catch(() => {}); c.abort()`,
      "navigates to a 204": `location.href = "/empty"`,
      "starts a download": `location.href = "/file"`,
      "removes a frame that is busy": `const frame = make("iframe"); frame.contentWindow.fetch("/hang").catch(() => {}); await sleep(20); frame.remove()`,
      "pauses its animation": `const a = $("go").animate({ color: "red" }, 2000); a.onfinish = wrong; await sleep(20); a.pause()`,
      "gets no reply": `new Worker("data:text/javascript,").postMessage(1)`,
    }),
  )("%s", async ([, code]) => {
    const { device } = await open({ go: code });
    expect((await runHeist(harmless, { device })).status).toBe("passed");
  });
});

test("an interval that the step starts doesn't vouch for it", async () => {
  const { device } = await open({
    html: `<button id="start">Nothing</button>`,
    load: `$("start").onclick = () => setInterval(tick, 50)`,
  });
  await runHeist(activate(label("Nothing")).expect(exists(label("Go"))), { device });
  await expectUnchanged(device);
});

test("open work is named, without its query, and doesn't hold up the next step", async () => {
  const { device } = await open({ go: `fetch("/hang?token=hunter2")`, html: "<button>Other</button>" });
  // The load is no part of the short deadline.
  await runHeist(waitFor(exists(label("Go"))), { device });
  const receipt = await receiptOf(go.expect(never(appeared(label("Wrong"))), { timeout: 1000 }), { device });
  expect(receipt.failure?.kind).toBe("timedOut");
  expect(formatReceipt(receipt)).toContain("request GET /hang");
  expect(JSON.stringify(receipt)).not.toContain("hunter2");
  await runHeist(activate(label("Other")).expect(missing(label("Wrong"))), { device });
});

test("a request that the settings name is background", async () => {
  const page = await newPage();
  const device = await attach(page, { backgroundRequests: ["/hang"] });
  await page.goto(site.page(pageOf({ load: `fetch("/hang")`, go: `fetch("/hang")` })));
  expect((await runHeist(harmless, { device })).status).toBe("passed");
});

test("a debounce that every key re-arms is the step's own work", async () => {
  const { device } = await open({
    html: `<input id="field" aria-label="Field">`,
    load: `let timer; $("field").oninput = () => requestAnimationFrame(() => { clearTimeout(timer); timer = setTimeout(wrong, 400) })`,
  });
  const type = typeText("abcdefghij".repeat(10), { into: label("Field") });
  const receipt = await receiptOf(type.expect(elementsChanged(), never(appeared(label("Wrong")))), { device });
  expect(receipt.failure?.kind).toBe("expectationUnmet");
});

test("work that the test began between runs is waited for", async () => {
  const { page, device } = await open({ go: `await fetch("/slow"); await sleep(200); wrong()` });
  await runHeist(waitFor(exists(label("Go"))), { device });
  await page.click("#go");
  const receipt = await receiptOf(waitFor(missing(label("Wrong")), { timeout: 1000 }), { device });
  expect(receipt.status).toBe("failed");
});

const STOPPABLE = `{ const request = requestAnimationFrame; requestAnimationFrame = (run) => window.stopped || request(run) }`;

test.for([
  [
    "observers of what it doesn't move",
    { load: `for (const Observer of [ResizeObserver, IntersectionObserver]) new Observer(() => {}).observe($("go"))` },
  ],
  [
    "a transition that nothing listens to",
    { html: "<style>h1 { transition: color 1s }</style>", go: `document.querySelector("h1").style.color = "red"` },
  ],
])("a step waits for no frame because of %s", async ([, kind]) => {
  const { device, page } = await open(kind, (each) => each.addInitScript(STOPPABLE));
  await runHeist(waitFor(exists(label("Go"))), { device });
  await page.evaluate("window.stopped = true");
  // A frame that never comes is given up on after 2 s.
  const { steps } = await runHeist(go.expect(appeared(label("Started")), { timeout: 1900 }), { device });
  expect(steps[0].pending).toBeUndefined();
});

test("a step waits for no frame because of an animation whose end has been told", async () => {
  const { device } = await open(
    {
      go: `$("go").animate({ color: "red" }, 20).onfinish = () => { window.stopped = true; say("Done") }; await sleep(200)`,
    },
    (page) => page.addInitScript(STOPPABLE),
  );
  await runHeist(waitFor(exists(label("Go"))), { device });
  const { steps } = await runHeist(go.expect(appeared(label("Done")), { timeout: 1900 }), { device });
  expect(steps[0].pending).toBeUndefined();
});

test("a task of ours that is lost, as WebKit loses it in a page kept for going back, holds up no later one", async () => {
  const lossy = `{ const post = MessagePort.prototype.postMessage;
    MessagePort.prototype.postMessage = function (data) { if (!window.lossy) post.call(this, data) } }`;
  const page = await newPage();
  await page.context().addInitScript(lossy);
  const device = await attach(page);
  await page.goto(site.page(pageOf({})));
  await page.evaluate(`lossy = true; globalThis[Symbol.for("button-heist.clock")].yieldTask(); lossy = false`);
  await runHeist(go.expect(appeared(label("Started")), never(appeared(label("Wrong")))), { device });
});

test("a step with nothing pending waits for no frame and no timer", async () => {
  const page = await newPage();
  await page.addInitScript(`{ let asked = 0; const request = requestAnimationFrame;
    requestAnimationFrame = (run) => (asked++, request(run)); window.framesAsked = () => asked }`);
  const device = await attach(page);
  await page.goto(site.page(pageOf({})));
  await runHeist(harmless, { device });
  expect(await page.evaluate("framesAsked()")).toBe(0);
});

test("a toast that lives 20 ms is seen 100 times of 100", async () => {
  const { device } = await open({ go: `await sleep(1); say("Toast"); await sleep(20); $("out").replaceChildren()` });
  const step = go.expect(appeared(label("Toast")), count(label("Toast"), 0));
  const receipt = await runHeist(Array(100).fill(step), { device });
  expect(receipt.steps.map(({ status }) => status)).toEqual(Array(100).fill("passed"));
});

describe("animations", () => {
  test("a timer that is due before an animation ends still comes first", async () => {
    const { page, device } = await open({
      go: `setTimeout(() => say("Timer"), 600); $("go").animate({ color: "red" }, 1200).onfinish = () => say("End")`,
    });
    await runHeist(harmless, { device });
    expect(await page.locator("#out p").allTextContents()).toEqual(["Started", "Timer", "End"]);
  });

  test("they end in their own order", async () => {
    const { page, device } = await open({
      go: `for (const ms of [2900, 2000]) $("go").animate({ color: "red" }, ms).onfinish = () => { say(ms); setTimeout(() => say("After"), 50) }`,
    });
    await runHeist(harmless, { device });
    expect(await page.locator("#out p").allTextContents()).toEqual(["Started", "2000", "After", "2900", "After"]);
  });

  test("one that nobody hears is finished at once, timers or not", async () => {
    const { page, device } = await open({
      html: "<style>@keyframes fade { to { opacity: 0.5 } } .fade { animation: fade 2900ms forwards }</style>",
      go: `$("go").className = "fade"; setInterval(() => {}, 100); window.fade = $("go").getAnimations()[0];
        fade.finish = () => { window.cutShort = true; Animation.prototype.finish.call(fade) }`,
    });
    await runHeist(harmless, { device });
    expect(await page.evaluate("[window.cutShort, getComputedStyle(go).opacity]")).toEqual([true, "0.5"]);
  });

  test.each([
    ["for most of their time", "1%, 99% { visibility: visible }", "1500ms"],
    ["for a moment", "49%, 53% { visibility: hidden } 50%, 52% { visibility: visible }", "1500ms"],
    ["after a delay", "from, to { visibility: visible }", "100ms 700ms"],
  ])("keyframes that show something %s are seen, though their time is skipped", async (_, keyframes, timing) => {
    const { device } = await open({
      html: `<style>@keyframes flash { ${keyframes} } #flash { visibility: hidden }</style><p id="flash">Wrong</p>`,
      go: `$("flash").style.animation = "flash ${timing}"`,
    });
    const receipt = await receiptOf(harmless, { device });
    expect(receipt.failure?.kind).toBe("expectationUnmet");
    expect(receipt.steps[0].settling.skippedMs).toBeGreaterThan(0);
  });

  test("no jump passes over what a long animation shows in its middle", async () => {
    const { device } = await open({
      html: `<style>@keyframes toast { 49%, 53% { visibility: hidden } 50%, 52% { visibility: visible } }
        #toast { visibility: hidden }</style><p id="toast">Saved</p>`,
      go: `$("toast").style.animation = "toast 3500ms"`,
    });
    const receipt = await receiptOf(go.expect(appeared(label("Saved"))), { device });
    expect(receipt.failure).toBeUndefined();
  });
});

test("a step doesn't wait for a paused clock, and sees it once it runs again", async () => {
  const { page, device } = await open(
    { go: "setTimeout(wrong, 100); requestAnimationFrame(() => {})" },
    async (page) => {
      await page.clock.install({ time: 0 });
      await page.clock.pauseAt(60_000);
    },
  );
  await runHeist(go.expect(appeared(label("Started"))), { device });
  await expectUnproved(device, "timer of 100 ms");
  await page.clock.runFor(100);
  await runHeist(waitFor(exists(label("Wrong"))), { device });
  await page.clock.resume();
  await expectCaught(device);
});

test("uncaught errors and rejections are in the receipt, and still reach the page", async () => {
  const { page, device } = await open({
    go: `setTimeout(() => { throw new Error("thrown") }); fetch("/quick").then(() => Promise.reject(new Error("rejected"))); await sleep(200)`,
  });
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  onTestFinished(() => void page.removeAllListeners("pageerror"));
  const receipt = JSON.stringify(await runHeist(harmless, { device, allowErrors: true }));
  expect(receipt).toContain("Error: thrown");
  expect(receipt).toContain("Error: rejected");
  expect(errors.sort()).toEqual(["rejected", "thrown"]);
});

test("closing the device puts the page's functions back", async () => {
  const page = await newPage();
  await page.goto(
    site.page(
      pageOf({
        load: `const all = () => [setTimeout, clearTimeout, fetch, WebSocket, MessageChannel, Element.prototype.animate, EventTarget.prototype.addEventListener];
    const before = all(); window.changed = () => all().filter((fn, i) => fn !== before[i]).length`,
      }),
    ),
  );
  const device = await attach(page);
  await runHeist(waitFor(exists(role("button"))), { device });
  expect(await page.evaluate("changed()")).toBe(7);
  await device.close();
  expect(await page.evaluate("changed()")).toBe(0);
});
