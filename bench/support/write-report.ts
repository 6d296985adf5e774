// A runner's main process: it is sent COUNT tests' evidence (one, on stdin, over and over) and writes the report.
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publish } from "../../src/reporters/publish.ts";
import { unpack } from "../../src/runners/transfer.ts";
import { time } from "./measure.ts";

const bytes = readFileSync(0);
const root = mkdtempSync(join(tmpdir(), "heist-bench-"));
const packed = Array.from({ length: Number(process.argv[2]) }, () => bytes.toString());

const ms = await time(() => {
  const tests = packed.map((text, index) => ({
    file: join(root, `${Math.floor(index / 20)}.test.ts`),
    titles: [`test ${index}`],
    status: "passed" as const,
    durationMs: 100,
    attempts: unpack(text),
  }));
  return publish({ root, tests, errors: [] }, {}, {});
});

const html = statSync(join(root, "buttonheist-report/index.html")).size;
rmSync(root, { recursive: true });
console.log(JSON.stringify({ ms, html, peak: process.resourceUsage().maxRSS * 1024 }));
