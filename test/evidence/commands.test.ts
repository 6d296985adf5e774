import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mcpCommands } from "../../src/commands/mcp/tools.ts";
import { COUNTER, project } from "../commands/support.ts";
import { serve } from "../support/serve.ts";

const STEPS = 'activate(label("Add"))';
const REFINED = 'activate(label("Add")).expect(notification("Count 1")';

test("store runs, refine one, and diagnose a failure, from the command line", async () => {
  const site = await serve({ "/": COUNTER });
  onTestFinished(site.close);
  const { cli, here, cwd, write } = project({ BUTTONHEIST_RESULTS_DIR: "results", BUTTONHEIST_RESULTS_MODE: "all" });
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
});

test("record takes --url as its own", async () => {
  const { here } = project();
  expect((await here("record")).json.message).toContain("url");
  expect((await here("record", "--url", "shop")).json.message).toBe("record needs an http, https or file URL.");
});

test("MCP has all three", () => {
  expect(mcpCommands.map(({ name }) => name)).toEqual(expect.arrayContaining(["refine", "record", "doctor"]));
});
