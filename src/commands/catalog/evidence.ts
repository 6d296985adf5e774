import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { MAX_SECONDS } from "../../api/settings/environment.ts";
import { type Diagnosis, doctor, readReceipt, refine, type Refinement } from "../../api/evidence.ts";
import { toBindings } from "../../dsl/compile.ts";
import { LINGER_MS, withRoom } from "../../evidence/refine/refinement.ts";
import { toMilliseconds } from "../../plan/limits.ts";
import { inert } from "../../reporters/inert.ts";
import { formatStep } from "../../reporters/text.ts";
import type { StepReceipt } from "../../runtime/receipt.ts";
import { command, type Context, type Model } from "../descriptor.ts";
import { invalid } from "../execute.ts";
import { argumentParameter, loadPlan, planCli, planParameters, readArguments } from "../shared/plan-input.ts";
import { runOnDevice, verdictOf } from "../shared/step.ts";

interface Heist extends Model, Omit<Refinement, "plan"> {
  readonly output?: string;
}

const path = z.string().min(1);
const output = path.describe("Also write the source to this file.").optional();

/** Synchronous, since a signal ends the process without waiting. */
function deliver({ source, secrets, notes }: Refinement, to: string | undefined, { caller }: Context): Heist {
  if (to === undefined) return { status: "ok", source, secrets, notes };
  const file = resolve(caller.cwd, to);
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, source);
  return { status: "ok", source, secrets, notes, output: file };
}

/** The notes are comments, so that all of it is still source. */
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
    output,
  }),
  notInMcp: ["entry", "output"],
  cli: planCli,
  async run(args, context): Promise<Heist | (Model & { steps: readonly StepReceipt[] })> {
    if ([args.plan, args.path, args.receipt].filter((given) => given !== undefined).length !== 1) {
      throw invalid("refine takes one thing to refine.", "Give one of plan, path and receipt.");
    }
    const stored = args.receipt ?? (/\.json(\.gz)?$/.test(args.path ?? "") ? args.path : undefined);
    if (stored)
      return deliver(await refine(await readReceipt(resolve(context.caller.cwd, stored))), args.output, context);
    const plan = await loadPlan(args, context);
    const given = readArguments(plan, args.argument);
    // A bad argument is refused before a browser starts.
    toBindings(plan, given);
    const receipt = await runOnDevice(
      withRoom(plan),
      context,
      { args: given, timeout: toMilliseconds(args.timeout) },
      LINGER_MS,
    );
    if (receipt.failure) return { ...verdictOf(receipt), steps: receipt.steps };
    return deliver(await refine(receipt), args.output, context);
  },
  format: (result) => ("steps" in result ? result.steps.map((step) => formatStep(step)).join("\n") : heistText(result)),
});

const recordCommand = command({
  name: "record",
  description: "Open a page in a visible browser. When the person closes it, print what they did as a heist.",
  exposure: "both",
  needs: "nothing",
  parameters: z.strictObject({ url: z.string().describe("The page to start on."), output }),
  notInMcp: ["output"],
  async run(args, context): Promise<Heist> {
    const { signal, surface, progress } = context;
    const { startRecording } = await import("../../api/evidence/record.ts");
    const recording = await startRecording(args.url, { signal });
    progress("Recording. Close the browser to finish.");
    const rescue = (): void =>
      void process.stdout.write(`${heistText(deliver(recording.heist(), args.output, context))}\n`);
    // Ctrl-C ends the process before an answer could be printed, and must not lose the recording.
    if (surface === "cli") signal.addEventListener("abort", rescue);
    try {
      await recording.ended;
      return deliver(recording.heist(), args.output, context);
    } finally {
      await recording.close();
    }
  },
  format: heistText,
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
