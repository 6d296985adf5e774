// `setChecked`: whether a control has to be activated, and the proof that it ended in the state asked for.
import type { Command } from "../../plan/model.ts";
import type { TreeNode } from "../../protocol/node.ts";
import { describe } from "../explain/describe.ts";
import type { Mirror } from "../mirror.ts";
import type { Failure } from "../receipt.ts";
import { findAll } from "../resolve.ts";
import { isCheckable } from "../subject.ts";

type SetChecked = Extract<Command, { type: "setChecked" }>;

export function checkedState({ traits }: TreeNode): "checked" | "mixed" | "unchecked" {
  return traits?.includes("mixed") ? "mixed" : traits?.includes("checked") ? "checked" : "unchecked";
}

/** Whether the command is a `setChecked` that has nothing to do to this control. */
export function isAlreadySet(command: Command, node: TreeNode): boolean {
  return command.type === "setChecked" && checkedState(node) === (command.payload.checked ? "checked" : "unchecked");
}

/** Why no activation could put the control in the state asked for. */
export function whyUnsettable(command: SetChecked, node: TreeNode): Failure | undefined {
  const isRadio = node.role === "radio" || node.role === "menuitemradio";
  if (!isCheckable(node)) {
    return { kind: "unsupported", message: `${describe(node)} is not a checkbox, a switch or a radio button.` };
  }
  if (!isRadio || command.payload.checked || isAlreadySet(command, node)) return undefined;
  return { kind: "unsupported", message: `${describe(node)} can't be unchecked: check another of its group.` };
}

/** The control as it is now. An app that renders it anew gives it another id, so the target then finds it again. */
function controlNow(command: SetChecked, subject: TreeNode, mirror: Mirror): TreeNode | undefined {
  const same = mirror.latest(subject.id);
  if (same) return same;
  const [successor, ...others] = findAll(mirror, command.payload.target, "known").filter(isCheckable);
  return others.length === 0 && successor?.label === subject.label ? successor : undefined;
}

/** Why a `setChecked` hasn't been proved. There is nothing for another command, or before the control is found. */
export function whyUnset(
  command: Command | undefined,
  subject: TreeNode | undefined,
  mirror: Mirror,
): Failure | undefined {
  if (command?.type !== "setChecked" || !subject) return undefined;
  const control = controlNow(command, subject, mirror);
  if (control && isAlreadySet(command, control)) return undefined;
  return {
    kind: "expectationUnmet",
    expected: `${describe(subject)} to be ${command.payload.checked ? "checked" : "unchecked"}`,
    message: control
      ? `It is ${checkedState(control)}.`
      : "It has gone, so its state can't be proved. If it is meant to go, use activate, and expect that.",
  };
}

/** A mixed checkbox goes to whichever state the app prefers, and may need a second activation to reach the other. */
export function needsSecondActivation(command: Command, subject: TreeNode | undefined, mirror: Mirror): boolean {
  if (command.type !== "setChecked" || !subject || checkedState(subject) !== "mixed") return false;
  const control = controlNow(command, subject, mirror);
  return control !== undefined && checkedState(control) !== "mixed" && !isAlreadySet(command, control);
}
