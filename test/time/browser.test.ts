// A test that waits out 50 s of the app's timers could not finish in its own time limit without skipping.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { attach } from "../../src/devices/page/attach.ts";
import { pageOf, routes } from "../settle/kinds.ts";
import { useBrowser } from "../support/browser.ts";
import { dialled } from "../support/rigs.ts";
import { serve, type Site } from "../support/serve.ts";
import { expecting, longWaits, skippedIn, started, verdictOf } from "./pages.ts";
import { sharedPage } from "./shared-page.ts";

const { browser, newPage } = useBrowser();
let site: Site;
beforeAll(async () => void (site = await serve({ ...routes })));
afterAll(() => site.close());

const open = sharedPage(browser, () => site);

const LONG = { timeout: 200_000 };
const doneLate = expecting("Done", "{ timeout: 55000 }");
const neverWrong = `activate(label("Go")).expect(never(appeared(label("Wrong"))))`;
const said = (page) => page.locator("#out p").allTextContents();

describe("idle time is skipped", () => {
  test.for(
    Object.entries({
      ...longWaits,
      "an animation": `$("go").animate({ color: "red" }, 50_000).onfinish = () => say("Done")`,
    }),
  )("up to an outcome behind %s", async ([, go]) => {
    const receipt = await verdictOf((await open({ go })).device, doneLate, "passed", LONG);
    expect(skippedIn(receipt)).toBeGreaterThan(35_000);
    expect(receipt.durationMs).toBeGreaterThanOrEqual(49_999);
  });

  test("over the socket too", async () => {
    const routes = { "/": pageOf({ go: longWaits["timers in a row"] }) };
    await verdictOf((await dialled(await newPage(), { page: "", routes })).device, doneLate, "passed", LONG);
  });

  test("up to an element that an action needs", async () => {
    const { device } = await open({ go: `setTimeout(() => make("button", { textContent: "Next" }), 4000)` });
    expect(skippedIn(await verdictOf(device, `${started}; activate(label("Next"))`))).toBeGreaterThan(0);
  });

  test("in a frame loop, which keeps its 60 frames a second", async () => {
    const { page, device } = await open({
      go: `window.times = []; const start = performance.now();
        while ((times[times.length] = await new Promise(requestAnimationFrame)) < start + 3000); say("Done")`,
    });
    expect(skippedIn(await verdictOf(device, expecting("Done")))).toBeGreaterThan(0);
    const times = await page.evaluate("times");
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(times.length).toBeGreaterThan(60);
    expect(times.length).toBeLessThan(260);
  });

  test("and the receipt says so, and what was left", async () => {
    const { device } = await open({ go: `await fetch("/slow"); setTimeout(wrong, 30_000); await sleep(900)` });
    const [{ settling }] = (await verdictOf(device, started)).steps;
    expect(settling.waited.find((wait) => wait.for === "request GET /slow")).toEqual({
      for: "request GET /slow",
      ms: expect.any(Number),
    });
    expect(settling.waited.find((wait) => wait.for === "timer of 900 ms").skippedMs).toBe(settling.skippedMs);
    expect(settling.left).toEqual(["timer of 30000 ms"]);
  });
});

