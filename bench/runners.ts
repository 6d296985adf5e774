// What reports and fixtures cost. `--soak` instead runs the shop 50 times against its receipt files,
// with more workers than cores. `--report` and `--overhead` each measure only that.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runHeist, type Receipt } from "button-heist";
import { attach } from "button-heist/playwright";
import { shop } from "../examples/shop/heist.ts";
import { launchBrowser } from "../src/devices/browser.ts";
import { viewRun } from "../src/reporters/view.ts";
import { pack } from "../src/runners/transfer.ts";
import { createProject } from "../test/runners/project.ts";
import { buildPage } from "../test/support/kits.ts";
import { median, medianTime, ms, table } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

const RECEIPTS = 5000;
const ROUNDS = Number(process.env.ROUNDS ?? 80);

async function shopReceipt(): Promise<Receipt> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.setContent(
      await buildPage(fileURLToPath(new URL("../examples/shop/main.tsx", import.meta.url)), "Shop"),
    );
    return await runHeist(shop, { device: await attach(page) });
  } finally {
    await browser.close();
  }
}

async function report(): Promise<void> {
  const receipt = await shopReceipt();
  const condense = (): string => pack({ runs: [viewRun(receipt, () => undefined)], changes: [], problems: [] });
  const condensing = await medianTime(100, condense);
  const args = [
    "--import",
    "tsx",
    fileURLToPath(new URL("support/write-report.ts", import.meta.url)),
    String(RECEIPTS),
  ];
  const written = JSON.parse(execFileSync(process.execPath, args, { input: condense(), encoding: "utf8" }));
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);
  table(
    `${RECEIPTS} receipts of the shop's checkout (10 steps), in every format`,
    ["In a worker, ms each", "Reporter, s (target 5)", "Peak MB (target 500)", "HTML MB"],
    [[ms(condensing), (written.ms / 1000).toFixed(2), megabytes(written.peak), megabytes(written.html)]],
  );
}

/**
 * Each kind of test, in turns in one worker, so that whatever slows the machine slows all alike. `bare` is a
 * second copy of the package, which our fixtures don't follow.
 */
function suite(runner: "vitest" | "playwright", tests: Record<string, string>): string {
  return `import * as full from "button-heist";
    import { expect, test } from "button-heist/${runner}";
    import { test as plain } from "${runner === "vitest" ? "vitest" : "@playwright/test"}";
    import * as bare from "./node_modules/bare/dist/src/api/index.js";
    const html = ${JSON.stringify(pageOf(shapes.list(200)))};
    const steps = ({ activate, appeared, label }) =>
      [1, 2, 3].map((count) => activate(label("Add")).expect(appeared(label("Count " + count))));
    ${runner === "vitest" ? MOUNT : BARE_ATTACH}
    const kinds = [${Object.entries(tests).map(([kind, test]) => `(n) => ${test.replace("TITLE", `"${kind} " + n`)}`)}];
    for (let n = 0; n < ${ROUNDS}; n++) for (const turn in kinds) kinds[(n + Number(turn)) % kinds.length](n);`;
}

const MOUNT = `function mount(clicks = 0) {
  document.body.innerHTML = html.split("<script>")[0];
  document.getElementById("add").onclick = () => (document.getElementById("count").textContent = "Count " + ++clicks);
}`;

/** Loaded as under vitest, `attach` comes without the steps and attachments that are being measured. */
const BARE_ATTACH = `globalThis.__vitest_worker__ = {};
  const { attach } = await import("./node_modules/bare/dist/src/runners/playwright/index.js");
  delete globalThis.__vitest_worker__;`;

/** A reporter for both runners. Playwright's own durations are rounded, and leave out some of a test's work. */
const STOPWATCH = `export default class {
  onTestBegin() { this.began = performance.now(); }
  onTestEnd({ title }) { console.log("took " + title + " " + (performance.now() - this.began)); }
  onTestCaseResult(test) { console.log("took " + test.name + " " + test.diagnostic().duration); }
}`;

