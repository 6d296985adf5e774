// The public function of `refine`. It loads the rest of this folder at its first call, to keep the package quick to import.
import { type HeistInput, toPlan } from "../dsl/compile.ts";
import type { Refinement } from "./refinement.ts";
import type { Receipt } from "../runtime/receipt.ts";
import { HeistError } from "../run/error.ts";
import { type RunOptions, runPlan } from "../run/run.ts";

export type { Refinement };

const isReceipt = (input: unknown): input is Receipt => typeof input === "object" && !!input && "history" in input;

/**
 * Gives steps the expectations that their evidence supports. Steps are run first, waiting for
 * late outcomes; a receipt is taken as it is.
 */
export async function refine(input: HeistInput | Receipt, options?: RunOptions): Promise<Refinement> {
  const [{ refineReceipt }, { LATE_OUTCOME_MS, withLongDeadlines }] = await Promise.all([
    import("./refine.ts"),
    import("./refinement.ts"),
  ]);
  if (isReceipt(input)) return refineReceipt(input);
  const receipt = await runPlan(withLongDeadlines(toPlan(input)), options, { lateOutcomeMs: LATE_OUTCOME_MS });
  if (receipt.failure) throw new HeistError(receipt);
  return refineReceipt(receipt);
}
