// A password and a `secret(...)` go through every interface, and then all that was printed or written is searched.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { CLI, MCP, project } from "../commands/support.ts";
import { createProject } from "../runners/project.ts";
import { serve } from "../support/serve.ts";

const slow = { timeout: 400_000 };
// Every spelling of them, escaped or encoded, keeps one of these stems.
const [PASSWORD, KEY] = ['Quokka "77" <é>', "zebu&9931/x"];
const STEMS = /quokka|zebu/i;

const PAGE = `<title>Log in</title><h1>Log in</h1>
  <label>Password <input id="password" type="password"></label><label>Note <input id="note"></label>
  <button onclick="const both = password.value + ' and ' + note.value; document.title = echo.textContent = 'Wrong: ' + both;
    this.after(both.toLowerCase()); location.hash = encodeURIComponent(both)">Log In</button>
  <p id="echo" role="status"></p>`.replaceAll(/\b(password|note|echo)\./g, "document.querySelector('#$1').");
const site = await serve({ "/": PAGE });
afterAll(() => site.close());

const [password, key] = [PASSWORD, KEY].map((text) => JSON.stringify(text));
const passing = [
  `typeText(${password}, { into: label("Password"), replace: true })`,
  `typeText(secret(${key}), { into: label("Note"), replace: true })`,
  `activate(label("Log In")).expect(notification(contains(secret(${key}))))`,
];
const failing = [
  `waitFor(exists(label("Wrong: nothing")), { timeout: 300 })`,
  `typeText(${password}, { into: label("Password"), replace: true }).expect(exists(value("Other")), { timeout: 1500 })`,
  `typeText(secret(${key}), { into: label("Log In") }).expect(exists(value("Other")), { timeout: 1000 })`,
];
const refused = [
  `typeText(secret(${key}), { into: 5 })`,
  `typeText(secret(${key}) label`,
  `typeText(${password}, { int: 1 })`,
];

/** The places where a secret shows, with the text around it. Attachments are in base64. */
function leaks(outputs: Record<string, string>) {
  return Object.entries(outputs).flatMap(([place, text]) => {
    const decoded = (text.match(/[\w+/]{40,}/g) ?? []).map((run) => Buffer.from(run, "base64").toString());
    const lines = [text, ...decoded].join("\n").split(/\n|\\n/);
    return lines.flatMap((line) => {
      const at = line.search(STEMS);
      return at < 0 ? [] : `${place}: ${line.slice(Math.max(0, at - 120), at + 40)}`;
    });
  });
}

function filesIn(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== "node_modules");
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return Object.entries(filesIn(path));
      const bytes = readFileSync(path);
      return [[relative("/", path), String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes)]];
    }),
  );
}

test("the search finds a secret, plain or attached", () => {
  expect(leaks({ plain: KEY, attached: btoa(KEY.repeat(5)), masked: "••••" })).toHaveLength(2);
});

const BODY = `
  const { passing, failing } = JSON.parse(process.env.STEPS);
  const logIn = (runHeist) => runHeist(parseHeist(passing.join(";")));
  test("passes", async ({ runHeist }) => {
    const receipt = await logIn(runHeist);
    console.log(JSON.stringify(receipt), formatReceipt(receipt));
    await expect(receipt).toMatchReceipt();
  });
  const OF_ANOTHER_TEST = "okapi-5512";
  test("fails a matcher", async ({ runHeist }) => expect(await logIn(runHeist)).toHaveAnnounced("Welcome"));
  test("fails", async ({ runHeist }) => {
    await logIn(runHeist);
    for (const step of failing.slice(1)) await runHeist(parseHeist(step)).catch((error) => console.log(error, JSON.stringify(error.receipt)));
    await runHeist(parseHeist(failing[0]));
  });`;

const imports = (runner: string) =>
  `import { formatReceipt, parseHeist } from "button-heist"; import { expect, test } from "button-heist/${runner}";`;

