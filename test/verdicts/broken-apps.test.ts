// The kit and example apps, broken in generated ways. BREAK_SEED and BREAK_ROUNDS give other and more cases.
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { formatReceipt, parseHeist } from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { simulatedOn } from "../runtime/scripted.ts";
import { useBrowser } from "../support/browser.ts";
import { serve } from "../support/serve.ts";
import { buildBreakable, delays, dialogs, faults, handlers } from "./handlers.ts";

const seed = Number(process.env.BREAK_SEED ?? 15);
const rounds = Number(process.env.BREAK_ROUNDS ?? 1);

const { newPage } = useBrowser();
const site = await serve({ "/api": "ok" });
afterAll(() => site.close());

const variation = fc.record({
  delay: fc.constantFrom(...delays),
  ms: fc.integer({ min: 0, max: 250 }),
  dialog: fc.constantFrom(...dialogs),
  outcome: fc.nat(),
  isMisspelt: fc.boolean(),
});

describe.each(Object.entries(handlers))(`%s, seed ${seed}`, (app, handler) => {
  /** Opens the app anew with a fault, and runs the heist with this expectation. */
  async function run(fault, expected) {
    site.routes[`/${app}`] ??= await buildBreakable(handler);
    const page = await newPage();
    const device = await attach(page);
    await page.goto(`${site.url}/${app}#${encodeURIComponent(JSON.stringify(fault))}`);
    const source = `${handler.before} ${handler.action}.expect(${expected});`;
    const receipt = await simulatedOn(device)(parseHeist(source));
    await device.close();
    await page.close();
    expect(receipt.steps, formatReceipt(receipt)).toHaveLength(source.split(";").length - 1);
    return receipt;
  }

  test("passes while it works, also by the hint for a misspelt outcome", async () => {
    const outcome = handler.outcomes[1];
    const { failure } = await run({}, outcome(`label("${handler.misspelt}")`));
    expect(failure.suggestion).toBe(outcome(`label("${handler.name}")`));
    const receipt = await run({}, failure.suggestion);
    expect(receipt.status, formatReceipt(receipt)).toBe("passed");
  });

  const variations = fc.sample(variation, {
    seed: seed + app.length * 31 + app.charCodeAt(0),
    numRuns: faults.length * rounds,
  });
  const cases = variations.map((each, index) => ({ ...each, fault: faults[index % faults.length] }));

  test.each(cases)("fails when its handler $fault, $delay", async (fault) => {
    const outcome = handler.outcomes[fault.outcome % handler.outcomes.length];
    // A misspelt name gives the hint something to repair. Where it is to be absent, it would only be a wrong test.
    const isMisspelt = fault.isMisspelt && !/^(missing|count)/.test(outcome(""));
    let expected = outcome(`label("${isMisspelt ? handler.misspelt : handler.name}")`);
    while (expected) {
      const receipt = await run(fault, expected);
      const kind = fault.fault === "throws" ? "appError" : "expectationUnmet";
      expect(receipt.failure?.kind, `${JSON.stringify(fault)}\n${formatReceipt(receipt)}\n`).toBe(kind);
      expected = receipt.failure.suggestion;
    }
  });
});
