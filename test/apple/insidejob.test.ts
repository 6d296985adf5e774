import { createServer } from "node:net";
import fc from "fast-check";
import { PNG } from "pngjs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { annotateScreen } from "../../src/screenshots/index.ts";
import { connect, formatReceipt } from "../../src/api/index.ts";
import { runPlan } from "../../src/run/run.ts";
import { presharedKey } from "../../src/devices/apple/insidejob/connection.ts";
import { parseLine } from "../../src/devices/apple/insidejob/lazy-json.ts";
import { rig, started } from "./rig.ts";
import { App, button, field, serve, shop, text } from "./stand-in/app.ts";
import { insideJob, TOKEN } from "./stand-in/insidejob.ts";

const actionsOf = ({ requests }) => requests.flatMap(({ payload }) => payload?.plan?.body[0].action ?? []);

test("derives the key that OpenSSL does", () => {
  expect(presharedKey("test-token").toString("hex")).toBe(
    "083117c37be2efc1b3f99d698d0333282b921ba0c8c731c3f163116b1c8fc950",
  );
});

test("a wrong or absent token is named, and not shown", async () => {
  const server = await started(insideJob, shop());
  const error = await connect(server.address, { token: "guessed" }).catch((thrown) => thrown);
  expect([error.code, error.message.includes("guessed")]).toEqual(["auth.failed", false]);
  await expect(connect(server.address)).rejects.toMatchObject({ code: "auth.failed" });
  server.token = "changed";
  await expect(connect(server.address, { token: TOKEN })).rejects.toThrow("refused the token: Invalid token");
});

test("another version is named", async () => {
  const server = await started(insideJob, shop(), { version: "0.7.1" });
  await expect(connect(server.address, { token: TOKEN })).rejects.toMatchObject({
    code: "protocol.mismatch",
    message: expect.stringMatching(/version 0\.7\.1.*version 0\.6\.36/),
  });
});

test("one connection holds the session, and its owner can take it again", async () => {
  const { server, device } = await rig(insideJob, shop());
  await expect(connect(server.address, { token: TOKEN })).rejects.toMatchObject({ code: "session.locked" });
  await device.close();
  await (await connect(server.address, { token: TOKEN })).close();
  vi.stubEnv("BUTTONHEIST_DRIVER_ID", "other");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(connect(server.address, { token: TOKEN })).rejects.toThrow("locked by another driver");
});

test("a server that never greets times out", async () => {
  const server = await serve(createServer(), "127.0.0.1", (port) => `insidejob://127.0.0.1:${port}`);
  onTestFinished(server.stop);
  await expect(connect(server.address, { token: TOKEN, timeout: 100 })).rejects.toMatchObject({
    code: "connection.timeout",
  });
});

test("pings while idle, and notices a server that goes then", async () => {
  const { server, device } = await rig(insideJob, shop());
  await vi.waitFor(() => expect(server.requests.at(-1).type).toBe("ping"), { timeout: 30_000 });
  server.stop();
  await vi.waitFor(() => expect(device.lost).toContain("Lost TheInsideJob"), { timeout: 30_000 });
});

test("many quick steps keep under the rate limit", async () => {
  const { run, app } = await rig(insideJob, new App(() => [button("Go")]));
  await run(`activate(label("Go"));`.repeat(25));
  expect(app.presses).toHaveLength(25);
});

test("an action carries an expectation, so a brief state and an announcement are seen", async () => {
  let toast = false;
  const save = () => {
    toast = true;
    app.spoken.push("Saved");
    setTimeout(() => (toast = false), 30);
  };
  const app = new App(() => [button("Save", save), toast && text("Toast")]);
  const { run, server } = await rig(insideJob, app);
  const receipt = await run(`activate(label("Save")).expect(appeared(label("Toast")), notification("saved"))`);
  expect(formatReceipt(receipt)).toContain('announced "Saved"');
  expect(actionsOf(server)).toMatchObject([{ expectation: { predicate: { type: "notification" } } }]);
});

