import { basename, resolve } from "node:path";
import * as z from "zod";
import { overrunLine } from "../../run/format.ts";
import { MAX_SECONDS } from "../../settings/environment.ts";
import { type LintFinding, lintHeist, lintModes } from "../../dsl/lint.ts";
import { checkBudget, type Overrun } from "../../receipts/budget.ts";
import { PlanError } from "../../plan/error.ts";
import { toMilliseconds } from "../../plan/limits.ts";
import { writeHeist } from "../../plan/package.ts";
import { printHeist } from "../../plan/print.ts";
import { inert, plural } from "../../reporters/inert.ts";
import { junitReport } from "../../reporters/junit.ts";
import { REPORT_VERSION } from "../../reporters/model.ts";
import { viewRun } from "../../reporters/view.ts";
import type { Receipt } from "../../runtime/receipt.ts";
import type { Caller } from "../../settings/environment.ts";
import { command, type Model } from "../descriptor.ts";
import { explain } from "../execute.ts";
import { prepareFile, saveFile } from "../shared/save-file.ts";
import { Problem } from "../../runtime/problem.ts";
import { argumentParameter, loadPlan, planCli, planParameters, readArguments } from "../shared/plan-input.ts";
import { treeAfter } from "../shared/compact.ts";
import { runForms } from "../shared/run-format.ts";
import { runOptionsOf, runParameters } from "../shared/run-options.ts";
import { runOnDevice, statusOf } from "../shared/step.ts";

/** `problems` fail the test even if its steps passed. */
function junitOf(receipt: Receipt, problems: readonly string[], file: string, root: string): string {
  const { name = "heist", durationMs } = receipt;
  const status = problems.length > 0 ? "failed" : receipt.status;
  const attempts = [{ runs: [viewRun(receipt, () => undefined)], changes: [], problems }];
  const tests = [{ file, titles: [name], status, durationMs, attempts }];
  return [...junitReport({ version: REPORT_VERSION, root, tests, errors: [] })].join("");
}

/** The app has been acted on by now, so a report that can't be saved is an error that still comes with the run. */
function trySaving(
  caller: Caller,
  path: string,
  report: string,
): (Model & Record<"code" | "message" | "next", string>) | undefined {
  try {
    saveFile(caller, path, report);
    return undefined;
  } catch (error) {
    const { code, reason, next } = explain(error);
    return { status: "error", code, message: `The heist ran, but ${path} couldn't be written: ${reason}`, next };
  }
}

const limit = z.number().min(0).optional();
const budgetParameter = z
  .strictObject({ outcomeMs: limit, minFps: limit, droppedFrames: limit, droppedRatio: limit, longTasks: limit })
  .refine((budget) => Object.keys(budget).length > 0, "It needs a limit");

const runHeist = command({
  name: "run_heist",
  description: "Run several steps, or a whole heist, and return its receipt. It stops at the first failure.",
  exposure: "both",
  needs: "device",
  parameters: z.strictObject({
    ...planParameters,
    argument: argumentParameter,
    timeout: z.number().positive().max(MAX_SECONDS).describe("Seconds for the whole run.").default(60),
    keyboard: z.boolean().describe("Act by Tab, arrows, Enter and Space alone.").optional(),
    failOnFindings: z.boolean().describe("Fail a step that has an accessibility finding.").optional(),
    measure: z.boolean().describe("Report each step's frame rate and long tasks.").optional(),
    budget: budgetParameter.describe("Limits for each step.").optional(),
    ...runParameters,
    junit: z.string().min(1).describe("Also write a JUnit report to this path.").optional(),
  }),
  notInMcp: ["entry", "junit"],
  cli: {
    ...planCli,
    flags: [
      { usage: "--budget <json>", description: 'Limits for each step, such as {"outcomeMs":200}.', kind: "json" },
    ],
  },
  async run(args, context) {
    const plan = await loadPlan(args, context);
    const given = readArguments(plan, args.argument);
    const { caller } = context;
    if (args.junit) prepareFile(caller, args.junit);
    const { keyboard, failOnFindings, budget } = args;
    const measure = args.measure ?? Object.keys(budget ?? {}).some((name) => name !== "outcomeMs");
    const options = {
      ...runOptionsOf(args),
      args: given,
      timeout: toMilliseconds(args.timeout),
      keyboard,
      failOnFindings,
      measure,
    };
    const receipt = await runOnDevice(plan, context, options);
    let overruns: Overrun[] = [];
    let problems: string[] = [];
    let unsaved: ReturnType<typeof trySaving>;
    try {
      if (budget && !receipt.failure) overruns = checkBudget(receipt, budget);
      problems = overruns.map(overrunLine);
    } catch (error) {
      problems = [explain(error).reason];
      throw error;
    } finally {
      // The report is written even when the budget check throws, or an earlier run's passing report would stay in place.
      if (args.junit)
        unsaved = trySaving(caller, args.junit, junitOf(receipt, problems, args.path ?? "plan", caller.cwd));
    }
    const overspent = overruns.length > 0 && ({ status: "failed", overruns } as const);
    const { name, steps, durationMs } = receipt;
    return {
      ...statusOf(receipt),
      ...overspent,
      ...unsaved,
      name,
      source: printHeist(receipt.job.plan),
      steps,
      durationMs,
      ...treeAfter(steps, context),
    };
  },
  ...runForms,
});

