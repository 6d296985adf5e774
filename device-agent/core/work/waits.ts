import type { Wait } from "../../../src/protocol/messages.ts";
import { MOST_LISTED } from "../time/limits.ts";

/** Adds up what a step has waited for, for its receipt. */
export class WaitLog {
  private readonly totals = new Map<string, { ms: number; skippedMs: number }>();

  add(name: string, ms: number, skippedMs = 0): void {
    const key = this.totals.has(name) || this.totals.size < MOST_LISTED ? name : "other work";
    const total = this.totals.get(key) ?? { ms: 0, skippedMs: 0 };
    this.totals.set(key, { ms: total.ms + ms, skippedMs: total.skippedMs + skippedMs });
  }

  /** Returns the waits since the last call. Those of under half a millisecond are left out. */
  take(): Wait[] {
    const waits = Array.from(this.totals, ([name, total]): Wait => {
      const skippedMs = Math.round(total.skippedMs);
      return { for: name, ms: Math.round(total.ms), ...(skippedMs > 0 && { skippedMs }) };
    });
    this.totals.clear();
    return waits.filter(({ ms, skippedMs }) => ms > 0 || skippedMs);
  }
}
