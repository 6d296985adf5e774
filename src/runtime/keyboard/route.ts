// Which keys lead from the focus to an element. It only reads the mirror.
import type { Input } from "../../protocol/input.ts";
import { NONE, type TreeNode } from "../../protocol/node.ts";
import type { Trait } from "../../protocol/traits.ts";
import type { Mirror } from "../mirror.ts";

/** Widgets that are one Tab stop, with arrows inside. */
const composites = new Set([
  "menu",
  "menubar",
  "listbox",
  "tablist",
  "radiogroup",
  "toolbar",
  "tree",
  "grid",
  "treegrid",
]);
const sideways = new Set(["menubar", "tablist", "toolbar"]);

export const has = (node: TreeNode | undefined, trait: Trait): boolean => node?.traits?.includes(trait) ?? false;

function holds(mirror: Mirror, outer: TreeNode, inner: TreeNode): boolean {
  return outer.id === inner.id || mirror.ancestorsOf(inner).some(({ id }) => id === outer.id);
}

export function widgetOf(mirror: Mirror, node: TreeNode): TreeNode | undefined {
  return mirror.ancestorsOf(node).find(({ role }) => (node.closed ? role === "combobox" : composites.has(role)));
}

/** A native list has no focus on its options: its arrows move the selection. */
function selectsByArrows(mirror: Mirror, target: TreeNode): boolean {
  return target.role === "option" && mirror.active === NONE && widgetOf(mirror, target)?.id === mirror.focus;
}

/** What a key would act on now. */
export function cursorOf(mirror: Mirror, target: TreeNode): TreeNode | undefined {
  const options = selectsByArrows(mirror, target) ? mirror.resolve(mirror.descendantsOf([mirror.focus]) ?? []) : [];
  return options.find((node) => has(node, "selected")) ?? mirror.get(mirror.active) ?? mirror.get(mirror.focus);
}

/** Whether an input meant for `target` may go to `inner`. A row's own Delete button doesn't stand for the row. */
function standsFor(mirror: Mirror, inner: TreeNode, target: TreeNode, kind: Input["kind"]): boolean {
  if (kind === "press" || kind === "hover") return true;
  if (kind === "typeText" || target.role === "combobox") return has(inner, "textEntry");
  if (kind === "increment" || kind === "decrement") return has(inner, "adjustable");
  return target.label ? inner.label === target.label : mirror.descendantsOf([target.id], 1) !== undefined;
}

/** A wrapper counts as reached when the control inside it has the focus, and text when the control around it has. */
export function hasArrived(mirror: Mirror, target: TreeNode, kind: Input["kind"]): boolean {
  const cursor = cursorOf(mirror, target);
  if (mirror.focus === target.id || cursor?.id === target.id) return true;
  if (cursor && holds(mirror, target, cursor)) return standsFor(mirror, cursor, target, kind);
  if (!cursor || target.actions) return false;
  const owner = mirror.ancestorsOf(target).find(({ role, actions }) => actions || role === "generic" || role === "row");
  return owner?.id === cursor.id;
}

export function isBehindCursor(mirror: Mirror, target: TreeNode): boolean {
  const cursor = cursorOf(mirror, target);
  return cursor !== undefined && mirror.inReadingOrder([cursor, target])[0]?.id === target.id;
}

/** Native radio buttons need no group around them. Neighbours, or those of one fieldset, belong together. */
function areOneGroup(mirror: Mirror, a: TreeNode, b: TreeNode): boolean {
  if (a.role !== "radio" || b.role !== "radio") return false;
  const groupOf = (node: TreeNode): TreeNode | undefined =>
    mirror.ancestorsOf(node).find(({ role }) => role === "group");
  if (a.parent !== b.parent) return groupOf(a) !== undefined && groupOf(a) === groupOf(b);
  const siblings = mirror.childrenOf(a.parent);
  const places = [a, b].map((node) => siblings.findIndex(({ id }) => id === node.id));
  return siblings.slice(Math.min(...places), Math.max(...places)).every(({ role }) => role === "radio");
}

/** Whether arrows now move among the target's neighbours. Anywhere else they might change a value. */
export function takesArrows(mirror: Mirror, target: TreeNode): boolean {
  const focus = mirror.get(mirror.focus);
  if (!focus) return false;
  const widget = widgetOf(mirror, target);
  if (!widget || target.role === "radio") {
    if (areOneGroup(mirror, focus, target)) return true;
    if (widget?.role !== "radiogroup") return false;
  }
  if (focus.id === widget.id) return true;
  const active = mirror.get(mirror.active);
  if (active) return holds(mirror, widget, active);
  if (has(focus, "expanded") && (widget.role === "listbox" || widget.role === "menu")) return true;
  const usesArrows = has(focus, "adjustable") || has(focus, "textEntry") || focus.role === "combobox";
  return !usesArrows && holds(mirror, widget, focus);
}

export function inSameRow(mirror: Mirror, target: TreeNode): boolean {
  const row = [target, ...mirror.ancestorsOf(target)].find(({ role }) => role === "row");
  const cursor = cursorOf(mirror, target);
  return row !== undefined && cursor !== undefined && holds(mirror, row, cursor);
}

/** The arrows to try, likeliest first. The tree doesn't say which way a widget runs. */
export function arrowsFor(mirror: Mirror, target: TreeNode): string[] {
  const toward = (keys: string[]): string[] => (isBehindCursor(mirror, target) ? keys.reverse() : keys);
  const [vertical, horizontal] = [toward(["ArrowDown", "ArrowUp"]), toward(["ArrowRight", "ArrowLeft"])];
  const role = widgetOf(mirror, target)?.role ?? "";
  if (role.endsWith("grid")) return inSameRow(mirror, target) ? horizontal : vertical;
  // In these widgets, the left and right arrows open and close branches.
  if (role === "menu" || role === "tree" || role === "combobox") return vertical;
  return sideways.has(role) ? [...horizontal, ...vertical] : [...vertical, ...horizontal];
}

/** The key that operates an element once it is reached. With none, reaching it was the whole action. */
export function keyFor(mirror: Mirror, target: TreeNode, kind: "activate" | "expand" | "pick"): string | undefined {
  if (kind === "expand") return has(target, "textEntry") ? "ArrowDown" : "Enter";
  if (target.role === "radio") return has(target, "checked") ? undefined : "Space";
  const chosen = has(target, "selected") || has(target, "checked");
  if (kind === "pick" && chosen && target.role === "menuitemcheckbox") return undefined;
  if (target.role === "checkbox" || target.role === "switch") return "Space";
  if (has(target, "textEntry")) return has(target, "readOnly") && has(target, "collapsed") ? "Enter" : undefined;
  return chosen && (target.role === "tab" || selectsByArrows(mirror, target)) ? undefined : "Enter";
}
