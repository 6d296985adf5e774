// What reports and fixtures cost. `--soak` instead runs the shop 50 times against its receipt files,
// with more workers than cores. `--report` measures only the report.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { runHeist, type Receipt } from "button-heist";
import { attach } from "button-heist/playwright";
import { shop } from "../examples/shop/heist.ts";
import { launchBrowser } from "../src/devices/browser.ts";
import { viewRun } from "../src/reporters/view.ts";
import { pack } from "../src/runners/transfer.ts";
import { createProject } from "../test/runners/project.ts";
import { buildPage } from "../test/support/kits.ts";
import { median, medianTime, ms, table, time } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

const RECEIPTS = 5000;
const ROUNDS = Number(process.env.ROUNDS ?? 3);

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

const LANGUAGE = `import { activate, appeared, label, runHeist } from "button-heist";
const steps = [1, 2, 3].map((count) => activate(label("Add")).expect(appeared(label("Count " + count))));`;

/** Loaded as under vitest, `attach` comes without the steps and attachments that are being measured. */
const BARE_ATTACH = `globalThis.__vitest_worker__ = {};
const { attach } = await import("button-heist/playwright");
delete globalThis.__vitest_worker__;`;

/** The same three steps in each test: bare, and with the fixture, a receipt file and the reporter. */
function suites(html: string, tests: number): Record<string, string> {
  const head = `${LANGUAGE}\nconst html = ${JSON.stringify(html)};\nfor (let n = 0; n < ${tests}; n++)`;
  const mount = `document.body.innerHTML = html.split("<script>")[0]; let clicks = 0;
    document.getElementById("add").onclick = () => (document.getElementById("count").textContent = "Count " + ++clicks);`;
  return {
    "bare.test.js": `import { test } from "vitest";\n${head} test("t " + n, async () => { ${mount} await runHeist(steps); });`,
    "full.test.js": `import { expect, test } from "button-heist/vitest";\n${head}
      test("t " + n, async ({ runHeist }) => { ${mount} expect(await runHeist(steps)).toMatchReceipt(); });`,
    "bare.spec.js": `import { test } from "@playwright/test"; ${BARE_ATTACH}\n${head}
      test("t " + n, async ({ page }) => { const device = await attach(page); await page.setContent(html); await runHeist(steps, { device }); });`,
    "full.spec.js": `import { expect, test } from "button-heist/playwright";\n${head}
      test("t " + n, async ({ page, runHeist }) => { await page.setContent(html); expect(await runHeist(steps)).toMatchReceipt(); });`,
  };
}

async function overhead(): Promise<void> {
  const project = createProject({});
  project.write(
    "playwright.config.js",
    `import { findBrowser } from "button-heist/playwright";
    export default { workers: 1, use: { launchOptions: { executablePath: await findBrowser() } } };`,
  );
  const timed = (command: string): Promise<number> =>
    time(async () => {
      const { code, output } = await project.run(command);
      if (code !== 0) throw new Error(output);
    });
  const runners = [
    [
      "vitest",
      100,
      "vitest run --environment=jsdom bare.test",
      "vitest run --environment=jsdom full.test -u --reporter=default --reporter=button-heist/vitest/reporter",
    ],
    [
      "Playwright",
      40,
      "playwright test bare.spec --reporter=dot",
      "playwright test full.spec -u --reporter=dot,button-heist/playwright/reporter",
    ],
  ] as const;
  const rows: string[][] = [];
  for (const [runner, tests, bareCommand, fullCommand] of runners) {
    for (const [name, source] of Object.entries(suites(pageOf(shapes.list(200)), tests))) project.write(name, source);
    const [bare, full]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      bare.push((await timed(bareCommand)) / tests);
      full.push((await timed(fullCommand)) / tests);
    }
    rows.push([runner, ms(median(bare)), ms(median(full)), ms(median(full) - median(bare))]);
  }
  table(
    "The runner's whole time, in ms a test",
    ["Runner", "Bare runHeist", "Fixture, file, reporter", "Added (target 20)"],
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
  await report();
  if (!process.argv.includes("--report")) await overhead();
}
