// What every action, predicate, check and matcher defines about itself. The plan's schema and types,
// its admission and printing, lint, the MCP instructions and the CLI's help are all built from this.
import * as z from "zod/mini";
import type { Capability } from "../../protocol/input.ts";
import type { Admission, ExtensionLevel } from "../admit/admission.ts";
import { call } from "../print/syntax.ts";
import type { Schema } from "../schema-parts.ts";

/** A schema that can be a branch of a discriminated union. */
export type Branch<Node> = Schema<Node> & z.core.$ZodTypeDiscriminable;

/** Prints a call of the word's function, without the arguments that are undefined. */
export type PrintCall = (...args: readonly (string | undefined)[]) => string;

export interface Word<Node, Name extends string = string> {
  /** The function that builds it. It has none if the language spells it in another way. */
  readonly name?: Name;
  /** The word's node in a plan. The node's type is inferred from this. */
  readonly schema: Branch<Node>;
  /** The level of extensions that brought it. A word of version 3 has none. */
  readonly extensions?: ExtensionLevel;
  /** The capability without which a device can't judge it. */
  readonly needs?: Capability;
  /** Its arguments, as the help shows them between the parentheses. */
  readonly usage: string;
  /** One sentence for the CLI's help. */
  readonly help: string;
  /** Set if the MCP instructions, which have room only for the common words, leave it out. */
  readonly rare?: true;
  print(node: NoInfer<Node>, call: PrintCall): string;
  /** Applies the rules that the schema can't express, and admits the texts and targets inside the node. */
  admit?(node: NoInfer<Node>, admission: Admission): void;
}

/** The union of the nodes of some words. */
export type NodeOf<Words extends readonly { readonly schema: Schema }[]> = Readonly<z.output<Words[number]["schema"]>>;

/** The schema of any of these words, which `key` tells apart. */
export function unionOf<Node>(key: string, [first, ...rest]: readonly [Word<Node>, ...Word<Node>[]]): Branch<Node> {
  return z.discriminatedUnion(key, [first.schema, ...rest.map(({ schema }) => schema)]);
}

/** Gives a function that finds a word by the value of `key` in its nodes. */
export function indexBy<Entry extends { readonly schema: Branch<unknown> }>(
  key: string,
  words: readonly Entry[],
): (value: string) => Entry {
  const index = new Map<unknown, Entry>();
  // `propValues` is how zod tells library authors which values select a branch of a union.
  for (const word of words) for (const value of word.schema._zod.propValues[key] ?? []) index.set(value, word);
  return (value) => {
    const word = index.get(value);
    if (!word) throw new Error(`The language has no ${key} "${value}".`);
    return word;
  };
}

export function printWord<Node>(word: Word<Node>, node: Node): string {
  return word.print(node, (...args) => call(word.name ?? "", ...args));
}
