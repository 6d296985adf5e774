// The ways to match a text. What each one means is in runtime/text.ts.
import * as z from "zod/mini";
import { literal, strictObject as object } from "zod/mini";
import type { Admission } from "../admit/admission.ts";
import { compilePattern, PatternError } from "../pattern.ts";
import { escapePattern } from "../print/syntax.ts";
import { type Schema, string } from "../schema-parts.ts";
import { admitNonEmpty, admitText, printText, type Text, textSchema } from "./text.ts";
import { indexBy, type NodeOf, type PrintCall, printWord, unionOf, type Word } from "./word.ts";

const defineMatcher = <Node, const Name extends string = never>(word: Word<Node, Name>): Word<Node, Name> => word;

const USE_IS_EMPTY = "To match an empty property, use isEmpty(), as in value(isEmpty()).";

/** What the matchers that take one text have in common. */
const ofText = {
  usage: "s",
  print: ({ value }: { value: Text }, call: PrintCall) => call(printText(value)),
  admit: ({ value }: { value: Text }, admission: Admission) => admitNonEmpty(value, admission, "a check", USE_IS_EMPTY),
};

export const matchers = [
  defineMatcher({
    ...ofText,
    schema: object({ mode: literal("exact"), value: textSchema }),
    usage: '"Save"',
    help: "The whole text, whatever its case, typography and spacing.",
    print: ({ value }) => printText(value),
  }),
  defineMatcher({
    schema: object({
      mode: literal("pattern"),
      source: string.check(z.minLength(1), z.overwrite(escapePattern)),
      flags: string.check(z.regex(/^i?m?s?u?$/)),
    }),
    extensions: 2,
    usage: "/^Order \\d+$/",
    help: "Text in which the pattern is found, once its white space is collapsed.",
    print: ({ source, flags }) => `/${source}/${flags}`,
    admit({ source, flags }, admission) {
      admission.string(source);
      try {
        compilePattern(source, flags);
      } catch (error) {
        if (!(error instanceof PatternError)) throw error;
        admission.refuse("invalid_argument", `The pattern ${error.message}.`, "Write a simpler one.");
      }
    },
  }),
  defineMatcher({
    ...ofText,
    name: "contains",
    schema: object({ mode: literal("contains"), value: textSchema }),
    help: "Text that has this in it.",
  }),
  defineMatcher({
    ...ofText,
    name: "prefix",
    schema: object({ mode: literal("prefix"), value: textSchema }),
    help: "Text that starts with this.",
  }),
  defineMatcher({
    ...ofText,
    name: "suffix",
    schema: object({ mode: literal("suffix"), value: textSchema }),
    help: "Text that ends with this.",
    rare: true,
  }),
  defineMatcher({
    ...ofText,
    name: "exactly",
    schema: object({ mode: literal("exactly"), value: textSchema }),
    extensions: 1,
    help: "This text, character for character.",
    rare: true,
  }),
  defineMatcher({
    name: "isEmpty",
    schema: object({ mode: literal("isEmpty") }),
    usage: "",
    help: "A property that is empty or absent.",
    rare: true,
    print: (_, call) => call(),
  }),
] as const;

export type Match = NodeOf<typeof matchers>;

export const matchSchema: Schema<Match> = unionOf<Match>("mode", matchers);

const matcherFor = indexBy<Word<Match>>("mode", matchers);

export const printMatch = (match: Match): string => printWord(matcherFor(match.mode), match);

/** `mayBeEmpty` lets an exact "" through, which version 3 allows everywhere but in a target. */
export function admitMatch(match: Match | undefined, admission: Admission, mayBeEmpty = false): void {
  if (!match) return;
  if (mayBeEmpty && match.mode === "exact") return void admitText(match.value, admission);
  const matcher = matcherFor(match.mode);
  if (matcher.extensions) admission.extend(matcher.name ?? `A ${match.mode}`, matcher.extensions);
  matcher.admit?.(match, admission);
}
