// What every Apple device does alike.
import { setTimeout as delay } from "node:timers/promises";
import { printHeist } from "button-heist";
import { describe, expect, test as base } from "vitest";
import { shop as shopHeist } from "../../examples/shop/heist.ts";
import { connect, exists, formatReceipt, label, step } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";
import { patchesOf, rig as rigFor, started } from "./rig.ts";
import { App, button, field, shop, text } from "./stand-in/app.ts";
import { controlKit } from "./stand-in/controlkit.ts";
import { insideJob, TOKEN } from "./stand-in/insidejob.ts";
import { uiTesting } from "./stand-in/uitesting.ts";

// These tests mostly wait for a deadline, so they run side by side.
const test = base.extend({
  rig: ({ onTestFinished }, use) => use((start, app, options?) => rigFor(start, app, options, onTestFinished)),
});

const runners = ["iOS", "tvOS", "watchOS", "visionOS", "macOS"].flatMap((platform) =>
  ["A0", "A", "B", "C", "D"].map((revision) => [
    `ControlKit ${revision} on ${platform}`,
    controlKit,
    { platform, revision, quotesValues: revision !== "D" },
  ]),
);

test.for([["TheInsideJob", insideJob], ["UITestingBridge", uiTesting], ...runners])(
  "the shop heist runs on %s",
  async ([, start, options = {}], { rig }) => {
    const { app, run } = await rig(start, shop(), options);
    const receipt = await run(printHeist(shopHeist));
    expect(app.presses.filter((entry) => !entry.includes("Search"))).toEqual(
      ["Milk", "Eggs", "Bread", "Pay"].map((name) => `press ${name}`),
    );
    expect(receipt.steps.at(-1).screen).toEqual({ from: "Corner Shop", to: "Payment Complete" });
    expect(formatReceipt(receipt)).toContain("Total $9.64");
  },
);

