import { dirname, resolve } from "node:path";
import type { FullConfig, Reporter, Suite, TestCase } from "@playwright/test/reporter";
import { NO_EVIDENCE, type TestReport } from "../../reporters/model.ts";
import { checkOptions, publish, type ReporterOptions } from "../../reporters/publish.ts";
import { ATTACHMENT, unpack } from "../transfer.ts";

export type { ReporterOptions };

const STATUSES = { expected: "passed", unexpected: "failed", flaky: "flaky" } as const;

/** What Playwright mixes into every reporter's options. */
const ADDED_BY_PLAYWRIGHT = /^(_|configDir$|onlyFailures$)/;

function reportOf(test: TestCase, rootDir: string): TestReport | undefined {
  const outcome = test.outcome();
  const attempts = test.results.map(({ attachments }) => {
    const body = attachments.findLast(({ name }) => name === ATTACHMENT)?.body;
    return unpack(body?.toString() ?? "")[0] ?? NO_EVIDENCE;
  });
  if (outcome === "skipped" || attempts.every((attempt) => attempt === NO_EVIDENCE)) return undefined;
  const [, project, fromRoot = "", ...titles] = test.titlePath();
  const file = resolve(rootDir, fromRoot);
  return {
    file,
    line: test.location.file === file ? test.location.line : undefined,
    project: project || undefined,
    titles,
    status: STATUSES[outcome],
    durationMs: test.results.reduce((sum, { duration }) => sum + duration, 0),
    attempts,
  };
}

export default class ButtonHeistReporter implements Reporter {
  private readonly options: ReporterOptions;
  private run: { readonly config: FullConfig; readonly suite: Suite } | undefined;
  private errors = 0;

  constructor(options: ReporterOptions = {}) {
    const written = Object.entries(options).filter(([name]) => !ADDED_BY_PLAYWRIGHT.test(name));
    this.options = checkOptions(Object.fromEntries(written));
  }

  /** So Playwright keeps its own progress and errors when this is the only reporter. */
  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    this.run = { config, suite };
  }

  onError(): void {
    this.errors++;
  }

  async onEnd(): Promise<void> {
    const all = this.run?.suite.allTests() ?? [];
    // `--list` runs nothing, and must not replace the last report.
    if (!this.run || (this.errors === 0 && all.every(({ results }) => results.length === 0))) return;
    const tests: TestReport[] = [];
    let otherFailures = this.errors;
    for (const test of all) {
      const report = reportOf(test, this.run.config.rootDir);
      if (report) tests.push(report);
      else if (test.outcome() === "unexpected") otherFailures++;
    }
    const { configFile, shard } = this.run.config;
    const root = configFile ? dirname(configFile) : process.cwd();
    const part = shard ? { index: shard.current, count: shard.total } : undefined;
    process.stdout.write(await publish({ root, shard: part, tests, otherFailures }, this.options));
  }
}
