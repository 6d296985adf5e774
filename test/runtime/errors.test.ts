// Which of the app's errors fail a step, and where the others are told.
import { expect, test } from "vitest";
import { formatReceipt, parseHeist } from "../../src/api/browser.ts";
import { tryHeist } from "../../src/run/run.ts";
import { replay } from "../../src/runtime/replay.ts";
import { scripted } from "./scripted.ts";

const go = { id: 1, role: "button", label: "Go", actions: ["activate"] };
const crash = { message: "TypeError: cart is undefined", own: true };
const PAY = `activate(label("Go")).expect(appeared(label("Paid")))`;

/** An app that pays, and reports these errors as it does. */
function appThat(...errors) {
  const app = scripted({ tree: [go] }, () => {
    for (const error of errors) app.report({ type: "error", ...error });
    return [{ tree: [go, { id: 2, label: "Paid" }] }];
  });
  return app;
}
const run = ({ device }, source, options) => tryHeist(parseHeist(source), { device, ...options });

test.each([
  [crash, "The app threw TypeError: cart is undefined."],
  [{ source: "document", message: "GET /pay: 500" }, "The page failed to load: GET /pay: 500."],
])("%o fails a step whose predicate holds", async (error, message) => {
  const receipt = await run(appThat(error), PAY);
  expect(receipt.failure).toMatchObject({ kind: "appError", message });
  expect(receipt.steps[0]).toMatchObject({ errors: [error.message], changes: [{ kind: "added" }] });
  expect(replay(receipt.job, receipt.history)).toEqual(receipt);
});

test("an error ends a step at once, and is the reason though the predicate is unmet", async () => {
  const receipt = await appThat(crash).heist(parseHeist(`activate(label("Go")).expect(appeared(label("Shipped")))`));
  expect([receipt.failure.kind, receipt.durationMs]).toEqual(["appError", 0]);
});

test.each([
  [true, "passed"],
  [["cart is"], "passed"],
  ["cart is", "passed"],
  [[/^typeerror/gi], "passed"],
  [["basket", /RangeError/], "failed"],
  [[], "failed"],
  [false, "failed"],
])("with allowErrors %o, the step has %s", async (allowErrors, status) => {
  const receipt = await run(appThat(crash, crash), PAY, { allowErrors });
  expect([receipt.status, receipt.steps[0].errors]).toEqual([status, [crash.message]]);
  const stored = JSON.parse(JSON.stringify(receipt));
  expect(replay(stored.job, stored.history).status).toBe(status);
});

test("an allowed error lets no other through", async () => {
  const { failure } = await run(appThat(crash, { message: "Error: other", own: true }), PAY, { allowErrors: ["cart"] });
  expect(failure.message).toMatch(/^The app threw Error: other\./);
});

test.each([[[""]], [[1]], [{}]])("allowErrors %o is refused", async (allowErrors) => {
  await expect(run(appThat(), PAY, { allowErrors })).rejects.toThrow("`allowErrors` is true, or a list");
});

const harmless = [
  { message: "Error: ticker" },
  { source: "request", message: "GET /api/ads: 404", own: true },
  { source: "console", message: "Each child needs a key", own: true },
  { source: "console", message: "Each child needs a key", own: true },
];

test("other errors fail nothing, and are only in the JSON of a pass", async () => {
  const app = appThat(...harmless);
  app.report({ type: "error", ...crash });
  const receipt = await run(app, PAY);
  expect(receipt.steps[0].diagnostics).toEqual([
    { source: "exception", origin: "before", message: crash.message },
    { source: "exception", origin: "background", message: "Error: ticker" },
    { source: "request", origin: "step", message: "GET /api/ads: 404" },
    { source: "console", origin: "step", message: "Each child needs a key", count: 2 },
  ]);
  expect(formatReceipt(receipt)).toBe(formatReceipt(await run(appThat(), PAY)));
  expect((await run(app, `waitFor(exists(label("Paid")))`)).steps[0].diagnostics).toBeUndefined();
});

test("a failure names what went wrong in the steps before it", async () => {
  const { failure } = await appThat(...harmless).heist(parseHeist(`${PAY}; activate(label("Ship"))`));
  expect(failure.kind).toBe("elementNotFound");
  for (const { message } of harmless) expect(failure.message).toContain(message);
});

test("nothing is proved absent from a screen that a crash left blank", async () => {
  const blank = () => scripted({ tree: [] });
  const source = `waitFor(missing(label("Declined")))`;
  expect((await run(blank(), source)).status).toBe("passed");
  const crashed = blank();
  crashed.report({ type: "error", ...crash });
  const { failure } = await run(crashed, source);
  expect([failure.kind, failure.message]).toEqual(["unsupported", expect.stringContaining(crash.message)]);
});

test.each([
  [", { settle: false }", "appError"],
  ["", undefined],
])("a wait answers for the work of a step only if that didn't settle: %s", async (options, kind) => {
  const app = appThat();
  const onStep = ({ title }) => {
    if (!title.startsWith("waitFor")) return;
    queueMicrotask(() => {
      app.report({ type: "error", ...crash });
      app.show({ tree: [go, { id: 3, label: "Shipped" }] });
    });
  };
  const source = `activate(label("Go")).expect(appeared(label("Paid"))${options}); waitFor(exists(label("Shipped")))`;
  expect((await run(app, source, { onStep })).failure?.kind).toBe(kind);
});

const doubtful = { ...crash, unsure: true };

test.each([
  ["nothing follows", [doubtful], "appError"],
  ["the background throws it too", [doubtful, { message: crash.message }, doubtful], undefined],
  ["the step's own work throws it twice", [doubtful, doubtful], "appError"],
  ["the background throws another", [doubtful, { message: "Error: ticker" }], "appError"],
  ["it is sure to be the step's as well", [doubtful, crash, { message: crash.message }], "appError"],
  ["it hid another", [doubtful, { ...doubtful, message: "Error: other" }, { message: crash.message }], "appError"],
])("an error that could be the background's, when %s", async (_, errors, kind) => {
  const receipt = await appThat(...errors).heist(parseHeist(PAY));
  expect(receipt.failure?.kind).toBe(kind);
  expect(replay(receipt.job, receipt.history)).toEqual(receipt);
});