describe.concurrent.each([
  ["TheInsideJob", insideJob],
  ["ControlKit", controlKit],
  ["UITestingBridge", uiTesting],
])("%s", (_, start) => {
  test("a patch holds only what changed", async ({ rig }) => {
    const { run } = await rig(start, shop());
    const receipt = await run(`activate(label("Eggs")).expect(updated(label("subtotal"), value(contains("1 item"))))`);
    const labels = patchesOf(receipt).flatMap(({ put = [], remove = [] }) => [
      ...put.map(({ label }) => label),
      ...remove,
    ]);
    expect(labels).toEqual(start === uiTesting ? ["subtotal"] : ["subtotal", "Pay"]);
  });

  test("an outcome that comes after settling is seen, and nothing is asked at rest", async ({ rig }) => {
    let done = false;
    const { run, server } = await rig(
      start,
      new App(() => [button("Go", () => setTimeout(() => (done = true), 600)), done && text("Done")]),
    );
    await run(`activate(label("Go")).expect(exists(label("Done")))`);
    const asked = server.requests.length;
    await delay(300);
    expect(server.requests.slice(asked).filter(({ type }) => type !== "ping")).toEqual([]);
  });

  test("what was already there has not appeared, even across a new screen", async ({ rig }) => {
    const { run, app } = await rig(
      start,
      new App((self) => [button("Go", () => (self.title = "Next")), text("Footer")]),
    );
    const { steps } = await run(
      `activate(label("Go")).expect(appeared(label("Footer")), { timeout: 2000 })`,
      "expectationUnmet",
    );
    expect(steps[0].screen).toEqual({ from: "Home", to: "Next" });
    expect(app.presses).toEqual(["press Go"]);
  });

  test("a change that is undone within the quiet time is unmet", async ({ rig }) => {
    let value = "off";
    const save = () => {
      value = "on";
      setTimeout(() => (value = "off"), 150);
    };
    const { run } = await rig(start, new App(() => [button("Save", save), text("Sync", { value })]), { quiet: 300 });
    await run(
      `activate(label("Save")).expect(updated(label("Sync"), value("on")), { timeout: 2500 })`,
      "expectationUnmet",
    );
  });

  test("`missing` that was true already is watched until the deadline", async ({ rig }) => {
    let failed = false;
    const { run } = await rig(
      start,
      new App(() => [button("Go", () => setTimeout(() => (failed = true), 700)), failed && text("Error")]),
    );
    await run(`activate(label("Go")).expect(missing(label("Error")), { timeout: 2500 })`, "expectationUnmet");
  });

  test("a modal obscures the screen and doesn't remove it", async ({ rig }) => {
    let rows = ["Milk", "Eggs"];
    const confirm = () => ([rows, app.alert] = [["Eggs"], undefined]);
    const app = new App(() => [
      ...rows.map((row) => text(row)),
      button("Delete", () => (app.alert = [text("Sure?"), button("Yes", confirm)])),
    ]);
    const { run } = await rig(start, app);
    const { steps } = await run(`
      activate(label("Delete")).expect(screenChanged("Sure?"), obscured(label("Milk")));
      activate(label("Yes")).expect(disappeared(label("Milk")), exists(label("Eggs")));`);
    expect(steps[0].changes.filter(({ kind }) => kind === "removed")).toEqual([]);
    expect(steps[0].findings).toBeUndefined();
    expect(steps[1].changes.map(({ element }) => element.label)).not.toContain("Eggs");
  });

  test("extension targets reach exactly the element that they mean", async ({ rig }) => {
    const removed = [];
    const row = (name) => ({
      type: "Cell",
      label: name,
      children: [
        text(`${name} x1`),
        button("Remove", () => removed.push(name), { id: start === uiTesting ? name : undefined }),
      ],
    });
    const { run } = await rig(start, new App(() => [text("Remove"), ...["Milk", "Eggs", "Tea"].map(row)]));
    await run(`activate(label("Remove"))`, "ambiguousTarget");
    await run(
      `activate(within(container(having(label("Eggs x1"))), role("button"))); activate(label("remove").ordinal(2))`,
    );
    expect(removed).toEqual(["Eggs", "Tea"]);
  });

  test("a row that goes to another place has moved", async ({ rig }) => {
    const rows = ["Milk", "Eggs", "Tea"];
    const cell = (label) => ({ type: "Cell", label, children: [text(`${label} x1`)] });
    const app = new App(() => [button("Sort", () => rows.push(rows.shift())), ...rows.map(cell)]);
    const { run } = await rig(start, app);
    await run(`activate(label("Sort")).expect(elementsChanged())`);
  });

  test.skipIf(start === uiTesting)("a switch is set, and only pressed if it has to be", async ({ rig }) => {
    let on = true;
    const app = new App(() => [{ type: "Switch", label: "Sync", value: on ? "1" : "0", press: () => (on = !on) }]);
    const { run } = await rig(start, app);
    await run(`setChecked(label("Sync"), true); setChecked(label("Sync"), false)`);
    expect([on, app.presses]).toEqual([false, ["press Sync"]]);
  });

  test("the test's own code is a step, which settles from when the code ends", async ({ rig }) => {
    let status = "Idle";
    const { device } = await rig(start, new App(() => [text(status)]), { quiet: 200 });
    const push = (undo) => async () => {
      await delay(250);
      status = "Synced";
      if (undo) setTimeout(() => (status = "Idle"), 80);
    };
    const kindOf = async (undo) => {
      const synced = step("Push", push(undo)).expect(exists(label("Synced")), { timeout: 2000 });
      return (await tryHeist(synced, { device })).failure?.kind;
    };
    expect([await kindOf(true), await kindOf(false)]).toEqual(["expectationUnmet", undefined]);
    expect(await device.read(label("Synced"))).toMatchObject([{ role: "text" }]);
  });

  test("what happens behind a modal is read, or else proves no absence", async ({ rig }) => {
    let row = "Milk";
    const app = new App(() => [
      text(row),
      button("Delete", () => (app.alert = [text("Failed"), button("Retry", () => (row = "Error"))])),
    ]);
    const { run } = await rig(start, app);
    await run(
      `activate(label("Delete")); activate(label("Retry")); waitFor(missing(within(container(having(label("Retry"))), label("Error"))))`,
    );
    await run(`waitFor(missing(label("Error")), { timeout: 500 })`, start === insideJob ? "unsupported" : "timedOut");
    if (start !== insideJob) await run(`waitFor(missing(label("Milk")))`);
  });

  test("text is appended or replaced", async ({ rig }) => {
    const { run, app } = await rig(start, new App(() => [field("Name")]));
    await run(`typeText("Ad", { into: label("Name") }); typeText("a", { into: label("Name") })`);
    expect(app.typed.Name).toBe("Ada");
    await run(`typeText("Bo", { into: label("Name"), replace: true }).expect(updated(label("Name"), value("Bo")))`);
    await run(`typeText("", { into: label("Name"), replace: true })`);
    expect(app.typed.Name).toBe("");
  });

  test("what is typed in a secure field reaches no receipt", async ({ rig }) => {
    const { run, app } = await rig(start, new App(() => [field("Key phrase", { type: "SecureTextField" })]));
    const receipt = await run(`typeText("hunter2!", { into: label("Key phrase") })`);
    expect(app.typed["Key phrase"]).toBe("hunter2!");
    expect(JSON.stringify(receipt) + formatReceipt(receipt)).not.toContain("hunter2");
  });

  test("a miss is explained, and what can't be done or proved sends nothing", async ({ rig }) => {
    const { run, app } = await rig(start, shop());
    const { failure } = await run(
      `activate(label("Milks")).expect(elementsChanged(), { timeout: 1500 })`,
      "elementNotFound",
    );
    expect(JSON.stringify(failure.nearMisses)).toContain("Milk");
    await run(`hover(label("Milk"))`, "unsupported");
    await run(`waitFor(never(exists(label("Error"))))`, "unsupported");
    await run(`activate(label("Milk")).expect(notification("x", { priority: "polite" }))`, "unsupported");
    if (start !== insideJob)
      await run(`activate(label("Milk")).expect(never(appeared(label("Error"))))`, "unsupported");
    expect(app.log).toEqual([]);
  });

  test("takes a screenshot", async ({ rig }) => {
    const { device } = await rig(start, shop());
    expect(Buffer.from(await device.screenshot()).readUInt32BE(16)).toBe(800);
  });

  test("a server that dies in mid-step is reported, and the action isn't sent again", async ({ rig }) => {
    const { run, app, server, device } = await rig(start, new App(() => [button("Crash", () => server.stop())]));
    const { failure } = await run(`activate(label("Crash"))`, "connectionLost");
    expect(failure.message).toContain("may have happened");
    expect([app.presses, device.closed]).toEqual([["press Crash"], true]);
  });

  test("a server that isn't there is named", async ({ onTestFinished }) => {
    const server = await started(start, shop(), {}, onTestFinished);
    server.stop();
    const refusal = { code: "connection.endpoint_unreachable", message: expect.stringContaining(`:${server.port}`) };
    await expect(connect(server.address, { token: TOKEN })).rejects.toMatchObject(refusal);
    await expect(connect(`${server.address}?quiet=soon`)).rejects.toMatchObject({ code: "request.invalid" });
  });
});

