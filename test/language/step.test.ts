// `step(title, fn)`: the test's own code as the action.
import { once } from "node:events";
import { WebSocketServer } from "ws";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  activate,
  appeared,
  define,
  disappeared,
  elementsChanged,
  exists,
  forEach,
  formatReceipt,
  heist,
  label,
  never,
  notification,
  printHeist,
  runHeist,
  screenChanged,
  secret,
  step,
  typeText,
} from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { admit } from "../../src/plan/admit.ts";
import { canonicalJson } from "../../src/plan/json.ts";
import { toReceipt } from "../../src/receipts/schema.ts";
import { tryHeist } from "../../src/run/run.ts";
import { replay } from "../../src/runtime/replay.ts";
import { open } from "../runtime/page.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, html } from "../support/rigs.ts";
import { serve } from "../support/serve.ts";
import { refusal } from "./refusal.ts";

const SAVE = `<button id="save" onclick="setTimeout(() => (out.textContent = 'Saved'), 50)">Save</button>
  <p id="out" role="status"></p><input aria-label="Password" type="password">`;
const labelsIn = ({ changes = [] }) => changes.flatMap(({ element }) => element.label ?? []);

describe("in jsdom", () => {
  test("the app settles after the code, and the step has a receipt that can be stored and replayed", async () => {
    const { device, window } = await open(SAVE);
    const receipt = await runHeist(
      step("Save", () => window.save.click()),
      { device },
    );
    expect(receipt.steps[0]).toMatchObject({ source: 'step("Save")', announcements: [{ text: "Saved" }] });
    const stored = toReceipt(JSON.parse(JSON.stringify(structuredClone(receipt))));
    expect(replay(stored.job, stored.history).steps).toEqual(receipt.steps);
  });

  test("what the code brings about is seen by never, however late the code returns", async () => {
    const { device, window } = await open(SAVE);
    const flash = async () => {
      window.out.textContent = "Error";
      await new Promise((resolve) => setTimeout(resolve, 20));
      window.out.textContent = "";
    };
    const { failure } = await tryHeist(step("Flash", flash).expect(never(appeared(label("Error")))), { device });
    expect(failure.kind).toBe("expectationUnmet");
  });

  test("the code runs once for each time that its step does, in definitions and loops too", async () => {
    const { device } = await open(SAVE);
    const code = vi.fn();
    const twice = define("twice", () => forEach(["a", "b"], () => step("Count", code)));
    await runHeist(heist("all", [heist("inner", twice()), twice()]), { device });
    expect(code).toHaveBeenCalledTimes(4);
  });

  test("an error keeps its message and its line, and later steps don't run", async () => {
    const { device } = await open(SAVE);
    const [own, later] = [new Error("The fixture is missing."), vi.fn()];
    const steps = [step("Load", () => Promise.reject(own)), step("Later", later)];
    const error = await runHeist(steps, { device }).catch((thrown) => thrown);
    expect(error.receipt.failure).toMatchObject({ kind: "explicitFailure", message: "The fixture is missing." });
    expect(error.message).toContain("The fixture is missing.");
    expect(error.cause).toBe(own);
    expect(/^ +at .*/m.exec(error.stack)[0]).toBe(/^ +at .*/m.exec(own.stack)[0]);
    expect(later).not.toHaveBeenCalled();
  });

  test("an error that shows a secret is masked, and not kept as the cause", async () => {
    const { device } = await open(SAVE);
    const steps = [
      typeText(secret("hunter2-horse"), { into: label("Password") }),
      step("Check", () => expect("hunter2-horse").toBe("other")),
    ];
    const error = await runHeist(steps, { device }).catch((thrown) => thrown);
    expect(error.stack).toMatch(/expected '••••' to be 'other'/);
    expect(error.stack + JSON.stringify(error.receipt)).not.toContain("hunter2");
    expect(error.cause).toBeUndefined();
  });

  test("an error that has a secret only in its fields or its own cause isn't kept either", async () => {
    const { device } = await open(SAVE);
    const refused = new Error("Request failed", { cause: { body: "password=hunter2-horse" } });
    const steps = [
      typeText(secret("hunter2-horse"), { into: label("Password") }),
      step("Send", () => Promise.reject(refused)),
    ];
    const error = await runHeist(steps, { device }).catch((thrown) => thrown);
    expect(error.message).toContain("Request failed");
    expect(error.cause).toBeUndefined();
  });

  test.for([
    ["returns a step", () => activate(label("Save")), "returned steps"],
    ["returns a list of steps", async () => [activate(label("Save"))], "returned steps"],
    ["runs a heist", (device) => runHeist(activate(label("Save")), { device }), "can't run a heist on its own device"],
    ["reads its device", (device) => device.read(label("Save")), "can't run a heist on its own device"],
  ])("a function that %s fails its step at once, and the device is free afterwards", async ([, code, message]) => {
    const { device } = await open(SAVE);
    const { failure } = await tryHeist(
      step("Group", () => code(device)),
      { device },
    );
    expect(failure).toMatchObject({ kind: "explicitFailure", message: expect.stringContaining(message) });
    expect(await device.read(label("Save"))).toHaveLength(1);
  });

  test("code that never returns times out, and its late failure is no one's", async () => {
    const { device } = await open(SAVE);
    let reject;
    const hang = step("Hang", () => new Promise((_, fail) => (reject = fail)));
    const { failure } = await tryHeist(hang.expect(exists(label("Save")), { timeout: 300 }), { device });
    expect(failure).toMatchObject({
      kind: "timedOut",
      message: expect.stringContaining("before its function returned"),
    });
    const next = step("Next", () => reject(new Error("late")));
    expect((await tryHeist(next, { device })).status).toBe("passed");
  });

  test("it can advance fake timers", async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const { device, window } = await open(`<button id="go">Go</button><p id="out"></p>`);
    window.go.onclick = () => {
      window.out.textContent = "Undo";
      setTimeout(() => (window.out.textContent = ""), 60_000);
    };
    const steps = [
      activate(label("Go")).expect(appeared(label("Undo"))),
      step("A minute passes", () => vi.advanceTimersByTime(60_000)).expect(disappeared(label("Undo"))),
    ];
    expect(labelsIn((await runHeist(steps, { device })).steps[1])).toEqual(["Undo"]);
  });
});

