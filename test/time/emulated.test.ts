// @vitest-environment jsdom
import { Window } from "happy-dom";
import { JSDOM } from "jsdom";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { BODY, type Kind, scriptOf } from "../settle/kinds.ts";
import { expecting, longWaits, skippedIn, started, verdictOf } from "./pages.ts";

const keptNow = Date.now;
const keptTimeout = setTimeout;

const windows = {
  "the runner's window": () => ({ view: window, run: (code) => new Function(code)() }),
  jsdom() {
    const view = new JSDOM("", { url: "http://localhost/", pretendToBeVisual: true, runScripts: "outside-only" })
      .window;
    onTestFinished(() => view.close());
    return { view, run: (code) => view.eval(code) };
  },
  "happy-dom"() {
    const view = new Window({
      url: "http://localhost/",
      settings: { enableJavaScriptEvaluation: true, suppressInsecureJavaScriptEnvironmentWarning: true },
    });
    onTestFinished(() => view.happyDOM.close());
    return { view, run: (code) => view.eval(code) };
  },
};

async function open(kind: Kind, make = windows["the runner's window"]) {
  const { view, run } = make();
  view.document.body.replaceChildren();
  const device = await attach(view);
  onTestFinished(() => device.close());
  view.document.body.innerHTML = BODY;
  run(scriptOf(kind));
  return device;
}

const doneLate = expecting("Done", "{ timeout: 55000 }");

describe.for(Object.entries(windows))("in %s", ([, make]) => {
  test.for(Object.entries(longWaits))("idle time is skipped up to an outcome behind %s", async ([, go]) => {
    const receipt = await verdictOf(await open({ go }, make), doneLate, "passed", { timeout: 200_000 });
    expect(skippedIn(receipt)).toBeGreaterThan(35_000);
  });

  test("the clocks agree after a jump", async () => {
    const go = `const [date, now] = [Date.now(), performance.now()]; await sleep(900); const frame = await new Promise(requestAnimationFrame);
      const passed = [new Date() - date, performance.now() - now, frame - now];
      say(passed.every((ms) => ms >= 899 && ms < passed[0] + 500) ? "Done" : passed)`;
    expect(skippedIn(await verdictOf(await open({ go }, make), expecting("Done")))).toBeGreaterThan(0);
  });

  test("a timer that falls due in the middle of a click fires after it", async () => {
    const load = `document.body.addEventListener("mousedown", () => {
      setTimeout(() => say("Done"), 5);
      for (const end = performance.now() + 10; performance.now() < end; );
    }, { once: true })`;
    await verdictOf(await open({ load, go: "" }, make), expecting("Done", "{ timeout: 2000 }"));
  });

  test("an error in a timer that a jump fired is the step's", async ({ skip }) => {
    skip(make === windows["the runner's window"], "vitest would report it as its own");
    const device = await open(
      {
        load: "addEventListener('error', (event) => event.preventDefault())",
        go: `setTimeout(() => { throw new Error("late") }, 900)`,
      },
      make,
    );
    await verdictOf(device, started, "appError");
  });
});

test("a mocked request's delay is a timer too", async () => {
  vi.stubGlobal("fetch", () => new Promise((resolve) => setTimeout(resolve, 50_000, new Response("Done"))));
  onTestFinished(() => void vi.unstubAllGlobals());
  const device = await open({ go: `say(await (await fetch("/a")).text())` });
  await verdictOf(device, doneLate, "passed", { timeout: 200_000 });
});

test("a timer that is set through a function from before the agent is skipped to", async () => {
  vi.stubGlobal("keptTimeout", keptTimeout);
  onTestFinished(() => void vi.unstubAllGlobals());
  await verdictOf(await open({ go: `keptTimeout(say, 50_000, "Done")` }), doneLate, "passed", { timeout: 200_000 });
});

test.for([
  ["through a hook", () => setTimeout],
  ["through a function from before the agent", () => keptTimeout],
])("a timer that is set %s, and whose alarm goes off behind an earlier timer, still fires", async ([, timeout]) => {
  vi.stubGlobal("timeout", timeout);
  onTestFinished(() => void vi.unstubAllGlobals());
  // The jump leaves the second timer's own alarm too late, so the third has to wait for it.
  const go = `const order = [];
    setTimeout(() => {
      timeout()(() => say(order.join() === "second" ? "Done" : "Too early"), 20);
      for (const end = performance.now() + 30; performance.now() < end; );
    }, 900);
    setTimeout(() => order.push("second"), 905);`;
  await verdictOf(await open({ go }), expecting("Done", "{ timeout: 3000 }"));
});

test("an agent that came late skips time only once the timers from before it have gone", async () => {
  document.body.innerHTML = BODY;
  new Function(scriptOf({ load: `setTimeout(() => say("Earlier"), 100)`, go: longWaits["one timer"] }))();
  const device = await attach(window);
  onTestFinished(() => device.close());
  await verdictOf(device, doneLate, "passed", { timeout: 200_000 });
  expect(document.querySelector("#out").textContent).toMatch(/Earlier.*Done/);
});

test("Node's timers still fire when they keep nothing alive, and again when they are refreshed", async () => {
  const device = await open({
    go: `window.fired = 0; window.spare = setTimeout(() => fired++, 50).unref(); await sleep(900)`,
  });
  await verdictOf(device, started);
  await expect.poll(() => window.fired).toBe(1);
  window.spare.refresh();
  await expect.poll(() => window.fired).toBe(2);
});

test("a debounce that reads a clock from before the agent still fires in its step", async () => {
  vi.stubGlobal("keptNow", keptNow);
  onTestFinished(() => void vi.unstubAllGlobals());
  const go = `const end = keptNow() + 200; setTimeout(function check() { keptNow() < end ? setTimeout(check, end - keptNow()) : say("Done") }, 200)`;
  const receipt = await verdictOf(await open({ go }), started);
  expect(receipt.steps[0].changes.map(({ element }) => element.label)).toEqual(["Started", "Done"]);
});

test("the clock doesn't go back when the device is closed, and a frozen date stays frozen", async () => {
  const device = await open({ go: longWaits["one timer"] });
  await verdictOf(device, doneLate, "passed", { timeout: 200_000 });
  const [date, now] = [Date.now(), performance.now()];
  await device.close();
  expect(Date.now()).toBeGreaterThanOrEqual(date);
  expect(performance.now()).toBeGreaterThanOrEqual(now);

  vi.setSystemTime(1000);
  onTestFinished(() => void vi.useRealTimers());
  await verdictOf(await open({ go: `await sleep(50); say("At " + Date.now())` }), expecting("At 1000"));
});

describe("tests that share a window", () => {
  let device;
  test("one may leave a request open", async () => {
    vi.stubGlobal("fetch", () => new Promise(() => {}));
    document.body.replaceChildren();
    device = await attach(window);
    await verdictOf(device, `waitFor(missing(label("Error")))`);
    void fetch("/hang");
    await verdictOf(device, `waitFor(missing(label("Error")), { timeout: 100 })`, "timedOut");
  });

  test("and the next proves an absence all the same", async () => {
    onTestFinished(() => device.close().then(() => void vi.unstubAllGlobals()));
    await verdictOf(device, `waitFor(missing(label("Error")))`);
  });
});
