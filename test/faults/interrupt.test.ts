// A runner is stopped in the middle of a heist.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { allEnd } from "../commands/support.ts";
import { createProject, INHERITED } from "../runners/project.ts";
import { serve } from "../support/serve.ts";

function descendantsOf(pid: number): number[] {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  const rows = table.map((row) => row.trim().split(/\s+/).map(Number));
  const found = [pid];
  for (const parent of found) for (const [child, of] of rows) if (of === parent) found.push(child);
  return found;
}

const HEIST = `runHeist(parseHeist('activate(label("Pay")); waitFor(exists(label("Paid")), { timeout: 55000 })'))`;

const runners = {
  playwright: {
    args: ["test"],
    config: `import { findBrowser } from "button-heist/playwright";
      export default { timeout: 0, reporter: "button-heist/playwright/reporter", use: { launchOptions: { executablePath: await findBrowser() } } };`,
    body: (url: string) => `async ({ page, runHeist }) => { await page.goto("${url}"); await ${HEIST}; }`,
  },
  vitest: {
    args: ["run"],
    config: `export default { test: { environment: "jsdom", testTimeout: 0, reporters: ["button-heist/vitest/reporter"] } };`,
    body: (url: string) => `async ({ runHeist }) => {
      document.body.innerHTML = "<button>Pay</button>";
      document.body.onclick = () => fetch("${url}/pay");
      await ${HEIST}; }`,
  },
};

test.for(["playwright", "vitest"] as const)(
  "Ctrl-C in %s repeats nothing, and leaves no process and no part of a file",
  { timeout: 200_000 },
  async (name) => {
    let payments = 0;
    const site = await serve({
      "/": `<button onclick="fetch('/pay')">Pay</button>`,
      "/pay": (_request, response) => response.end(String(++payments)),
    });
    const app = createProject({});
    onTestFinished(() => site.close().then(app.remove));
    const { args, config, body } = runners[name];
    app.write(`${name}.config.js`, config);
    const imports = `import { parseHeist } from "button-heist"; import { test } from "button-heist/${name}";`;
    app.write("pay.test.js", `${imports} test("pays", ${body(site.url)});`);

    const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !INHERITED.test(key)));
    const child = spawn(join(app.dir, "node_modules/.bin", name), args, {
      cwd: app.dir,
      env,
      detached: true,
      stdio: "ignore",
    });
    onTestFinished(() => void child.kill());
    const ended = once(child, "exit");
    await expect.poll(() => payments, { timeout: 150_000 }).toBe(1);
    const started = descendantsOf(child.pid!);
    // A terminal signals the whole group.
    process.kill(-child.pid!, "SIGINT");

    expect((await ended)[0]).not.toBe(0);
    await allEnd(started);
    expect(payments).toBe(1);
    const written = app.has("buttonheist-report") ? app.list("buttonheist-report") : [];
    if (name === "vitest") return expect(written).toEqual([]);
    expect(written).toEqual(["index.html", "junit.xml", "report.json", "summary.md"]);
    expect(app.read("buttonheist-report/junit.xml")).toMatch(/<\/testsuites>\s*$/);
    expect(app.report().tests.filter(({ status }) => status === "passed")).toEqual([]);
  },
);
