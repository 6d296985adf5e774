// The pieces of JavaScript syntax that printed source is made of.
import type { Point } from "../../protocol/input.ts";

export const SECRET_MASK = "••••";

/** What JSON leaves raw but a terminal or editor would act on: DEL, C1, line and bidi controls. */
const unsafe = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

export function escapeChar(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function printString(text: string): string {
  return JSON.stringify(text).replace(unsafe, escapeChar);
}

/** A pattern as it can stand between the slashes of a literal, and be shown safely in a terminal. */
export function escapePattern(source: string): string {
  return source.replace(/\\?[^]/g, (token) => {
    const char = token.slice(-1);
    return char === "/" ? "\\/" : char < " " || char.search(unsafe) === 0 ? escapeChar(char) : token;
  });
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

export const printPoint = (point: Point | undefined): string | undefined => point && `{ x: ${point.x}, y: ${point.y} }`;
