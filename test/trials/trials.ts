// The trial pages are outside data. Those on other libraries run only where TRIALS_DIR names a built copy.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatReceipt, parseHeist } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";
import { root, useBrowser } from "../support/browser.ts";
import { attached, dialled } from "../support/rigs.ts";

const folder = process.env.TRIALS_DIR ?? join(root, "../shared/cases/trials");
const index = join(folder, "cases.json");

/** Runs a topic's cases through `attach(page)`, and over the socket all but those that need Playwright. `wants` overrides verdicts. */
export function testTrials(
  topic: string,
  { needPlaywright = [] as string[], wants = {} as Record<string, string> } = {},
) {
  if (!existsSync(index)) return test.skip(`the ${topic} trials, which are not on this machine`);
  const { newPage } = useBrowser();
  const cases = JSON.parse(readFileSync(index, "utf8")).filter((each) => each.topic === topic);
  const rigs = { page: attached, socket: dialled };
  describe.each(Object.entries(rigs))("%s", (name, rig) => {
    for (const each of cases.filter(({ id }) => name === "page" || !needPlaywright.includes(id))) {
      test.skipIf(!existsSync(join(folder, each.page.split(/[?#]/)[0])))(each.id, async () => {
        const { device } = await rig(await newPage(each.context), { ...each, folder });
        const receipt = await tryHeist(parseHeist(each.source), { device, ...each.options });
        const verdict = receipt.failure?.kind ?? receipt.status;
        expect([wants[each.id] ?? each.want].flat(), `${each.why}\n${formatReceipt(receipt)}\n`).toContain(verdict);
        const json = JSON.stringify(receipt);
        for (const text of each.receiptHas ?? []) expect(json).toContain(text);
        for (const text of each.receiptLacks ?? []) expect(json).not.toContain(text);
      });
    }
  });
}
