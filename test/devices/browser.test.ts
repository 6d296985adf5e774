import { chmodSync } from "node:fs";
import { join, relative } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { findBrowser, launchBrowser } from "../../src/devices/browser.ts";
import { project } from "../commands/support.ts";

afterEach(() => vi.unstubAllEnvs());

test("BUTTONHEIST_BROWSER comes first", async () => {
  vi.stubEnv("BUTTONHEIST_BROWSER", process.execPath);
  expect(await findBrowser()).toBe(process.execPath);
});

test("a BUTTONHEIST_BROWSER that names nothing is an error, not passed over", async () => {
  vi.stubEnv("BUTTONHEIST_BROWSER", "/no/such/browser");
  await expect(launchBrowser()).rejects.toThrow('BUTTONHEIST_BROWSER is "/no/such/browser"');
});

test("a browser that doesn't start is named, with its own last words", async () => {
  const { cwd, write } = project();
  const executablePath = join(cwd, "broken");
  write("broken", "#!/bin/sh\necho 'libnss3.so: no such file' >&2\nexit 127");
  chmodSync(executablePath, 0o755);
  await expect(launchBrowser({ executablePath })).rejects.toMatchObject({
    code: "browser.unavailable",
    reason: `${executablePath} didn't start: libnss3.so: no such file.`,
  });
});

test.runIf(process.platform === "linux")("a visible browser with no display says so", async () => {
  await expect(launchBrowser({ headless: false, env: {} })).rejects.toThrow("There is no display");
});

test("with no browser on the machine, it says how to get one, and then finds Playwright's", async ({ skip }) => {
  const browser = (await findBrowser())!;
  const { cwd, start, write } = project();
  const env = { PATH: "", BUTTONHEIST_BROWSER: "", PLAYWRIGHT_BROWSERS_PATH: join(cwd, "browsers") };
  write("page.html", "<title>Found</title>");
  const ping = async () => (await start(["ping", "--url", "page.html"], { env }).done).json;
  const without = await ping();
  skip(without.app === "Found", "This machine has a browser in one of the usual places.");
  expect(without).toMatchObject({ code: "browser.unavailable", next: expect.stringContaining("install chromium") });

  const where = `import("${import.meta.resolve("playwright-core")}").then(({ chromium }) => console.log(chromium.executablePath()))`;
  const own = (await start(["-e", where], { program: process.execPath, env }).done).stdout.trim();
  write(relative(cwd, own), `#!/bin/sh\nPATH="${process.env.PATH}" exec "${browser}" "$@"`);
  chmodSync(own, 0o755);
  expect((await ping()).app).toBe("Found");
});
