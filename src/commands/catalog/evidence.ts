import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { MAX_SECONDS } from "../../settings/environment.ts";
import { type Diagnosis, doctor } from "../../doctor/index.ts";
import { readReceipt } from "../../receipts/index.ts";
import { refine, type Refinement } from "../../refine/index.ts";
import type { Recording } from "../../record/recording.ts";
import { LATE_OUTCOME_MS, withLongDeadlines } from "../../refine/refinement.ts";
import { toMilliseconds } from "../../plan/limits.ts";
import { inert } from "../../reporters/inert.ts";
import { pageUrl } from "../connection.ts";
import { command, type Context, type Model } from "../descriptor.ts";
import { invalid } from "../execute.ts";
import { argumentParameter, loadPlan, planCli, planParameters, readArguments } from "../shared/plan-input.ts";
import { runForms, type RunResult } from "../shared/run-format.ts";
import { runOptionsOf, runParameters } from "../shared/run-options.ts";
import { prepareFile, saveFile } from "../shared/save-file.ts";
import { runOnDevice, statusOf } from "../shared/step.ts";

interface Heist extends Model, Omit<Refinement, "plan"> {
  readonly output?: string;
}

const path = z.string().min(1);
const output = path.describe("Also write the source to this file.").optional();

function deliver({ source, secrets, notes }: Refinement, to: string | undefined, { caller }: Context): Heist {
  return { status: "ok", source, secrets, notes, ...(to && { output: saveFile(caller, to, source) }) };
}

/** The notes are printed as comments, so that the whole output is valid source. */
function heistText({ source, secrets, notes }: Heist): string {
  const given = secrets.length > 0 ? [`Secrets are parameters. Pass as arguments: ${secrets.join(", ")}.`] : [];
  const comments = [...given, ...notes].map((note) => `// ${note}`);
  return [...comments, ...source.trimEnd().split("\n")].map(inert).join("\n");
}

const refineCommand = command({
  name: "refine",
  description: "Run steps, or read a stored receipt, and print them with the expectations that the evidence supports.",
  exposure: "both",
  needs: "device",
  parameters: z.strictObject({
    ...planParameters,
    receipt: path.describe("Or a stored receipt: nothing is run.").optional(),
    argument: argumentParameter,
    timeout: z.number().positive().max(MAX_SECONDS).describe("Seconds for the whole run.").default(120),
    ...runParameters,
    output,
  }),
  notInMcp: ["entry", "output"],
  cli: planCli,
  async run(args, context): Promise<Heist | RunResult> {
    if ([args.plan, args.path, args.receipt].filter((given) => given !== undefined).length !== 1) {
      throw invalid("refine takes one thing to refine.", "Give one of plan, path and receipt.");
    }
    if (args.output) prepareFile(context.caller, args.output);
    const stored = args.receipt ?? (/\.json(\.gz)?$/.test(args.path ?? "") ? args.path : undefined);
    if (stored)
      return deliver(await refine(await readReceipt(resolve(context.caller.cwd, stored))), args.output, context);
    const plan = await loadPlan(args, context);
    const given = readArguments(plan, args.argument);
    const receipt = await runOnDevice(
      withLongDeadlines(plan),
      context,
      { ...runOptionsOf(args), args: given, timeout: toMilliseconds(args.timeout) },
      LATE_OUTCOME_MS,
    );
    if (receipt.failure) return { ...statusOf(receipt), steps: receipt.steps };
    return deliver(await refine(receipt), args.output, context);
  },
  format: (result, style) => ("steps" in result ? runForms.format(result, style) : heistText(result)),
  structured: (result) => ("steps" in result ? runForms.structured(result) : result),
});

/** MCP clients give up on a call after 60 s, and a person takes longer. */
const ONE_CALL_MS = 50_000;

/** The MCP server's recordings by URL. Each stays here until a call has returned its result. */
const recordings = new Map<string, Promise<Recording>>();

async function startRecording(url: string, signal: AbortSignal): Promise<Recording> {
  return (await import("../../record/recording.ts")).startRecording(url, { signal });
}

/** The recording goes on when a call ends or is cancelled, and the next call joins it. Gives nothing until it is over. */
async function recordOverCalls(url: string, serverEnd: AbortSignal, context: Context): Promise<Refinement | undefined> {
  const late = delay(ONE_CALL_MS, false, { signal: context.signal, ref: false }).catch(() => false);
  const started = recordings.get(url) ?? startRecording(url, serverEnd);
  recordings.set(url, started);
  const recording = await started.catch((error: unknown) => {
    recordings.delete(url);
    throw error;
  });
  context.progress(RECORDING);
  if (!(await Promise.race([recording.ended.then(() => true), late])) || context.signal.aborted) return undefined;
  recordings.delete(url);
  return recording.heist();
}

const RECORDING = "Recording. Close the browser to finish.";
const CALL_AGAIN = "Still recording. Call record again with the same url, until the person has closed the browser.";

const recordCommand = command({
  name: "record",
  description: "Open a page in a visible browser. When the person closes it, print what they did as a heist.",
  exposure: "both",
  needs: "nothing",
  parameters: z.strictObject({ url: z.string().describe("The page to start on."), output }),
  notInMcp: ["output"],
  cli: { endsAtCtrlC: true },
  async run(args, context): Promise<Heist | (Model & { next: string })> {
    const { caller, signal, serverEnd } = context;
    const url = pageUrl(args.url, caller);
    if (serverEnd) {
      const heist = await recordOverCalls(url, serverEnd, context);
      return heist ? deliver(heist, undefined, context) : { status: "ok", next: CALL_AGAIN };
    }
    if (args.output) prepareFile(caller, args.output);
    const recording = await startRecording(url, signal);
    context.progress(RECORDING);
    await recording.ended;
    return deliver(recording.heist(), args.output, context);
  },
  format: (result) => ("next" in result ? result.next : heistText(result)),
});

function diagnosisLines({ step, changes, suggestions, repaired, refusal, files, skipped = [] }: Diagnosis): string[] {
  const under = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", heading, ...lines.map((line) => `  ${line}`)] : [];
  return [
    `✗ ${step.source}  ${step.failure}`,
    ...under("What changed", changes),
    ...suggestions.flatMap(({ from, to, confidence, reasons }) =>
      under(`Suggestion (${confidence} confidence)`, [`- ${from}`, `+ ${to}`, ...reasons]),
    ),
    ...under("Repaired step", repaired ? [repaired] : []),
    ...under(`No suggestion (${refusal?.kind})`, refusal ? [refusal.reason, ...(refusal.choices ?? [])] : []),
    ...under("Compared", files ? [files.lastPass, files.newFail] : []),
    ...under("Passed over", skipped),
  ];
}

const doctorCommand = command({
  name: "doctor",
  description: "Compare a failed run with a passing one: what changed, and a repaired target or why there is none.",
  exposure: "both",
  needs: "nothing",
  readOnly: true,
  parameters: z.strictObject({
    lastPass: path.describe("A stored receipt, or a folder of them."),
    newFail: path.describe("The same, for the failure."),
  }),
  async run({ lastPass, newFail }, { caller }): Promise<Model & Diagnosis> {
    const diagnosis = await doctor(resolve(caller.cwd, lastPass), resolve(caller.cwd, newFail));
    return { status: diagnosis.refusal ? "failed" : "ok", ...diagnosis };
  },
  format: (diagnosis) => diagnosisLines(diagnosis).map(inert).join("\n"),
});

export const evidenceCommands = [refineCommand, recordCommand, doctorCommand];
