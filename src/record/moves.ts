// From one gesture to the command that would do the same.
import type { Command, Step, Target } from "../plan/model.ts";
import { SECRET_MASK } from "../plan/print.ts";
import type { Mirror } from "../runtime/mirror.ts";
import { shapeOf, targetOf } from "../runtime/resolve.ts";
import { exact, smallestTarget } from "../runtime/suggest.ts";
import type { Gesture } from "../protocol/gesture.ts";
import type { TreeNode } from "../protocol/node.ts";

/** A would-be step. */
export interface Move {
  /** Absent for input that no step repeats, such as a click on something that has no name. */
  readonly command?: Command;
  readonly node?: TreeNode;
  /** It is a step only if the app responds to it: a Tab, or a click into a field. */
  readonly optional?: boolean;
  /** A slider that was dragged, so that only its last value counts. */
  readonly slides?: boolean;
  /** What the steps leave out here, for the person to read. */
  readonly note?: string;
}

const ANY: Target = { checks: [] };
const NUDGES: Readonly<Record<string, "increment" | "decrement">> = {
  ArrowUp: "increment",
  ArrowRight: "increment",
  ArrowDown: "decrement",
  ArrowLeft: "decrement",
};
const TOGGLES = /^(checkbox|radio|switch)$/;

export const isField = ({ actions }: TreeNode): boolean => actions?.includes("typeText") ?? false;

function aimed(mirror: Mirror, node: TreeNode, build: (target: Target) => Command): Move {
  return { node, command: build(smallestTarget(mirror, node, build(ANY))) };
}

function on(type: "activate" | "hover" | "increment" | "decrement", mirror: Mirror, node: TreeNode): Move {
  return aimed(mirror, node, (target) => ({ type, payload: { target } }));
}

/** A move that names what the pointer is over. A row has no name, but its text is inside it and has one. */
export function hovering(mirror: Mirror, path: Gesture["path"]): Move | undefined {
  const [nearest] = mirror.resolve(path);
  const node = nearest && ([nearest, ...mirror.childrenOf(nearest.id)].find(({ label }) => label) ?? nearest);
  return node && on("hover", mirror, node);
}

/** `from` and `to` are what the pointer was over at each end. */
export function dragging(from: Move | undefined, to: Move | undefined): Move {
  const [element, end] = [from, to].map((move) => (move?.node?.label ? targetIn(move) : undefined));
  if (!element || !end || from?.node?.id === to?.node?.id) {
    return { note: "a drag was left out: it didn't go from one named element to another" };
  }
  return { node: from?.node, command: { type: "drag", payload: { elementToElement: { element, end } } } };
}

export function pressing(mirror: Mirror, node: TreeNode): Move {
  if (node.role === "slider") return { ...on("increment", mirror, node), optional: true, slides: true };
  const idle = isField(node) || !node.actions || node.traits?.includes("notEnabled");
  return { ...on("activate", mirror, node), optional: idle };
}

function typing(mirror: Mirror, node: TreeNode, text: string, isSecret: boolean): Move {
  const typed = { mode: node.value ? "replace" : "append", text: isSecret && text ? SECRET_MASK : text } as const;
  return aimed(mirror, node, (target) => ({ type: "typeText", payload: { ...typed, target } }));
}

export function choosing(target: Target, option: string): Command {
  return { type: "choose", payload: { option: { mode: "exact", value: option }, target } };
}

function keying(mirror: Mirror, node: TreeNode | undefined, key: string): Move {
  const nudge = node?.role === "slider" && NUDGES[key];
  if (nudge) return on(nudge, mirror, node);
  const activates = key === "Space" || (key === "Enter" && !TOGGLES.test(node?.role ?? ""));
  if (activates && node?.actions && !isField(node) && !mirror.active) return on("activate", mirror, node);
  // In a text area, Enter is usually text, and then `type` follows.
  const optional = key !== "Enter" || !node?.actions || node.traits?.includes("textArea");
  if (!node?.actions || key === "Escape") return { command: { type: "press", payload: { key } }, optional };
  return { ...aimed(mirror, node, (target) => ({ type: "press", payload: { key, target } })), optional };
}

/** Gives nothing for a gesture that is never a step. */
export function moveOf(
  { kind, path, texts }: Gesture,
  mirror: Mirror,
  isSecret: (node: TreeNode) => boolean,
): Move | undefined {
  const nodes = mirror.resolve(path).filter(({ id }) => mirror.isExposed(id));
  const control = nodes.find(({ actions }) => actions);
  const [text = ""] = texts;
  switch (kind) {
    case "down":
    case "click": {
      const [nearest] = nodes;
      const node = control ?? (nearest?.label && !mirror.hasChildren(nearest.id) ? nearest : undefined);
      if (node) return pressing(mirror, node);
      return { optional: true, ...(mirror.overlay && !nearest && { command: { type: "dismiss" } }) };
    }
    case "otherClick":
      return { note: `${text} was left out: no action sends one` };
    case "key":
      return keying(mirror, control, text);
    case "type":
      return control ? typing(mirror, control, text, isSecret(control)) : {};
    case "select":
      return control ? aimed(mirror, control, (target) => choosing(target, text)) : {};
    case "upload":
      return control && text
        ? aimed(mirror, control, (target) => ({ type: "upload", payload: { files: texts, target } }))
        : {};
    default:
      return undefined;
  }
}

export function targetIn({ command }: Move): Target | undefined {
  return command && "payload" in command && "target" in command.payload ? command.payload.target : undefined;
}

export const stepOf = (command: Command): Step => ({ type: "action", action: { command } });

/** Nudges a slider until it has the value that it was dragged to. */
export function slideTo(target: Target, from: string, to: string): Step {
  const amount = (value: string): number => Number(/-?\d+(\.\d+)?/.exec(value)?.[0]);
  const shape = shapeOf(target);
  const reached = targetOf({ ...shape, ordinal: undefined, checks: [...shape.checks, exact("value", to)] });
  const body = [stepOf({ type: amount(to) < amount(from) ? "decrement" : "increment", payload: { target } })];
  return { type: "repeat_until", repeat_until: { predicate: { type: "exists", target: reached }, timeout: 30, body } };
}
