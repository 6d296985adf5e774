import { mergeExpects, mergeTests, test as base, expect as baseExpect } from "@playwright/test";
import { activate, fail, heist, label, runHeist, typeText } from "button-heist";
import { attach, expect as heistExpect, test as heistTest } from "button-heist/playwright";
import { mount } from "./shared/app.js";
import { matcherTests, save } from "./shared/matchers.js";

const test = mergeTests(base.extend({ greeting: "hello" }), heistTest);
const expect = mergeExpects(
  baseExpect.extend({ toGreet: (text) => ({ pass: text === "hello", message: () => "" }) }),
  heistExpect,
);

test.beforeEach(({ page }) => page.evaluate(mount));

// A failed test costs Playwright a new worker and browser, unless the failure was announced.
matcherTests((title, body) => (/^fails: (not|toHave|never)/.test(title) ? test.fail : test)(title, body), expect);

test("merged fixtures and a plain import", async ({ greeting, page }) => {
  expect(greeting).toGreet();
  await runHeist(save);
  await expect(page.getByText("Saved copy")).toBeVisible();
});

test("fails: the test's timeout", async ({ runHeist }) => {
  const onStep = ({ title }) => void (title.includes("Drop") && test.setTimeout(1));
  await runHeist([save, activate(label("Drop"))], { onStep });
});

base("with no fixture, a secret that Playwright copies", async ({ page }) => {
  const device = await attach(page);
  await page.evaluate(mount);
  await expect(device).toFulfill(heist("save", save));
  const signIn = heist("signIn", typeText("not-the-usual-password", { into: label("Password") }));
  await expect(expect(device).toFulfill(signIn)).rejects.toThrow("Playwright copied the argument of toFulfill()");
});

base("fails: with no fixture, a failure that nothing awaits", async ({ page }) => {
  const device = await attach(page);
  void runHeist(fail("Nobody is listening"), { device });
  await page.waitForTimeout(30_000);
});

test.describe(() => {
  test.use({ allowErrors: ["Known fault"], realTime: true });

  test("a project's options reach every run", async ({ page }) => {
    await page.setContent(`<button onclick="throw Error('Known fault')">Go</button>`);
    const { job, steps } = await runHeist(activate(label("Go")));
    expect([job.realTime, steps[0].errors]).toEqual([true, ["Error: Known fault"]]);
  });
});
