// The options that clicks and gestures share.
import { refuse } from "../plan/error.ts";
import { keysOf } from "../plan/keys.ts";
import type { Point } from "../protocol/input.ts";
import { isOptions, optionsOf, stringOf, refuseArgument } from "./arguments.ts";

export interface HoverOptions {
  /** Where in the element, as fractions of its frame: `{ x: 0, y: 0 }` is its top left corner. */
  readonly at?: Point;
}

export interface HoldingOptions {
  /** Keys that stay down meanwhile, spelled as for `press`: `"Shift"`, `"Control+Alt"`, or an array of keys. */
  readonly holding?: string | readonly string[];
}

export type ClickOptions = HoverOptions & HoldingOptions;

export function toPoint(given: unknown, recipient: string): Point {
  if (isOptions(given)) {
    const { x, y } = optionsOf("A point", given, "x", "y");
    if (Number.isFinite(x) && Number.isFinite(y)) return { x, y } as Point;
  }
  return refuseArgument(recipient, "a point", given, "Write it as { x: 10, y: 20 }, with finite numbers.");
}

export function toHolding(given: unknown): { holding?: readonly string[] } {
  const holding = given === undefined ? [] : [given].flat().flatMap((keys) => keysOf(stringOf('"holding"', keys)));
  return holding.length > 0 ? { holding } : {};
}

export function toAt(given: unknown): HoverOptions {
  if (given === undefined) return {};
  const at = toPoint(given, '"at"');
  if (Math.min(at.x, at.y) >= 0 && Math.max(at.x, at.y) <= 1) return { at };
  const hint = "It is a fraction of the element's frame, and not pixels: { x: 0.5, y: 0.5 } is the centre.";
  refuse("out_of_range", '"at" must be between 0 and 1.', hint);
}
