import { appendFile, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import picocolors from "picocolors";
import * as z from "zod/mini";
import { githubAnnotations } from "./github.ts";
import { htmlReport } from "./html/page.ts";
import { quote } from "./inert.ts";
import { jsonReport } from "./json.ts";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import { REPORT_VERSION, type Report, type RunnerError, type TestReport } from "./model.ts";
import { terminalReport } from "./terminal.ts";

const FORMATS = ["terminal", "html", "json", "junit", "markdown", "github"] as const;

export type Format = (typeof FORMATS)[number];

export interface ReporterOptions {
  /** From the project's root. Default: `buttonheist-report`. */
  readonly outputDir?: string;
  /** Default: all of them, with `github` only under GitHub Actions. */
  readonly formats?: readonly Format[];
  /** Also prints the receipts of tests that passed. */
  readonly verbose?: boolean;
}

/** What a runner knows at the end of a run. */
export interface Results {
  readonly root: string;
  readonly tests: readonly TestReport[];
  readonly errors: readonly RunnerError[];
  readonly shard?: { readonly index: number; readonly count: number };
}

const FILES = {
  html: ["index.html", htmlReport],
  json: ["report.json", jsonReport],
  junit: ["junit.xml", junitReport],
  markdown: ["summary.md", markdownReport],
} as const satisfies Partial<Record<Format, readonly [string, (report: Report) => Iterable<string>]>>;

const optionShapes = {
  outputDir: z.optional(z.string({ error: "must be a path" }).check(z.minLength(1, "must be a path"))),
  formats: z.optional(
    z.array(z.enum(FORMATS, { error: `must be one of ${FORMATS.join(", ")}` }), { error: "must be a list" }),
  ),
  verbose: z.optional(z.boolean({ error: "must be true or false" })),
};

const optionsSchema = z.strictObject(optionShapes, { error: "takes its options as an object" });

export function checkOptions(options: unknown): ReporterOptions {
  const result = optionsSchema.safeParse(options ?? {});
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) =>
    issue.code === "unrecognized_keys"
      ? `there is no option ${issue.keys.map(quote).join(" or ")}, only ${Object.keys(optionShapes).join(", ")}`
      : `${issue.path.join(".") || "it"} ${issue.message}`,
  );
  throw new TypeError(`Button Heist's reporter: ${faults.join("; ")}.`);
}

/** Makes paths relative, and sorts the tests by file and line, so that the order doesn't depend on workers or shards. */
function toReport({ root, tests, errors }: Results): Report {
  const compare = (a = "", b = ""): number => Number(a > b) - Number(a < b);
  const projects = new Set(tests.map(({ project }) => project));
  const ordered = tests
    .map((test) => ({
      ...test,
      project: projects.size > 1 ? test.project : undefined,
      file: relative(root, test.file).replaceAll("\\", "/"),
    }))
    .sort((a, b) => compare(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0) || compare(a.project, b.project));
  return { version: REPORT_VERSION, root, tests: ordered, errors };
}

/** Joins small pieces, so that a file takes a few large writes. */
function* batched(pieces: Iterable<string>): Generator<string> {
  let batch = "";
  for (const piece of typeof pieces === "string" ? [pieces] : pieces) {
    batch += piece;
    if (batch.length < 1 << 18) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

/** Writes the report in each format, and gives what to print. */
export async function publish(results: Results, options: ReporterOptions, env = process.env): Promise<string> {
  const report = toReport(results);
  const formats = options.formats ?? FORMATS.filter((format) => format !== "github" || env.GITHUB_ACTIONS === "true");
  // Each shard has its own folder, since several may run on one machine.
  const shard = results.shard ? `shard-${results.shard.index}-of-${results.shard.count}` : "";
  const folder = resolve(report.root, options.outputDir ?? "buttonheist-report", shard);

  for (const [format, [name, render]] of Object.entries(FILES)) {
    if (!formats.some((wanted) => wanted === format)) continue;
    await mkdir(folder, { recursive: true });
    // A report may be too large for one string, so it is written in pieces. Renaming it last means that an interrupted run leaves no partial file.
    const partial = join(folder, `.${name}.${process.pid}`);
    try {
      await writeFile(partial, batched(render(report)));
      await rename(partial, join(folder, name));
    } finally {
      await rm(partial, { force: true });
    }
  }

  let printed = "";
  if (formats.includes("terminal")) {
    // Both runners take FORCE_COLOR=0 for "no colour", and picocolors takes it for the opposite.
    const color = picocolors.isColorSupported && !["0", "false"].includes(env.FORCE_COLOR ?? "");
    printed += terminalReport(report, { color, verbose: options.verbose ?? false });
    if (formats.includes("html")) printed += `Report: ${relative(process.cwd(), join(folder, FILES.html[0]))}\n`;
  }
  if (formats.includes("github")) {
    printed += `\n${githubAnnotations(report, env.GITHUB_WORKSPACE ?? process.cwd())}`;
    if (env.GITHUB_STEP_SUMMARY) await appendFile(env.GITHUB_STEP_SUMMARY, markdownReport(report));
  }
  return printed;
}
