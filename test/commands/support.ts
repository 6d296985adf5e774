import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { JSDOM } from "jsdom";
import { expect, onTestFinished, vi } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { listRecords } from "../../src/session/records.ts";
import { parseCommandLine } from "../../src/commands/cli/parse.ts";
import { printError, runCommandLine } from "../../src/commands/cli/run.ts";
import { Connection } from "../../src/commands/connection.ts";
import * as language from "../../src/dsl/index.ts";
import { root } from "../support/browser.ts";
import { quickBrowser } from "../support/quick-browser.ts";

export const CLI = join(root, "dist/src/commands/bin/buttonheist.js");
export const MCP = join(root, "dist/src/commands/bin/buttonheist-mcp.js");

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 40_000, interval: 25 });

function processes() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  const all = rows.map((row) => row.trim().split(/\s+/));
  return all.filter(([, , state]) => !state.startsWith("Z")).map(([pid, parent]) => ({ pid: +pid, parent: +parent }));
}

export const childrenOf = (pid: number, all = processes()) =>
  all.flatMap((each) => (each.parent === pid ? each.pid : []));

/** A process and all below it: a browser's helpers outlive it for a moment, and write to its profile. */
export const family = (pid: number, all = processes()): number[] => [
  pid,
  ...childrenOf(pid, all).flatMap((child) => family(child, all)),
];

export const allEnd = (pids: number[]) =>
  eventually(() => expect(processes().filter(({ pid }) => pids.includes(pid))).toEqual([]));

const withJson = (result: { stdout: string; stderr: string; code: number | null }) => ({
  ...result,
  json: /^\{.*\}\n$/.test(result.stdout) ? JSON.parse(result.stdout) : undefined,
});

/** An empty project with storage of its own, which this process uses too. Its sessions end with the test. */
export function project(variables: Record<string, string> = {}) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "heist-")));
  const storage = join(cwd, "storage");
  const ours = { BUTTONHEIST_STORAGE_DIR: storage, ...variables };
  const caller = { cwd, env: ours };
  vi.stubEnv("BUTTONHEIST_STORAGE_DIR", storage);
  vi.stubEnv("BUTTONHEIST_BROWSER", quickBrowser);
  const env = { ...process.env, ...ours } as Record<string, string>;

  function write(path: string, content: string | Buffer) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  write("package.json", '{ "type": "module" }');
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(root, join(cwd, "node_modules/button-heist"));

  onTestFinished(async () => {
    const daemons = listRecords(caller).flatMap(({ pid }) => (pid === process.pid ? [] : pid));
    const pids = daemons.flatMap((pid) => family(pid));
    // One may be ending by itself just now, which `process.kill` would throw for.
    if (daemons.length > 0) spawnSync("sh", ["-c", `kill ${daemons.join(" ")}`]);
    if (pids.length > 0) await allEnd(pids);
    vi.unstubAllEnvs();
    rmSync(cwd, { recursive: true });
  });

  function start(args: string[], options: { env?: Record<string, string>; cwd?: string; program?: string } = {}) {
    const command = options.program ?? process.execPath;
    const child = spawn(command, options.program ? args : [CLI, ...args], {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
    });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    const done = once(child, "close").then(([code]) => withJson({ ...output, code }));
    onTestFinished(async () => {
      child.kill();
      await done;
    });
    return { child, output, done };
  }

  return {
    cwd,
    env,
    caller,
    storage,
    write,
    start,
    records: () => listRecords(caller),
    sessionFiles: () => readdirSync(join(storage, "sessions")),
    /** The real program, in a process of its own. */
    cli: (...args: string[]) => start(args).done,
    /** The same command line, in this process, which is quicker. */
    async here(...argv: string[]) {
      let connection: Connection | undefined;
      const run = async () => {
        const line = parseCommandLine(argv);
        if (line.kind === "help") return { stdout: line.text, stderr: "", exitCode: 0 };
        if (line.kind !== "command") throw new Error("This needs a process.");
        connection = new Connection({ wanted: line.shared });
        return runCommandLine(line, { caller, connection, signal: new AbortController().signal, progress() {} }, false);
      };
      const { exitCode, ...printed } = await run().catch((error) => printError(error, argv, false));
      await connection?.close();
      return withJson({ ...printed, code: exitCode });
    },
  };
}

/** The official MCP client, on a server of its own in a project. */
export async function agent({ cwd, env }: ReturnType<typeof project>) {
  const client = new Client({ name: "test", version: "1" });
  const transport = new StdioClientTransport({ command: process.execPath, args: [MCP], cwd, env });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function call(name: string, args = {}, options = {}) {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    return { ...result, text: result.content[0].text, data: result.structuredContent };
  }
  return { client, call, pid: transport.pid! };
}

export async function domDevice(html: string) {
  const { window } = new JSDOM(`<!doctype html>${html}`, { runScripts: "dangerously", pretendToBeVisual: true });
  const device = await attach(window);
  onTestFinished(async () => {
    await device.close();
    window.close();
  });
  return { device, window };
}

/** Steps as a test has them once they are pasted in: run as JavaScript, not parsed by us. */
export const pasted = (sources: string[]) =>
  new Function(...Object.keys(language), `return [${sources.join(",\n")}];`)(...Object.values(language));

export const COUNTER = `<title>Counter</title><h1>Counter</h1>
  <button onclick="count.textContent = 'Count ' + ++window.clicks">Add</button>
  <p id="count" role="status">Count 0</p><script>window.clicks = 0</script>`;

export const LOGIN = `<title>Log in</title><h1>Log in</h1>
  <label>Name <input></label><label>Password <input id="password" type="password"></label>
  <button onclick="echo.textContent = 'Wrong: ' + password.value; document.title = password.value">Log In</button>
  <p id="echo" role="status"></p>`;
