import type { Wait, WaitAccount } from "../protocol/messages.ts";
import type { Settling } from "./receipt.ts";

/** Adds an agent's account of a wait to a step's. What was left is whatever the latest account says. */
export function addWaits(earlier: Settling | undefined, { waits, left }: WaitAccount): Settling {
  const totals = new Map<string, Wait>();
  for (const wait of [...(earlier?.waited ?? []), ...waits]) {
    const known = totals.get(wait.for);
    const skippedMs = (known?.skippedMs ?? 0) + (wait.skippedMs ?? 0);
    totals.set(wait.for, { for: wait.for, ms: (known?.ms ?? 0) + wait.ms, ...(skippedMs > 0 && { skippedMs }) });
  }
  const waited = [...totals.values()];
  return { waited, skippedMs: waited.reduce((sum, { skippedMs = 0 }) => sum + skippedMs, 0), ...(left && { left }) };
}
