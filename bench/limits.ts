// CPU time and memory at a usual size and at ten times that, from the first capture to the reports' view of a run;
// then input past each limit. Each row is a process of its own, whose heap is capped.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { parseHeist } from "../src/dsl/index.ts";
import { MAX_RECEIPT_BYTES, readReceipt } from "../src/receipts/read.ts";
import { MAX_NODES } from "../src/runtime/device.ts";
import { MAX_ITEMS, MAX_MESSAGE_BYTES, readFromAgent } from "../src/wire/schema.ts";
import { play, scenes, shapes } from "../test/faults/large.ts";
import { ms, ratio, table } from "./support/measure.ts";

const HEAP_MB = 512;
const USUAL = 2000;

type Scene = keyof typeof scenes;

/** Each makes its input, and gives the call that refuses it. */
const refusals: Record<string, (folder: string) => () => unknown> = {
  "A message's bytes": () => readFromAgent.bind(null, " ".repeat(MAX_MESSAGE_BYTES + 1)),
  "A message's items": () => readFromAgent.bind(null, `[{"type":"patch","remove":[${"1,".repeat(MAX_ITEMS)}1]}]`),
  "An interface": () => {
    const nodes = shapes.twins(MAX_NODES);
    return async () => Promise.reject(new Error((await play("arrive", nodes)).device.lost));
  },
  Depth: () => play.bind(null, "arrive", shapes.nested(USUAL * 10)),
  Source: () => parseHeist.bind(null, 'press("a");'.repeat(1e6)),
  "A zipped receipt": (folder) => {
    writeFileSync(join(folder, "large.json.gz"), gzipSync(Buffer.alloc(MAX_RECEIPT_BYTES + 1, " ")));
    return () => readReceipt(join(folder, "large.json.gz"));
  },
};

async function measure(work: () => unknown): Promise<{ cpu: number; mb: number; refusal?: string }> {
  const [before, rss] = [process.cpuUsage(), process.memoryUsage.rss()];
  const refusal = await Promise.resolve()
    .then(work)
    .then(
      () => undefined,
      (error: Error) => error.message,
    );
  const mb = Math.max(0, process.resourceUsage().maxRSS / 1024 - rss / 2 ** 20);
  return { cpu: process.cpuUsage(before).user / 1000, mb, refusal };
}

async function row(name: string): Promise<string[]> {
  if (name in refusals) {
    const folder = mkdtempSync(join(tmpdir(), "limits-"));
    const { cpu, refusal } = await measure(refusals[name](folder));
    rmSync(folder, { recursive: true });
    if (!refusal) throw new Error(`${name} was not refused.`);
    return [name, ms(cpu), refusal.slice(0, 90)];
  }
  const at = (size: number) => measure(() => play(name as Scene, shapes.siblings(size)));
  const [, usual, large] = [await at(USUAL), await at(USUAL), await at(USUAL * 10)];
  if (large.refusal) throw new Error(large.refusal);
  return [name, ms(usual.cpu), ms(large.cpu), ratio(large.cpu, usual.cpu), large.mb.toFixed(0)];
}

function inChild(name: string): string[] {
  const args = [...process.execArgv, `--max-old-space-size=${HEAP_MB}`, fileURLToPath(import.meta.url), name];
  const { stdout, status } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) throw new Error(`"${name}" failed.`);
  return JSON.parse(stdout) as string[];
}

if (process.argv[2]) console.log(JSON.stringify(await row(process.argv[2])));
else {
  // Rows that arrive one by one cost their matches each time, as docs/reference/limits.md says.
  const linear = Object.keys(scenes).filter((name) => name !== "arrive one by one");
  const columns = ["Rows that", `${USUAL}: ms`, `${USUAL * 10}: ms`, "Ratio", `${USUAL * 10}: MB`];
  table("Ten times the rows", columns, linear.map(inChild));
  table(`Past a limit, in a heap of ${HEAP_MB} MB`, ["Limit", "ms", "Refusal"], Object.keys(refusals).map(inChild));
}