describe.concurrent.each([
  ["TheInsideJob", insideJob, {}],
  ["ControlKit on iOS", controlKit, {}],
  ["ControlKit on macOS", controlKit, { platform: "macOS" }],
])("a long list on %s", (_, start, options) => {
  const rows = Array.from({ length: 25 }, (_row, index) => ({ type: "Cell", children: [button(`Row ${index}`)] }));
  const list = (eager) => new App(() => [{ type: "Table", id: "rows", eager, children: rows }]);

  test("is searched for a row, and our scrolling is no change", async ({ rig }) => {
    const { run, app } = await rig(start, list(false), options);
    await run(`activate(label("Row 20")).expect(appeared(label("Row 20")), { timeout: 3000 })`, "expectationUnmet");
    expect(app.presses).toEqual(["press Row 20"]);
  });

  test("is scrolled to a row that is out of view", async ({ rig }) => {
    const { run, app } = await rig(start, list(true), options);
    await run(`activate(label("Row 22"))`);
    expect(app.presses).toEqual(["press Row 22"]);
  });

  test("is searched to its end for a count or an absence", async ({ rig }) => {
    const { run } = await rig(start, list(false), options);
    await run(`waitFor(count(within(identifier("rows"), role("button")), 25))`);
    await run(`waitFor(missing(within(identifier("rows"), label("Row 24"))), { timeout: 2000 })`, "timedOut");
  });
});
