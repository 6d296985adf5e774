// The built package, as its users meet it: the command line, MCP and both runners.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { annotateScreen, compareScreen, connect } from "../../src/api/index.ts";
import { agent, project } from "../commands/support.ts";
import { createProject } from "../runners/project.ts";
import { serve } from "../support/serve.ts";
import { useStandIn, verdicts } from "./stand-in.ts";

const api = await useStandIn();
const site = await serve({
  "/": `<!doctype html><title>Till</title><a href="#">Help</a><button onclick="out.textContent = 'Payment failed'">Pay</button><p id=out></p>`,
});
afterAll(() => site.close());

const PAY = 'activate(label("Pay")).expect(appeared(label("Payment failed")))';

test("the command line compares, runs by keyboard, and inspects a session's page", async () => {
  const { cli, start, cwd, records } = project();
  await cli("connect", "--url", site.url);
  expect((await cli("compare_screen", "till.png")).json).toMatchObject({ status: "error", code: "request.invalid" });
  expect((await cli("compare_screen", "till.png", "--update", "--preset", "iPhone15")).code).toBe(0);
  const ran = await cli(
    "run_heist",
    "--plan",
    PAY,
    "--keyboard",
    "--measure",
    "--budget",
    '{"minFps":0,"outcomeMs":60000}',
  );
  expect([ran.code, ran.json.steps[0]]).toMatchObject([
    0,
    { keys: ["Tab", "Tab", "Enter"], findings: [{ kind: "notAnnounced" }], frames: {} },
  ]);
  expect((await cli("compare_screen", "till.png", "--preset", "iPhone15")).code).toBe(2);
  expect(existsSync(join(cwd, "till.diff.png"))).toBe(true);
  expect((await cli("get_screen", "--mode", "accessibility")).json.marks).toHaveLength(3);
  // A borrowed device has the session's camera.
  const borrowed = await connect(records()[0].id);
  expect((await annotateScreen(borrowed)).marks).toHaveLength(3);
  expect((await compareScreen(borrowed, join(cwd, "till.actual.png"), { preset: "iPhone15" })).state).toBe("matches");
  await borrowed.close();
  expect(api.requests).toEqual([]);

  const inspect = ["inspect", "--screenshot", "--expectations", '["It says paid"]', "--output", "report.json"];
  const report = () => JSON.parse(readFileSync(join(cwd, "report.json"), "utf8"));
  expect((await cli(...inspect)).code).toBe(0);
  api.answer = verdicts(false);
  expect((await cli(...inspect, "--bundle-id", "com.example.till")).code).toBe(2);
  expect(report()).toEqual({
    axTree: expect.arrayContaining([expect.objectContaining({ label: "Payment failed" })]),
    bridgeReachable: true,
    bundleId: "com.example.till",
    errors: [],
    evalReport: {
      sceneName: "com.example.till",
      results: [{ expectation: "It says paid", passed: false, reasoning: "Reason 1" }],
    },
    screenshot: { captured: true, path: expect.stringMatching(/\.png$/) },
  });
  // The session was started with a key, which isn't this caller's to use.
  expect((await start(inspect, { env: { ANTHROPIC_API_KEY: "" } }).done).code).toBe(1);
  expect([report().evalReport, report().errors]).toEqual([undefined, [expect.stringContaining("ANTHROPIC_API_KEY")]]);

  // A step that passes over its budget fails the JUnit report, as it does the command.
  const slow = ["--plan", `open("${slowPage("Till")}"); ${PAY}`, "--budget", '{"longTasks":0}', "--junit", "slow.xml"];
  expect((await cli("run_heist", ...slow)).code).toBe(2);
  expect(readFileSync(join(cwd, "slow.xml"), "utf8")).toMatch(/failures="1"[^]*<failure[^]*longTasks is 0/);
});

