import { formatReceipt, type FormatOptions, textOptions } from "../run/format.ts";
import { optionsOf } from "../dsl/arguments.ts";
import { diffBySteps } from "../reporters/diff.ts";
import { inert } from "../reporters/inert.ts";
import { masksThatWouldFix } from "../reporters/mask-advice.ts";
import type { FileChange } from "../reporters/model.ts";
import { formatChange } from "../reporters/summary.ts";
import { explainCounts } from "../reporters/text.ts";
import type { Receipt } from "../runtime/receipt.ts";
import { receiptPath, type TestName } from "./receipt-path.ts";
import type { TestAttempt } from "./test-attempt.ts";
import type { MatcherResult } from "./matcher-result.ts";

export type ReceiptFileOptions = Pick<FormatOptions, "mask" | "maskVolatile">;

/** A runner's snapshot rules. Paths are from the test file's folder. */
export interface ReceiptStore {
  readonly test: TestName;
  /** How a person accepts a change. */
  readonly updateCommand: string;
  /** The runner was told to skip snapshots. */
  readonly ignored?: boolean;
  read(path: string): string | undefined | Promise<string | undefined>;
  /** Writes `text` if the runner's rules say so, and tells whether the assertion passes. */
  offer(path: string, text: string, kept: string | undefined): { readonly pass: boolean; readonly written: boolean };
}

/** A file as editors and git save it: maybe with a BOM, other line ends, space before them, or accents in two parts. */
function normalise(text: string): string {
  const lines = text
    .replace(/^\ufeff/, "")
    .normalize()
    .split(/\r\n?|\n/);
  return `${lines
    .map((line) => line.trimEnd())
    .join("\n")
    .trimEnd()}\n`;
}

export function matchFile(
  receipt: Receipt,
  options: ReceiptFileOptions,
  store: ReceiptStore,
  attempt: TestAttempt,
): MatcherResult | Promise<MatcherResult> {
  optionsOf("toMatchReceipt", options, "mask", "maskVolatile");
  if (store.ignored) return { pass: true, message: () => "" };
  const path = receiptPath(store.test, ++attempt.receiptFiles);
  const heading = `# ${inert(store.test.titles.join(" › "))}\n\n`;
  const text = normalise(heading + formatReceipt(receipt, options));

  const compare = (content: string | undefined): MatcherResult => {
    const kept = content === undefined ? undefined : normalise(content);
    const { pass, written } = store.offer(path, text, kept);
    if (kept === text) return { pass, message: () => "" };
    const state = kept === undefined ? (written ? "written" : "missing") : written ? "updated" : "differs";
    const diff = kept === undefined ? diffBySteps("", text.slice(heading.length)) : diffBySteps(kept, text);
    // The file may be from before a text was known to be secret.
    const masks = state === "differs" && kept !== undefined ? masksThatWouldFix(kept, text) : [];
    const change: FileChange = {
      path,
      state,
      diff: diff.map((line) => attempt.redact(line)),
      ...(masks.length > 0 && { masks }),
    };
    attempt.changes.push(change);
    if (written && !pass) {
      const message = `A new receipt was written to ${path}. Review it, and run the test again.`;
      attempt.problems.push(message);
      return { pass, message: () => message, shouldNotRetryTest: true };
    }
    const message = (): string => {
      const counts = kept === undefined ? [] : explainCounts(receipt, textOptions(options), kept);
      const advice = `If this is right, accept it with \`${store.updateCommand}\`.`;
      return [formatChange(change), attempt.redact(counts.join("\n")), advice].filter(Boolean).join("\n\n");
    };
    return { pass, message };
  };

  const content = store.read(path);
  return content instanceof Promise
    ? attempt.requireAwait("toMatchReceipt()", content.then(compare))
    : compare(content);
}
