import type { Command } from "../../plan/model.ts";
import { printCommand, printMatch, printString, printTarget } from "../../plan/print.ts";
import type { HiddenNode, Semantics, TreeNode } from "../../protocol/node.ts";
import { hasAction } from "../checks.ts";
import type { Mirror } from "../mirror.ts";
import type { Candidate, Failure } from "../receipt.ts";
import { withRole } from "../resolve.ts";
import { findSubjects } from "../subject.ts";
import { smallestTarget } from "../suggest.ts";
import { actionOf } from "../task/input.ts";
import type { Miss } from "../task/locate.ts";
import { describe, listOf } from "./describe.ts";
import { commandHint, optionHint } from "./hints.ts";
import { nearby, nearestOptions, swap } from "./near.ts";
import { onScreen } from "./on-screen.ts";

const MOST_CANDIDATES = 8;

const listRoles = ["listbox", "menu", "tree"];

/** What `choose` opened, when nothing in it is an option: the elements of a list, or undefined if there is none. */
function contentOfOpenList(mirror: Mirror, command: Command): TreeNode[] | undefined {
  const { target } = actionOf(command);
  const [control] = target ? findSubjects(mirror, target, command) : [];
  const lists = listRoles.flatMap((role) => withRole(mirror, role)).filter(({ id }) => mirror.isExposed(id));
  const own = lists.filter((list) => [list, ...mirror.ancestorsOf(list)].some(({ id }) => id === control?.id));
  // A control that has left the interface is behind the list that it opened.
  const isOpen = !control || (control.traits?.includes("expanded") ?? false);
  if (own.length === 0 && (!isOpen || (!control && lists.length === 0))) return undefined;
  const inside = mirror.descendantsOf((own.length > 0 ? own : lists).map(({ id }) => id)) ?? [];
  return mirror.inReadingOrder(mirror.resolve(inside).filter(({ label }) => label));
}

function missingOption(
  mirror: Mirror,
  command: Extract<Command, { type: "choose" }>,
  miss: Miss,
  options: readonly TreeNode[],
): Failure {
  const failure = { kind: "elementNotFound", expected: `an option ${printMatch(command.payload.option)}` } as const;
  if (options.length > 0) {
    const labels = mirror.inReadingOrder(options).map(({ label = "" }) => printString(label));
    const nearMisses = nearestOptions(options, miss.target).map((element) => ({ element }));
    const suggestion = optionHint(command, options);
    return {
      ...failure,
      message: `The options are ${listOf(labels, 10)}.`,
      ...(nearMisses.length > 0 && { nearMisses }),
      ...(suggestion && { suggestion }),
    };
  }
  const content = contentOfOpenList(mirror, command);
  if (!content) return { ...failure, message: "No list of options opened." };
  if (content.length === 0) return { ...failure, message: "The control opened, and it shows no options." };
  const nearMisses = candidatesFor(mirror, nearestOptions(content, miss.target), undefined);
  return {
    ...failure,
    message: `A list opened, but nothing in it has the role of an option. It holds ${listOf(content.map(describe), 10)}.`,
    ...(nearMisses.length > 0 && { nearMisses }),
  };
}

/** When `typeText` or `choose` was aimed at a caption, this lists the fields that could have taken it. */
export function fieldsInstead(
  mirror: Mirror,
  command: Command | undefined,
  aimed: Semantics | undefined,
): Partial<Failure> {
  if (!aimed || aimed.actions || (command?.type !== "typeText" && command?.type !== "choose")) return {};
  const takes = (node: TreeNode): boolean =>
    command.type === "choose" ? node.role === "combobox" || node.role === "listbox" : hasAction(node, "typeText");
  const fields = [...mirror.all()].filter((node) => takes(node) && mirror.isExposed(node.id));
  const shown = mirror.inReadingOrder(fields).slice(0, MOST_CANDIDATES);
  return shown.length > 0 ? { candidates: candidatesFor(mirror, shown, command) } : {};
}

function candidatesFor(mirror: Mirror, nodes: readonly TreeNode[], command: Command | undefined): Candidate[] {
  return nodes.map((element) => ({ element, target: printTarget(smallestTarget(mirror, element, command)) }));
}

/** Why an action wasn't sent, and what would have worked. */
export function explainMiss(mirror: Mirror, command: Command, miss: Miss, hidden: readonly HiddenNode[]): Failure {
  if (miss.kind === "elementDisabled") return { kind: miss.kind, message: `${describe(miss.node)} is disabled.` };
  if (miss.kind === "ambiguousTarget") {
    const shown = mirror.inReadingOrder(miss.nodes).slice(0, MOST_CANDIDATES);
    return {
      kind: miss.kind,
      expected: `one element for ${printTarget(miss.target)}`,
      message: `${miss.nodes.length} elements match.`,
      candidates: candidatesFor(mirror, shown, command),
    };
  }
  if (command.type === "choose" && miss.options) return missingOption(mirror, command, miss, miss.options);
  const { reason, nearMisses, instead } = nearby(mirror, miss.target, hidden, command);
  const present = nearMisses.length > 0 ? "" : ` ${onScreen(mirror)}`;
  const fields = reason ? {} : fieldsInstead(mirror, command, nearMisses[0]?.element);
  // An element that is there but hidden was spelled right.
  const isThere = nearMisses.some(({ hiddenBy }) => hiddenBy);
  const respelled = fields.candidates || isThere ? undefined : commandHint(mirror, command, miss.target);
  const byCss = instead && command.type === "activate" && printCommand(swap(command, miss.target, instead));
  const suggestion = respelled ?? byCss;
  return {
    ...fields,
    kind: miss.kind,
    expected: printTarget(miss.target),
    message: `${reason ?? "Nothing in the interface matches."}${present}`,
    ...(nearMisses.length > 0 && { nearMisses }),
    ...(suggestion && { suggestion }),
  };
}