test("what was said between runs is kept, and meets no later expectation", async () => {
  const { run, app, device } = await rig(insideJob, new App(() => [button("Go")]));
  await run(`waitFor(exists(label("Go")))`);
  app.spoken.push("Earlier");
  await run(`activate(label("Go")).expect(notification("Earlier"), { timeout: 2500 })`, "expectationUnmet");
  expect(device.announcements.map((each) => each.text)).toEqual(["Earlier"]);
});

test("what was said just before an action is kept, and is not its effect", async () => {
  const { run, app, server, device } = await rig(insideJob, new App(() => [button("Go")]));
  server.brains.beforeAction = () => app.spoken.push("Early");
  const { steps } = await run(`activate(label("Go"))`);
  expect([steps[0].announcements, device.announcements.map((each) => each.text)]).toEqual([undefined, ["Early"]]);
});

test("a change that the server notices before the action is not its effect", async () => {
  let early = false;
  const { run, app, server } = await rig(insideJob, new App(() => [button("Go"), early && text("Early")]));
  server.brains.beforeAction = () => {
    early = true;
    app.spoken.push("Updated");
  };
  await run(`activate(label("Go")).expect(appeared(label("Early")), { timeout: 2500 })`, "expectationUnmet");
});

test("`never` is watched by one request for the whole step", async () => {
  let error = false;
  const flash = () => setTimeout(() => ((error = true), setTimeout(() => (error = false), 30)), 100);
  const { run, server } = await rig(
    insideJob,
    new App(() => [button("Good"), button("Bad", flash), error && text("Error")]),
  );
  await run(`activate(label("Good")).expect(never(appeared(label("Error"))), { timeout: 2500 })`);
  expect(server.requests.findLast(({ type }) => type === "heistPlan").payload.plan.body[0].type).toBe("action");
  await run(`activate(label("Bad")).expect(never(appeared(label("Error"))), { timeout: 2500 })`, "expectationUnmet");
});

test("what one request can't prove of a call or a loop is refused before its body runs", async () => {
  const { run, app } = await rig(insideJob, shop());
  for (const predicate of [`never(appeared(label("Error")))`, `notification("x", { priority: "polite" })`]) {
    const add = `const add = define("Cart.add", () => [activate(label("Milk"))]);`;
    await run(`${add} heist("shop", [add().expect(${predicate})])`, "unsupported");
    await run(`activate(label("Milk")).until(exists(label("Pay"))).expect(${predicate})`, "unsupported");
  }
  expect(app.log).toEqual([]);
});

test("with no quiet time, an action's own evidence settles its step", async () => {
  const { run, server } = await rig(insideJob, shop());
  await run(`activate(label("Milk")).expect(elementsChanged(), { timeout: 30000 })`);
  const steps = server.requests.flatMap(({ payload }) => payload?.plan?.body[0].type ?? []);
  expect(steps.slice(steps.indexOf("action"))).toEqual(["action"]);
});

test("incomplete coverage never passes", async () => {
  const { run, server } = await rig(insideJob, shop());
  server.brains.beforeAction = () => (server.brains.coverage = { incomplete: { _0: { historyUnavailable: {} } } });
  const { failure } = await run(`activate(label("Milk")).expect(elementsChanged())`, "unsupported");
  expect(failure.message).toContain("historyUnavailable");
});

