import { expect, test } from "vitest";
import { bundle, useBrowser } from "../support/browser.ts";

const { newPage } = useBrowser();

// This fails if an upgrade of Playwright moves the private fields that the adapter reads.
test("the adapter reads Playwright's clock", async () => {
  const page = await newPage();
  await page.evaluate(`${await bundle("src/clock/playwright-clock.ts", "adapter")}; 0`);
  const read = () => page.evaluate("[adapter.hasPlaywrightClock(window), adapter.isPlaywrightClockPaused(window)]");
  expect(await read()).toEqual([false, false]);
  await page.clock.install({ time: 0 });
  await page.clock.resume();
  expect(await read()).toEqual([true, false]);
  await page.clock.pauseAt(60_000);
  expect(await read()).toEqual([true, true]);
  await page.evaluate(`new Promise((resolve) => adapter.replacedByPlaywright(window, "setTimeout")(resolve, 1))`);
});
