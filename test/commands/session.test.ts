import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { connect } from "../../src/connect/index.ts";
import { runHeist } from "../../src/run/run.ts";
import { activate, appeared, label } from "../../src/dsl/index.ts";
import { root } from "../support/browser.ts";
import { buildKits, buildPage } from "../support/kits.ts";
import { serve } from "../support/serve.ts";
import { allEnd, CLI, COUNTER, eventually, family, LOGIN, pasted, project } from "./support.ts";

const site = await serve(
  {
    "/shop": await buildPage(join(root, "examples/shop/main.tsx"), "Shop"),
    "/counter": `${COUNTER}<input type="file" aria-label="File">`,
    "/login": LOGIN,
  },
  { folder: await buildKits() },
);
afterAll(() => site.close());
const counter = `${site.url}/counter`;

test("a shell script buys three items, and the source of its steps runs unchanged in a test", async () => {
  const { start, write, sessionFiles } = project();
  write(
    "buy.sh",
    `set -e
    buttonheist() { "${process.execPath}" "${CLI}" "$@"; }
    buttonheist connect --url ${site.url}/shop
    n=0
    for item in Milk Eggs Bread; do
      n=$((n + 1))
      buttonheist type_text --text $item --label "Search Items" --mode replace
      buttonheist activate --label $item --expect "updated(label('subtotal'), value(contains('$n item')))"
    done
    buttonheist activate --label Pay --expect 'appeared(label("Payment Complete"))'
    buttonheist disconnect`,
  );
  const { code, stdout } = await start(["buy.sh"], { program: "sh" }).done;
  expect(code, stdout).toBe(0);
  expect(sessionFiles()).toEqual([]);

  const sources = stdout
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).source ?? []);
  expect(sources).toHaveLength(7);
  const device = await connect(`${site.url}/shop`);
  await runHeist(pasted(sources), { device }).finally(() => device.close());
});

test("a session keeps the page for its own project and driver, and leaves nothing behind", async () => {
  const { cli, start, write, cwd, records, sessionFiles } = project();
  const [first, second] = await Promise.all([cli("connect", "--url", counter), cli("connect", "--url", counter)]);
  expect([first.json.app, second.json.app, records().length]).toEqual(["Counter", "Counter", 1]);
  const [{ pid, port }] = records();

  write(
    "deep/flow.ts",
    `import { activate, heist, label } from "button-heist";\nexport default heist("one", [activate(label("Add"))]);`,
  );
  const deep = { cwd: join(cwd, "deep") };
  expect((await start(["activate", "--label", "Add"], deep).done).code).toBe(0);
  expect((await start(["run_heist", "flow.ts"], deep).done).code).toBe(0);
  const device = await connect(`buttonheist://127.0.0.1:${port}`);
  await runHeist(activate(label("Add")).expect(appeared(label("Count 3"))), { device });
  expect((await device.screenshot()).subarray(1, 4).toString()).toBe("PNG");
  await device.close();
  await start(["get_screen", "--output", "screen.png"], deep).done;
  expect(readFileSync(join(deep.cwd, "screen.png")).subarray(1, 4).toString()).toBe("PNG");

  write("deep/note.txt", "hello");
  expect((await start(["perform", 'upload("note.txt", { into: label("File") })'], deep).done).code).toBe(0);

  const stranger = await start(["activate", "--label", "Add"], { env: { BUTTONHEIST_DRIVER_ID: "other" } }).done;
  expect(stranger).toMatchObject({
    code: 1,
    json: { code: "session.locked", message: expect.stringContaining(`${pid}`) },
  });
  write("another/package.json", "{}");
  expect((await start(["ping"], { cwd: join(cwd, "another") }).done).json.code).toBe("connection.not_connected");

  const waiting = start(["wait", "--label", "Never", "--timeout", "60"]);
  await eventually(async () => expect((await cli("get_session_state")).json.running).toContain("Never"));
  waiting.child.kill("SIGINT");
  expect((await cli("connect", "--url", `${site.url}:bad`)).code).toBe(1);
  expect((await cli("get_interface", "-f", "compact")).stdout).toContain("Count 3");

  const pids = family(pid);
  expect(pids.length).toBeGreaterThan(1);
  expect((await cli("disconnect")).json.disconnected).toBe(true);
  expect(sessionFiles()).toEqual([]);
  await allEnd(pids);
  expect((await cli("disconnect")).json).toEqual({ status: "ok", disconnected: false });
});

