import type { Command, Match, Target } from "../../plan/model.ts";
import { actionFor } from "../../plan/vocabulary/commands.ts";
import type { Input } from "../../protocol/input.ts";
import type { TreeNode } from "../../protocol/node.ts";
import type { Mirror } from "../mirror.ts";
import { withRole } from "../resolve.ts";
import { findSubjects } from "../subject.ts";
import { textTest } from "../text.ts";
import { isAlreadySet } from "./checked.ts";
import { actionOf } from "./input.ts";
import type { Choice } from "./task.ts";

/** Why an action can't be sent yet. `options` are what a `choose` had to pick from. */
export type Miss =
  | { readonly kind: "elementNotFound"; readonly target: Target; readonly options?: readonly TreeNode[] }
  | { readonly kind: "ambiguousTarget"; readonly target: Target; readonly nodes: readonly TreeNode[] }
  | { readonly kind: "elementDisabled"; readonly target: Target; readonly node: TreeNode };

export interface Found {
  readonly kind: "found";
  readonly input: Input;
  readonly node?: TreeNode;
  readonly onto?: TreeNode;
  /** The element that the step names. For `choose`, that is the control and not the option. */
  readonly subject?: TreeNode;
  readonly choice?: Choice;
}

const optionRoles = ["option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem", "radio"];
const popupRoles = ["listbox", "menu"];
const listRoles = [...popupRoles, "list"];

function only(target: Target, nodes: readonly TreeNode[], mustBeEnabled: boolean): TreeNode | Miss {
  const [node] = nodes;
  if (!node) return { kind: "elementNotFound", target };
  if (nodes.length > 1) return { kind: "ambiguousTarget", target, nodes };
  return mustBeEnabled && node.traits?.includes("notEnabled") ? { kind: "elementDisabled", target, node } : node;
}

function showingOptions(mirror: Mirror): TreeNode[] {
  return optionRoles
    .flatMap((role) => withRole(mirror, role))
    .filter((node) => !node.closed && mirror.isExposed(node.id));
}

function ownOptions(mirror: Mirror, choice: Pick<Choice, "from">): TreeNode[] {
  return mirror.resolve(mirror.descendantsOf([choice.from]) ?? []).filter((node) => optionRoles.includes(node.role));
}

/** The exposed links that are items of a container with one of `roles`. Many drop-downs are such lists, with no options. */
function listedLinks(mirror: Mirror, roles: readonly string[]): TreeNode[] {
  const lists = roles.flatMap((role) => withRole(mirror, role)).map(({ id }) => id);
  const inside = mirror.resolve(mirror.descendantsOf(lists) ?? []);
  return inside.filter(({ id, role }) => role === "link" && mirror.isExposed(id));
}

/** The links of the list that the control is or holds, or that it has opened. */
function offeredLinks(mirror: Mirror, { from, others }: Choice): TreeNode[] {
  const own = new Set(mirror.descendantsOf([from]) ?? []);
  const isNew = (id: number): boolean => others !== "all" && !others.has(id) && mirror.get(from) !== undefined;
  return listedLinks(mirror, listRoles).filter(({ id }) => own.has(id) || isNew(id));
}

function locateOption(mirror: Mirror, option: Match, choice: Choice): Found | Miss {
  const { others } = choice;
  const opened = others === "all" ? [] : showingOptions(mirror).filter(({ id }) => !others.has(id));
  const proper = [...new Set([...ownOptions(mirror, choice), ...opened])];
  const test = textTest(option);
  const links = proper.some(({ label }) => test(label)) ? [] : offeredLinks(mirror, choice);
  const options = [...new Set([...proper, ...links])];
  const node = only(
    { checks: [{ kind: "label", match: option }] },
    options.filter(({ label }) => test(label)),
    true,
  );
  if ("kind" in node) return node.kind === "elementNotFound" ? { ...node, options } : node;
  return {
    kind: "found",
    input: { kind: "pick" },
    node,
    subject: mirror.get(choice.from),
    choice: { ...choice, picked: node.id },
  };
}

function startChoice(mirror: Mirror, option: Match, control: TreeNode): Found | Miss {
  const from = control.id;
  const own = ownOptions(mirror, { from });
  if (own.length > 0) {
    const choice = { from, others: "all" } as const;
    const found = locateOption(mirror, option, choice);
    // A native select may load its options only when it is opened.
    const mayLoad = found.kind === "elementNotFound" && own.every(({ closed }) => closed);
    return mayLoad ? { kind: "found", input: { kind: "expand" }, node: control, subject: control, choice } : found;
  }
  const showing = [...showingOptions(mirror), ...listedLinks(mirror, listRoles)];
  if (control.traits?.includes("expanded")) {
    // The list is open already, so its items are told from the page's own radio buttons and links by their container.
    const inPopups = new Set(listedLinks(mirror, popupRoles));
    const others = showing.filter((node) => node.role === "radio" || (node.role === "link" && !inPopups.has(node)));
    return locateOption(mirror, option, { from, others: new Set(others.map(({ id }) => id)) });
  }
  if (listRoles.includes(control.role) && offeredLinks(mirror, { from, others: "all" }).length > 0) {
    return locateOption(mirror, option, { from, others: "all" });
  }
  const choice = { from, others: new Set(showing.map(({ id }) => id)) };
  return { kind: "found", input: { kind: "expand" }, node: control, subject: control, choice };
}

/** The next input of a command, or why it can't be sent. */
export function locate(mirror: Mirror, command: Command, choice: Choice | undefined): Found | Miss {
  if (command.type === "choose" && choice) return locateOption(mirror, command.payload.option, choice);
  const { input, target, onto: ontoTarget } = actionOf(command);
  const subjects = target ? findSubjects(mirror, target, command) : [];
  // A control that is already as `setChecked` wants it is only brought into view, so it may be disabled.
  const isSet = subjects.length > 0 && subjects.every((subject) => isAlreadySet(command, subject));
  const node = target && only(target, subjects, !isSet && !actionFor(command.type).takesDisabled);
  if (node && "kind" in node) return node;
  const onto = ontoTarget && only(ontoTarget, findSubjects(mirror, ontoTarget), false);
  if (onto && "kind" in onto) return onto;
  if (command.type === "choose" && node) return startChoice(mirror, command.payload.option, node);
  return {
    kind: "found",
    input: isSet ? { kind: "reveal" } : input,
    node,
    onto,
    subject: node ?? (input.kind === "typeText" ? mirror.get(mirror.focus) : undefined),
  };
}

/** Whether the list that `choose` picked from still shows, as a multiple select's does. */
export function isStillOpen(mirror: Mirror, choice: Choice): boolean {
  const control = mirror.get(choice.from);
  if (!control || choice.closed || choice.picked === undefined) return false;
  if (!mirror.isExposed(control.id)) return choice.others !== "all" && mirror.isExposed(choice.picked);
  return control.traits?.includes("expanded") ?? false;
}