test.for([
  {
    runner: "vitest",
    command: "vitest run --update",
    config: `export default { test: { environment: "jsdom", testTimeout: 100000, outputFile: { json: "own.json", junit: "own.xml", blob: "blob.json" },
      reporters: ["verbose", "json", "junit", "blob", ["button-heist/vitest/reporter", { verbose: true }]] } };`,
    setUp: `import { beforeEach } from "vitest"; beforeEach(() => void (document.body.innerHTML = ${JSON.stringify(PAGE)}));`,
  },
  {
    runner: "playwright",
    command: "playwright test --update-snapshots",
    config: `import { findBrowser } from "button-heist/playwright";
      export default { workers: 1, timeout: 100000, use: { launchOptions: { executablePath: await findBrowser() } },
      reporter: [["list", { printSteps: true }], ["json", { outputFile: "own.json" }], ["junit", { outputFile: "own.xml" }], ["button-heist/playwright/reporter", { verbose: true }]] };`,
    setUp: `test.beforeEach(({ page }) => page.goto("${site.url}"));`,
  },
])("the library under $runner, with all reporters", slow, async ({ runner, command, config, setUp }) => {
  const app = createProject({});
  onTestFinished(app.remove);
  app.write(`${runner}.config.js`, config);
  app.write("login.test.js", imports(runner) + setUp + BODY);
  const { output } = await app.run(command, {
    env: {
      STEPS: JSON.stringify({ passing, failing }),
      GITHUB_ACTIONS: "true",
      GITHUB_STEP_SUMMARY: join(app.dir, "job.md"),
      BUTTONHEIST_RESULTS_DIR: join(app.dir, "results"),
    },
  });
  expect(app.has("buttonheist-report/report.json"), output).toBe(true);
  const statuses = app.report().tests.map(({ status }) => status);
  expect(statuses, output).toEqual(["passed", "failed", "failed"]);
  expect(app.read("job.md") + app.list("results")).toMatch(/Wrong: [^]*\.json/);
  const files = filesIn(app.dir);
  const snapshots = Object.entries(files).filter(([path]) => path.endsWith("error-context.md"));
  expect(snapshots.filter(([, text]) => /textbox "Password".*••••/.test(text))).toHaveLength(
    runner === "vitest" ? 0 : 2,
  );
  for (const [, text] of snapshots) expect(text).not.toContain("okapi");
  if (runner === "playwright") expect(snapshots.join()).toMatch(/# Test source\n\n```ts\n> .*toHaveAnnounced.*\n```/);
  expect(leaks({ output, ...files })).toEqual([]);
});

const requests = [
  ["connect", { url: site.url }],
  ...[...passing, ...failing, ...refused].map((step) => ["perform", { step }]),
  ["run_heist", { plan: [...passing, failing[0]].join(";") }],
  ["validate_heist", { plan: passing[1] }],
  ["get_interface", { detail: "full" }],
  ["get_notifications", {}],
  ["get_session_state", {}],
  ["list_devices", {}],
] as [string, object][];

/** Sends each message when the one before has its answer, and gives all that was printed or is on disk. */
async function converse(args: string[], messages: object[]) {
  const { cwd, env } = project({ BUTTONHEIST_RESULTS_DIR: "results" });
  const child = spawn(process.execPath, args, { cwd, env });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  for (const [id, message] of messages.entries()) {
    child.stdin.write(`${JSON.stringify({ id, ...message })}\n`);
    while (!new RegExp(`"id":${id}[,}]`).test(output)) await once(child.stdout, "data");
  }
  child.stdin.end();
  await once(child, "close");
  expect(output).toContain("Wrong: ");
  return { output, ...filesIn(cwd) };
}

test("JSON lines", slow, async () => {
  const messages = requests.map(([command, args]) => ({ command, ...args }));
  expect(leaks(await converse([CLI, "json_lines"], messages))).toEqual([]);
});

test("MCP", slow, async () => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const messages = [
    { method: "initialize", params: hello },
    ...requests.map(([name, args]) => ({ method: "tools/call", params: { name, arguments: args } })),
  ].map((message) => ({ jsonrpc: "2.0", ...message }));
  expect(leaks(await converse([MCP], messages))).toEqual([]);
});

test("the command line, with its session's files and log", slow, async () => {
  const { cli, cwd } = project({ BUTTONHEIST_RESULTS_DIR: "results" });
  const outputs = {};
  const run = async (code: number, ...args: string[]) => {
    const result = await cli(...args);
    expect(result.code, result.stdout + result.stderr).toBe(code);
    Object.assign(outputs, { [`call ${Object.keys(outputs).length}`]: result.stdout + result.stderr }, filesIn(cwd));
  };
  await run(0, "connect", "--url", site.url);
  await run(1, "perform", refused[0]);
  await run(0, "type_text", "--text", PASSWORD, "--label", "Password", "--format", "human");
  await run(0, "type_text", "--text", KEY, "--secret", "--label", "Note", "--format", "compact");
  await run(2, "run_heist", "--plan", [...passing, failing[0]].join(";"), "--junit", "junit.xml", "--format", "human");
  await run(2, "perform", failing[1]);
  await run(0, "get_interface", "--detail", "full");
  await run(0, "disconnect");
  expect(leaks(outputs)).toEqual([]);
});
