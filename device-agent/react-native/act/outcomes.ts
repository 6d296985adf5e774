import type { Outcome } from "../../core/platform.ts";

export const ACTED: Outcome = { type: "acted" };
export const STALE: Outcome = { type: "stale" };

export function refuse(reason: string, kind: Extract<Outcome, { type: "refused" }>["kind"] = "unsupported"): Outcome {
  return { type: "refused", kind, reason };
}
