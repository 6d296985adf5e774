import type { Assertion, Command, DragPayload, Predicate, SwipePayload, TapPayload, Target } from "../../plan/model.ts";
import type { Input } from "../../protocol/input.ts";
import { textOf } from "../text.ts";

/** A command as an agent performs it: the input, and the elements that it needs. */
export interface Action {
  readonly input: Input;
  readonly target?: Target;
  readonly onto?: Target;
}

function tap(payload: TapPayload, input: Extract<Input, { kind: "tap" | "longPress" }>): Action {
  if ("point" in payload) return { input: { ...input, at: { point: payload.point } } };
  return { input: { ...input, at: payload.unitPoint && { unit: payload.unitPoint } }, target: payload.element };
}

function swipe(payload: SwipePayload, durationMs: number | undefined): Action {
  const base = { kind: "swipe", durationMs } as const;
  if ("elementDirection" in payload) {
    const { element, direction } = payload.elementDirection;
    return { input: { ...base, to: { direction } }, target: element };
  }
  if ("elementUnitPoints" in payload) {
    const { element, start, end } = payload.elementUnitPoints;
    return { input: { ...base, from: { unit: start }, to: { unit: end } }, target: element };
  }
  if ("pointToPoint" in payload) {
    return { input: { ...base, from: { point: payload.pointToPoint.start }, to: { point: payload.pointToPoint.end } } };
  }
  const { start, direction } = payload.pointDirection;
  return { input: { ...base, from: { point: start }, to: { direction } } };
}

function drag(payload: DragPayload, durationMs: number | undefined): Action {
  const base = { kind: "drag", durationMs } as const;
  if ("pointToPoint" in payload) {
    return { input: { ...base, from: { point: payload.pointToPoint.start }, to: { point: payload.pointToPoint.end } } };
  }
  if ("elementToPoint" in payload) {
    const { element, start, end } = payload.elementToPoint;
    return { input: { ...base, from: start && { unit: start }, to: { point: end } }, target: element };
  }
  const { element, start, end } = payload.elementToElement;
  return { input: { ...base, from: start && { unit: start } }, target: element, onto: end };
}

export function actionOf(command: Command): Action {
  if (!("payload" in command)) return { input: { kind: command.type } };
  const { type, payload } = command;
  const target = "target" in payload ? payload.target : undefined;
  switch (type) {
    case "activate":
    case "increment":
    case "decrement":
    case "hover":
    case "reveal":
      return { input: { kind: type }, target };
    case "choose":
      return { input: { kind: "pick" }, target };
    case "performCustomAction":
      return { input: { kind: "customAction", name: payload.actionName }, target };
    case "rotor":
      return { input: { kind: "rotor", rotor: payload.rotor, direction: payload.direction }, target };
    case "typeText": {
      const text = textOf("text" in payload ? payload.text : { ref: payload.text_ref });
      return { input: { kind: "typeText", text, replace: payload.mode === "replace" }, target };
    }
    case "editAction":
      return { input: { kind: "edit", action: payload.action } };
    case "setPasteboard":
      return { input: { kind: "setPasteboard", text: textOf(payload.text) } };
    case "press":
      return { input: { kind: "press", key: payload.key }, target };
    case "upload":
      return { input: { kind: "upload", paths: payload.files.map(textOf) }, target };
    case "open":
      return { input: { kind: "open", url: textOf(payload.url) } };
    case "scroll":
      return { input: { kind: "scroll", direction: payload.direction }, target };
    case "scrollToEdge":
      return { input: { kind: "scrollToEdge", edge: payload.edge }, target };
    case "oneFingerTap":
      return tap(payload, { kind: "tap" });
    case "longPress":
      return tap(payload, { kind: "longPress", durationMs: payload.duration * 1000 });
    case "swipe":
      return swipe(payload, payload.duration && payload.duration * 1000);
    case "drag":
      return drag(payload, payload.duration && payload.duration * 1000);
  }
}

/** The predicate and all those inside it. */
export function predicatesIn(predicate: Predicate | Assertion | undefined): (Predicate | Assertion)[] {
  if (!predicate) return [];
  if ("predicate" in predicate) return [predicate, ...predicatesIn(predicate.predicate)];
  const inner =
    "predicates" in predicate ? predicate.predicates : "assertions" in predicate ? predicate.assertions : [];
  return [predicate, ...inner.flatMap(predicatesIn)];
}
