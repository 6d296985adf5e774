// Our MCP server beside @playwright/mcp on the same pages, and the cost of a command on a live session.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { serve } from "../test/support/serve.ts";
import { bin, envIn, ourServer, RIVAL, theirServer } from "./support/mcp.ts";
import { median, medianTime, ms, ratio, table, time } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

const ELEMENTS = 2000;

const cwd = mkdtempSync(join(tmpdir(), "heist-bench-"));
const site = await serve();
const list = site.page(pageOf(shapes.list(ELEMENTS)));
const ours = await ourServer(cwd);
const theirs = await theirServer(cwd);
const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { cwd, env: envIn(cwd) });

try {
  const rows: (string | number)[][] = [];
  const sizes = (what: string, their: number, our: number) => rows.push([what, their, our, ratio(their, our)]);
  const times = (what: string, their: number, our: number) => rows.push([what, ms(their), ms(our), ratio(their, our)]);
  sizes("Tool list, characters", theirs.toolList, ours.toolList);

  let ref = "";
  for (const shape of ["table", "form", "list"] as const) {
    const url = site.page(pageOf(shapes[shape](ELEMENTS)));
    await theirs.call("browser_navigate", { url });
    await ours.call("connect", { url });
    const [their, our] = [await theirs.call("browser_snapshot"), await ours.call("get_interface")];
    if (our.text.includes("past the limit")) throw new Error("Our snapshot left elements out.");
    sizes(`Snapshot of a ${shape}, characters`, their.text.length, our.text.length);
    sizes("  with structuredContent", their.text.length, our.text.length + our.structured);
    const [theirMs, ourMs] = [
      await medianTime(3, () => theirs.call("browser_snapshot"), 0),
      await medianTime(3, () => ours.call("get_interface"), 0),
    ];
    times("  ms", theirMs, ourMs);
    ref = /button "Add".*?\[ref=(\w+)\]/.exec((await theirs.call("browser_snapshot")).text)?.[1] ?? "";
  }

  // Their click proves nothing by itself, and is timed without the second call that would.
  let click = { text: "", structured: 0 };
  let step = click;
  const clickMs = await medianTime(
    9,
    async () => (click = await theirs.call("browser_click", { element: "Add", target: ref })),
  );
  const stepMs = await medianTime(31, async (run) => {
    step = await ours.call("perform", { step: `activate(label("Add")).expect(appeared(label("Count ${run}")))` });
  });
  times("Their click, our proved step, ms", clickMs, stepMs);
  sizes("  characters", click.text.length, step.text.length);
  sizes("  with structuredContent", click.text.length, step.text.length + step.structured);
  table(`MCP, on pages of ${ELEMENTS} elements`, ["", `@playwright/mcp ${RIVAL}`, "Button Heist", "Ratio"], rows);
  await Promise.all([ours.client.close(), theirs.client.close()]);

  const cli = (...args: string[]) => node(bin("buttonheist"), ...args);
  await cli("connect", "--url", list);
  const samples = { node: [] as number[], ping: [] as number[], activate: [] as number[] };
  // Interleaved, so that a busy moment costs each of them alike.
  for (let run = 1; run <= 21; run++) {
    samples.node.push(await time(() => node("-e", "")));
    samples.ping.push(await time(() => cli("ping")));
    samples.activate.push(
      await time(() => cli("activate", "-l", "Add", "--expect", `appeared(label("Count ${run}"))`)),
    );
  }
  const startUp = median(samples.node);
  table(
    "A command on a live session",
    ["", "ms", "Over Node's start-up"],
    Object.entries(samples).map(([name, each]) => [name, ms(median(each)), ms(median(each) - startUp)]),
  );
} finally {
  await Promise.all([ours.client.close(), theirs.client.close(), node(bin("buttonheist"), "disconnect"), site.close()]);
  rmSync(cwd, { recursive: true });
}
