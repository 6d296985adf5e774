import { afterEach, expect, test, vi } from "vitest";
import { findBrowser, launchBrowser } from "../../src/devices/browser.ts";

afterEach(() => vi.unstubAllEnvs());

test("BUTTONHEIST_BROWSER comes first", async () => {
  vi.stubEnv("BUTTONHEIST_BROWSER", process.execPath);
  expect(await findBrowser()).toBe(process.execPath);
});

test("a BUTTONHEIST_BROWSER that names nothing is an error, not passed over", async () => {
  vi.stubEnv("BUTTONHEIST_BROWSER", "/no/such/browser");
  await expect(launchBrowser()).rejects.toThrow('BUTTONHEIST_BROWSER is "/no/such/browser"');
});
