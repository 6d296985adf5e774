// Repairs of what a step acts on.
import type { Command, Predicate, Target } from "../plan/model.ts";
import { printMatch, printTarget } from "../plan/print.ts";
import { describe } from "../runtime/explain/describe.ts";
import { swap } from "../runtime/explain/near.ts";
import { findAll, shapeOf } from "../runtime/resolve.ts";
import { findSubjects } from "../runtime/subject.ts";
import { smallestTarget } from "../runtime/suggest.ts";
import { actionOf } from "../runtime/task/input.ts";
import { textTest } from "../runtime/text.ts";
import type { TreeNode } from "../protocol/node.ts";
import { type Json, rewrite, sameJson } from "../plan/rewrite.ts";
import type { Comparison, ComparedRun } from "./comparison.ts";
import { type NoRepair, noRepair, type Suggestion } from "./diagnosis.ts";
import type { Pairing } from "./pairing.ts";
import { successorOf } from "./successor.ts";

export interface Repaired {
  readonly suggestions: readonly Suggestion[];
  readonly command?: Command;
  readonly predicate?: Predicate;
}

const isTarget = (part: Json): boolean => "checks" in part || "container" in part || "within" in part;

/** Repairs the targets in a step's expectation that named the same element as its action, since they would miss too. */
function follow(
  comparison: Comparison,
  pairing: Pairing,
  old: TreeNode,
  node: TreeNode,
  predicate?: Predicate,
): Predicate | undefined {
  return rewrite(predicate, (part) => {
    if (!isTarget(part)) return undefined;
    const target = part as Target;
    const naming = rewrite(target, ({ checks }) =>
      Array.isArray(checks) && checks.length > 1
        ? { checks: checks.filter(({ kind }: Json) => !/^(traits|value|hint|exclude)$/.test(String(kind))) }
        : undefined,
    );
    const [only, other] = findAll(pairing.before, naming);
    if (only?.id !== old.id || other || sameJson(findAll(pairing.after, naming), [node])) return target;
    const renamed = comparison.renamed(naming, old, node);
    if (findAll(pairing.after, renamed).includes(node) && !sameJson(renamed, naming))
      return comparison.renamed(target, old, node);
    return sameJson(naming, target) ? smallestTarget(pairing.after, node) : target;
  });
}

function lastBegin({ history, span }: ComparedRun): number {
  return history.events.slice(0, span.end).findLastIndex(({ type }) => type === "begin");
}

function repairOption(
  comparison: Comparison,
  command: Extract<Command, { type: "choose" }>,
): Repaired | NoRepair | undefined {
  const { pass, fail } = comparison;
  if (fail.step.failure?.kind !== "elementNotFound") return undefined;
  const pairing = comparison.compare(pass.at(lastBegin(pass)), fail.at(fail.span.end));
  const { option } = command.payload;
  const test = textTest(option);
  const [old, other] = [...pairing.before.all()].filter(
    (node) => /option|radio|menuitem|treeitem/.test(node.role) && test(node.label) && pairing.before.isExposed(node.id),
  );
  if (!old || other)
    return noRepair("notComparable", `The passing run doesn't show which option ${printMatch(option)} was.`);
  const repair = comparison.retarget(pairing, old, {
    checks: [
      { kind: "role", value: old.role },
      { kind: "label", match: option },
    ],
  });
  if (!("node" in repair)) return repair;
  const { confidence, reasons, node } = repair;
  if (!node.label || test(node.label)) return undefined;
  const match = { mode: "exact", value: node.label } as const;
  return {
    suggestions: [{ from: printMatch(option), to: printMatch(match), confidence, reasons }],
    command: swap(command, option, match),
    predicate: rewrite(fail.step.predicate, (part) => (sameJson(part, option) ? match : undefined)),
  };
}

function repairTarget(
  comparison: Comparison,
  pairing: Pairing,
  command: Command,
  target: Target,
  acts: boolean,
): Repaired | NoRepair | undefined {
  const { pass, fail } = comparison;
  const meant = acts ? command : undefined;
  const [old, other] = findSubjects(pairing.before, target, meant);
  if (!old || other || (acts && old.id !== pass.step.subject?.id)) {
    return noRepair("notComparable", `In the passing run, ${printTarget(target)} didn't select one element.`);
  }
  const [found, second] = findSubjects(pairing.after, target, meant);
  if (found && !second) {
    // An ordinal, or another element of the same name, can send the action to the wrong element. Only the expectation
    // fails then.
    const successor = successorOf(pairing, old, comparison.given);
    const hitAnother =
      "node" in successor ? successor.node !== found : pairing.was(found) && pairing.was(found) !== old;
    const counts = shapeOf(target).ordinal !== undefined;
    if (!hitAnother || (!counts && found.role === old.role)) return undefined;
  }
  const repair = comparison.retarget(pairing, old, target, meant);
  if (!("node" in repair)) {
    const hidden = fail.step.failure?.nearMisses?.find(({ hiddenBy }) => hiddenBy);
    const reason = hidden && `${describe(hidden.element)} is still there, but hidden by ${hidden.hiddenBy}.`;
    return reason ? noRepair("outOfReach", reason) : repair;
  }
  const { node, confidence, reasons } = repair;
  const name = describe(node);
  if (
    old.actions &&
    !old.actions.every((action) => node.actions?.some((each) => sameJson(each, action))) &&
    !["activate", "doubleClick", "rightClick"].includes(command.type)
  ) {
    return noRepair("behaviourChanged", `${name} no longer takes that action.`);
  }
  if (node.traits?.includes("notEnabled") && !old.traits?.includes("notEnabled")) {
    return noRepair("behaviourChanged", `${describe(old)} is now ${name}, which is disabled.`);
  }
  return {
    suggestions: [{ from: printTarget(target), to: printTarget(repair.target), confidence, reasons }],
    command: swap(command, target, repair.target),
    predicate: follow(comparison, pairing, old, node, fail.step.predicate),
  };
}

/** Gives nothing if the action reached the element that it did before. */
export function repairAction(comparison: Comparison, command: Command): Repaired | NoRepair | undefined {
  const { pass, fail } = comparison;
  const { target, onto } = actionOf(command);
  if (!target) return undefined;
  const pairing = comparison.compare(pass.at(pass.span.begin), fail.at(fail.span.begin));
  return (
    repairTarget(comparison, pairing, command, target, true) ??
    (onto && repairTarget(comparison, pairing, command, onto, false)) ??
    (command.type === "choose" ? repairOption(comparison, command) : undefined)
  );
}
