import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { JSDOM } from "jsdom";
import { expect, onTestFinished, vi } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { listRecords } from "../../src/api/session/records.ts";
import { parseCommandLine } from "../../src/commands/cli/parse.ts";
import { printError, runCommandLine } from "../../src/commands/cli/run.ts";
import { Connection } from "../../src/commands/connection.ts";
import * as language from "../../src/dsl/index.ts";
import { root } from "../support/browser.ts";

export const CLI = join(root, "dist/src/commands/bin/buttonheist.js");
export const MCP = join(root, "dist/src/commands/bin/buttonheist-mcp.js");

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 40_000, interval: 25 });

function processes() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  const all = rows.map((row) => row.trim().split(/\s+/));
  return all.filter(([, , state]) => !state.startsWith("Z")).map(([pid, parent]) => ({ pid: +pid, parent: +parent }));
}

/** A process and its children. */
export const family = (pid: number) =>
  processes().flatMap((each) => ([each.pid, each.parent].includes(pid) ? each.pid : []));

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
    for (const pid of daemons) process.kill(pid);
    await allEnd(daemons);
    vi.unstubAllEnvs();
    rmSync(cwd, { recursive: true });
  });

  function start(args: string[], options: { env?: Record<string, string>; cwd?: string; program?: string } = {}) {
    const command = options.program ?? process.execPath;
    const child = spawn(command, options.program ? args : [CLI, ...args], {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
    });
    onTestFinished(() => void child.kill());
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    return { child, output, done: once(child, "close").then(([code]) => withJson({ ...output, code })) };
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
