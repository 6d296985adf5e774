import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { agent, allEnd, COUNTER, eventually, family, project } from "../commands/support.ts";
import { findBrowser } from "../../src/devices/browser.ts";
import { serve } from "../support/serve.ts";

const STEPS = 'activate(label("Add"))';
const REFINED = 'activate(label("Add")).expect(notification("Count 1")';

test("store runs, refine one, and diagnose a failure, from the command line and MCP", async () => {
  const site = await serve({ "/": COUNTER });
  onTestFinished(site.close);
  const tools = project({ BUTTONHEIST_RESULTS_DIR: "results", BUTTONHEIST_RESULTS_MODE: "all" });
  const { cli, here, cwd, write } = tools;
  const refined = await cli("refine", "--url", site.url, "--plan", STEPS, "-o", "add.ts");
  expect(refined.json.source).toContain(REFINED);
  expect(readFileSync(join(cwd, "add.ts"), "utf8")).toBe(refined.json.source);
  const [stored] = readdirSync(join(cwd, "results/steps"));
  expect((await here("refine", `results/steps/${stored}`)).json.source).toBe(refined.json.source);
  const folders = ["--last-pass", "results", "--new-fail", "results"];
  expect((await here("doctor", ...folders)).json.code).toBe("doctor.no_pair");

  site.routes["/"] = COUNTER.replace(">Add<", ">Add one<");
  expect((await cli("run_heist", "--url", site.url, "--plan", STEPS)).code).toBe(2);
  write("results/notes.json", "[]");
  const { stdout, code } = await cli("doctor", ...folders, "--format", "human");
  expect(code).toBe(0);
  expect(stdout.replaceAll(cwd, "").replaceAll(/\d{4}-\S+-(?=passed|failed)/g, "")).toMatchInlineSnapshot(`
    "✗ activate(label("Add"))  elementNotFound

    What changed
      renamed  "Add" button → "Add one" button

    Suggestion (high confidence)
      - label("Add")
      + label("Add one")
      Its name is the old one, reworded.
      It stands in the same place, between the same neighbours.
      It has the same role.

    Repaired step
      activate(label("Add one"))

    Compared
      /results/steps/passed.json.gz
      /results/steps/failed.json.gz

    Passed over
      /results/notes.json is not a Button Heist receipt.
    "
  `);
  const foreign = await here("doctor", "--last-pass", "results/notes.json", "--new-fail", "results");
  expect(foreign).toMatchObject({ code: 1, json: { code: "receipt.foreign" } });

  const { call } = await agent(tools);
  const { isError, text, data } = await call("doctor", { lastPass: "results", newFail: "results" });
  expect([isError, `${text}\n`, data.suggestions[0].to]).toEqual([undefined, stdout, 'label("Add one")']);
  await call("connect", { url: site.url });
  const again = await call("refine", { plan: 'activate(label("Add one"))' });
  expect([again.text, again.data.source]).toEqual(
    Array(2).fill(expect.stringContaining('.expect(notification("Count 1")')),
  );
  const failed = await call("refine", { plan: 'fail("No")' });
  expect(failed).toMatchObject({ isError: true, data: { lines: failed.text.split("\n") } });
});

test("record takes --url as its own", async () => {
  const { here } = project();
  expect((await here("record")).json.message).toContain("url");
  expect((await here("record", "--url", "shop.html")).json.code).toBe("request.unreadable_file");
});

test("an output that can't be written is refused before any work is done", async () => {
  const { here } = project();
  const lines = [
    ["record", "--url", "http://127.0.0.1:1", "-o", "node_modules"],
    ["refine", "--plan", STEPS, "-o", "node_modules"],
    ["run_heist", "--plan", STEPS, "--junit", "node_modules"],
  ];
  for (const line of lines) expect((await here(...line)).json.message).toMatch(/node_modules is a folder/);
});

/** A project whose "visible" browser is headless, and lets the test in as the person. */
async function withPerson() {
  const tools = project();
  const { cwd, write, env } = tools;
  write("browser", `#!/bin/sh\nexec "${await findBrowser()}" --headless --remote-debugging-port=0 "$@"`);
  chmodSync(join(cwd, "browser"), 0o755);
  const temporary = mkdtempSync(join(tmpdir(), "heist-"));
  onTestFinished(() => rmSync(temporary, { recursive: true, maxRetries: 10 }));
  Object.assign(env, { BUTTONHEIST_BROWSER: join(cwd, "browser"), TMPDIR: temporary });
  async function person() {
    const profile = readdirSync(temporary).find((name) => name.includes("profile"))!;
    const [port] = readFileSync(join(temporary, profile, "DevToolsActivePort"), "utf8").split("\n");
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    onTestFinished(() => browser.close());
    return browser.contexts().flatMap((context) => context.pages())[0];
  }
  return { ...tools, person };
}

test("in MCP, a recording outlasts a call that the client gave up on, and ends with the server", async () => {
  const site = await serve({ "/": COUNTER });
  onTestFinished(site.close);
  const tools = await withPerson();
  const { call, client, pid } = await agent(tools);
  async function giveUp() {
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await expect(call("record", { url: site.url }, options)).rejects.toThrow(/abort/i);
  }
  await giveUp();
  const page = await tools.person();
  await page.getByText("Add").click();
  await page.getByText("Count 1").waitFor();
  await page.close();
  const { text, data } = await call("record", { url: site.url });
  expect([text, data.source]).toEqual(Array(2).fill(expect.stringContaining(STEPS)));

  await giveUp();
  const pids = family(pid);
  await client.close();
  await allEnd(pids);
});

test("Ctrl-C finishes a recording, with the usual answer", async () => {
  let loaded = false;
  const site = await serve({ "/": `${COUNTER}<script>onload = () => fetch("/loaded")</script>` });
  site.routes["/loaded"] = () => (loaded = true);
  onTestFinished(site.close);
  const { start, cwd } = await withPerson();
  const { child, done } = start(["record", "--url", site.url, "-o", "flows/new.ts"]);
  await eventually(() => expect(loaded).toBe(true));
  child.kill("SIGINT");
  const { code, json } = await done;
  expect([code, json.source]).toEqual([0, expect.stringContaining("open(")]);
  expect(readFileSync(join(cwd, "flows/new.ts"), "utf8")).toBe(json.source);
});
