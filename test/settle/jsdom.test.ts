// @vitest-environment jsdom
import { cleanup, fireEvent, render, screen } from "@testing-library/react";
import { JSDOM } from "jsdom";
import { createElement as h, lazy, startTransition, Suspense, useEffect, useState } from "react";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { appeared, exists, formatReceipt, label, missing, never, runHeist, waitFor } from "../../src/api/index.ts";
import { serve, type Site } from "../support/serve.ts";
import { expectCaught, expectIgnored, expectUnchanged, expectUnproved, go, receiptOf, ticking } from "./heists.ts";
import { BODY, commonBackground, commonWork, type Kind, routes, scriptOf } from "./kinds.ts";

let site: Site;
beforeAll(async () => void (site = await serve({ ...routes })));
afterAll(() => site.close());
afterEach(() => {
  cleanup();
  vi.useRealTimers();
  document.body.replaceChildren();
});

const harmless = go.expect(appeared(label("Started")), never(appeared(label("Wrong"))));

async function attached(target = window) {
  const device = await attach(target);
  onTestFinished(() => device.close());
  return device;
}

/** A window of its own, whose app uses that window's globals, and the process's where it has none. */
async function ownWindow(kind: Kind) {
  const html = `<!doctype html>${BODY}${kind.html ?? ""}`;
  const { window } = new JSDOM(html, { url: site.url, pretendToBeVisual: true, runScripts: "outside-only" });
  const device = await attached(window);
  let open = true;
  window.fetch = (url) => (open ? fetch(url) : new Promise(() => {}));
  window.MessageChannel = MessageChannel;
  window.eval(scriptOf(kind));
  onTestFinished(() => {
    open = false;
    window.close();
  });
  return device;
}

/** The runner's window, whose timers are Node's. */
function mount(kind: Kind) {
  document.body.innerHTML = BODY + (kind.html ?? "");
  new Function(scriptOf(kind))();
}

describe("in a window of its own", () => {
  test.for(Object.entries(commonWork))("a wrong thing is caught after %s", async ([, kind]) => {
    await expectCaught(await ownWindow(kind));
  });

  test.for(Object.entries(commonBackground))("%s is background", async ([, load]) => {
    await expectIgnored(await ownWindow(ticking(load)));
  });
});

describe("in the runner's window", () => {
  test.for(
    Object.entries({
      "a timer": "setTimeout(wrong, 50)",
      "a frame": "requestAnimationFrame(() => requestAnimationFrame(wrong))",
      immediates: "for (let i = 0; i < 50; i++) await new Promise(setImmediate); wrong()",
    }),
  )("a wrong thing is caught after %s", async ([, code]) => {
    mount({ go: code });
    await expectCaught(await attached());
  });

  test("a wrong thing is caught after a dynamic import", async () => {
    mount({});
    document.querySelector("#go").addEventListener("click", () => import("./lazy.ts").then(() => window.wrong()));
    await expectCaught(await attached());
  });

  test("a timer function that the app has kept is waited for, until the timer is cleared", async () => {
    mount({
      load: "const set = setTimeout, clear = clearTimeout; let presses = 0",
      go: "if (presses++) set(() => set(wrong, 20), 50); else clear(set(wrong, 400))",
    });
    const device = await attached();
    await runHeist(harmless, { device });
    await expectCaught(device);
  });

  test("a wrong thing is caught after a request through a fetch that the app has kept", async () => {
    mount({ load: "const kept = fetch", go: `await kept("${site.url}/slow"); wrong()` });
    await expectCaught(await attached());
  });

  test("a mocked request that never answers holds nothing up", async () => {
    vi.stubGlobal(
      "fetch",
      vi.fn(() => new Promise(() => {})),
    );
    onTestFinished(() => void vi.unstubAllGlobals());
    mount({ go: `fetch("/a")` });
    await runHeist(harmless, { device: await attached() });
    expect(fetch).toHaveBeenCalledOnce();
  });

  test("closing the device puts the process's functions back", async () => {
    const all = () => [setTimeout, setImmediate, fetch, process.emit, window.requestAnimationFrame];
    const before = all();
    const device = await attach(window);
    expect(all()).not.toEqual(before);
    await device.close();
    expect(all()).toEqual(before);
  });
});

