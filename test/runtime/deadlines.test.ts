// Deadlines, faults and capabilities, against an agent that is told how to misbehave.
import { expect, test } from "vitest";
import {
  activate,
  appeared,
  define,
  exists,
  focused,
  hover,
  label,
  missing,
  never,
  notification,
  open,
  repeatUntil,
  waitFor,
  warn,
} from "../../src/dsl/index.ts";
import { initialState, reduce } from "../../src/runtime/reducer.ts";
import { Mirror } from "../../src/runtime/mirror.ts";
import { formatReceipt } from "../../src/reporters/text.ts";
import { scripted } from "./scripted.ts";

const go = { id: 1, role: "button", label: "Go", actions: ["activate"] };
const start = { tree: [go] };
const done = () => [{ tree: [go, { id: 2, label: "Done" }] }];
const press = activate(label("Go"));
const acts = (app) => app.requests.filter(({ type }) => type === "act");

/** An app that takes the action and then has a request open for ever. */
function neverSettles() {
  const app = scripted(start, undefined, {
    answer(request, reply) {
      if (request.type === "pending") reply("pending", { work: ["request GET /slow"] });
      if (request.type === "act") {
        reply("begin");
        app.show(done()[0]);
        reply("acted");
      }
      return request.type === "pending" || request.type === "act";
    },
  });
  return app;
}

test("open work at the deadline is named, and fails only a step that proves absence", async () => {
  const passed = await neverSettles().heist(press.expect(appeared(label("Done"))));
  expect(passed).toMatchObject({ status: "passed", steps: [{ pending: ["request GET /slow"], durationMs: 5000 }] });
  expect(formatReceipt(passed)).not.toContain("pending");
  const failed = await neverSettles().heist(press.expect(appeared(label("Done")), missing(label("Error"))));
  expect(failed).toMatchObject({ failure: { kind: "timedOut" }, steps: [{ pending: ["request GET /slow"] }] });
  expect(formatReceipt(failed)).toMatch(/pending +request GET \/slow/);
});

test("a step that loads a page has the time of a new screen, whatever it expects", async () => {
  const app = scripted(start, () => [], { capabilities: ["open"] });
  const { steps } = await app.heist(open("/slow").expect(exists(label("Done"))));
  expect(steps).toMatchObject([{ failure: { kind: "expectationUnmet" }, durationMs: 10_000 }]);
});

test("an app that hangs times out, and is sent no action to take later", async () => {
  const app = scripted(start, done, { answer: () => true });
  const receipt = await app.heist(press);
  expect(receipt.failure).toMatchObject({ kind: "timedOut", message: expect.stringContaining("isn't answering") });
  expect(acts(app)).toEqual([]);
});

test("an app that hangs after its outcome does not pass", async () => {
  let hung = false;
  const app = scripted(start, undefined, {
    answer(request, reply) {
      if (request.type !== "act") return hung;
      reply("begin");
      app.show(done()[0]);
      reply("acted");
      return (hung = true);
    },
  });
  expect((await app.heist(press.expect(appeared(label("Done"))))).failure.kind).toBe("timedOut");
});

test("a lost connection keeps the steps so far and repeats nothing", async () => {
  const app = scripted(start, () => {
    if (acts(app).length === 2) app.report({ type: "lost", reason: "The page crashed." });
    return [];
  });
  const receipt = await app.heist([press, press, press]);
  expect(receipt.failure).toMatchObject({ kind: "connectionLost", message: "The page crashed.", path: "$.body[1]" });
  expect(receipt.steps.map(({ status }) => status)).toEqual(["passed", "failed"]);
  expect((await app.heist(press)).failure.kind).toBe("connectionLost");
  expect(acts(app)).toHaveLength(2);
});

test("a signal stops a run, before it or during it", async () => {
  const stop = new AbortController();
  const app = scripted(start, () => (stop.abort(new Error("Enough")), []));
  const receipt = await app.heist([press, press], { signal: stop.signal });
  expect(receipt.failure).toMatchObject({ kind: "explicitFailure", message: "The run was stopped: Enough" });
  expect((await app.heist(press, { signal: stop.signal })).status).toBe("failed");
  expect(acts(app)).toHaveLength(1);
});

