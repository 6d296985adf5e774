// The `try` hint of a failure. It only ever repairs the spelling of a target: it keeps the predicate,
// the scopes and the other checks, and it is offered only once it has been shown to work.
import type { Check, Command, Match, Predicate, Target } from "../../plan/model.ts";
import { printCommand, printExpected } from "../../plan/print.ts";
import type { Semantics, TreeNode } from "../../protocol/node.ts";
import { checksTest } from "../checks.ts";
import { heldOver, mirrorAt } from "../history.ts";
import type { Mirror } from "../mirror.ts";
import type { History, StepReceipt } from "../receipt.ts";
import { shapeOf } from "../resolve.ts";
import { findSubjects } from "../subject.ts";
import { exact } from "../suggest.ts";
import { predicatesIn } from "../task/input.ts";
import { fold } from "../text.ts";
import { swap } from "./near.ts";
import { isDecorated, isRespelling, isShortened } from "./spelling.ts";

/** With more spellings than this to choose from, there is no telling which was meant. */
const MOST_SPELLINGS = 4;
/** Controls that do the same job, so that a test may mistake one role for another. */
const pressedRoles = new Set(["button", "link", "menuitem", "tab"]);

type NameCheck = Extract<Check, { kind: "label" | "identifier" }>;

/** A check of a target, and another that could stand in its place. */
type Repair = readonly [written: Check, repaired: Check];

const wholeText = (match: Match): string | undefined =>
  match.mode === "exact" && typeof match.value === "string" ? match.value : undefined;

/** The checks that name something in full. Those under `exclude` say what it isn't, and are left alone. */
function nameChecks(checks: readonly Check[]): NameCheck[] {
  return checks.flatMap((check): NameCheck[] => {
    if (check.kind === "semantic") return nameChecks([check.semantic]);
    if (check.kind === "having") return namesIn(check.target);
    return (check.kind === "label" || check.kind === "identifier") && wholeText(check.match) ? [check] : [];
  });
}

const namesInScopes = (target: Target): NameCheck[] => shapeOf(target).scopes.flatMap(namesIn);

function namesIn(target: Target): NameCheck[] {
  return [...namesInScopes(target), ...nameChecks(shapeOf(target).checks)];
}

/** Other spellings of a check's text among the elements. A text that some element has isn't misspelt. */
function respellings(check: NameCheck, elements: readonly Semantics[]): Repair[] {
  const wanted = wholeText(check.match) ?? "";
  if (elements.some(checksTest([check]))) return [];
  const texts = new Set(elements.flatMap((element) => element[check.kind] ?? []));
  const near = [...texts].filter((text) => Math.abs(text.length - wanted.length) < 20 && isRespelling(wanted, text));
  const distinct = new Map(near.map((text) => [fold(text), text]));
  return distinct.size > MOST_SPELLINGS ? [] : [...distinct.values()].map((text) => [check, exact(check.kind, text)]);
}

/** Repairs that suit only the element of an action: its full name is longer, or is in another property. */
function controlRepairs(check: Check, controls: readonly TreeNode[]): Repair[] {
  if (check.kind === "role") {
    const others = pressedRoles.has(check.value) ? controls.filter(({ role }) => pressedRoles.has(role)) : [];
    return [...new Set(others.map(({ role }) => role))].map((role) => [check, { ...check, value: role } as Check]);
  }
  const wanted = check.kind === "label" || check.kind === "identifier" ? wholeText(check.match) : undefined;
  if (wanted === undefined || controls.some(checksTest([check]))) return [];
  const elsewhere = (["label", "identifier", "hint"] as const).flatMap((kind): Repair[] =>
    controls.some((node) => fold(node[kind] ?? "") === fold(wanted)) ? [[check, exact(kind, wanted)]] : [],
  );
  const longer = controls.filter(
    ({ label = "", actions = [] }) =>
      check.kind === "label" &&
      (isDecorated(wanted, label) || isShortened(wanted, label, actions.includes("typeText"))),
  );
  const [only] = longer;
  if (!only?.label || longer.length > 1) return elsewhere;
  const mode = fold(only.label).startsWith(fold(wanted)) ? "prefix" : "contains";
  // A count or a price may differ next time, so the test's own words are kept if they single the control out.
  const broad: Check = { kind: "label", match: { mode, value: wanted } };
  const isAlone = controls.filter(checksTest([broad])).length === 1;
  return [...elsewhere, [check, isAlone ? broad : exact("label", only.label)]];
}

/** The command with its target respelled, if there is just one element that it could then act on. */
export function commandHint(mirror: Mirror, command: Command, target: Target): string | undefined {
  const elements = [...mirror.all()];
  const controls = elements.filter((node) => node.actions && mirror.isExposed(node.id));
  const repairs = [
    ...namesIn(target).flatMap((check) => respellings(check, elements)),
    ...shapeOf(target).checks.flatMap((check) => controlRepairs(check, controls)),
  ];
  const working = repairs.flatMap(([written, repaired]) => {
    const [node, another] = findSubjects(mirror, swap(target, written, repaired), command);
    return node && !another ? [{ node, command: swap(command, written, repaired) }] : [];
  });
  const [first] = working;
  if (!first || first.node.traits?.includes("notEnabled")) return undefined;
  return working.every(({ node }) => node === first.node) ? printCommand(first.command) : undefined;
}

/** The `choose` with its option respelled. */
export function optionHint(
  command: Extract<Command, { type: "choose" }>,
  options: readonly TreeNode[],
): string | undefined {
  const { option } = command.payload;
  const wanted = wholeText(option);
  const [only, another] = options.filter(
    ({ label = "" }) => wanted !== undefined && (isRespelling(wanted, label) || isDecorated(wanted, label)),
  );
  if (!only?.label || another || only.traits?.includes("notEnabled")) return undefined;
  return printCommand(swap(command, option, { mode: "exact", value: only.label }));
}

/** The names that a predicate looks for. Respelling what has to be absent could only make the absence easier. */
function namesInPredicate(predicate: Predicate): NameCheck[] {
  const parts = predicatesIn(predicate);
  const forbidden = new Set(parts.flatMap((part) => (part.type === "never" ? predicatesIn(part.predicate) : [])));
  return parts.flatMap((part) => {
    if (!("target" in part)) return [];
    return forbidden.has(part) || part.type === "missing" ? namesInScopes(part.target) : namesIn(part.target);
  });
}

/** The step's predicate with its targets respelled, if that would have held over the very same history. */
export function predicateHint({ predicate, events }: StepReceipt, history: History): string | undefined {
  const names = predicate ? namesInPredicate(predicate) : [];
  if (!predicate || names.length === 0) return undefined;
  const arrivals = history.events
    .slice(events.begin, events.end)
    .flatMap((event) => ("put" in event && event.put) || []);
  const elements = [...mirrorAt(history, events.begin).all(), ...arrivals];
  const repairs = names.map((check) => respellings(check, elements)).filter((each) => each.length > 0);
  if (repairs.length === 0 || repairs.some((each) => each.length > 1)) return undefined;
  const repaired = repairs.flat().reduce((whole, [written, check]) => swap(whole, written, check), predicate);
  const [held] = heldOver(events, [repaired], history, mirrorAt(history, events.begin));
  return held ? printExpected(repaired) : undefined;
}
