import { dirname, resolve } from "node:path";
import type {
  FullConfig,
  FullResult,
  Reporter,
  Suite,
  TestCase,
  TestError,
  TestResult,
} from "@playwright/test/reporter";
import { type Attempt, hasEvidence, NO_EVIDENCE, type RunnerError, type TestReport } from "../../reporters/model.ts";
import { checkOptions, publish, type ReporterOptions } from "../../reporters/publish.ts";
import { runError, toRunnerError, unexplainedFailure } from "../runner-errors.ts";
import { ATTACHMENT, type PackedAttempt, unpack } from "../transfer.ts";

export type { ReporterOptions };

const STATUSES = { expected: "passed", unexpected: "failed", flaky: "flaky" } as const;

/** What Playwright mixes into every reporter's options. */
const ADDED_BY_PLAYWRIGHT = /^(_|configDir$|onlyFailures$)/;

/** What Playwright says of a run that ended early, where no error says it. */
const ENDED_EARLY = {
  timedout: "The run went over its global timeout.",
  interrupted: "The run was interrupted.",
} as const;

function attemptOf({ attachments, errors, status }: TestResult, test: TestCase): Attempt {
  const body = attachments.findLast(({ name }) => name === ATTACHMENT)?.body;
  const [{ masked, ...attempt } = NO_EVIDENCE as PackedAttempt] = unpack(body?.toString() ?? "");
  if (status === "passed" && test.expectedStatus === "failed")
    return { ...attempt, errors: [runError("The test is marked with test.fail, but it passed.")] };
  return errors.length > 0
    ? { ...attempt, errors: errors.map((error) => toRunnerError(error, { attempt, masked })) }
    : attempt;
}

function reportOf(test: TestCase, rootDir: string): TestReport | undefined {
  const outcome = test.outcome();
  if (outcome === "skipped") return undefined;
  const attempts = test.results.map((result) => attemptOf(result, test));
  if (outcome === "expected" && !attempts.some(hasEvidence)) return undefined;
  const [, project, fromRoot = "", ...titles] = test.titlePath();
  const file = resolve(rootDir, fromRoot);
  return {
    file,
    line: test.location.file === file ? test.location.line : undefined,
    project: project || undefined,
    titles,
    status: STATUSES[outcome],
    ...(test.expectedStatus === "failed" && { meantToFail: true }),
    durationMs: test.results.reduce((sum, { duration }) => sum + duration, 0),
    attempts,
  };
}

export default class ButtonHeistReporter implements Reporter {
  private readonly options: ReporterOptions;
  private run: { readonly config: FullConfig; readonly suite: Suite } | undefined;
  private readonly errors: RunnerError[] = [];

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

  onError(error: TestError): void {
    this.errors.push(toRunnerError(error));
  }

  async onEnd({ status }: FullResult): Promise<void> {
    const all = this.run?.suite.allTests() ?? [];
    // `--list` runs nothing, and must not replace the last report.
    if (!this.run || (this.errors.length === 0 && all.every(({ results }) => results.length === 0))) return;
    const { rootDir } = this.run.config;
    const tests = all.flatMap((test) => reportOf(test, rootDir) ?? []);
    const errors = [...this.errors];
    if (errors.length === 0 && (status === "timedout" || status === "interrupted"))
      errors.push(runError(ENDED_EARLY[status]));
    if (status === "failed") errors.push(...unexplainedFailure(tests, errors));
    const { configFile, shard } = this.run.config;
    const root = configFile ? dirname(configFile) : process.cwd();
    const part = shard ? { index: shard.current, count: shard.total } : undefined;
    process.stdout.write(await publish({ root, shard: part, tests, errors }, this.options));
  }
}