test("the heist's deadline ends a wait, and skips its else", async () => {
  const receipt = await scripted(start).heist(waitFor(exists(label("Done"))).else(warn("slow")), { timeout: 700 });
  expect(receipt).toMatchObject({
    durationMs: 700,
    failure: { kind: "timedOut", message: expect.stringContaining("heist's 700 ms") },
  });
});

test("a loop's timeout ends a body that waits longer", async () => {
  const loop = repeatUntil(exists(label("Done")), waitFor(exists(label("Other"))), { timeout: 900 });
  const receipt = await scripted(start).heist(loop);
  expect(receipt).toMatchObject({ durationMs: 900, failure: { kind: "timedOut", path: "$.body[0]" } });
});

test("a loop whose body does nothing waits instead of spinning", async () => {
  const receipt = await scripted(start).heist(repeatUntil(exists(label("Done")), warn("again"), { timeout: 900 }));
  expect(receipt).toMatchObject({ failure: { kind: "timedOut" }, steps: [{ steps: [{ type: "warn" }] }] });
});

test("never with a window watches for that long", async () => {
  const receipt = await scripted(start).heist(press.expect(never(appeared(label("Error")), { for: 7000 })));
  expect(receipt).toMatchObject({ status: "passed", durationMs: 7000 });
});

test("absence alone is proved patiently, on every list, and not over an unread frame", async () => {
  const app = scripted(start);
  await app.heist(press.expect(missing(label("Error"))));
  expect(app.requests.map(({ type, strictness }) => strictness ?? type)).toEqual([
    "outcome",
    "absence",
    "exhaustive",
    "scan",
    "rest",
  ]);
  const framed = scripted({ tree: [go, { id: 3, role: "iframe", label: "Bank", unreadable: true }] });
  expect((await framed.heist(press.expect(missing(label("Error"))))).failure.kind).toBe("unsupported");
});

test.each([
  ["hover", hover(label("Go"))],
  ["notification", press.expect(never(notification()))],
  ["notification", define("go", () => press)().expect(notification())],
  ["focused", press.expect(focused(label("Go")))],
])("a device without %s is sent nothing", async (name, step) => {
  const app = scripted(start, done, { capabilities: ["activate"] });
  expect((await app.heist(step)).failure).toMatchObject({
    kind: "unsupported",
    message: expect.stringContaining(name),
  });
  expect(acts(app)).toEqual([]);
});

test("two heists on one device take turns", async () => {
  const app = scripted(start);
  await Promise.all([app.heist([press, press]), app.heist([press, press])]);
  const one = ["settle", "act", "act", "rest"];
  expect(app.requests.map(({ type }) => type)).toEqual([...one, ...one]);
});

test("a tree that contains itself fails with a receipt, and is no hang", async () => {
  const app = scripted(start);
  app.report({
    type: "patch",
    put: [
      { ...go, parent: 2, after: 0 },
      { ...go, id: 2, parent: 1, after: 0 },
    ],
  });
  expect((await app.heist(press)).failure).toMatchObject({
    kind: "unsupported",
    message: expect.stringContaining("contains itself"),
  });
});

test("the reducer leaves the state that it was given as it was", async () => {
  const { job, history } = await scripted(start, done).heist([press.expect(appeared(label("Done"))), press]);
  const mirror = Mirror.from(history.baseline);
  let state = initialState(job);
  for (const event of history.events) {
    const observation = { event, mirror, delta: event.type === "patch" ? mirror.apply(event) : undefined };
    const before = structuredClone(state);
    const [once, twice] = [reduce(state, observation), reduce(state, observation)];
    expect(structuredClone(state)).toEqual(before);
    expect(twice).toEqual(once);
    [state] = once;
  }
});

test("an element that only the agent knows to be disabled is waited for", async () => {
  let disabled = true;
  const answer = ({ type }, reply) =>
    type === "act" && disabled && (reply("refused", { kind: "elementDisabled", reason: "<div> is disabled" }), true);
  const app = scripted(start, done, { answer });
  expect((await app.heist(press)).failure).toMatchObject({ kind: "elementDisabled", message: "<div> is disabled" });

  const later = scripted(start, done, {
    answer(request, reply) {
      const refused = answer(request, reply);
      if (refused) {
        disabled = false;
        later.show({ tree: [go, { id: 3, label: "Ready" }] });
      }
      return refused;
    },
  });
  expect((await later.heist(press.expect(appeared(label("Done"))))).status).toBe("passed");
});
