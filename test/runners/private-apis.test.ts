// These fail when an upgrade moves a private part of vitest or Playwright that one of our adapters relies on.
// Playwright's `_addStep` needs its test runner, so playwright.test.ts checks that one.
import { expect, test } from "vitest";
import { currentVitestTest, isVitestWorker, pendingVitestImports } from "../../device-agent/core/vitest-worker.ts";
import { unlisted } from "../../src/devices/page/unlisted.ts";
import { useBrowser } from "../support/browser.ts";

const { newPage } = useBrowser();

test("vitest's worker names the current test", ({ task }) => {
  expect(isVitestWorker()).toBe(true);
  expect(currentVitestTest()).toBe(task);
});

test("vitest's worker lists an import from its start until its code has run", async () => {
  let finish;
  globalThis.slowModuleGate = new Promise((resolve) => (finish = resolve));
  const before = pendingVitestImports().loading.length;

  const imported = import("./samples/shared/slow-module.js");
  // The request starts within some microtasks, and its answer can't arrive until they have all run.
  for (let turn = 0; turn < 100; turn++) await Promise.resolve();
  expect(pendingVitestImports().isResolving).toBe(true);
  await expect.poll(() => pendingVitestImports().loading.length, { timeout: 30_000 }).toBe(before + 1);

  finish();
  await imported;
  expect(pendingVitestImports()).toMatchObject({ loading: { length: before }, isResolving: false });
});

test("Playwright treats an unlisted call as part of one of its own", async () => {
  const page = await newPage();
  const fail = () => page.evaluate("missingName").catch(({ message }) => message);
  // Playwright puts a call's name before its error in the same place where it lists the call in the trace.
  expect(await fail()).toMatch(/^page\.evaluate: ReferenceError/);
  expect(await (await unlisted(page))(fail)).toMatch(/^ReferenceError/);
});
