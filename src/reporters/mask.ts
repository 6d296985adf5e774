import type { Target } from "../plan/model.ts";
import { netChanges } from "../runtime/changes.ts";
import type { Change, Receipt, StepReceipt } from "../runtime/receipt.ts";
import { findAll } from "../runtime/resolve.ts";
import { NONE, type NodeId, type TreeNode } from "../protocol/node.ts";
import { Playhead } from "./playhead.ts";

/** Text that differs from run to run: a literal, a pattern, or all the text in a target. */
export type Mask = string | RegExp | Target;

const MASKED = "<masked>";

/** The elements that the targets cover at any point in the run, and all that those ever say. */
function coveredBy(targets: readonly Target[], { history }: Receipt): { ids: Set<NodeId>; texts: string[] } {
  const [ids, texts] = [new Set<NodeId>(), new Set<string>()];
  if (targets.length === 0) return { ids, texts: [] };
  const playhead = new Playhead(history);
  const { mirror } = playhead;
  const collect = (): void => {
    const roots = targets.flatMap((target) => findAll(mirror, target, "known")).map(({ id }) => id);
    for (const { id, label, value } of mirror.resolve([...roots, ...(mirror.descendantsOf(roots) ?? [])])) {
      ids.add(id);
      for (const text of [label, value]) if (text) texts.add(text);
    }
  };
  collect();
  playhead.seek(history.events.length, collect);
  return { ids, texts: [...texts].sort((a, b) => b.length - a.length) };
}

/** A change from one masked text to another is none: it would show only on runs where a clock ticked. */
function stillChanged(changes: readonly Change[]): Change[] {
  const net = netChanges(
    changes.map(({ element, ...change }) => ({
      id: element.id,
      before: change.kind === "updated" ? change.before : change.kind === "removed" ? element : undefined,
      after: change.kind === "removed" ? undefined : element,
    })),
  );
  const kept = new Set(
    net.flatMap((change) => (change.kind === "updated" ? [change.before, change.element] : change.element)),
  );
  return changes.filter(({ element }) => kept.has(element));
}

export function maskSteps(receipt: Receipt, masks: readonly Mask[]): readonly StepReceipt[] {
  if (masks.length === 0) return receipt.steps;
  const patterns: (string | RegExp)[] = [];
  const targets: Target[] = [];
  for (const mask of masks) {
    if (mask instanceof RegExp) patterns.push(new RegExp(mask, `${mask.flags.replace(/[gy]/g, "")}g`));
    else if (typeof mask === "string") patterns.push(mask);
    else targets.push(mask);
  }
  const covered = coveredBy(targets, receipt);

  const without = (found: readonly (string | RegExp)[], source: string): string =>
    found.reduce<string>((result, mask) => result.replaceAll(mask, (match) => match && MASKED), source);
  // Other elements, announcements and titles repeat what a covered element says. Short texts are
  // left alone there, since a "7" would match by chance on some runs.
  const volatile = [...covered.texts.filter(({ length }) => length > 3), ...patterns];
  const text = (source: string): string => without(volatile, source);
  const node = (element: TreeNode): TreeNode => {
    const mask = (source: string): string => (covered.ids.has(element.id) ? MASKED : text(source));
    const { label, value, hint, customContent } = element;
    return {
      ...element,
      label: label && mask(label),
      value: value && mask(value),
      hint: hint && mask(hint),
      customContent: customContent?.map((item) => ({ ...item, value: mask(item.value) })),
    };
  };
  const change = (item: Change): Change => ({
    ...item,
    element: node(item.element),
    ...(item.kind === "updated" && { before: node(item.before) }),
  });
  const step = ({ changes, screen, focus, failure, ...rest }: StepReceipt): StepReceipt => ({
    ...rest,
    source: without(patterns, rest.source),
    changes: changes && stillChanged(changes.map(change)),
    screen: screen && { from: text(screen.from), to: text(screen.to) },
    focus: focus && { from: focus.from && node(focus.from), to: focus.to && node(focus.to) },
    announcements: rest.announcements?.map((said) => ({
      ...said,
      text: covered.ids.has(said.node ?? NONE) ? MASKED : text(said.text),
    })),
    failure: failure && { ...failure, message: text(failure.message) },
    findings: rest.findings?.map((finding) => ({ ...finding, message: text(finding.message) })),
    warnings: rest.warnings?.map(text),
    errors: rest.errors?.map(text),
    pending: rest.pending?.map(text),
    steps: rest.steps?.map(step),
  });
  return receipt.steps.map(step);
}