interface Check {
  readonly valid: boolean;
  readonly code?: string;
  readonly message?: string;
  readonly next?: string;
}

interface Validation extends Model {
  readonly admissible: boolean;
  readonly plan: Check;
  readonly invocation?: Check;
  readonly lint?: { readonly mode: string; readonly findings: readonly LintFinding[] };
  readonly canonicalPlan?: string;
}

/** Turns a refusal of the plan into part of this command's result. Any other error is thrown on. */
function refusal(error: unknown): Check {
  if (!(error instanceof PlanError) && !(error instanceof Problem && error.code.startsWith("heist."))) throw error;
  const { code, reason, next } = explain(error);
  return { valid: false, code, message: reason, next };
}

const findingLine = ({ severity, line, path, message, suggestion = "" }: LintFinding): string =>
  `${severity} ${line === undefined ? path : `line ${line}`}: ${message} ${suggestion}`;

const validateHeist = command({
  name: "validate_heist",
  description: "Check a heist and its argument offline, lint it, and print it in canonical form.",
  exposure: "both",
  needs: "nothing",
  readOnly: true,
  parameters: z.strictObject({
    ...planParameters,
    argument: argumentParameter,
    lint: z.enum(lintModes).default("composition_quality"),
  }),
  notInMcp: ["entry"],
  cli: planCli,
  async run(args, context): Promise<Validation> {
    const plan = await loadPlan(args, context).catch(refusal);
    if ("valid" in plan) return { status: "error", admissible: false, plan };
    let invocation: Check = { valid: true };
    try {
      readArguments(plan, args.argument);
    } catch (error) {
      invocation = refusal(error);
    }
    const findings = lintHeist(plan, args.lint);
    const passes = invocation.valid && findings.every(({ severity }) => severity !== "error");
    const lint = { mode: args.lint, findings };
    const checks = { admissible: invocation.valid, plan: { valid: true }, invocation };
    return { status: passes ? "ok" : "error", ...checks, lint, canonicalPlan: printHeist(plan) };
  },
  format({ admissible, plan, invocation, lint, canonicalPlan = "" }) {
    const faults = [plan, invocation].flatMap((check) =>
      check?.code ? `${check.code}: ${check.message} ${check.next}` : [],
    );
    const findings = lint?.findings ?? [];
    const verdict = admissible ? `Admissible, with ${plural(findings.length, "lint finding")}.` : "Not admissible.";
    return [verdict, ...faults, ...findings.map(findingLine), "", ...canonicalPlan.split("\n")]
      .map(inert)
      .join("\n")
      .trimEnd();
  },
});

const compile = command({
  name: "compile",
  description: "Turn a .ts file, or source, into a .heist package.",
  exposure: "cli",
  needs: "nothing",
  parameters: z.strictObject({
    ...planParameters,
    output: z.string().min(1).describe("The package to write. Default: the heist's name, with .heist.").optional(),
  }),
  cli: planCli,
  async run(args, context) {
    const loaded = await loadPlan(args, context);
    // A package needs a name, and bare steps have none.
    const stem = basename(args.output ?? args.path ?? "steps")
      .replace(/\..*/, "")
      .replace(/[^\p{L}\d_]/gu, "_");
    const plan = loaded.name === undefined ? { ...loaded, name: stem.replace(/^(\d|$)/, "_$1") } : loaded;
    const path = resolve(context.caller.cwd, args.output ?? `${plan.name}.heist`);
    await writeHeist(path, plan);
    return { status: "ok", name: plan.name, path };
  },
  format: ({ path }) => inert(`Wrote ${path}`),
});

export const heistCommands = [runHeist, validateHeist, compile];