describe("fake timers", () => {
  test.for(["before", "after"])("installed %s the agent hold nothing up, and real ones count again", async (when) => {
    mount({ go: "setTimeout(wrong, 50); requestAnimationFrame(() => {})" });
    if (when === "before") vi.useFakeTimers();
    const device = await attached();
    if (when === "after") vi.useFakeTimers();
    await runHeist(go.expect(appeared(label("Started"))), { device });
    await expectUnproved(device, "timer of 50 ms");
    vi.advanceTimersByTime(50);
    await runHeist(waitFor(exists(label("Wrong"))), { device });
    vi.useRealTimers();
    await expectCaught(device);
  });

  test("that advance by themselves are waited for", async () => {
    mount({ go: "setTimeout(wrong, 100)" });
    const device = await attached();
    vi.useFakeTimers({ shouldAdvanceTime: true });
    await expectCaught(device);
  });

  test("hold nothing up in a window whose timers are built on them", async () => {
    const device = await ownWindow({ go: "setTimeout(wrong, 50); requestAnimationFrame(wrong)" });
    vi.useFakeTimers();
    const { steps } = await runHeist(go.expect(appeared(label("Started")), { timeout: 1500 }), { device });
    expect(steps[0].pending).toBeUndefined();
    await expectUnproved(device, "timer of 50 ms");
  });

  test("don't stand in the way of an absence, when only jsdom has set one", async () => {
    mount({});
    const device = await attached();
    vi.useFakeTimers();
    expect((await runHeist(harmless, { device })).status).toBe("passed");
  });

  test("don't reach the clock, even when they came first", async () => {
    const key = Symbol.for("button-heist.clock");
    const shared = globalThis[key];
    onTestFinished(() => void (globalThis[key] = shared));
    delete globalThis[key];
    vi.useFakeTimers();
    vi.resetModules();
    const { clock } = await import("../../src/clock/real.ts");
    expect(clock).not.toBe(shared);
    const start = clock.now();
    await clock.yieldTask();
    await new Promise((resolve) => clock.after(20, resolve));
    expect(clock.now() - start).toBeGreaterThan(10);
  });
});

describe("React", () => {
  function App({ ticks = false, last = "Wrong" }) {
    const [stage, setStage] = useState(0);
    const [tick, setTick] = useState(0);
    useEffect(() => {
      if (!ticks) return;
      const timer = setInterval(() => setTick((n) => n + 1), 10);
      return () => clearInterval(timer);
    }, [ticks]);
    useEffect(() => {
      if (stage === 1) setTimeout(() => setStage(2), 50);
      else if (stage > 1 && stage < 20) startTransition(() => setStage(stage + 1));
    }, [stage]);
    return h(
      "main",
      null,
      h("button", { onClick: () => setStage(1) }, "Go"),
      h("button", null, "Nothing"),
      h("p", null, `Tick ${tick}`),
      stage > 0 && h("p", null, "Started"),
      stage === 20 && h("p", null, last),
    );
  }

  test("its scheduler is waited for, with no act warning", async () => {
    globalThis.IS_REACT_ACT_ENVIRONMENT = true;
    const error = vi.spyOn(console, "error");
    onTestFinished(() => error.mockRestore());
    render(h(App));
    await expectCaught(await attached());
    expect(error).not.toHaveBeenCalled();
    expect(globalThis.IS_REACT_ACT_ENVIRONMENT).toBe(true);
  });

  test("its pause before it replaces a fallback is waited for", async () => {
    const Late = lazy(
      () => new Promise((resolve) => setTimeout(resolve, 20, { default: () => h("p", null, "Wrong") })),
    );
    function Page() {
      const [shown, show] = useState(false);
      const late = h(Suspense, { fallback: h("p", null, "Started") }, h(Late));
      return h("main", null, h("button", { onClick: () => show(true) }, "Go"), shown && late);
    }
    render(h(Page));
    const device = await attached();
    const receipt = await receiptOf(harmless, { device });
    expect(receipt.failure?.kind, formatReceipt(receipt)).toBe("expectationUnmet");
    expect(formatReceipt(receipt)).toContain('+ "Wrong"');
  });

  test("a ticker that is older than the agent vouches for no step", async () => {
    globalThis.IS_REACT_ACT_ENVIRONMENT = false;
    render(h(App, { ticks: true }));
    await expectUnchanged(await attached());
  });

  test("a ticker stays background through its scheduler", async () => {
    globalThis.IS_REACT_ACT_ENVIRONMENT = false;
    const device = await attached();
    render(h(App, { ticks: true, last: "Done" }));
    for (let round = 0; round < 4; round++) await expectUnchanged(device);
    // React may draw a tick together with the step's own update, but never the other way round.
    const receipt = await runHeist(go.expect(exists(label("Done")), never(appeared(label("Wrong")))), { device });
    expect(formatReceipt(receipt)).toContain('+ "Done"');
  });

  test("work that the test began is waited for", async () => {
    const device = await attached();
    render(h(App));
    fireEvent.click(screen.getByText("Go"));
    const receipt = await receiptOf(waitFor(missing(label("Wrong")), { timeout: 500 }), { device });
    expect(receipt.status).toBe("failed");
  });
});
