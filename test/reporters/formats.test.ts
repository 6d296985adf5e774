import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { JSDOM } from "jsdom";
import { afterAll, beforeAll, expect, test } from "vitest";
import * as bh from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { githubAnnotations } from "../../src/reporters/github.ts";
import { markdownReport } from "../../src/reporters/markdown.ts";
import { checkOptions, publish } from "../../src/reporters/publish.ts";
import { terminalReport } from "../../src/reporters/terminal.ts";
import { toRunnerError } from "../../src/runners/runner-errors.ts";
import { useBrowser } from "../support/browser.ts";
import { HOSTILE, receiptOf, testOf } from "./support.ts";

const {
  activate,
  appeared,
  contains,
  count,
  disappeared,
  element,
  exists,
  fail,
  focused,
  label,
  missing,
  notification,
} = bh;
const { prefix, press, role, runHeist, traits, typeText, updated, waitFor, within } = bh;

const { newPage } = useBrowser();
const folder = mkdtempSync(join(tmpdir(), "heist-report-"));
const read = (name: string) => readFileSync(join(folder, name), "utf8");
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
let report;
let printed: string;

beforeAll(async () => {
  const app = `<button onclick='out.textContent = "Saved copy"; say.textContent = "Saved"'>Save</button>
    <button onclick="out.textContent = HOSTILE; say.textContent = HOSTILE">Shout</button><p id=out>Draft</p><p id=say role=status></p>`;
  const saved = await receiptOf(app, activate(label("Save")));
  const shouted = await receiptOf(app, [activate(label("Shout")), fail("On purpose")]);
  const change = { path: "__receipts__/a.txt", state: "differs", diff: ["  ✓ save", '-     announced "Saved"'] };
  const hostile = testOf(`shouts\n${HOSTILE}`, shouted);
  hostile.attempts[0].runs[0].screenshot = PIXEL;
  const tests = [
    testOf("retries", saved, {
      file: "/project/b.test.ts",
      status: "flaky",
      attempts: [...hostile.attempts, ...testOf("", saved).attempts],
    }),
    testOf("saves", saved),
    hostile,
    testOf("drifts", saved, { status: "failed" }, { changes: [change] }),
  ];
  const errors = ["Global setup failed", HOSTILE].map((message) => toRunnerError({ message }));
  const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: process.cwd(), GITHUB_STEP_SUMMARY: join(folder, "job.md") };
  printed = await publish({ root: "/project", tests, errors }, { outputDir: folder }, env);
  report = JSON.parse(read("report.json"));
});

afterAll(() => rmSync(folder, { recursive: true }));

test("JUnit is well formed, and its counts match its cases", () => {
  const { document } = new JSDOM(read("junit.xml"), { contentType: "application/xml" }).window;
  const all = (selector) => [...document.querySelectorAll(selector)];
  expect(
    all("testsuites, testsuite").map((suite) => ["tests", "failures"].map((name) => Number(suite.getAttribute(name)))),
  ).toEqual([
    [5, 3],
    [3, 2],
    [1, 0],
    [1, 1],
  ]);
  expect(all("failure, flakyFailure").map((failure) => failure.getAttribute("type"))).toEqual([
    "explicitFailure",
    "receiptChanged",
    "explicitFailure",
    null,
  ]);
  expect(all("failure")[0].textContent).toContain("</script><img src=x onerror=alert(1)>");
});

test("Markdown leads with changed behaviour, and keeps app text in code", () => {
  const markdown = read("summary.md");
  expect(read("job.md")).toBe(markdown);
  expect(markdown.replace(/(`+)(?!`)[^]*?(?<!`)\1(?!`)/g, "CODE").split(/\n+/)).toEqual([
    "## Button Heist: 2 errors outside tests, 2 failed, 1 flaky, 1 passed, 1 receipt changed",
    "### Behaviour that changed",
    "CODE\\",
    "Receipt differs from CODE (- the file, + this run)",
    "CODE",
    "### Errors outside tests",
    "CODE",
    "CODE",
    "### Failures",
    "CODE",
    "CODE",
    "### Passed only on a retry",
    "CODE",
    "CODE",
    "",
  ]);
});

