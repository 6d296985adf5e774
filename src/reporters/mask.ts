import type { Target } from "../plan/model.ts";
import type { Receipt, StepReceipt } from "../runtime/receipt.ts";
import type { TreeNode } from "../tree/node.ts";

/** Text that differs from run to run: a literal, a pattern, or all the text in an element. */
export type Mask = string | RegExp | Target;

const MASKED = "<masked>";

export function maskSteps(receipt: Receipt, masks: readonly Mask[]): readonly StepReceipt[] {
  if (masks.length === 0) return receipt.steps;
  const text = (source: string): string =>
    masks.reduce<string>(
      (result, mask) =>
        typeof mask === "string"
          ? result.replaceAll(mask, MASKED)
          : mask instanceof RegExp
            ? result.replace(new RegExp(mask, `${mask.flags.replace(/[gy]/g, "")}g`), MASKED)
            : result,
      source,
    );
  const node = (item: TreeNode): TreeNode => ({
    ...item,
    label: item.label && text(item.label),
    value: item.value && text(item.value),
  });
  const step = (item: StepReceipt): StepReceipt => ({
    ...item,
    changes: item.changes?.map((change) =>
      change.kind === "updated"
        ? { ...change, element: node(change.element), before: node(change.before) }
        : { ...change, element: node(change.element) },
    ),
    steps: item.steps?.map(step),
  });
  return receipt.steps.map(step);
}
