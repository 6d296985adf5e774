import type { Check, Command, Target } from "../plan/model.ts";
import type { TreeNode } from "../protocol/node.ts";
import { hasAction, nameOf, type Test } from "./checks.ts";
import type { Mirror } from "./mirror.ts";
import { matchShape, nth, shapeOf, usesCss } from "./resolve.ts";
import { fold, textTest, withoutStar } from "./text.ts";

const isControl: Test<TreeNode> = (node) => node.actions !== undefined;
const isField: Test<TreeNode> = (node) => node.traits?.includes("textEntry") ?? false;

const checkableRoles = new Set(["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"]);

export const isCheckable: Test<TreeNode> = (node) =>
  checkableRoles.has(node.role) || !!node.traits?.includes("checked");

/** Tests that pick out the element which a command means from others of the same name, best first. */
function preferences(command: Command | undefined): Test<TreeNode>[] {
  switch (command?.type) {
    case "activate":
    case "doubleClick":
    case "rightClick":
      return [(node) => isControl(node) && !isField(node), isControl];
    case "typeText":
      return [(node) => hasAction(node, "typeText") || isField(node), isControl];
    case "setChecked":
      return [isCheckable, isControl];
    case "increment":
    case "decrement":
      return [(node) => hasAction(node, command.type === "increment" ? "increment" : "decrement"), isControl];
    case "performCustomAction":
      return [(node) => hasAction(node, { custom: command.payload.actionName }), isControl];
    case "choose":
      return [(node) => node.role === "combobox", isControl, (node) => node.role === "listbox"];
    case "rotor":
      return [(node) => node.rotors !== undefined, isControl];
    case "scroll":
    case "scrollToEdge":
      return [(node) => node.scrollable === true];
    default:
      return [isControl];
  }
}

function preferred(nodes: TreeNode[], command: Command | undefined): TreeNode[] {
  if (nodes.length < 2) return nodes;
  for (const test of preferences(command)) if (nodes.some(test)) return nodes.filter(test);
  return nodes;
}

/** Of the fields "Name" and "Name *", `label("Name")` means the first. */
function withoutStarred(nodes: TreeNode[], checks: readonly Check[]): TreeNode[] {
  if (nodes.length < 2) return nodes;
  const tests = checks.flatMap((check) => (check.kind === "label" ? textTest(check.match) : []));
  const literal = nodes.filter(({ label }) => tests.every((test) => test(label)));
  return literal.length > 0 ? literal : nodes;
}

/** Drops the text, headings and panels that only share a name with a control. */
export function withoutNamesakes(nodes: TreeNode[]): TreeNode[] {
  const names = new Set(nodes.filter(isControl).map(nameOf));
  return nodes.filter((node) => isControl(node) || !node.label || !names.has(withoutStar(fold(node.label))));
}

/** The elements that a command could mean. It can act only when there is exactly one. */
export function findSubjects(mirror: Mirror, target: Target, command?: Command): TreeNode[] {
  const shape = shapeOf(target);
  const matches = matchShape(mirror, shape, "exposed");
  // A selector says exactly which elements are meant, so none of them is preferred.
  if (usesCss(shape.checks)) return nth(mirror, matches, shape.ordinal);
  return shape.ordinal === undefined
    ? withoutStarred(preferred(matches, command), shape.checks)
    : nth(mirror, withoutNamesakes(matches), shape.ordinal);
}
