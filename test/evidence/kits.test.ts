// A seeded share of what bench/evidence.ts measures in full.
import { afterAll, expect, test } from "vitest";
import { parseHeist, refine, runHeist } from "../../src/api/index.ts";
import { useBrowser } from "../support/browser.ts";
import { breakages, brokenPage, onPage, withoutExpectations } from "./breakages.ts";
import { flows, kitFlows, serveApps, tryFlow } from "./changes.ts";

const { browser } = useBrowser();
const site = await serveApps();
afterAll(site.close);

test.each([
  ["mui-form-select-slow-save", 'appeared(label("Walk-in: 120 GBP"))'],
  ["radix-tooltip", 'appeared(element(role("tooltip"), label("3 GB of 5 GB used")))'],
])("refining %s catches its late outcome", async (id, outcome) => {
  const { page, source } = kitFlows.find((flow) => flow.id === id);
  const on = async (path, use) => onPage(await browser(), `${site.url}/${path}`, use);
  const refined = await on(page, (device) => refine(withoutExpectations(parseHeist(source)), { device }));
  expect(refined.source).toContain(outcome);
  await on(page, (device) => runHeist(parseHeist(refined.source), { device }));
  site.routes["/broken"] = await brokenPage(page, breakages[id][0]);
  await expect(on("broken", (device) => runHeist(parseHeist(refined.source), { device }))).rejects.toThrow(outcome);
});

test("the doctor repairs changes to a menu, and suggests nothing for what was removed", async () => {
  const trials = await tryFlow(
    await browser(),
    site.url,
    flows.find(({ id }) => id === "mui-menu-snackbar"),
    7,
  );
  const plain = trials.filter(({ kind }) => kind !== "moved and renamed");
  expect(plain.length).toBeGreaterThan(10);
  expect(plain.filter(({ kind, verdict }) => verdict !== (kind === "removed" ? "refused" : "right"))).toEqual([]);
});
