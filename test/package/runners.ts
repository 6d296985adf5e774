// For each way to run a heist: a user's files, with a heist that passes and one that fails, and what running them has to show.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";
import { root } from "../support/browser.ts";
import type { shell } from "./install.ts";

type Shell = ReturnType<typeof shell>;

export const PAGE = `<button onclick="this.after('Saved')">Save</button>`;
export const STEP = `activate(label("Save")).expect(appeared(label("Saved")))`;
const MISS = `activate(label("Sav"))`;
const WORDS = "{ activate, appeared, label, runHeist }";
const NEAR_MISS = /near miss +"Save" button/g;

/** The app answers from a timer, and the page is emptied after each test, as Testing Library does. */
const HOOKS = `
  beforeEach(() => {
    document.body.innerHTML = "<button>Save</button>";
    document.querySelector("button")?.addEventListener("click", () => setTimeout(() => document.body.append("Saved"), 300));
  });
  afterEach(() => void (document.body.innerHTML = ""));`;

/** The test's timeout comes before the step's. The near miss shows that the run stopped before the page was emptied. */
const TIMES_OUT = `test("misses", async () => { await runHeist(${MISS}); }, 1500);`;
const WARM_UP = `test("saves", async () => { await runHeist(${STEP}); });`;

function expectReport(cwd: string) {
  const { tests } = JSON.parse(readFileSync(join(cwd, "buttonheist-report/report.json"), "utf8"));
  expect(tests.map(({ titles, status }) => `${titles}: ${status}`).sort()).toEqual(["misses: failed", "saves: passed"]);
}

export const vitest = {
  files: {
    "vitest.config.js": `export default { test: { environment: "jsdom", testTimeout: 60000 } };`,
    "save.test.ts": `import ${WORDS} from "button-heist";
      import { expect, test } from "button-heist/vitest";
      import { afterEach, beforeEach } from "vitest";
      ${HOOKS}
      test("saves", async ({ device }) => {
        const receipt = await runHeist(${STEP}, { device });
        expect(receipt).toHaveAppeared(label("Saved"));
        await expect(receipt).toMatchReceipt();
      });
      ${TIMES_OUT}`,
    "plain.test.js": `import ${WORDS} from "button-heist";
      import { afterEach, beforeEach, test } from "vitest";
      ${HOOKS} ${WARM_UP} ${TIMES_OUT}`,
  },
  async use({ cwd, attempt }: Shell) {
    const reporters = ["--reporter=default", "--reporter=button-heist/vitest/reporter"];
    // The reporter would add our setup file to the test that has to do without it.
    for (const args of [["save", ...reporters], ["plain"]]) {
      const { code, output } = await attempt("vitest", "run", ...args);
      expect({ code, output }).toEqual({ code: 1, output: expect.stringMatching(/Tests +1 failed \| 1 passed/) });
      expect(output).toMatch(/The run was stopped: Test timed out[^]*near miss +"Save" button/);
    }
    expectReport(cwd);
    expect(readdirSync(join(cwd, "__receipts__/save.test.ts"))).toEqual(["saves.txt"]);
  },
};

