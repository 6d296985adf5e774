// The public function of the doctor. It loads the rest of this folder at its first call, to keep the package quick to import.
import type { Receipt } from "../runtime/receipt.ts";
import type { Diagnosis } from "./diagnosis.ts";

export type { Diagnosis };

/** Says what changed between a pass and a failure of one heist, and how to repair it. Each is a receipt, a file or a folder. */
export async function doctor(lastPass: Receipt | string, newFail: Receipt | string): Promise<Diagnosis> {
  return (await import("./files.ts")).diagnoseStored(lastPass, newFail);
}
