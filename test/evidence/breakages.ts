// Ways to break the outcome of each kit flow, as edits to its app's source.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import type { Browser } from "playwright-core";
import { attach } from "../../src/devices/page/attach.ts";
import { rewrite } from "../../src/plan/rewrite.ts";
import { root } from "../support/browser.ts";
import { buildPage } from "../support/kits.ts";

export const breakages: Record<string, [from: string, to: string][]> = {
  "radix-dialog-form": [
    ["setMembers([...members, member]);", ""],
    ['say("Invite sent");', ""],
    ["    setOpen(false);", ""],
  ],
  "radix-select-in-dialog": [
    ['defaultValue="Viewer"', 'value="Viewer"'],
    ['name="copy"', "checked={false}"],
  ],
  "radix-submenu-then-confirm": [
    ["setFolder(name)", 'setFolder("Spam")'],
    ['setFolder("Bin");', ""],
    ['setFolder("Bin");', 'setFolder("Inbox");'],
  ],
  "radix-tabs-switch-slider": [
    ["step={10}", "step={20}"],
    ["onCheckedChange={setDigest}", ""],
  ],
  "radix-tooltip": [["3 GB of", "NaN GB of"]],
  "mui-autocomplete-outside-modal": [["setCustomer(next)", "setCustomer(customers[0])"]],
  "mui-form-select-slow-save": [
    ["setInvoices([...invoices, invoice]);", ""],
    ["${amount} ${currency}", "${amount} EUR"],
    ["later(() =>", "void (() =>"],
  ],
  "mui-menu-snackbar": [
    ["Exported as ${format}", "Exported as CSV"],
    ['<Alert onClose={() => setMessage("")}', "<Alert onClose={() => {}}"],
  ],
  "mui-hidden-native-inputs": [
    ["Post: next", "Post: false"],
    ["defaultValue={2}", "value={2}"],
  ],
  "shoelace-dialog-form": [
    ["in the ${room}", "in the Hall"],
    ['$("sl-dialog").hide();', ""],
  ],
  "shoelace-menu-toast": [['value="fed"', 'value="watered"']],
  "shoelace-switch-range-date": [
    ['$("sl-range").addEventListener("sl-change", showSchedule);', ""],
    ["Away until ${target.value}", "Away until undefined"],
  ],
  "virtual-far-row": [
    ["&& !shipped.includes(order.number)", ""],
    ["shipped, opened.number]", "shipped, opened.number + 1]"],
  ],
  "virtual-recycled-rows": [
    ["order.town === town", "true"],
    ["{flagged.length} flagged", "0 flagged"],
  ],
};

export async function brokenPage(page: string, [from, to]: [string, string]): Promise<string> {
  const name = page.replace(".html", page.startsWith("shoelace") ? ".js" : ".jsx");
  const source = readFileSync(join(root, "test/cases/kits", name), "utf8");
  if (!source.includes(from)) throw new Error(`${name} doesn't hold ${from}`);
  const folder = join(root, "node_modules/.cache/broken");
  const entry = join(folder, crypto.randomUUID() + extname(name));
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    entry,
    source.replace(from, () => to),
  );
  return buildPage(entry, "Broken").finally(() => rmSync(entry));
}

export async function onPage(browser: Browser, url: string, use) {
  const page = await browser.newPage();
  try {
    const device = await attach(page);
    await page.goto(url);
    return await use(device);
  } finally {
    await page.close();
  }
}

export const withoutExpectations = (plan) =>
  rewrite(plan, ({ expectation, ...rest }) => (expectation ? withoutExpectations(rest) : undefined));

/** A slow machine earns a step a longer timeout. */
export const withoutTimeouts = (source: string) => source.replaceAll(/, \{ timeout: \d+ \}/g, "");
