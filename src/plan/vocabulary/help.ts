// The vocabulary as help text, for the CLI and for MCP.
import { actions } from "./commands.ts";
import { matchers } from "./matchers.ts";
import { changePredicates } from "./predicates.ts";
import { statePredicates } from "./states.ts";
import { checks } from "./targets.ts";
import type { Word } from "./word.ts";

export type Described = Pick<Word<unknown>, "name" | "usage" | "help" | "rare">;

const sections = {
  Text: matchers,
  Checks: checks,
  Actions: actions,
  State: statePredicates,
  Change: changePredicates,
} satisfies Record<string, readonly Described[]>;

/** A word as a call, with its arguments. */
export const spell = ({ name, usage }: Described): string => (name === undefined ? usage : `${name}(${usage})`);

/** The common words of one section, on one line. */
export function listCommonWords(section: keyof typeof sections): string {
  const words: readonly Described[] = sections[section];
  return words
    .filter(({ name, rare }) => name !== undefined && !rare)
    .map(spell)
    .join(", ");
}

/** Every word with its help, one on a line. */
export function describeVocabulary(): string {
  const describe = (words: readonly Described[]): string[] =>
    words.filter(({ help }) => help !== "").map((word) => `  ${spell(word).padEnd(34)} ${word.help}`);
  return Object.entries(sections)
    .map(([title, words]) => [`${title}:`, ...describe(words)].join("\n"))
    .join("\n\n");
}
