import { createRequire } from "node:module";
import type { RunnerTask, RunnerTestFile } from "vitest";
import type { Reporter, TestModule, TestRunEndReason, Vitest } from "vitest/node";
import { NO_EVIDENCE, type TestReport } from "../../reporters/model.ts";
import { checkPeer, installedVersion } from "../../peers/index.ts";
import { checkOptions, publish, type ReporterOptions } from "../../reporters/publish.ts";
import type { SourceLocation } from "../../runtime/receipt.ts";
import { unpack } from "../transfer.ts";
import { handleObsoleteFiles } from "./obsolete.ts";
import { allTasks, pathOf } from "./tasks.ts";

export type { ReporterOptions };

/** In a browser, a step's place is a URL and a line of the served code. */
function fromBrowser({ file, line, column }: SourceLocation, vitest: Vitest): SourceLocation | undefined {
  const browser = vitest.projects.find((project) => project.browser)?.browser;
  const [frame] = browser?.parseStacktrace(`    at ${file}:${line}:${column}`) ?? [];
  return frame && { file: frame.file, line: frame.line, column: frame.column };
}

function reportOf(test: RunnerTask, vitest: Vitest): TestReport | undefined {
  const { state, duration = 0, retryCount = 0 } = test.result ?? {};
  const { buttonHeist } = test.meta;
  if (!buttonHeist || (state !== "pass" && state !== "fail")) return undefined;
  const attempts = unpack(
    buttonHeist,
    test.file.pool === "browser" ? (location) => fromBrowser(location, vitest) : undefined,
  );
  while (attempts.length <= retryCount) attempts.push(NO_EVIDENCE);
  return {
    file: test.file.filepath,
    line: test.location?.line,
    project: test.file.projectName || undefined,
    titles: pathOf(test).map(({ name }) => name),
    status: state === "fail" ? "failed" : retryCount > 0 ? "flaky" : "passed",
    durationMs: duration,
    attempts,
  };
}

export default class ButtonHeistReporter implements Reporter {
  private readonly options: ReporterOptions;
  private vitest: Vitest | undefined;

  constructor(options?: ReporterOptions) {
    checkPeer("vitest");
    this.options = checkOptions(options);
  }

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    // Without it, a test that imports only `runHeist` would be missing from the reports.
    const setup = createRequire(import.meta.url).resolve("button-heist/vitest");
    for (const { config } of vitest.projects) {
      if (!config.browser.enabled && !config.setupFiles.includes(setup)) config.setupFiles.push(setup);
    }
  }

  onTestRunEnd(
    modules: readonly TestModule[],
    unhandledErrors: readonly unknown[],
    reason: TestRunEndReason,
  ): Promise<void> {
    const files = modules.flatMap(({ id }) => (this.vitest?.state.idMap.get(id) as RunnerTestFile | undefined) ?? []);
    return this.report(files, unhandledErrors, reason === "interrupted");
  }

  /** vitest 2 calls this in place of `onTestRunEnd`, and vitest 3 calls both. */
  async onFinished(files: readonly RunnerTestFile[] = [], unhandledErrors: readonly unknown[] = []): Promise<void> {
    // A test that was interrupted hasn't passed, so it keeps its receipt files.
    if (installedVersion("vitest")?.startsWith("2.")) await this.report(files, unhandledErrors, false);
  }

  private async report(
    files: readonly RunnerTestFile[],
    unhandledErrors: readonly unknown[],
    interrupted: boolean,
  ): Promise<void> {
    if (!this.vitest) return;
    const tests: TestReport[] = [];
    let otherFailures = unhandledErrors.length;
    for (const task of files.flatMap(allTasks)) {
      const report = reportOf(task, this.vitest);
      if (report) tests.push(report);
      else if (task.type === "suite") otherFailures += task.result?.errors?.length ?? 0;
      else if (task.result?.state === "fail") otherFailures++;
    }
    const obsolete = handleObsoleteFiles(this.vitest, interrupted ? [] : files);
    if (obsolete.failed) {
      otherFailures++;
      process.exitCode = 1;
    }
    const { root, shard } = this.vitest.config;
    const printed = obsolete.text + (await publish({ root, shard, tests, otherFailures }, this.options));
    if (printed) this.vitest.logger.log(printed);
  }
}