describe("look-alikes that shift as the action goes out", () => {
  const step = `activate(within(container(having(label("Eggs x1"))), label("Remove")))`;

  async function shifting(after, cellOf) {
    let rows = ["Milk", "Eggs", "Jam"];
    const removed = [];
    const row = (name) => ({
      type: "Cell",
      ...cellOf(name),
      children: [text(`${name} x1`), button("Remove", () => removed.push(name))],
    });
    const { run, server } = await rig(insideJob, new App(() => rows.map(row)));
    server.brains.beforeAction = () => (rows = after);
    return { run, removed };
  }

  test.each([
    ["label", (label) => ({ label })],
    ["identifier", (id) => ({ id })],
  ])("are told apart by their row's %s", async (_, cellOf) => {
    const { run, removed } = await shifting(["Eggs", "Milk", "Jam"], cellOf);
    await run(step);
    expect(removed).toEqual(["Eggs"]);
  });

  test.each([
    ["come", ["Tea", "Milk", "Eggs", "Jam"]],
    ["go", ["Eggs", "Jam"]],
    ["trade places", ["Eggs", "Milk", "Jam"]],
  ])("are refused in unnamed rows, which may %s", async (_, after) => {
    const { run, removed } = await shifting(after, () => ({ id: "row" }));
    expect((await run(step, "unsupported")).failure.message).toContain("accessibilityIdentifier");
    expect(removed).toEqual([]);
  });

  test("go by their place in a step that chose by place, after a check that none has come or gone", async () => {
    const { run, removed } = await shifting(["Milk", "Eggs", "Jam", "Tea"], () => ({ id: "row" }));
    await run(`activate(label("Remove").ordinal(1))`);
    expect(removed).toEqual(["Eggs"]);
  });
});

describe("a list that is longer than the screen", () => {
  const names = Array.from({ length: 25 }, (_, index) => `Row ${index}`);
  const table = (rows, more) => ({ type: "Table", id: "rows", children: rows, ...more });
  const cell = (...children) => ({ type: "Cell", children });

  test("isn't scrolled while a step settles, whatever the app announces", async () => {
    const save = () => setTimeout(() => app.spoken.push("Saved"), 150);
    const app = new App(() => [button("Save", save), table(names.map((name) => cell(text(name))))]);
    const { run, device } = await rig(insideJob, app, { quiet: 400 });
    await run(`activate(label("Save"))`);
    expect([app.log, device.announcements.map((each) => each.text)]).toEqual([["press Save"], ["Saved"]]);
  });

  test("has its look-alikes counted as the server counts them, from the first on screen", async () => {
    const removed = [];
    const rows = names.map((name) =>
      cell(
        text(name),
        button("Remove", () => removed.push(name)),
      ),
    );
    const { run, app } = await rig(insideJob, new App(() => [table(rows, { eager: true })]));
    app.offset = 120;
    await run(`activate(label("Remove").ordinal(5))`);
    await run(`activate(label("Remove").ordinal(1))`, "unsupported");
    expect(removed).toEqual(["Row 5"]);
  });

  test("proves nothing by a row that the server only remembers", async () => {
    let kept = names;
    const tidy = () => (kept = names.slice(0, 20));
    const app = new App(() => [button("Tidy", tidy), table(kept.map((name) => cell(text(name))))]);
    const { run } = await rig(insideJob, app);
    const source = `waitFor(count(within(identifier("rows"), role("text")), 25));
      activate(label("Tidy")).expect(exists(label("Row 24")), { timeout: 1000 })`;
    expect((await run(source, "expectationUnmet")).steps.map(({ status }) => status)).toEqual(["passed", "failed"]);
  });
});

test("a trait that the server can't match by name is no part of a target", async () => {
  const visited = button("Home", undefined, { id: undefined, traits: [`unknown(${2n ** 32n})`] });
  const { run, app } = await rig(insideJob, new App(() => [text("Home"), visited]));
  await run(`activate(traits("visited"))`);
  expect(app.presses).toEqual(["press Home"]);
});

test("a long step works on an app with the lowest BUTTONHEIST_MAX_WAIT_TIMEOUT", async () => {
  const { run } = await rig(insideJob, shop(), { maxWaitSeconds: 30 });
  await run(`activate(label("Milk")).expect(elementsChanged(), { timeout: 50000 })`);
});

test("an action that the server could not perform isn't reported as slow", async () => {
  const { run } = await rig(insideJob, shop());
  const source = `customAction("Archive", label("Milk")).expect(appeared(label("Archived")), { timeout: 1000 })`;
  expect((await run(source, "unsupported")).failure.message).toContain("could not perform the action");
});