describe("in a browser", () => {
  const { newPage } = useBrowser();

  test("a push from the server, on a socket that was open already, can be expected by name", async () => {
    const listen = `<p id="out"></p><script>new WebSocket("ws://" + location.host).onmessage = ({ data }) => (out.textContent = data)</script>`;
    const page = await newPage();
    const site = await serve(html(listen).routes);
    const server = new WebSocketServer({ server: site.server });
    onTestFinished(() => (server.clients.forEach((client) => client.terminate()), site.close()));
    const device = await attach(page);
    const [[socket]] = await Promise.all([once(server, "connection"), page.goto(site.url)]);
    const push = (text) => step("Push", () => socket.send(text));
    const { steps, failure } = await tryHeist(
      [push("One").expect(appeared(label("One"))), push("Two").expect(elementsChanged(), { timeout: 500 })],
      { device },
    );
    expect(labelsIn(steps[0])).toEqual(["One"]);
    expect(failure).toMatchObject({ path: "$.body[1]", message: expect.stringContaining("name what it brings") });
  });

  test("it wraps a locator, several navigations, and a click that opens a dialog", async () => {
    const routes = { "/next": `<!doctype html><title>Next</title><h1>Next</h1>${SAVE}` };
    const asks = `<button onclick="out.textContent = confirm('Sure?')">Ask</button>`;
    const { device, page, site } = await attached(await newPage(), html(SAVE + asks, routes));
    const receipt = await tryHeist(
      [
        step("Save", () => page.getByText("Save").click()).expect(notification("Saved"), elementsChanged()),
        step("Ask", () => page.getByText("Ask").click()).expect(notification("false")),
        step("Go on", async () => {
          await page.reload();
          await page.goto(`${site.url}/next`);
          await page.getByText("Save").click();
        }).expect(screenChanged("Next"), exists(label("Saved"))),
      ],
      { device },
    );
    expect(receipt.status, formatReceipt(receipt)).toBe("passed");
  });
});

test("a plan with a step prints, but isn't stored or taken from JSON", () => {
  const plan = heist(
    "a",
    step("Save", () => {}),
  );
  expect(plan.extensions).toBe(2);
  expect(printHeist(plan)).toContain('step("Save")');
  expect(refusal(() => canonicalJson(plan)).code).toBe("live_only");
  expect(refusal(() => admit(JSON.parse(JSON.stringify(plan)))).code).toBe("live_only");
  expect(refusal(() => step("Save", Promise.resolve())).message).toContain("was given a promise");
});

test("two definitions of one name with different code are never taken for one", () => {
  const make = (code) => define("run", () => step("Run", code));
  expect(refusal(() => heist([make(() => 1)(), make(() => 2)()])).code).toBe("duplicate_name");
});