test("inspect reports an app that it can't reach, and refuses malformed expectations", async () => {
  const { here, cwd } = project();
  const gone = await serve();
  await gone.close();
  const args = ["--host", "127.0.0.1", "--port", new URL(gone.url).port, "--output", "report.json"];
  expect((await here("inspect", ...args)).code).toBe(1);
  expect(JSON.parse(readFileSync(join(cwd, "report.json"), "utf8"))).toMatchObject({
    bridgeReachable: false,
    errors: [expect.any(String)],
  });
  for (const bad of ["[]", "[1]", "[oops", "fine"]) {
    expect((await here("inspect", "--expectations", bad, ...args)).json).toMatchObject({
      status: "error",
      code: "request.invalid",
    });
  }
});

test("MCP has the same", async () => {
  const { call } = await agent(project());
  await call("connect", { url: site.url });
  const ran = await call("run_heist", { plan: PAY, keyboard: true, failOnFindings: true });
  expect([ran.isError, ran.content[0].text]).toEqual([true, expect.stringMatching(/keys 3[^]*finding notAnnounced/)]);
  const screen = await call("get_screen", { mode: "accessibility", inlineData: true });
  expect(screen.content).toMatchObject([{ text: expect.stringContaining('2 "Pay" button') }, { type: "image" }]);
  expect((await call("vision_eval", { expectations: ["It failed"] })).content[0].text).toBe(
    "✓ It failed\n    Reason 1",
  );
  const unjudged = await call("vision_eval", { expectations: ["It failed", "It is red"] });
  expect([unjudged.isError, unjudged.structuredContent.code]).toEqual([true, "vision.bad_answer"]);
}, 120_000);

const BODY = `
  const receipt = await runHeist(activate(label("Pay")), { device, measure: true });
  expect(receipt).not.toHaveFindings("focusLost");
  expect(receipt).toHaveFindings("notAnnounced");
  expect(receipt).toMeetBudget({ minFps: 0 });
  expect(receipt).not.toMeetBudget({ minFps: 0, droppedRatio: 1, longTasks: 0 });
  await expect(device).toLookLike("It says that the payment failed");
  await expect(device).toMatchScreen({ preset: "iPhoneSE3" });`;
const IMPORTS = 'import { activate, connect, label, runHeist } from "button-heist";';
const slowPage = (title) =>
  site.page(
    `<h1>${title}</h1><p id=out></p><button onclick="for (const end = Date.now() + 80; Date.now() < end; ); out.textContent = 'Payment failed'">Pay</button>`,
  );

const runners = {
  vitest: {
    command: "vitest run",
    firstRun: 0,
    files: {
      "till.test.js": `${IMPORTS} import { expect, test } from "button-heist/vitest";
        test("pays", async ({ onTestFinished }) => { const device = await connect(process.env.PAGE); onTestFinished(() => device.close()); ${BODY} }, 60000);`,
    },
  },
  Playwright: {
    command: "playwright test",
    firstRun: 1,
    files: {
      "playwright.config.js": `import { findBrowser } from "button-heist/playwright";
        export default { timeout: 60000, use: { launchOptions: { executablePath: await findBrowser() } } };`,
      "till.test.js": `${IMPORTS} import { expect, test } from "button-heist/playwright";
        test("pays", async ({ page, device }) => { await page.goto(process.env.PAGE); ${BODY} });`,
    },
  },
};

test.each(Object.keys(runners))("%s's matchers follow its snapshot rules", { timeout: 240_000 }, async (name) => {
  const { command, firstRun, files } = runners[name];
  const user = createProject({});
  onTestFinished(user.remove);
  for (const [path, text] of Object.entries(files)) user.write(path, text);
  const run = (title, flags = "", env = {}) => user.run(command + flags, { env: { PAGE: slowPage(title), ...env } });
  const image = `__screens__/till.test.js/pays.375x667.${process.platform}.png`;

  expect(await run("Till", "", { CI: "1" })).toMatchObject({
    code: 1,
    output: expect.stringContaining("There is no stored image"),
  });
  expect(user.has(image)).toBe(false);
  expect(await run("Till")).toMatchObject({ code: firstRun });
  const stored = user.read(image);
  expect(await run("Checkout")).toMatchObject({
    code: 1,
    output: expect.stringMatching(/pixels differ[^]*\.diff\.png/),
  });
  expect(user.read(image)).toBe(stored);
  expect(await run("Checkout", " -u")).toMatchObject({ code: 0 });
  expect(user.read(image)).not.toBe(stored);
});
