import { createRequire } from "node:module";
import type { RunnerTask, RunnerTestFile } from "vitest";
import type { Reporter, TestModule, TestRunEndReason, Vitest } from "vitest/node";
import { inert } from "../../reporters/inert.ts";
import { type Attempt, hasEvidence, NO_EVIDENCE, type TestReport } from "../../reporters/model.ts";
import { checkPeer, installedVersion } from "../../peers/index.ts";
import { checkOptions, publish, type ReporterOptions } from "../../reporters/publish.ts";
import type { SourceLocation } from "../../runtime/receipt.ts";
import { type ErrorContext, type RawError, runError, toRunnerError, unexplainedFailure } from "../runner-errors.ts";
import { type PackedAttempt, unpack } from "../transfer.ts";
import { handleObsoleteFiles } from "./obsolete.ts";
import { allTasks, pathOf } from "./tasks.ts";

export type { ReporterOptions };

/** In a browser, a step's place is a URL and a line of the served code. */
function fromBrowser({ file, line, column }: SourceLocation, vitest: Vitest): SourceLocation | undefined {
  const browser = vitest.projects.find((project) => project.browser)?.browser;
  const [frame] = browser?.parseStacktrace(`    at ${file}:${line}:${column}`) ?? [];
  return frame && { file: frame.file, line: frame.line, column: frame.column };
}

/** Gives each attempt its errors, which vitest keeps in one list. */
function withErrors(
  packed: readonly PackedAttempt[],
  errors: readonly RawError[],
  failed: number,
  relocate: ErrorContext["relocate"],
): Attempt[] {
  let next = 0;
  return packed.map(({ masked = {}, ...attempt }, index) => {
    if (index >= failed) return attempt;
    // A failed attempt has one error, and more only if its own process saw them. The last has all that are left.
    const count = index === failed - 1 ? Infinity : Math.max(1, Object.keys(masked).length);
    const own = errors.slice(next, (next += count));
    return { ...attempt, errors: own.map((error) => toRunnerError(error, { attempt, masked, relocate })) };
  });
}

/** The report of a test that ran a heist or failed, or of a group or file that failed outside its tests. */
function reportOf(task: RunnerTask, vitest: Vitest): TestReport | undefined {
  const { state, duration = 0, retryCount = 0, errors = [] } = task.result ?? {};
  if (task.type === "suite" ? errors.length === 0 : state !== "pass" && state !== "fail") return undefined;
  const relocate =
    task.file.pool === "browser" ? (location: SourceLocation) => fromBrowser(location, vitest) : undefined;
  const packed = unpack(task.meta.buttonHeist ?? "", relocate);
  while (packed.length <= retryCount) packed.push(NO_EVIDENCE);
  const status = state === "fail" || task.type === "suite" ? "failed" : retryCount > 0 ? "flaky" : "passed";
  if (status === "passed" && !packed.some(hasEvidence)) return undefined;

  const attempts = withErrors(packed, errors, packed.length - Number(status !== "failed"), relocate);
  const unrun =
    task.type === "suite" ? allTasks(task).filter((each) => each.type === "test" && each.result?.state === "skip") : [];
  const notes = unrun.length > 0 ? [runError(inert(`Not run: ${unrun.map(({ name }) => name).join(", ")}`))] : [];
  return {
    file: task.file.filepath,
    line: task.location?.line,
    project: task.file.projectName || undefined,
    titles: task === task.file ? [] : pathOf(task).map(({ name }) => name),
    status,
    ...(task.type === "test" && task.fails && { meantToFail: true }),
    durationMs: duration,
    attempts:
      notes.length > 0 ? attempts.map((each) => ({ ...each, errors: [...(each.errors ?? []), ...notes] })) : attempts,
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
    return this.report(files, unhandledErrors, reason);
  }

  /** vitest 2 calls this in place of `onTestRunEnd`, and vitest 3 calls both. */
  async onFinished(files: readonly RunnerTestFile[] = [], unhandledErrors: readonly unknown[] = []): Promise<void> {
    // A test that was interrupted hasn't passed, so it keeps its receipt files.
    if (installedVersion("vitest")?.startsWith("2.")) await this.report(files, unhandledErrors);
  }

  private async report(
    files: readonly RunnerTestFile[],
    unhandledErrors: readonly unknown[],
    reason?: TestRunEndReason,
  ): Promise<void> {
    if (!this.vitest) return;
    const { vitest } = this;
    const tests = files.flatMap(allTasks).flatMap((task) => reportOf(task, vitest) ?? []);
    const errors = unhandledErrors.map((error) => toRunnerError(Object(error) as RawError));
    if (reason === "interrupted" && !tests.some(({ status }) => status === "failed"))
      errors.push(runError("The run was interrupted."));
    if (reason === "failed") errors.push(...unexplainedFailure(tests, errors));
    const obsolete = handleObsoleteFiles(vitest, reason === "interrupted" ? [] : files);
    if (obsolete.failed) {
      errors.push(runError(obsolete.text.trim()));
      process.exitCode = 1;
    }
    const { root, shard } = this.vitest.config;
    const printed = obsolete.text + (await publish({ root, shard, tests, errors }, this.options));
    if (printed) this.vitest.logger.log(printed);
  }
}
