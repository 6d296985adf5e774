import type { Command } from "../../plan/model.ts";
import { printCommand, printMatch, printString, printTarget } from "../../plan/print.ts";
import type { HiddenNode, Semantics, TreeNode } from "../../protocol/node.ts";
import { hasAction } from "../checks.ts";
import type { Mirror } from "../mirror.ts";
import type { Failure } from "../receipt.ts";
import { smallestTarget } from "../suggest.ts";
import type { Miss } from "../task/locate.ts";
import { describe, listOf } from "./describe.ts";
import { nearby, nearestOption, swap } from "./near.ts";

const MOST_CANDIDATES = 8;

function missingOption(
  mirror: Mirror,
  command: Extract<Command, { type: "choose" }>,
  miss: Miss,
  options: readonly TreeNode[],
): Failure {
  const near = nearestOption(options, miss.target);
  const labels = mirror.inReadingOrder(options).map(({ label = "" }) => printString(label));
  const option = near[0]?.label;
  return {
    kind: "elementNotFound",
    expected: `an option ${printMatch(command.payload.option)}`,
    message: labels.length > 0 ? `The options are ${listOf(labels, 10)}.` : "No list of options opened.",
    ...(option && {
      nearMisses: near.map((element) => ({ element })),
      suggestion: printCommand(swap(command, command.payload.option, { mode: "exact", value: option })),
    }),
  };
}

/** For text or a choice that was aimed at a caption: the fields that could take it. */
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

function candidatesFor(mirror: Mirror, nodes: readonly TreeNode[], command: Command): Failure["candidates"] {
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
  const controls =
    nearMisses.length > 0
      ? []
      : [...mirror.all()].filter(({ id, actions, closed }) => actions && !closed && mirror.isExposed(id));
  const present =
    controls.length > 0 ? ` The controls here are ${listOf(mirror.inReadingOrder(controls).map(describe), 8)}.` : "";
  const fields = reason ? {} : fieldsInstead(mirror, command, nearMisses[0]?.element);
  return {
    ...fields,
    kind: miss.kind,
    expected: printTarget(miss.target),
    message: reason ?? `Nothing in the interface matches.${present}`,
    ...(nearMisses.length > 0 && { nearMisses }),
    ...(instead && !fields.candidates && { suggestion: printCommand(swap(command, miss.target, instead)) }),
  };
}
