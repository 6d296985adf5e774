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
import type { Case, Side } from "./case.ts";
import { type Refusal, refusal, type Suggestion } from "./diagnosis.ts";
import type { Pairing } from "./pairing.ts";
import { successorOf } from "./successor.ts";

export interface Repaired {
  readonly suggestions: readonly Suggestion[];
  readonly command?: Command;
  readonly predicate?: Predicate;
}

const isTarget = (part: Json): boolean => "checks" in part || "container" in part || "within" in part;

/** The step's expectation often names the element that it acts on, and would miss it in the same way. */
function follow(
  doctor: Case,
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
    const renamed = doctor.renamed(naming, old, node);
    if (findAll(pairing.after, renamed).includes(node) && !sameJson(renamed, naming))
      return doctor.renamed(target, old, node);
    return sameJson(naming, target) ? smallestTarget(pairing.after, node) : target;
  });
}

function lastBegin({ history, span }: Side): number {
  return history.events.slice(0, span.end).findLastIndex(({ type }) => type === "begin");
}

function repairOption(doctor: Case, command: Extract<Command, { type: "choose" }>): Repaired | Refusal | undefined {
  const { pass, fail } = doctor;
  if (fail.step.failure?.kind !== "elementNotFound") return undefined;
  const pairing = doctor.compare(pass.at(lastBegin(pass)), fail.at(fail.span.end));
  const { option } = command.payload;
  const test = textTest(option);
  const [old, other] = [...pairing.before.all()].filter(
    (node) => /option|radio|menuitem|treeitem/.test(node.role) && test(node.label) && pairing.before.isExposed(node.id),
  );
  if (!old || other)
    return refusal("notComparable", `The passing run doesn't show which option ${printMatch(option)} was.`);
  const repair = doctor.retarget(pairing, old, {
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
  doctor: Case,
  pairing: Pairing,
  command: Command,
  target: Target,
  acts: boolean,
): Repaired | Refusal | undefined {
  const { pass, fail } = doctor;
  const meant = acts ? command : undefined;
  const [old, other] = findSubjects(pairing.before, target, meant);
  if (!old || other || (acts && old.id !== pass.step.subject?.id)) {
    return refusal("notComparable", `In the passing run, ${printTarget(target)} didn't select one element.`);
  }
  const [found, second] = findSubjects(pairing.after, target, meant);
  if (found && !second) {
    // An ordinal or a namesake can lead the action to another element, and then only the expectation fails.
    const fate = successorOf(pairing, old, doctor.given);
    const strayed = "node" in fate ? fate.node !== found : pairing.was(found) && pairing.was(found) !== old;
    const counts = shapeOf(target).ordinal !== undefined;
    if (!strayed || (!counts && found.role === old.role)) return undefined;
  }
  const repair = doctor.retarget(pairing, old, target, meant);
  if (!("node" in repair)) {
    const hidden = fail.step.failure?.nearMisses?.find(({ hiddenBy }) => hiddenBy);
    const reason = hidden && `${describe(hidden.element)} is still there, but hidden by ${hidden.hiddenBy}.`;
    return reason ? refusal("outOfReach", reason) : repair;
  }
  const { node, confidence, reasons } = repair;
  const name = describe(node);
  if (
    old.actions &&
    !old.actions.every((action) => node.actions?.some((each) => sameJson(each, action))) &&
    command.type !== "activate"
  ) {
    return refusal("behaviourChanged", `${name} no longer takes that action.`);
  }
  if (node.traits?.includes("notEnabled") && !old.traits?.includes("notEnabled")) {
    return refusal("behaviourChanged", `${describe(old)} is now ${name}, which is disabled.`);
  }
  return {
    suggestions: [{ from: printTarget(target), to: printTarget(repair.target), confidence, reasons }],
    command: swap(command, target, repair.target),
    predicate: follow(doctor, pairing, old, node, fail.step.predicate),
  };
}

/** Gives nothing if the action reached the element that it did before. */
export function repairAction(doctor: Case, command: Command): Repaired | Refusal | undefined {
  const { pass, fail } = doctor;
  const { target, onto } = actionOf(command);
  if (!target) return undefined;
  const pairing = doctor.compare(pass.at(pass.span.begin), fail.at(fail.span.begin));
  return (
    repairTarget(doctor, pairing, command, target, true) ??
    (onto && repairTarget(doctor, pairing, command, onto, false)) ??
    (command.type === "choose" ? repairOption(doctor, command) : undefined)
  );
}
