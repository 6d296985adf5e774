import type { NodeAction } from "../../protocol/node.ts";
import type { Check, Checks, Match, Target, Text } from "../model.ts";

export const SECRET_MASK = "••••";

/** What JSON leaves raw but a terminal or editor would act on: DEL, C1, line and bidi controls. */
const unsafe = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

export function escapeChar(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function printString(text: string): string {
  return JSON.stringify(text).replace(unsafe, escapeChar);
}

/** A call, without the arguments that are absent. */
export function call(name: string, ...args: readonly (string | undefined)[]): string {
  return `${name}(${args.filter((arg) => arg !== undefined).join(", ")})`;
}

/** An object of the fields that are present, or nothing if none is. */
export function fields(values: Readonly<Record<string, string | number | boolean | undefined>>): string | undefined {
  const present = Object.entries(values).filter(([, value]) => value !== undefined);
  return present.length > 0 ? `{ ${present.map(([key, value]) => `${key}: ${value}`).join(", ")} }` : undefined;
}

export function printText(text: Text): string {
  if (typeof text === "string") return printString(text);
  return "ref" in text ? text.ref : `secret("${SECRET_MASK}")`;
}

export function printMatch(match: Match): string {
  if (match.mode === "isEmpty") return "isEmpty()";
  return match.mode === "exact" ? printText(match.value) : `${match.mode}(${printText(match.value)})`;
}

function printAction(action: NodeAction): string {
  return typeof action === "string" ? printString(action) : `{ custom: ${printString(action.custom)} }`;
}

export function printCheck(check: Check): string {
  switch (check.kind) {
    case "label":
    case "identifier":
    case "value":
    case "hint":
      return `${check.kind}(${printMatch(check.match)})`;
    case "traits":
      return call("traits", ...check.values.map(printString));
    case "actions":
      return call("actions", ...check.values.map(printAction));
    case "rotors":
      return call("rotors", ...check.values.map(printMatch));
    case "customContent": {
      const { label, value, isImportant } = check.match;
      const content = { label: label && printMatch(label), value: value && printMatch(value), isImportant };
      return call("customContent", fields(content));
    }
    case "exclude":
      return `exclude(${printCheck(check.check)})`;
    case "role":
      return `role(${printString(check.value)})`;
    case "having":
      return `having(${printTarget(check.target)})`;
    case "type":
      return `containerType(${printString(check.type)})`;
    case "semantic":
      return printCheck(check.semantic);
    case "rowCount":
    case "columnCount":
      return `${check.kind}(${check.value})`;
    case "modalBoundary":
    case "scrollable":
      return `${check.kind}(${check.value ? "" : "false"})`;
  }
}

const printContainer = ({ checks }: Checks): string => call("container", ...checks.map(printCheck));

export function printTarget(target: Target): string {
  if ("ref" in target) return target.ref;
  if ("target" in target) {
    const scope = "within" in target ? printTarget(target.within) : printContainer(target.container);
    return `within(${scope}, ${printTarget(target.target)})`;
  }
  const ordinal = target.ordinal === undefined ? "" : `.ordinal(${target.ordinal})`;
  if ("container" in target) return printContainer(target.container) + ordinal;
  const checks = target.checks.map(printCheck).join(", ");
  return (target.checks.length === 1 ? checks : `element(${checks})`) + ordinal;
}