test("a line reads as JSON does, with its interfaces left as bytes", () => {
  const awkward = fc.string({ unit: fc.constantFrom('"interface":{', "\\", '"', "{", "}", "é", "👋") });
  const tree = fc.dictionary(fc.constantFrom("label", "tree"), fc.oneof(awkward, fc.record({ value: awkward })));
  const property = fc.property(fc.array(fc.record({ text: awkward, interface: tree })), (snapshots) => {
    const read = parseLine(Buffer.from(JSON.stringify(snapshots)));
    expect(read.map((each) => ({ ...each, interface: JSON.parse(each.interface) }))).toEqual(snapshots);
  });
  fc.assert(property, { seed: 9 });
  expect(() => parseLine(Buffer.from('{"interface":{"label":"cut'))).toThrow(SyntaxError);
});

test("a list that the server could not search to its end proves no absence", async () => {
  const { run, server } = await rig(insideJob, new App(() => [{ type: "Table", id: "rows", children: [text("One")] }]));
  await run(`waitFor(missing(label("Two")))`);
  server.brains.limited = true;
  await run(`waitFor(missing(label("Two")))`, "timedOut");
});

test("a ticker holds nothing up and is no change", async () => {
  let ticks = 0;
  const clock = () => text("Clock", { value: String(Math.floor(ticks++ / 8)), traits: ["updatesFrequently"] });
  const { run } = await rig(insideJob, new App(() => [button("Go"), clock()]), { quiet: 100 });
  const { steps } = await run(`activate(label("Go"))`);
  expect([steps[0].pending, steps[0].changes]).toEqual([undefined, undefined]);
});

test("rotors, custom actions, adjusting, gestures, the pasteboard and focus", async () => {
  let [volume, flagged] = [1, false];
  const app = new App(() => [
    text("Mail", {
      custom: { Flag: () => (flagged = true) },
      rotors: { Links: button("Home") },
      traits: [`unknown(${2n ** 52n + 2n ** 32n})`],
    }),
    { type: "Slider", label: "Volume", value: String(volume), adjust: (by) => (volume += by) },
    field("Name"),
  ]);
  const { run, device } = await rig(insideJob, app);
  const { steps } = await run(`
    rotor("Links", traits("menuItem", "visited"));
    customAction("flag", label("Mail"));
    increment(label("Volume")).expect(updated(label("Volume"), value("2")));
    typeText("A", { into: label("Name") }).expect(focused(label("Name")));
    oneFingerTap(label("Mail"));
    longPress(label("Mail"));
    swipe(label("Mail"), "left");
    drag(label("Mail"), { to: label("Volume") });
    edit("selectAll");
    dismissKeyboard();
    dismiss();
    setPasteboard("copied");`);
  expect([steps[0].result, flagged]).toEqual(["Home", true]);
  expect(app.log).toEqual([
    "type Name",
    "press Mail",
    "longPress",
    "swipe",
    "drag",
    "editAction",
    "dismissKeyboard",
    "dismiss",
  ]);
  const live = (command) => runPlan({ version: 3, body: [{ type: "action", action: { command } }] }, { device });
  expect((await live({ type: "getPasteboard" })).steps[0].result).toBe("copied");
  expect((await live({ type: "scroll", payload: { direction: "down" } })).status).toBe("passed");
  expect((await run(`customAction("Archive", label("Mail"))`, "unsupported")).failure.message).toContain(
    "No such custom action",
  );
});

test("a screenshot covers a secure field, at the screen's scale", async () => {
  const { run, device } = await rig(
    insideJob,
    new App(() => [field("Password", { type: "SecureTextField" }), text("Hello")]),
  );
  await run(`typeText("hunter2!", { into: label("Password") })`);
  const { data, width } = PNG.sync.read(Buffer.from(await device.screenshot()));
  expect([159, 160, 239, 240].map((y) => data[(y * width + 700) * 4])).toEqual([255, 64, 64, 255]);
  const { marks } = await annotateScreen(device);
  expect(marks.find(({ element }) => element.includes("Password"))?.box).toMatchObject({ y: 160, height: 80 });
});
