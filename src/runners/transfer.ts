// How a test's attempts travel from a worker to a reporter: as one string, which runners copy
// cheaply and keep in the blobs that shards are merged from.
import { escapeChar } from "../plan/print.ts";
import { REPORT_VERSION, type Attempt } from "../reporters/model.ts";
import type { SourceLocation } from "../runtime/receipt.ts";
import type { MaskedMessages } from "./runner-errors.ts";

/** An attempt as the process that ran it knows it. The reporter adds the runner's errors. */
export interface PackedAttempt extends Attempt {
  readonly masked?: MaskedMessages;
}

export function pack(attempt: PackedAttempt): string {
  const json = JSON.stringify({ version: REPORT_VERSION, ...attempt });
  // V8 stores a whole string at two bytes a character if it holds even one such as "→", so those are escaped.
  return `${json.replace(/[\u0080-\uffff]/g, escapeChar)}\n`;
}

/** Reads a string of packed attempts, one on each line. `relocate` maps each step's source location. */
export function unpack(
  packed: string,
  relocate?: (location: SourceLocation) => SourceLocation | undefined,
): PackedAttempt[] {
  const revive =
    relocate && ((key: string, value: unknown) => (key === "location" ? relocate(value as SourceLocation) : value));
  return packed
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const { version, ...attempt } = JSON.parse(line, revive) as PackedAttempt & { version: unknown };
      if (version === REPORT_VERSION) return attempt;
      throw new Error(
        "These results come from another version of Button Heist. Merge them with the version that ran them.",
      );
    });
}

/** Playwright's reporters hide an attachment whose name starts with an underscore. */
export const ATTACHMENT = "_button-heist";
