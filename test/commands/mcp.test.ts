import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { connect } from "../../src/connect/index.ts";
import { runHeist } from "../../src/run/run.ts";
import { root } from "../support/browser.ts";
import { buildPage } from "../support/kits.ts";
import { serve } from "../support/serve.ts";
import { agent, allEnd, childrenOf, COUNTER, eventually, family, MCP, pasted, project } from "./support.ts";

const MENU = `<nav aria-label="Main"><a href="/one">First</a> <a href="/two">Second</a></nav>`;

const site = await serve({
  "/shop": await buildPage(join(root, "examples/shop/main.tsx"), "Shop"),
  "/counter": COUNTER,
  "/one": `<title>One</title>${MENU}<h1>One</h1>`,
  "/two": `<title>Two</title>${MENU}<h1>Two</h1><ul><li>Fig <button>Add</button><li>Date <button>Add</button></ul>`,
  "/api/save": (_, response) => response.writeHead(500).end(),
  "/faulty": `<title>Faulty</title><link rel="icon" href="data:,"><label>Password <input id="key" type="password"></label>
    <button onclick="fetch('/api/save', { method: 'POST' }).then(() => console.error('Not saved', key.value))">Save</button>
    <script>missingAtStart()</script>`,
  "/long": Array.from({ length: 300 }, (_, at) => `<button>Button ${at}</button>`).join(""),
});
afterAll(() => site.close());

test("the official client buys three items, and the source of its steps runs unchanged in a test", async () => {
  const { client, call, pid } = await agent(project());
  expect(client.getInstructions()).toContain("activate(label(");
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("perform");
  const connected = await call("connect", { url: `${site.url}/shop` });
  for (const form of [connected.text, connected.data.tree]) expect(form).toContain('"Milk" button');

  const steps = ["Milk", "Eggs", "Bread"].map(
    (item, at) => `activate(label('${item}')).expect(updated(label("subtotal"), value(contains("${at + 1} item"))))`,
  );
  const sources = [];
  for (const step of [...steps, 'activate(label("Pay")).expect(screenChanged("Payment Complete"))']) {
    const { isError, text, data } = await call("perform", { step });
    expect(isError, text).toBeUndefined();
    expect(text).not.toMatch(/…\d+ more/);
    sources.push(data.source);
  }

  const { text: tree, data: brief } = await call("get_interface");
  expect(brief.tree).toBe(tree);

  const shot = await call("get_screen");
  expect([shot.content.length, readFileSync(shot.data.path).subarray(1, 4).toString()]).toEqual([1, "PNG"]);
  const inline = await call("get_screen", { inlineData: true });
  expect(inline.content[1]).toMatchObject({ type: "image", mimeType: "image/png" });
  // A client that prefers structuredContent would show a model no image.
  expect(inline.data).toBeUndefined();

  const pids = family(pid);
  await client.close();
  await allEnd(pids);

  const device = await connect(`${site.url}/shop`);
  await runHeist(pasted(sources), { device }).finally(() => device.close());
});

test("failures are flagged, a cancelled call frees the app, and a lost browser is reopened on the next call", async () => {
  const { call, pid } = await agent(project());
  await call("connect", { url: `${site.url}/counter` });
  const failed = await call("run_heist", { plan: 'activate(label("Add")); fail("Enough")' });
  expect(failed).toMatchObject({ isError: true, data: { status: "failed", failure: { kind: "explicitFailure" } } });

  const cancel = new AbortController();
  const waiting = call(
    "perform",
    { step: 'waitFor(exists(label("Never")), { timeout: 60000 })' },
    { signal: cancel.signal, onprogress: () => cancel.abort() },
  );
  await expect(waiting).rejects.toThrow(/abort/i);
  expect((await call("get_interface")).text).toContain("Count 1");

  // The browser leads its own process group, which may start with a shell script.
  for (const browser of childrenOf(pid)) process.kill(-browser, "SIGKILL");
  await eventually(async () => expect((await call("get_session_state")).data.connected).toBe(false));
  expect((await call("get_interface")).text).toMatch(/^Reconnected to .* earlier state is gone[^]*Count 0/);

  // A long tree is sent once. A client that prefers structuredContent must find none, or it would show no tree.
  await call("connect", { url: `${site.url}/long` });
  const long = await call("get_interface");
  expect([long.text, long.data]).toEqual([expect.stringContaining('"Button 299" button'), undefined]);
});

test("a new screen comes with its targets and without what was shown before", async () => {
  const { call } = await agent(project());
  await call("connect", { url: `${site.url}/one` });
  const { text, data } = await call("perform", { step: 'activate(label("Second"))' });
  expect(text).toMatchInlineSnapshot(`
    "✓ activate(label("Second"))
    screen changed: One → Two
    Screen "Two". ^ is the target above, with this row's text.
    "Main" navigation (as before)
    "Two" header
    list
     - "Fig" | "Add" button → within(container(role("listitem"), having(label("Fig"))), label("Add"))
     - "Date" | "Add" button ^"
  `);
  expect(text).toContain(data.tree);
});

test("each reply tells of the errors and failed requests since the last one", async () => {
  const { call } = await agent(project());
  const connected = await call("connect", { url: `${site.url}/faulty` });
  expect(connected.text).toMatch(/^! uncaught: .*missingAtStart is not defined/m);
  const saved = await call("run_heist", {
    plan: 'typeText("hunter2-key", { into: label("Password") }); activate(label("Save"))',
  });
  expect(saved.isError).toBeUndefined();
  expect(saved.data.appErrors).toEqual([
    expect.stringMatching(/^! request failed: POST .*\/api\/save: 500/),
    expect.stringMatching(/^! console\.error: Not saved •+$/),
  ]);
  for (const line of saved.data.appErrors) expect(saved.text).toContain(line);
  expect((await call("get_interface")).text).not.toContain("!");
});

test("the Apple tools are listed only where they can be used", async () => {
  const namesIn = async (variables) => {
    // With nothing on the path there is no xcrun, on a Mac too.
    const { client } = await agent(project({ PATH: "", ...variables }));
    return (await client.listTools()).tools.map(({ name }) => name);
  };
  expect(await namesIn({})).not.toContain("app_launch");
  expect(await namesIn({ BUTTONHEIST_DEVICE: `controlkit://${new URL(site.url).host}` })).toContain("app_launch");
});

test("it runs no code, and refuses with a code and a next step", async () => {
  const tools = project();
  tools.write("flow.ts", 'import fs from "node:fs";\nfs.writeFileSync("ran", "");');
  const { call } = await agent(tools);
  const calls = [
    ["run_heist", { path: "flow.ts" }],
    ["validate_heist", { path: "flow.ts" }],
    ["perform", { step: "process.exit(1)" }],
    ["perform", {}],
    ["get_screen", { output: "package.json" }],
    ["get_interface", {}],
    ["activate", {}],
  ] as const;
  for (const [name, args] of calls) {
    expect(await call(name, args)).toMatchObject({
      isError: true,
      data: { code: expect.any(String), next: expect.any(String) },
    });
  }
  expect(existsSync(join(tools.cwd, "ran"))).toBe(false);
});

test("when its input closes, the server closes its browser and exits with no signal", async () => {
  const { start } = project();
  const { child, output, done } = start([MCP, "--url", `${site.url}/counter`], { program: process.execPath });
  child.stdin.write(
    `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "get_interface" } })}\n`,
  );
  await eventually(() => expect(output.stdout).toContain("Count 0"));
  const pids = family(child.pid!);
  child.stdin.end();
  expect((await done).code).toBe(0);
  await allEnd(pids);
});
