// Fills in refs. A node that has none is returned as it is.
import { refuse } from "./error.ts";
import type { Command, Predicate, Ref, Secret, Target, Text } from "./model.ts";

/** `Bindings`, except that a ref may also stand for another ref. */
export interface Substitution<Value extends Text = Text> {
  readonly texts: Readonly<Record<string, Value>>;
  readonly targets: Readonly<Record<string, Target>>;
}

export function isRef(node: unknown): node is Ref {
  return typeof node === "object" && node !== null && "ref" in node;
}

export function isSecret(node: unknown): node is Secret {
  return typeof node === "object" && node !== null && "secret" in node;
}

function lookUp<Value>(values: Readonly<Record<string, Value>>, name: string): Value {
  const found = Object.hasOwn(values, name) ? values[name] : undefined;
  return found ?? refuse("unresolved_ref", `The parameter "${name}" has no value.`, "Pass it as an argument.");
}

/** The keys under which a ref stands for a target. Under any other key, it stands for a text. */
const targetKeys = new Set(["target", "element", "within", "end"]);

function fill(node: unknown, key: string, bindings: Substitution): unknown {
  if (typeof node !== "object" || node === null) return node;
  if (isRef(node)) return targetKeys.has(key) ? lookUp(bindings.targets, node.ref) : lookUp(bindings.texts, node.ref);
  const parts = node as Record<string, unknown>;
  let copy: Record<string, unknown> | undefined;
  for (const name of Object.keys(parts)) {
    const filled = fill(parts[name], name, bindings);
    if (filled === parts[name]) continue;
    copy ??= Object.assign<object, typeof parts>(Array.isArray(node) ? [] : {}, parts);
    copy[name] = filled;
  }
  return copy ?? node;
}

export function bindText<Value extends Text>(text: Text, bindings: Substitution<Value>): string | Secret | Value {
  return isRef(text) ? lookUp(bindings.texts, text.ref) : text;
}

export function bindTarget(target: Target, bindings: Substitution): Target {
  return fill(target, "target", bindings) as Target;
}

export function bindPredicate<Kind extends Predicate>(predicate: Kind, bindings: Substitution): Kind {
  return fill(predicate, "predicate", bindings) as Kind;
}

/** Fills in a command's refs. The `text_ref` of a `typeText` becomes its `text`. */
export function bindCommand(command: Command, bindings: Substitution): Command {
  const bound = fill(command, "command", bindings) as Command;
  if (bound.type !== "typeText" || !("text_ref" in bound.payload)) return bound;
  const { text_ref: name, ...rest } = bound.payload;
  const text = lookUp(bindings.texts, name);
  return { type: "typeText", payload: isRef(text) ? { ...rest, text_ref: text.ref } : { ...rest, text } };
}