test("a killed session takes its browser along, and the next one starts clean and ends when idle", async () => {
  const { cli, start, records, sessionFiles, cwd } = project();
  await start(["connect", "--url", counter], { env: { TMPDIR: cwd } }).done;
  const pids = family(records()[0].pid);
  process.kill(records()[0].pid, "SIGKILL");
  await allEnd(pids);
  await eventually(async () => expect((await cli("ping")).json.code).toBe("connection.not_connected"));

  expect((await start(["connect", "--url", counter], { env: { BUTTONHEIST_SESSION_TIMEOUT: "0.5" } }).done).code).toBe(
    0,
  );
  await allEnd(records().flatMap(({ pid }) => family(pid)));
  expect(sessionFiles()).toEqual([]);
});

test("a session whose file is deleted ends by itself", async () => {
  const { cli, records, storage } = project();
  await cli("connect", "--url", counter);
  const pids = family(records()[0].pid);
  rmSync(storage, { recursive: true });
  await allEnd(pids);
});

test("a connect that fails says why and leaves no session", async () => {
  const { start, sessionFiles } = project();
  const { code, json } = await start(["connect", "--url", counter], { env: { BUTTONHEIST_BROWSER: "/no/such" } }).done;
  expect([code, json.code, sessionFiles()]).toEqual([1, "browser.unavailable", []]);
  expect(json.message).toContain("BUTTONHEIST_BROWSER");
  expect(
    (await start(["connect", "--url", counter], { env: { BUTTONHEIST_SESSION_TIMEOUT: "soon" } }).done).json.code,
  ).toBe("config.invalid");
});

test("json_lines answers every line, goes on after a bad one, and keeps a password out of its files", async () => {
  const { start, storage } = project();
  const { child, done } = start(["json_lines"]);
  const lines = [
    { id: 1, command: "connect", url: `${site.url}/login` },
    '{"command": "type_text", "text": hunter22}',
    "",
    { id: "x", command: "dance" },
    `"${"x".repeat(2 << 20)}"`,
    { command: "type_text", text: "hunter22", target: { label: "Password" } },
    { command: "activate", target: 'label("Log In")', expect: { type: "notification" } },
    { command: "get_session_state" },
    { command: "get_screen" },
    { command: "connect", url: `${site.url}/tanstack-virtual.html` },
    { command: "get_interface", maxScrollsPerContainer: 2 },
  ];
  child.stdin.end(
    `\ufeff${lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\r\n")}`,
  );
  const { stdout, stderr, code } = await done;
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.map(({ status }) => status).join(" ")).toBe("ok error error error ok ok ok ok ok ok");
  expect([answers[0].id, answers[2].id, code]).toEqual([1, "x", 1]);
  expect(stdout + stderr).not.toContain("hunter22");
  expect(readdirSync(storage)).toEqual(["screenshots"]);
  expect(answers.at(-1).elements.some(({ offscreen }) => offscreen)).toBe(true);
  expect(answers.at(-1).omitted).toMatchObject([{ reason: "scrollLimit" }]);
});

test("an interrupted command closes its browser", async () => {
  const { start } = project();
  let opened = false;
  site.routes["/hang"] = () => (opened = true);
  const { child, done } = start(["get_interface", "--url", `${site.url}/hang`]);
  await eventually(() => expect(opened).toBe(true));
  const pids = family(child.pid!);
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  await allEnd(pids);
});
