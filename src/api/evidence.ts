// Refine, record and the doctor. Each loads its code when it is first called.
import { type HeistInput, toPlan } from "../dsl/compile.ts";
import type { Diagnosis } from "../evidence/doctor/diagnosis.ts";
import type { Refinement } from "../evidence/refine/refinement.ts";
import type { Receipt } from "../runtime/receipt.ts";
import { HeistError } from "./run/error.ts";
import type { RecordOptions } from "./evidence/record.ts";
import { type RunOptions, runPlan } from "./run.ts";

export type { Diagnosis, RecordOptions, Refinement };

/** Reads a stored receipt, plain or gzipped. */
export async function readReceipt(path: string): Promise<Receipt> {
  return (await import("../evidence/stored/read.ts")).readReceipt(path);
}

const isReceipt = (input: unknown): input is Receipt => typeof input === "object" && !!input && "history" in input;

/**
 * Gives steps the expectations that their evidence supports. Steps are run first, waiting for
 * late outcomes; a receipt is taken as it is.
 */
export async function refine(input: HeistInput | Receipt, options?: RunOptions): Promise<Refinement> {
  const [{ refineReceipt }, { LINGER_MS, withRoom }] = await Promise.all([
    import("../evidence/refine/refine.ts"),
    import("../evidence/refine/refinement.ts"),
  ]);
  if (isReceipt(input)) return refineReceipt(input);
  const receipt = await runPlan(withRoom(toPlan(input)), options, { lingerMs: LINGER_MS });
  if (receipt.failure) throw new HeistError(receipt);
  return refineReceipt(receipt);
}

/** Says what changed between a pass and a failure of one heist, and how to repair it. Each is a receipt, a file or a folder. */
export async function doctor(lastPass: Receipt | string, newFail: Receipt | string): Promise<Diagnosis> {
  return (await import("../evidence/doctor/files.ts")).diagnoseStored(lastPass, newFail);
}

/** Opens `url` in a visible browser. When that is closed, resolves to what the person did, as a heist. */
export async function record(url: string, options?: RecordOptions): Promise<Refinement> {
  const recording = await (await import("./evidence/record.ts")).startRecording(url, options);
  await recording.ended;
  return recording.heist();
}