test("Markdown fits a pull request comment however much failed", () => {
  const markdown = markdownReport({ ...report, tests: Array.from({ length: 500 }, () => report.tests).flat() });
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown.match(/^… and \d+ more/gm)).toHaveLength(3);
});

test("the only workflow commands are our annotations, at the step's line", () => {
  const commands = printed.split(/[\r\n]/).filter((line) => /^\s*::|##\[/.test(line));
  expect(commands.map((line) => line.split(" ")[0])).toEqual(["::error", "::error", "::error", "::error", "::warning"]);
  const line =
    readFileSync(import.meta.filename, "utf8")
      .split("\n")
      .findIndex((text) => text.includes("On purpose")) + 1;
  expect(commands[2]).toMatch(
    new RegExp(
      `^::error file=test/reporters/formats.test.ts,line=${line},col=\\d+,title=[^:,]+::✗ fail.*Before that:%0A✓ `,
    ),
  );
});

test("the terminal gets no escapes but the colours asked for", () => {
  const plain = terminalReport(report, { color: false, verbose: true });
  expect(plain).toContain("PASS a.test.ts › saves");
  expect(plain.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(terminalReport(report, { color: false, verbose: false })).not.toContain("PASS");
  expect(terminalReport(report, { color: true, verbose: false })).toContain("\u001b[31mFAIL");
});

test("options pick the formats, and a shard has its own folder", async () => {
  const results = { root: folder, tests: [], errors: [], shard: { index: 1, count: 2 } };
  expect(await publish(results, checkOptions({ formats: ["junit"] }), {})).toBe("");
  expect(readdirSync(join(folder, "buttonheist-report/shard-1-of-2"))).toEqual(["junit.xml"]);
  expect(() => checkOptions({ formats: ["pdf"] })).toThrow(/formats\.0 must be one of terminal, html/);
  expect(() => checkOptions({ outputFolder: "a" })).toThrow('no option "outputFolder", only outputDir, formats');
  expect(() => checkOptions("a")).toThrow("it takes its options as an object");
});

async function openReport(colorScheme: "light" | "dark" = "light", width = 1280) {
  const page = await newPage({ colorScheme, viewport: { width, height: 720 } });
  const trouble: string[] = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
  const device = await attach(page);
  await page.goto(pathToFileURL(join(folder, "index.html")).href);
  return { page, trouble, run: (steps) => runHeist(steps, { device }) };
}

const link = (name: string) => element(role("link"), label(prefix(name)));
const heading = (name: string) => element(role("heading"), label(prefix(name)));
const list = (name: string) => element(role("list"), label(name));

test("the HTML report opens on the first failure, with app text as text", async () => {
  const { page, trouble, run } = await openReport();
  await run([
    waitFor(exists(heading("shouts"))),
    waitFor(exists(within(label("Why it failed"), label(contains("formats.test.ts:"))))),
    waitFor(exists(element(role("image"), label("The screen after the failure")))),
    activate(element(role("button"), label(contains('activate(label("Shout"))')))).expect(
      appeared(within(list("After"), label(contains("</script><img src=x")))),
    ),
  ]);
  expect(await page.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth))).toEqual([1]);
  expect(trouble).toEqual([]);
});

test("the HTML report works by keyboard", async () => {
  const { run } = await openReport();
  await run([
    typeText("saves", { into: label("Filter tests") }).expect(
      disappeared(link("drifts")),
      notification("Showing 1 of 4"),
    ),
    press("ArrowDown").expect(focused(link("saves"))),
    press("Enter").expect(focused(heading("saves")), exists(within(list("Focus path"), label('"Save" button')))),
    press("Tab").expect(focused(label(contains('activate(label("Save"))')))),
    press("Enter").expect(
      appeared(within(list("Before"), label('- "Draft" text'))),
      appeared(within(list("After"), label('+ "Saved copy" text'))),
      appeared(label(contains("action sent"))),
      appeared(label(contains('announced "Saved"'))),
    ),
    press("Escape").expect(focused(element(link("saves"), traits("current")))),
    typeText("", { into: label("Filter tests"), replace: true }).expect(
      count(within(role("navigation"), role("link")), 6),
    ),
    activate(label("Changed 1")).expect(missing(link("saves"))),
    activate(link("drifts")).expect(appeared(label('- announced "Saved"'))),
  ]);
});

