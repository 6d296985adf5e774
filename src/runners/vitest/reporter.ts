import { createRequire } from "node:module";
import type { Reporter, TestCase, TestModule, TestRunEndReason, TestSuite, Vitest } from "vitest/node";
import { NO_EVIDENCE, type TestReport } from "../../reporters/model.ts";
import { checkOptions, publish, type ReporterOptions } from "../../reporters/publish.ts";
import type { SourceLocation } from "../../runtime/receipt.ts";
import { unpack } from "../transfer.ts";
import { handleObsoleteFiles } from "./obsolete.ts";

export type { ReporterOptions };

function titlesOf(item: TestCase | TestSuite): string[] {
  return [...(item.parent.type === "suite" ? titlesOf(item.parent) : []), item.name];
}

/** In a browser, a step's place is a URL and a line of the served code. */
function fromBrowser({ file, line, column }: SourceLocation, { project }: TestCase): SourceLocation | undefined {
  const [frame] = project.browser?.parseStacktrace(`    at ${file}:${line}:${column}`) ?? [];
  return frame && { file: frame.file, line: frame.line, column: frame.column };
}

function reportOf(test: TestCase): TestReport | undefined {
  const { state } = test.result();
  const { buttonHeist } = test.meta() as { buttonHeist?: string };
  if (!buttonHeist || (state !== "passed" && state !== "failed")) return undefined;
  const { duration = 0, flaky = false, retryCount = 0 } = test.diagnostic() ?? {};
  const attempts = unpack(
    buttonHeist,
    test.project.config.browser.enabled ? (location) => fromBrowser(location, test) : undefined,
  );
  while (attempts.length <= retryCount) attempts.push(NO_EVIDENCE);
  return {
    file: test.module.moduleId,
    line: test.location?.line,
    project: test.project.name || undefined,
    titles: titlesOf(test),
    status: flaky ? "flaky" : state,
    durationMs: duration,
    attempts,
  };
}

export default class ButtonHeistReporter implements Reporter {
  private readonly options: ReporterOptions;
  private vitest: Vitest | undefined;

  constructor(options?: ReporterOptions) {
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

  async onTestRunEnd(
    modules: readonly TestModule[],
    unhandledErrors: readonly unknown[],
    reason: TestRunEndReason,
  ): Promise<void> {
    if (!this.vitest) return;
    const tests: TestReport[] = [];
    let otherFailures = unhandledErrors.length;
    for (const module of modules) {
      for (const suite of [module, ...module.children.allSuites()]) otherFailures += suite.errors().length;
      for (const test of module.children.allTests()) {
        const report = reportOf(test);
        if (report) tests.push(report);
        else if (test.result().state === "failed") otherFailures++;
      }
    }
    const obsolete = handleObsoleteFiles(this.vitest, reason === "interrupted" ? [] : modules);
    if (obsolete.failed) {
      otherFailures++;
      process.exitCode = 1;
    }
    const { root, shard } = this.vitest.config;
    const printed = obsolete.text + (await publish({ root, shard, tests, otherFailures }, this.options));
    if (printed) this.vitest.logger.log(printed);
  }
}