describe("the app's clock", () => {
  test("fires every timer in its order, the background's too", async () => {
    const { page, device } = await open({
      load: `window.order = []; const note = (name) => () => order.push(name)`,
      go: `setInterval(() => setTimeout(note("after tick"), 50), 400); setTimeout(note("c"), 900); setTimeout(note("a"), 300);
        setTimeout(() => Promise.resolve().then(note("microtask")), 600); setTimeout(note("b"), 600);
        clearTimeout(setTimeout(note("cleared"), 500))`,
    });
    await verdictOf(device, started);
    expect((await page.evaluate("order")).slice(0, 6)).toEqual([
      "a",
      "after tick",
      "microtask",
      "b",
      "after tick",
      "c",
    ]);
  });

  test("is the same however it is read, in a frame too", async () => {
    const { page, device } = await open({
      html: `<iframe id="frame" srcdoc="<p>Frame</p>"></iframe>`,
      load: `const read = async (view) => ({
          now: view.Date.now(), date: +new view.Date(), performance: view.performance.timeOrigin + view.performance.now(),
          mark: view.performance.timeOrigin + view.performance.mark("a").startTime, file: new view.File([], "a").lastModified,
          measure: view.performance.timeOrigin + view.performance.measure("b", { start: 0 }).duration,
          event: view.performance.timeOrigin + new view.Event("a").timeStamp,
          frame: view.performance.timeOrigin + (await new Promise(view.requestAnimationFrame)),
          timeline: view.performance.timeOrigin + view.document.timeline.currentTime,
          text: view.Date.parse(view.Date()), intl: view.Date.parse(new view.Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "medium" }).format().replace("\\u202f", " ")),
          temporal: view.Temporal?.Now.instant().epochMilliseconds ?? view.Date.now() });
        window.readAll = async () => [await read(window), await read($("frame").contentWindow)]`,
      go: longWaits["one timer"],
    });
    const before = await page.evaluate("Date.now()");
    await verdictOf(device, doneLate, "passed", LONG);
    for (const readings of await page.evaluate("readAll()"))
      for (const [name, time] of Object.entries(readings)) {
        expect(time - before, name).toBeGreaterThan(48_000);
        expect(time - before, name).toBeLessThan(65_000);
      }
  });

  test("moves the background's animations along, and keeps their start time", async () => {
    const { page, device } = await open({
      load: `window.spin = $("go").animate({ color: "red" }, { duration: 1000, iterations: Infinity })`,
      go: longWaits["one timer"],
    });
    const start = await page.evaluate("spin.ready.then(() => spin.startTime)");
    await verdictOf(device, doneLate, "passed", LONG);
    expect(await page.evaluate("spin.currentTime")).toBeGreaterThan(49_000);
    expect(await page.evaluate("spin.ready.then(() => spin.startTime)")).toBeCloseTo(start, -3);
  });

  test.for(["127.0.0.1", "localhost"])("doesn't go back for the first script of the next page, on %s", async (host) => {
    const { page, device } = await open({ go: longWaits["one timer"] });
    await verdictOf(device, doneLate, "passed", LONG);
    const before = await page.evaluate("Date.now()");
    const next = site.page(`<script>var first = [Date.now(), performance.now(), sessionStorage.length]</script>Next`);
    await page.goto(next.replace("127.0.0.1", host));
    const [now, sinceStart, stored] = await page.evaluate("first");
    expect(now).toBeGreaterThanOrEqual(before);
    expect([sinceStart < 30_000, stored]).toEqual([true, 0]);
  });

  test("still lets a cookie be deleted by giving it the present as its end", async () => {
    const { page, device } = await open({ go: `document.cookie = "a=1"; ${longWaits["one timer"]}` });
    await verdictOf(device, doneLate, "passed", LONG);
    expect(await page.evaluate(`document.cookie = "a=; expires=" + new Date().toUTCString(); document.cookie`)).toBe(
      "",
    );
  });

  test("runs as usual between steps", async () => {
    const { page, device } = await open({ go: `setTimeout(() => say("Late"), 1300); await sleep(1000)` });
    await verdictOf(device, started);
    await expect.poll(() => said(page), { timeout: 5000 }).toEqual(["Started", "Late"]);
  });

  test("lets no outcome through that would have missed its deadline", async () => {
    const { device } = await open({ go: `await sleep(900); await sleep(900); say("Done")` });
    await verdictOf(device, expecting("Done", "{ timeout: 1500 }"), "expectationUnmet");
  });
});

describe("no timer overtakes", () => {
  const race = (start: string) =>
    `const late = setTimeout(wrong, 20_000); window.arrive = () => { clearTimeout(late); say("Done") }; ${start}`;
  const WORKER = (code: string) => `new Worker(URL.createObjectURL(new Blob([\`${code}\`])))`;

  test.for(
    Object.entries({
      "a request": { go: race(`fetch("/slow").then(arrive)`) },
      "a native import": { go: race(`import("/module.js?" + Math.random()).then(arrive)`) },
      "a worker's reply": {
        load: `const worker = new Worker("/echo.js"); worker.onmessage = () => arrive()`,
        go: race("worker.postMessage(1)"),
      },
      "a push that the step didn't ask for": {
        load: `${WORKER("new BroadcastChannel('a').onmessage = () => setTimeout(() => postMessage(1), 100); postMessage(0)")}.onmessage =
          ({ data }) => (data ? arrive() : ($("go").disabled = false)); $("go").disabled = true`,
        go: race(`const channel = new BroadcastChannel("a"); channel.postMessage(1); channel.close()`),
      },
      "a server's job, which the app polls": {
        go: race(`const url = "/job?" + Math.random(); while (!(await fetch(url)).ok) await sleep(100); arrive()`),
      },
    }),
  )("%s", async ([, kind]) => {
    site.routes["/module.js"] = (_, response) =>
      setTimeout(() => response.writeHead(200, { "Content-Type": "text/javascript" }).end(""), 100);
    let readyAt;
    site.routes["/job"] = (_, response) =>
      response.writeHead(Date.now() > (readyAt ??= Date.now() + 500) ? 200 : 404).end();
    const { page, device } = await open(kind);
    const receipt = await verdictOf(device, expecting("Done", "{ timeout: 25000 }"));
    expect(await said(page)).toEqual(["Started", "Done"]);
    expect(skippedIn(receipt)).toBe(0);
  });
});