export const jest = {
  files: {
    "jest.config.js": `module.exports = { testEnvironment: "jsdom", testTimeout: 60000, transform: {}, globals: { buttonHeistOptions: { allowErrors: "Known" } } };`,
    "save.test.js": `const ${WORDS} = require("button-heist");
      require("button-heist/jest");
      ${HOOKS}
      test("saves", async () => {
        const receipt = await runHeist(${STEP});
        expect(receipt).toHaveAppeared(label("Saved"));
        expect(receipt).toMatchReceipt();
      });
      test("fails on an error of the app, unless the config allows it", async () => {
        jest.spyOn(console, "error").mockImplementation(() => {});
        window.addEventListener("error", (event) => event.preventDefault());
        document.body.innerHTML = "<button onclick='throw Error(this.textContent)'>Known</button><button onclick='throw Error(this.textContent)'>New</button>";
        await runHeist(activate(label("Known")));
        await expect(runHeist(activate(label("New")))).rejects.toThrow("appError");
      });
      test("drives an agent over a socket", async () => {
        const listener = await require("button-heist").listen();
        const agent = require("button-heist/agent").startAgent(listener);
        await expect(await listener.device()).toFulfill(${STEP});
        agent.stop();
        await listener.close();
      });
      ${TIMES_OUT}`,
    "plain.test.js": `const ${WORDS} = require("button-heist"); ${HOOKS} ${WARM_UP} ${TIMES_OUT}`,
    "module.mjs": `import ${WORDS} from "button-heist"; import "button-heist/jest";
      ${HOOKS} test("saves", async () => expect(await runHeist(${STEP})).toMatchReceipt());`,
    "types.ts": `import ${WORDS} from "button-heist"; import "button-heist/jest"; import { attach } from "button-heist/dom";
      import { expect as imported } from "@jest/globals";
      test("saves", async () => {
        const receipt = await runHeist(${STEP}, { device: await attach(window) });
        expect(receipt).toHaveAppeared(label("Saved"));
        imported(receipt).toHaveAnnounced("Saved");
        // @ts-expect-error The types are real, and not any.
        activate(1);
      });`,
  },
  async use({ cwd, attempt, run }: Shell) {
    const { code, output } = await attempt("jest", "--runInBand");
    expect({ code, output }).toEqual({ code: 1, output: expect.stringMatching(/Tests: +2 failed, 4 passed/) });
    expect(output.match(NEAR_MISS)).toHaveLength(2);
    expect(readdirSync(join(cwd, "__receipts__/save.test.js"))).toEqual(["saves.txt"]);
    const asModule = ["--experimental-vm-modules", "node_modules/jest/bin/jest.js", "--testMatch", "**/module.mjs"];
    expect(await run("node", ...asModule)).toContain("1 snapshot written");
  },
};

export const playwright = {
  files: {
    "playwright.config.mts": `import { findBrowser } from "button-heist/playwright";
      export default { testMatch: "*.spec.ts", timeout: 120000, reporter: [["list"], ["button-heist/playwright/reporter"]], use: { launchOptions: { executablePath: await findBrowser() } } };`,
    "save.spec.ts": `import { activate, appeared, label } from "button-heist";
      import { expect, test } from "button-heist/playwright";
      test.beforeEach(({ page }) => page.setContent(${JSON.stringify(PAGE)}));
      test("saves", async ({ runHeist }) => expect(await runHeist(${STEP})).toHaveAppeared(label("Saved")));
      test("misses", async ({ runHeist }) => void (await runHeist(${MISS}, { timeout: 1500 })));`,
  },
  async use({ cwd, attempt }: Shell) {
    const { code, output } = await attempt("playwright", "test");
    expect({ code, output }).toEqual({ code: 1, output: expect.stringMatching(/1 failed[^]*1 passed/) });
    expect(output).toMatch(NEAR_MISS);
    expectReport(cwd);
  },
};

export const commands = {
  files: {
    "page.html": PAGE,
    "save.ts": `import { activate, appeared, heist, label } from "button-heist"; const name: string = "save"; export default heist(name, [${STEP}]);`,
  },
  /** Both are started as the manual says. */
  async use({ cwd, env, run }: Shell) {
    expect(await run("npx", "--no", "--", "buttonheist", "run_heist", "save.ts", "--url", "page.html")).toContain(
      '"status":"ok"',
    );

    const config = /^\{ "mcpServers".*/m.exec(readFileSync(join(root, "docs/reference/mcp.md"), "utf8"))![0];
    const { command, args } = JSON.parse(config).mcpServers.buttonheist;
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args: [...args, "--url", "page.html"], cwd, env }));
    try {
      const passed = await client.callTool({ name: "perform", arguments: { step: STEP } });
      expect(passed.content).toMatchObject([{ text: expect.stringContaining(`✓ ${STEP}`) }]);
      const failed = await client.callTool({ name: "run_heist", arguments: { plan: MISS, timeout: 1.5 } });
      expect(failed).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(NEAR_MISS) }] });
    } finally {
      await client.close();
    }
  },
};
