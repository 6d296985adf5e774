// Whole journeys through real apps, each as a heist and in plain Playwright. See docs/reference/performance.md.
//
//   APPS_DIR   where the apps are installed. journeys/setup.sh installs each one when it is first run.
//   APPS       some of the names in `allApps`, with commas between them, to run only those
//   KINDS      "heist" or "playwright", to run only one
//   BREAK=1    sabotages the journeys in journeys/breaks.ts instead, and checks that each heist fails
//   REAL_TIME=1  skips no idle time, to compare the receipt files with those of a run that does
//   FLAGS      more flags for `playwright test`, in place of --ignore-snapshots
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { JSONReport } from "@playwright/test/reporter";
import { median, ms, ratio, table } from "./support/measure.ts";

interface Result {
  readonly title: string;
  readonly kind: string;
  readonly passed: boolean;
  readonly ms: number;
  readonly error: string;
}

const cwd = fileURLToPath(new URL("journeys", import.meta.url));
const { APPS, KINDS, BREAK, FLAGS = "--ignore-snapshots", PORT = "38411" } = process.env;
const appsDir = resolve(process.env.APPS_DIR ?? join(cwd, "../../node_modules/.cache/journeys"));
const allApps = ["gitea", "nodered", "codeserver", "storybook", "verdaccio"];
const kinds = KINDS ? [KINDS] : ["playwright", "heist"];

/** Stops an app, and waits until it has freed its port. */
async function stop(pid: number): Promise<void> {
  process.kill(pid);
  while (await fetch(`http://127.0.0.1:${PORT}/`).then(Boolean, () => false)) await sleep(100);
}

/** Runs the journeys of one app, which starts with fresh data. */
async function runJourneys(app: string): Promise<Result[]> {
  const report = join(cwd, "test-results/times.json");
  rmSync(report, { force: true });
  execFileSync("bash", ["setup.sh", app, appsDir], { cwd, stdio: "inherit" });
  const pid = Number(execFileSync("bash", ["start.sh", app, PORT, appsDir], { cwd, encoding: "utf8" }));
  const cli = createRequire(import.meta.url).resolve("@playwright/test/cli");
  const flags = [...FLAGS.split(" ").filter(Boolean), ...(BREAK ? ["--grep", "@breakable"] : [])];
  // Ctrl-C stops Playwright. This process has to outlive it, to stop the app.
  process.once("SIGINT", () => {});
  try {
    spawnSync(process.execPath, [cli, "test", ...kinds.map((kind) => `${app}.${kind}.spec`), ...flags], {
      cwd,
      env: { ...process.env, APP_DATA: join(appsDir, "data", `${app}-${PORT}`) },
      stdio: "inherit",
    });
  } finally {
    await stop(pid);
  }
  const { suites, errors } = JSON.parse(readFileSync(report, "utf8")) as JSONReport;
  if (errors[0]) throw new Error(errors[0].message);
  return suites.flatMap(({ file, specs }) =>
    specs.flatMap(({ title, tests }) =>
      tests.flatMap(({ results }) =>
        results.map(({ status, duration, error }) => ({
          title: `${app}: ${title}`,
          kind: file.split(".")[1] ?? "",
          passed: status === "passed",
          ms: duration,
          error: error?.message ?? "",
        })),
      ),
    ),
  );
}

const results: Result[] = [];
for (const app of APPS?.split(",") ?? allApps) results.push(...(await runJourneys(app)));

const titles = [...new Set(results.map(({ title }) => title))];
const runsOf = (title: string, kind: string): Result[] =>
  results.filter((each) => each.title === title && each.kind === kind);

if (BREAK) {
  // A heist has to fail in one of its own steps, and not in an assertion after it.
  const isCaught = ({ passed, kind, error }: Result): boolean =>
    !passed && (kind !== "heist" || error.startsWith("HeistError"));
  const verdicts = (title: string): string[] =>
    kinds.map((kind) => (runsOf(title, kind).every(isCaught) ? "caught" : "MISSED"));
  table(
    "Broken apps",
    ["Journey", ...kinds],
    titles.map((title) => [title, ...verdicts(title)]),
  );
  if (!results.filter(({ kind }) => kind === "heist").every(isCaught)) process.exitCode = 1;
} else {
  const timeOf = (title: string, kind: string): number => {
    const runs = runsOf(title, kind);
    return runs.every(({ passed }) => passed) ? median(runs.map((run) => run.ms)) : NaN;
  };
  const totalOf = (kind: string): number => titles.reduce((sum, title) => sum + timeOf(title, kind), 0);
  const row = (name: string, theirs: number, ours: number): string[] =>
    [name, ms(theirs), ms(ours), ratio(theirs, ours)].map((cell) => (cell.startsWith("NaN") ? "-" : cell));
  table(
    "Journeys, with their fixtures",
    ["Journey", "Playwright, ms", "Heist, ms", "Speed-up"],
    [
      ...titles.map((title) => row(title, timeOf(title, "playwright"), timeOf(title, "heist"))),
      row("All", totalOf("playwright"), totalOf("heist")),
    ],
  );
  if (!results.every(({ passed }) => passed)) process.exitCode = 1;
}
