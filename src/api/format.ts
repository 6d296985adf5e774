import { toTarget } from "../dsl/compile.ts";
import type { Target } from "../dsl/index.ts";
import { formatReceipt as format } from "../reporters/text.ts";
import type { Receipt } from "../runtime/receipt.ts";

type Mask = string | RegExp | Target;

export interface FormatOptions {
  readonly color?: boolean;
  /** Volatile text to leave out: a string, a pattern, or the text of the elements that a target matches. */
  readonly mask?: Mask | readonly Mask[];
}

/** The text kept for review. It changes only when the app's behaviour does. */
export function formatReceipt(receipt: Receipt, { color, mask = [] }: FormatOptions = {}): string {
  const masks = [mask]
    .flat()
    .map((item) => (typeof item === "string" || item instanceof RegExp ? item : toTarget(item, "A mask")));
  return format(receipt, { color, mask: masks });
}