test.for(
  Object.entries({
    worker: `new Worker(URL.createObjectURL(new Blob(["setTimeout(() => postMessage(1), 50)"])))`,
    "event stream": `new EventSource("/greeting")`,
  }),
)("no timer overtakes the first message of a new %s, though the expectation is met", async ([, peer]) => {
  site.routes["/greeting"] = (_, response) =>
    setTimeout(() => response.writeHead(200, { "Content-Type": "text/event-stream" }).write("data: 1\n\n"), 50);
  const go = `const start = Date.now(); ${peer}.onmessage = () => (window.took = Date.now() - start); await sleep(990)`;
  const { page, device } = await open({ go });
  const start = Date.now();
  await verdictOf(device, started);
  await page.waitForFunction("window.took");
  // The app's measure of the wait would be longer than ours if it took in a jump.
  expect(await page.evaluate("took")).toBeLessThanOrEqual(Date.now() - start);
});

test("no timer overtakes a push that undoes what the step's request did", async () => {
  let stream;
  site.routes["/pushes"] = (_, response) =>
    (stream = response.writeHead(200, { "Content-Type": "text/event-stream" })).write("data: hello\n\n");
  site.routes["/remove"] = (_, response) => response.end(() => setTimeout(() => stream.write("data: back\n\n"), 100));
  const { device } = await open({
    html: `<p id="row">Milk</p>`,
    load: `$("go").disabled = true;
      new EventSource("/pushes").onmessage = () => ($("go").disabled = $("row").hidden = false)`,
    go: `$("row").hidden = true; await fetch("/remove"); await sleep(900)`,
  });
  await verdictOf(
    device,
    `activate(label("Go")).expect(disappeared(label("Milk")), { timeout: 2000 })`,
    "expectationUnmet",
  );
});

test.for(
  Object.entries({
    "out of view": `make("div").innerHTML = '<img loading="lazy" src="/hang" style="margin-top: 9000px">'`,
    "in a closed details": `make("details").innerHTML = '<img loading="lazy" src="/hang" width="9">'`,
    "never put in the page": `Object.assign(new Image(), { src: "/hang", loading: "lazy" })`,
  }),
)("a lazy image that is %s neither holds a step nor keeps time real", async ([, add]) => {
  const go = `${add}; await sleep(900)`;
  const receipt = await verdictOf((await open({ go })).device, started);
  expect(skippedIn(receipt)).toBeGreaterThan(0);
});

test.for([`<svg id="box"><image href="/image.svg"/></svg>`, `<object id="box" hidden data="/image.svg"></object>`])(
  "moving %s, which loads nothing then, doesn't keep time real",
  async (html) => {
    const { device } = await open({ html, go: `document.body.prepend($("box")); await sleep(1000)` });
    expect(skippedIn(await verdictOf(device, started))).toBeGreaterThan(0);
  },
);

test("a loop that sends nothing is skipped in an app that polls, and a step's own poll is not", async () => {
  const load = `(async () => { for (;;) { await fetch("/quick"); await sleep(100) } })().catch(() => {})`;
  const loop = (send) => `await fetch("/quick"); for (let i = 0; i < 4; i++) { await sleep(200); ${send} }`;
  async function skipped(go) {
    const [step] = (await verdictOf((await open({ load, go })).device, started)).steps;
    return step.settling.waited.find((wait) => wait.for === "timer of 200 ms").skippedMs;
  }
  expect(await skipped(loop(""))).toBeGreaterThan(200);
  expect(await skipped(loop(`await fetch("/quick")`))).toBeLessThanOrEqual(200);
});

describe("a native import is waited for", () => {
  const importing = `setTimeout(() => import("/late.js").then(wrong), 200)`;
  const wrongLate = `activate(label("Go")).expect(appeared(label("Started")), never(appeared(label("Wrong"))))`;
  beforeAll(() => {
    site.routes["/late.js"] = (_, response) =>
      setTimeout(() => response.writeHead(200, { "Content-Type": "text/javascript" }).end(""), 60);
  });

  test("when a route makes Playwright report it late", async () => {
    const page = await newPage();
    await page.route("**/other", (route) => route.abort());
    const device = await attach(page);
    // This is a race, which a single try would sometimes win.
    for (let turn = 0; turn < 4; turn++) {
      await page.goto(site.page(pageOf({ go: importing })));
      await verdictOf(device, wrongLate, "expectationUnmet");
    }
  });

  test("in a frame, unless the frame is removed", async () => {
    site.routes["/never.js"] = () => {};
    const html = `<iframe srcdoc="<script>load = (url) => import(url)</script>"></iframe>`;
    await verdictOf(
      (await open({ html, go: `frames[0].load("/late.js").then(wrong)` })).device,
      wrongLate,
      "expectationUnmet",
    );
    const go = `frames[0].load("/never.js").catch(() => {}); document.querySelector("iframe").remove()`;
    await verdictOf((await open({ html, go })).device, wrongLate);
  });
});

