// Runs every case twice, with idle time skipped and in real time, and lists those whose receipts differ.
// Arguments pick cases by part of their name. TRIALS_DIR names a built copy of the trial pages.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatReceipt, HeistError, parseHeist, type Receipt, runHeist, type RunOptions } from "button-heist";
import { attach } from "button-heist/playwright";
import type { BrowserContextOptions } from "playwright-core";
import { buildKits, type Case, casesOf, fieldFolder, moreFolder } from "../test/support/kits.ts";
import { serve } from "../test/support/serve.ts";
import { browser } from "./support/chromium.ts";

interface Placed extends Case {
  readonly folder: string;
  readonly context?: BrowserContextOptions;
  readonly options?: RunOptions;
}

/** Most of a run in real time is waiting, so a few share the machine. That also keeps it busy. */
const AT_ONCE = 3;

const trials = process.env.TRIALS_DIR ?? join(import.meta.dirname, "../../shared/cases/trials");
const trialIndex = join(trials, "cases.json");
const sets: [folder: string, cases: Case[]][] = [
  [fieldFolder, casesOf("field")],
  [moreFolder, casesOf("more")],
  [await buildKits(), casesOf("kits")],
  [trials, existsSync(trialIndex) ? JSON.parse(readFileSync(trialIndex, "utf8")) : []],
];
const names = process.argv.slice(2);
const queue: Placed[] = sets
  .flatMap(([folder, cases]) => cases.map((each) => ({ ...each, folder })))
  .filter(({ folder, page }) => existsSync(join(folder, page.split(/[?#]/)[0] ?? "")))
  .filter(({ id }) => names.length === 0 || names.some((name) => id.includes(name)));
const total = queue.length;

async function receiptOf(each: Placed, url: string, realTime: boolean): Promise<Receipt> {
  const context = await browser.newContext(each.context);
  try {
    const page = await context.newPage();
    const device = await attach(page);
    await page.goto(`${url}/${each.page}`);
    return await runHeist(parseHeist(each.source), { ...each.options, device, realTime });
  } catch (error) {
    if (error instanceof HeistError) return error.receipt;
    throw error;
  } finally {
    await context.close();
  }
}

const differing = { verdicts: 0, texts: 0 };
async function compareQueued(): Promise<void> {
  for (let each = queue.shift(); each; each = queue.shift()) {
    const site = await serve({}, each);
    const [skipping, real] = [await receiptOf(each, site.url, false), await receiptOf(each, site.url, true)];
    await site.close();
    if (formatReceipt(skipping) === formatReceipt(real)) continue;
    differing[skipping.failure?.kind === real.failure?.kind ? "texts" : "verdicts"]++;
    console.log(
      `${each.id}, skipping:\n${formatReceipt(skipping)}\n${each.id}, in real time:\n${formatReceipt(real)}\n`,
    );
  }
}

await Promise.all(Array.from({ length: AT_ONCE }, compareQueued));
await browser.close();
console.log(
  `Of ${total} cases, ${differing.verdicts} differ in their verdict, and ${differing.texts} only in their text.`,
);
if (differing.verdicts + differing.texts > 0) process.exitCode = 1;
