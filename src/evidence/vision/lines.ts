import { inert } from "../../reporters/inert.ts";
import type { VisionResult } from "./verdicts.ts";

export function verdictLines(results: readonly VisionResult[]): string[] {
  return results.flatMap(({ passed, expectation, reasoning }) => [`${passed ? "✓" : "✗"} ${inert(expectation)}`, `    ${inert(reasoning)}`]);
}