describe("time is real", () => {
  const kind = { go: `await sleep(150); say("Done")` };

  test.for([{ realTime: true }, { measure: true }])("under %o", async (options) => {
    expect(skippedIn(await verdictOf((await open(kind)).device, expecting("Done"), "passed", options))).toBe(0);
  });

  test("and idle callbacks still come, on a page that has nothing to draw", async () => {
    const { device } = await open({
      go: `for (let i = 0; i < 4; i++) await new Promise(requestIdleCallback); say("Done")`,
    });
    await verdictOf(device, expecting("Done"), "passed", { realTime: true });
  });

  test("beside a frame of another origin, whose timers are its own", async () => {
    const frame = site.page("<p>Frame</p>").replace("127.0.0.1", "localhost");
    const { device } = await open({ ...kind, html: `<iframe src="${frame}"></iframe>` });
    expect(skippedIn(await verdictOf(device, expecting("Done")))).toBe(0);
  });

  test("for an agent that came late, and on the test's own clock", async () => {
    const page = await newPage();
    await page.goto(site.page(pageOf(kind)));
    const device = await attach(page);
    expect(skippedIn(await verdictOf(device, expecting("Done")))).toBe(0);
    await page.clock.install();
    await page.reload();
    expect(skippedIn(await verdictOf(device, expecting("Done")))).toBe(0);
  });
});

describe("a step that proves only an absence follows", () => {
  test.for(
    Object.entries({
      "an interval": { go: "let n = 0; setInterval(() => ++n === 30 && wrong(), 100)" },
      "a loop of timers": { go: "for (let i = 0; i < 30; i++) await sleep(100); wrong()" },
      "an event stream": { go: `new EventSource("/events").addEventListener("tick", wrong)` },
      "a body that pauses": {
        go: `const reader = (await fetch("/pause")).body.getReader(); while (!(await reader.read()).done); wrong()`,
      },
      "a long timeout of a signal": { go: "AbortSignal.timeout(4000).onabort = wrong" },
      "what a frame loop draws for it": {
        load: "let failsAt = Infinity; (function loop() { Date.now() > failsAt ? wrong() : requestAnimationFrame(loop) })()",
        go: "failsAt = Date.now() + 500",
      },
      "what a stream that was already open brings": {
        load: `let asked; new EventSource("/events").addEventListener("tick", () => asked && wrong())`,
        go: `await fetch("/quick"); asked = true`,
      },
      "a broadcast": {
        load: `const peer = new BroadcastChannel("a"), own = new BroadcastChannel("a"); own.onmessage = wrong;
          peer.onmessage = () => setTimeout(() => peer.postMessage(1), 50)`,
        go: "own.postMessage(1)",
      },
    }),
  )("%s", async ([, kind]) => {
    site.routes["/pause"] = (_, response) => {
      response.writeHead(200, { "Content-Type": "application/json" }).write(" ");
      setTimeout(() => response.end("1"), 650);
    };
    await verdictOf((await open(kind)).device, neverWrong, "expectationUnmet");
  });

  test("a timer function that the app kept before a late agent came", async () => {
    const page = await newPage();
    await page.goto(site.page(pageOf({ load: "const set = setTimeout", go: "set(wrong, 100)" })));
    await verdictOf(await attach(page), neverWrong, "expectationUnmet");
  });

  test("a native import over the socket", async () => {
    const app = { page: "", routes: { ...routes, "/": pageOf({ go: `import("/wrong.js")` }) } };
    await verdictOf((await dialled(await newPage(), app)).device, neverWrong, "expectationUnmet");
  });

  test("an interval that never ends up to its deadline, and then passes", async () => {
    const { device } = await open({ go: "setInterval(tick, 500)" });
    const receipt = await verdictOf(device, neverWrong);
    expect(receipt.durationMs).toBeGreaterThan(4000);
  });
});

test("a step that also expects something to happen follows its interval for a second", async () => {
  const { device } = await open({ go: "let n = 0; setInterval(() => ++n === 9 && wrong(), 100)" });
  await verdictOf(device, `${started}.expect(never(appeared(label("Wrong"))))`, "expectationUnmet");
});

test.for(["", "Loading"])(
  "a page that shows only %j until a long timer has run proves no absence before that",
  async (text) => {
    const { page, device } = await open({});
    await page.goto(
      site.page(`<p id="root">${text}</p><script>setTimeout(() => (root.innerHTML = "Wrong"), 3000)</script>`),
    );
    await verdictOf(device, `waitFor(missing(label("Wrong")), { timeout: 3300 })`, "timedOut");
  },
);
