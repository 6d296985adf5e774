import type { Receipt } from "../runtime/receipt.ts";

/** Reads a stored receipt, plain or gzipped. The code for that is loaded at the first call. */
export async function readReceipt(path: string): Promise<Receipt> {
  return (await import("./read.ts")).readReceipt(path);
}