const FILES = {
  "stopwatch.js": STOPWATCH,
  "playwright.config.js": `import { findBrowser } from "button-heist/playwright";
    export default { workers: 1, use: { launchOptions: { executablePath: await findBrowser() } } };`,
  "cost.test.js": suite("vitest", {
    plain: `plain(TITLE, () => mount())`,
    idle: `test(TITLE, ({ device }) => mount())`,
    bare: `plain(TITLE, async () => { mount(); await bare.runHeist(steps(bare)); })`,
    full: `test(TITLE, async ({ runHeist }) => { mount(); expect(await runHeist(steps(full))).toMatchReceipt(); })`,
  }),
  "cost.spec.js": suite("playwright", {
    plain: `plain(TITLE, ({ page }) => page.setContent(html))`,
    idle: `test(TITLE, ({ page }) => page.setContent(html))`,
    bare: `plain(TITLE, async ({ page }) => {
      const device = await attach(page); await page.setContent(html); await bare.runHeist(steps(bare), { device }); })`,
    full: `test(TITLE, async ({ page, runHeist }) => {
      await page.setContent(html); expect(await runHeist(steps(full))).toMatchReceipt(); })`,
  }),
};

/** The median of each round's difference, and its 95% confidence interval by the sign test. */
function added(base: readonly number[], other: readonly number[]): string[] {
  const gaps = other.map((time, round) => time - (base[round] ?? NaN)).sort((a, b) => a - b);
  const outside = Math.max(0, Math.floor(gaps.length / 2 - 0.98 * Math.sqrt(gaps.length)) - 1);
  const interval = [gaps.at(outside), gaps.at(-1 - outside)].map((gap) => gap?.toFixed(1)).join(" to ");
  return [ms(median(base)), median(gaps).toFixed(1), interval];
}

async function overhead(): Promise<void> {
  const project = createProject({});
  cpSync(join(project.dir, "node_modules/button-heist"), join(project.dir, "node_modules/bare"), { recursive: true });
  for (const [name, source] of Object.entries(FILES)) project.write(name, source);
  const commands = {
    vitest:
      "vitest run cost.test -u --environment=jsdom --reporter=./stopwatch.js --reporter=button-heist/vitest/reporter",
    Playwright: "playwright test cost.spec -u --reporter=./stopwatch.js,button-heist/playwright/reporter",
  };
  const rows: string[][] = [];
  for (const [runner, command] of Object.entries(commands)) {
    const { code, output } = await project.run(command);
    if (code !== 0) throw new Error(output);
    const times = (kind: string): number[] =>
      Array.from(output.matchAll(new RegExp(`took ${kind} \\d+ ([\\d.]+)`, "g")), ([, took]) => Number(took));
    rows.push(
      [runner, "Fixtures, steps and a receipt file", "attach and runHeist", ...added(times("bare"), times("full"))],
      [runner, "The agent, in a test with no heist", "No Button Heist", ...added(times("plain"), times("idle"))],
    );
  }
  table(
    `What is added to a test, in ms, over ${ROUNDS} rounds (target 20).`,
    ["Runner", "Adding", "To", "Before", "Added", "95% interval"],
    rows,
  );
  project.remove();
}

async function soak(): Promise<void> {
  const project = createProject({
    "tsconfig.json": "tsconfig.json",
    "examples/shop": "examples/shop",
    "examples/playwright": "examples/playwright",
  });
  const command = `playwright test --repeat-each=50 --workers=${availableParallelism() * 2} --reporter=dot --grep=out`;
  const { code, output } = await project.run(command, { cwd: "examples/playwright", env: { CI: "true" } });
  console.log(output);
  process.exitCode = code === 0 ? 0 : 1;
  project.remove();
}

if (process.argv.includes("--soak")) await soak();
else {
  if (!process.argv.includes("--overhead")) await report();
  if (!process.argv.includes("--report")) await overhead();
}