test("the HTML report follows the system's theme until it is switched", async () => {
  const { page, run } = await openReport("dark");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(17, 19, 23)");
  await run(activate(label("Dark theme")).expect(updated(label("Dark theme"), bh.exclude(traits("pressed")))));
  expect(await background()).toBe("rgb(246, 246, 243)");
  await page.reload();
  expect(await background()).toBe("rgb(246, 246, 243)");
});

test("an annotation starts with the failure and fits GitHub's limit, however long the heist", () => {
  const failed = report.tests.find(({ status }) => status === "failed");
  const [run] = failed.attempts[0].runs;
  const steps = [...Array.from({ length: 300 }, () => run.steps[0]), run.steps[1]];
  const long = { ...failed, attempts: [{ runs: [{ ...run, steps }], changes: [], problems: [] }] };
  const message = githubAnnotations({ ...report, errors: [], tests: [long] }, "/").replace(/^::.*?::/, "");
  expect(message).toMatch(/^✗ fail\("On purpose"\)/);
  expect(message.length).toBeGreaterThan(3500);
  expect(message.length).toBeLessThan(4096);
});

test("an error that no device masked is cut to its first line, without its quoted values", () => {
  const stack = "Error\n    at run (/project/node_modules/runner/index.js:1:1)\n    at /project/a.test.ts:7:3";
  expect(toRunnerError({ message: "expected 'hunter2' to be \"x\" at /me?key=1\nhunter2", stack })).toEqual({
    message: `expected '…' to be "…" at /me?••••\nThe runner's own output has the whole error.`,
    locations: [{ file: "/project/a.test.ts", line: 7, column: 3 }],
  });
});

test("the HTML report's addresses name a test and a step, and keep the filter", async () => {
  const { page, run, trouble } = await openReport();
  const names = ["  1) [chromium] › a.test.ts:12:3 › saves @smoke (1.2s) ───", " FAIL  a.test.ts > saves"];
  for (const name of names) {
    await page.getByLabel("Filter tests").fill(name);
    expect(await page.locator("#count").textContent(), name).toBe("Showing 1 of 4");
  }
  await run([
    activate(link("Where the time went")).expect(appeared(list("The slowest steps"))),
    activate(link('activate(label("Save"))').ordinal(0)).expect(appeared(list("Before"))),
  ]);
  expect(new URL(page.url()).hash).toMatch(/^#[a-z]+-\w{8}\/activate-label-save\?q=/);
  await page.reload();
  await run([waitFor(exists(list("Before"))), typeText("", { into: label("Filter tests"), replace: true })]);
  await page.goBack();
  await run([
    waitFor(exists(heading("Where the time went"))),
    waitFor(missing(link("drifts"))),
    activate(link("Errors outside tests")).expect(appeared(label("Global setup failed"))),
  ]);
  expect(trouble).toEqual([]);
});

test("on a phone, the HTML report shows the failure first, and has a skip link", async () => {
  const { page, run } = await openReport("light", 390);
  await run([
    waitFor(bh.inView(label("Why it failed"))),
    press("Tab").expect(focused(link("Skip to the details"))),
    press("Enter").expect(focused(heading("shouts"))),
    activate(element(role("button"), label("Tests"))).expect(appeared(link("retries"))),
    activate(link("retries")).expect(appeared(label(prefix("Attempt 1"))), exists(label("Why it failed"))),
  ]);
  expect(await page.locator("main").evaluate((main) => main.scrollWidth)).toBe(390);
});
