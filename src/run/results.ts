import { resolve } from "node:path";
import { Problem } from "../runtime/problem.ts";
import { messageOf } from "../protocol/errors.ts";
import { type Caller, variable } from "../settings/environment.ts";
import type { ReceiptStore } from "./run.ts";

const modes = ["failures", "all", "off"];

/** Stores receipts as `BUTTONHEIST_RESULTS_DIR` and `_MODE` say. Gives nothing when none are wanted. */
export function receiptStoreFor(caller: Caller): ReceiptStore | undefined {
  const folder = variable(caller, "RESULTS_DIR");
  if (!folder) return undefined;
  const mode = variable(caller, "RESULTS_MODE")?.trim().toLowerCase() ?? "failures";
  if (!modes.includes(mode)) {
    const reason = `BUTTONHEIST_RESULTS_MODE is ${JSON.stringify(mode)}.`;
    throw new Problem("config.invalid", reason, `Give one of ${modes.join(", ")}.`);
  }
  if (mode === "off") return undefined;
  return async (receipt) => {
    if (mode === "failures" && receipt.status === "passed") return;
    const { writeReceipt } = await import("../receipts/write.ts");
    // The app has been acted on by now, so the verdict must reach the caller even if the file can't be written.
    await writeReceipt(resolve(caller.cwd, folder), receipt).catch((error: unknown) =>
      process.emitWarning(`A receipt couldn't be stored in BUTTONHEIST_RESULTS_DIR: ${messageOf(error)}`),
    );
  };
}
