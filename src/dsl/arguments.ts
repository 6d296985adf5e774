// Checks on what a builder was given. Types catch these mistakes too, but source text and plain
// JavaScript have no types. No message repeats a text, since it might be a secret.
import { refuse } from "../plan/error.ts";
import { limits, refuseOtherTimeoutLimit, toSeconds } from "../plan/limits.ts";
import { printString } from "../plan/print.ts";
import { didYouMean } from "../plan/spelling.ts";

/**
 * The kinds of value that builders make. The kind is a field and not a class, so that two copies of this package
 * agree on it.
 */
export type Kind = "secret" | "param" | "match" | "check" | "target" | "predicate" | "step" | "definition";

export function kindOf(given: unknown): Kind | undefined {
  const isBuilt = (typeof given === "object" && given !== null) || typeof given === "function";
  return isBuilt && "node" in given && "kind" in given ? (given.kind as Kind) : undefined;
}

/** `instanceof` would miss a RegExp of another realm, such as a jsdom window's. */
export const isRegExp = (given: unknown): given is RegExp =>
  Object.prototype.toString.call(given) === "[object RegExp]";

function describe(given: unknown): string {
  const kind = kindOf(given);
  if (kind) return kind === "check" ? "a target" : kind === "param" ? "a text parameter" : `a ${kind}`;
  if (given === undefined || given === null) return given === null ? "null" : "nothing";
  if (isRegExp(given)) return "a regular expression";
  if (given instanceof Promise) return "a promise";
  if (Array.isArray(given)) return "an array";
  return typeof given === "object" ? "an object" : `a ${typeof given}`;
}

/** `recipient`, here and in all the builders, names the function or option that was given the value. */
export function refuseArgument(recipient: string, wanted: string, given: unknown, hint: string): never {
  refuse("invalid_argument", `${recipient} takes ${wanted}, but was given ${describe(given)}.`, hint);
}

export function isOptions(given: unknown): given is Readonly<Record<string, unknown>> {
  return Object.prototype.toString.call(given) === "[object Object]" && !kindOf(given);
}

/** Gives the options, and refuses an unknown one: ignoring a misspelt option would make the step do something else. */
export function optionsOf<Options extends object>(
  recipient: string,
  given: Options | undefined,
  ...known: (keyof Options & string)[]
): Partial<Options> {
  if (given === undefined) return {};
  if (!isOptions(given))
    refuseArgument(recipient, "options", given, `Write them as { ${known.map((key) => `${key}: ...`).join(", ")} }.`);
  const unknown = Object.keys(given).find((key) => !(known as string[]).includes(key));
  if (unknown === undefined) return given;
  refuse("unknown_key", `${recipient} has no option ${printString(unknown)}.`, didYouMean(unknown, known));
}

/** Refuses extra arguments. If they were ignored, `exists(a, b)` would pass without saying anything about `b`. */
export function refuseExtra(recipient: string, extra: readonly unknown[], hint = "Leave it out."): void {
  // `targets.map(exists)` passes an index and the array too.
  const isMapped = extra.length === 2 && typeof extra[0] === "number" && Array.isArray(extra[1]);
  if (extra.length > 0 && !isMapped) refuse("invalid_argument", `${recipient} was given an argument too many.`, hint);
}

export function stringOf(recipient: string, given: unknown): string {
  return typeof given === "string" ? given : refuseArgument(recipient, "a plain string", given, "Write it in quotes.");
}

export function booleanOf(recipient: string, given: unknown): boolean {
  return typeof given === "boolean"
    ? given
    : refuseArgument(recipient, "true or false", given, "Write it without quotes.");
}

export function nameOf<Name extends string>(what: string, given: unknown, known: readonly Name[]): Name {
  const name = stringOf(`A ${what}`, given) as Name;
  if (known.includes(name)) return name;
  refuse("unknown_name", `${printString(name)} is not a ${what}.`, didYouMean(name, known));
}

export function wholeOf(recipient: string, given: unknown): number {
  if (typeof given !== "number") refuseArgument(recipient, "a number", given, "Write it without quotes.");
  if (Number.isSafeInteger(given) && given >= 0) return given;
  refuse("out_of_range", `${recipient} takes a whole number from 0, but was given ${given}.`, "Counting starts at 0.");
}

/** Converts an option in milliseconds, which the language uses, to the seconds that a plan holds. */
export function secondsOf(option: string, given: unknown): number {
  const most = limits.timeout * 1000;
  if (typeof given !== "number")
    refuseArgument(`"${option}"`, "a number of milliseconds", given, `Write ${option}: 2000.`);
  if (given > 0 && given <= most) return toSeconds(given);
  refuseOtherTimeoutLimit();
  const reason = `"${option}" must be above 0 and at most ${most} ms, but is ${given}.`;
  refuse("out_of_range", reason, "Values are never clamped: give one in range.");
}

function freeze<Node>(node: Node): Node {
  if (typeof node !== "object" || node === null || Object.isFrozen(node)) return node;
  if (Array.isArray(node)) node.forEach(freeze);
  else for (const key in node) freeze(node[key]);
  return Object.freeze(node);
}

/** A value of the language: a frozen node of the IR, and what kind it is. */
export abstract class Built<Node> {
  abstract readonly kind: Kind;
  declare readonly node: Node;

  constructor(node: Node) {
    this.node = freeze(node);
  }

  /**
   * Hides the node, since test runners write a matcher's arguments into their reports and a step may hold a
   * password.
   */
  toJSON(): string {
    return `[${this.kind}]`;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toJSON();
  }

  [Symbol.toPrimitive](): never {
    const isLate = this.kind === "param" || (this.kind === "target" && "ref" in (this.node as object));
    const hint = isLate
      ? "It has no value until the heist runs. Pass it whole, as in label(contains(item)), or pass the full text as the argument."
      : "Pass it whole to the function that takes it.";
    const what = isLate ? "A parameter" : `A ${this.kind}`;
    refuse("invalid_argument", `${what} can't be put into a template string or joined to other text.`, hint);
  }
}
