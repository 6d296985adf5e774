import type { Point } from "../../protocol/input.ts";
import { DEFAULT_PRESS_SECONDS, toMilliseconds } from "../limits.ts";
import type { Command, DragPayload, SwipePayload, TapPayload, Target } from "../model.ts";
import { call, fields, printMatch, printString, printTarget, printText } from "./target.ts";

const point = (at: Point | undefined): string | undefined => at && `{ x: ${at.x}, y: ${at.y} }`;
const maybe = (target: Target | undefined): string | undefined => target && printTarget(target);
const milliseconds = (seconds: number | undefined): number | undefined => seconds && toMilliseconds(seconds);

function printTap(name: string, payload: TapPayload, duration?: number): string {
  return "point" in payload
    ? call(name, point(payload.point), fields({ duration }))
    : call(name, printTarget(payload.element), fields({ at: point(payload.unitPoint), duration }));
}

function printStroke(name: string, payload: SwipePayload | DragPayload, duration: number | undefined): string {
  const toward = (start: string | undefined, direction: string): string =>
    call(name, start, printString(direction), fields({ duration }));
  const along = (start: string | undefined, from: Point | undefined, to: string | undefined): string =>
    call(name, start, fields({ from: point(from), to, duration }));

  if ("elementDirection" in payload) {
    return toward(printTarget(payload.elementDirection.element), payload.elementDirection.direction);
  }
  if ("pointDirection" in payload) return toward(point(payload.pointDirection.start), payload.pointDirection.direction);
  if ("pointToPoint" in payload) {
    return along(point(payload.pointToPoint.start), undefined, point(payload.pointToPoint.end));
  }
  if ("elementToElement" in payload) {
    const { element, start, end } = payload.elementToElement;
    return along(printTarget(element), start, printTarget(end));
  }
  const { element, start, end } = "elementToPoint" in payload ? payload.elementToPoint : payload.elementUnitPoints;
  return along(printTarget(element), start, point(end));
}

/** The action's call alone, with no `.expect`. */
export function printCommand(command: Command): string {
  switch (command.type) {
    case "activate":
    case "increment":
    case "decrement":
    case "hover":
    case "reveal":
      return `${command.type}(${printTarget(command.payload.target)})`;
    case "performCustomAction":
      return call("customAction", printString(command.payload.actionName), printTarget(command.payload.target));
    case "rotor": {
      const { rotor, target, direction } = command.payload;
      const options = direction === "previous" ? '{ direction: "previous" }' : undefined;
      return call("rotor", typeof rotor === "number" ? `${rotor}` : printString(rotor), printTarget(target), options);
    }
    case "typeText": {
      const { payload } = command;
      const options = fields({ into: maybe(payload.target), replace: payload.mode === "replace" || undefined });
      return call("typeText", "text" in payload ? printText(payload.text) : payload.text_ref, options);
    }
    case "editAction":
      return call("edit", printString(command.payload.action));
    case "setPasteboard":
      return call("setPasteboard", printText(command.payload.text));
    case "dismiss":
    case "magicTap":
    case "takeScreenshot":
    case "dismissKeyboard":
    case "getPasteboard":
      return `${command.type}()`;
    case "oneFingerTap":
      return printTap(command.type, command.payload);
    case "longPress": {
      const { duration } = command.payload;
      const span = duration === DEFAULT_PRESS_SECONDS ? undefined : milliseconds(duration);
      return printTap(command.type, command.payload, span);
    }
    case "swipe":
    case "drag":
      return printStroke(command.type, command.payload, milliseconds(command.payload.duration));
    case "choose":
      return call("choose", printMatch(command.payload.option), fields({ from: printTarget(command.payload.target) }));
    case "press":
      return call("press", printString(command.payload.key), fields({ on: maybe(command.payload.target) }));
    case "upload": {
      const { files, target } = command.payload;
      const printed = files.map(printText).join(", ");
      return call("upload", files.length === 1 ? printed : `[${printed}]`, fields({ into: printTarget(target) }));
    }
    case "open":
      return call("open", printText(command.payload.url));
    case "scroll":
      return call("scroll", printString(command.payload.direction), fields({ in: maybe(command.payload.target) }));
    case "scrollToEdge":
      return call("scrollToEdge", printString(command.payload.edge), fields({ in: maybe(command.payload.target) }));
  }
}
