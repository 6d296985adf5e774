import { Window } from "happy-dom";
import { JSDOM } from "jsdom";
import { expect, test } from "vitest";
import { bundle, useBrowser } from "../support/browser.ts";
import { fuzz } from "./mutations.ts";

const { newPage } = useBrowser();

test("in Chromium, the patched tree equals a fresh capture after any changes", { timeout: 180_000 }, async () => {
  const page = await newPage();
  await page.setContent("<!doctype html><body>");
  await page.addScriptTag({ content: await bundle("test/reader/mutations.ts", "mutations") });
  expect(await page.evaluate(() => mutations.fuzz(window, 7, 150))).toEqual({ runs: 150 });
});

test("in jsdom too", async () => {
  const { window } = new JSDOM("<!doctype html><body>");
  expect(await fuzz(window, 7, 25)).toEqual({ runs: 25 });
  window.close();
});

test("in happy-dom too", async () => {
  const window = new Window();
  expect(await fuzz(window, 7, 25)).toEqual({ runs: 25 });
  await window.happyDOM.close();
});
