import { activate, label, runHeist } from "button-heist";
import { expect, test } from "button-heist/vitest";
import { beforeEach, test as plain } from "vitest";
import { mount } from "./shared/app.js";
import { matcherTests, save } from "./shared/matchers.js";

beforeEach(() => mount());

// Loading the other runner for its `attach` must not take the runs away.
if (!globalThis.__vitest_browser__) await import(/* @vite-ignore */ ["button-heist", "playwright"].join("/"));

matcherTests(test, expect);

plain("a plain import", async () => {
  await runHeist(save);
});

plain("fails: a plain import, never awaited", () => {
  void runHeist(save);
});

plain("fails: the test's timeout", { timeout: 2000 }, async () => {
  await runHeist([save, activate(label("Drop"))]);
});

plain("fails: with no heist", () => {
  expect(1).toBe(2);
});

plain("passes on a retry", { retry: 1 }, async ({ task }) => {
  expect(await runHeist(save)).toHaveAnnounced(task.result.retryCount ? "Saved" : "Not yet");
});

test.concurrent.for(["Next", "Order"])("concurrent %s", async (name, { runHeist }) => {
  await Promise.resolve();
  await runHeist(activate(label(name)));
});
