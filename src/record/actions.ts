// Turns one of a person's gestures into the command that would do the same.
import { keysOf } from "../plan/keys.ts";
import type { Command, Step, Target } from "../plan/model.ts";
import { SECRET_MASK } from "../plan/print.ts";
import type { Mirror } from "../runtime/mirror.ts";
import { shapeOf, targetOf } from "../runtime/resolve.ts";
import { exact, smallestTarget } from "../runtime/suggest.ts";
import type { Gesture } from "../protocol/gesture.ts";
import type { TreeNode } from "../protocol/node.ts";

/** Something that the person did, which may become a step of the recording. */
export interface RecordedAction {
  /** Absent for input that no action can repeat, such as a middle click. */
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
const SLIDER_KEYS: Readonly<Record<string, "increment" | "decrement">> = {
  ArrowUp: "increment",
  ArrowRight: "increment",
  ArrowDown: "decrement",
  ArrowLeft: "decrement",
};
const TOGGLES = /^(checkbox|radio|switch)$/;

export const isField = ({ actions }: TreeNode): boolean => actions?.includes("typeText") ?? false;

function withTarget(mirror: Mirror, node: TreeNode, build: (target: Target) => Command): RecordedAction {
  return { node, command: build(smallestTarget(mirror, node, build(ANY))) };
}

function on(type: "activate" | "hover" | "increment" | "decrement", mirror: Mirror, node: TreeNode): RecordedAction {
  return withTarget(mirror, node, (target) => ({ type, payload: { target } }));
}

/** A hover on the element under the pointer. A row has no name, so its first named child stands for it. */
export function hovering(mirror: Mirror, path: Gesture["path"]): RecordedAction | undefined {
  const [nearest] = mirror.resolve(path);
  const node = nearest && ([nearest, ...mirror.childrenOf(nearest.id)].find(({ label }) => label) ?? nearest);
  return node && on("hover", mirror, node);
}

/** `from` and `to` are what the pointer was over at each end, and `holding` the keys that were down. */
export function dragging(
  from: RecordedAction | undefined,
  to: RecordedAction | undefined,
  holding: readonly string[] | undefined,
): RecordedAction {
  const [element, end] = [from, to].map((action) => (action?.node?.label ? targetIn(action) : undefined));
  if (!element || !end || from?.node?.id === to?.node?.id) {
    return { note: "a drag was left out: it didn't go from one named element to another" };
  }
  return { node: from?.node, command: { type: "drag", payload: { elementToElement: { element, end }, holding } } };
}

export function pressing(mirror: Mirror, node: TreeNode): RecordedAction {
  if (node.role === "slider") return { ...on("increment", mirror, node), optional: true, slides: true };
  const idle = isField(node) || !node.actions || node.traits?.includes("notEnabled");
  return { ...on("activate", mirror, node), optional: idle };
}

/** A click on something that has no role or name. It is a step only if the app responds to it. */
function clickByCss(selector: string | undefined): RecordedAction {
  if (!selector) return { optional: true };
  const target: Target = { checks: [{ kind: "css", selector }] };
  const note = "css had to be used, since what was clicked has no role or name";
  return { command: { type: "activate", payload: { target } }, optional: true, note };
}

function typing(mirror: Mirror, node: TreeNode, text: string, isSecret: boolean): RecordedAction {
  const typed = { mode: node.value ? "replace" : "append", text: isSecret && text ? SECRET_MASK : text } as const;
  return withTarget(mirror, node, (target) => ({ type: "typeText", payload: { ...typed, target } }));
}

export function choosing(target: Target, option: string): Command {
  return { type: "choose", payload: { option: { mode: "exact", value: option }, target } };
}

function keyPress(mirror: Mirror, node: TreeNode | undefined, key: string): RecordedAction {
  const adjustment = node?.role === "slider" && SLIDER_KEYS[key];
  if (adjustment) return on(adjustment, mirror, node);
  const activates = key === "Space" || (key === "Enter" && !TOGGLES.test(node?.role ?? ""));
  if (activates && node?.actions && !isField(node) && !mirror.active) return on("activate", mirror, node);
  // In a text area, Enter usually inserts a line break, which a `type` gesture then reports.
  const optional = key !== "Enter" || !node?.actions || node.traits?.includes("textArea");
  if (!node?.actions || key === "Escape") return { command: { type: "press", payload: { key } }, optional };
  return { ...withTarget(mirror, node, (target) => ({ type: "press", payload: { key, target } })), optional };
}

/** Gives nothing for a gesture that is never a step. */
export function recordedActionOf(
  { kind, path, texts }: Gesture,
  mirror: Mirror,
  isSecret: (node: TreeNode) => boolean,
): RecordedAction | undefined {
  const nodes = mirror.resolve(path).filter(({ id }) => mirror.isExposed(id));
  const control = nodes.find(({ actions }) => actions);
  const [text = ""] = texts;
  switch (kind) {
    case "down":
    case "click":
    case "rightClick": {
      const [nearest] = nodes;
      const node = control ?? (nearest?.label && !mirror.hasChildren(nearest.id) ? nearest : undefined);
      if (!node && mirror.overlay && !nearest) return { optional: true, command: { type: "dismiss" } };
      const click = node ? pressing(mirror, node) : clickByCss(texts[1]);
      const { command } = click;
      if (command?.type !== "activate") return click;
      const payload = { ...command.payload, ...(text && { holding: keysOf(text) }) };
      // The browser's own context menu is no step, so a right click is one only if the app responds.
      return kind === "rightClick"
        ? { ...click, command: { type: kind, payload }, optional: true }
        : { ...click, command: { type: "activate", payload } };
    }
    case "otherClick":
      return { note: `${text} was left out: no action sends one` };
    case "key":
      return keyPress(mirror, control, text);
    case "type":
      return control ? typing(mirror, control, text, isSecret(control)) : {};
    case "select":
      return control ? withTarget(mirror, control, (target) => choosing(target, text)) : {};
    case "upload":
      return control && text
        ? withTarget(mirror, control, (target) => ({ type: "upload", payload: { files: texts, target } }))
        : {};
    default:
      return undefined;
  }
}

export function targetIn({ command }: RecordedAction): Target | undefined {
  return command && "payload" in command && "target" in command.payload ? command.payload.target : undefined;
}

export const stepOf = (command: Command): Step => ({ type: "action", action: { command } });

/** A step that increments or decrements a slider until it has the value that the person dragged it to. */
export function slideTo(target: Target, from: string, to: string): Step {
  const amount = (value: string): number => Number(/-?\d+(\.\d+)?/.exec(value)?.[0]);
  const shape = shapeOf(target);
  const reached = targetOf({ ...shape, ordinal: undefined, checks: [...shape.checks, exact("value", to)] });
  const body = [stepOf({ type: amount(to) < amount(from) ? "decrement" : "increment", payload: { target } })];
  return { type: "repeat_until", repeat_until: { predicate: { type: "exists", target: reached }, timeout: 30, body } };
}
