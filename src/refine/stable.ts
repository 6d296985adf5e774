// Finds the part of a text that will read the same on the next run.
import type { Match } from "../plan/model.ts";
import { SECRET_MASK } from "../plan/print.ts";
import { fold } from "../runtime/text.ts";

const LONGEST = 80;
const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?`;
const DAY = String.raw`(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?`;

const VOLATILE = new RegExp(
  [
    String.raw`\S*${SECRET_MASK}\S*`,
    // Times and dates.
    String.raw`\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?:\s?[ap]\.?m\b\.?)?`,
    String.raw`\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\S*`,
    String.raw`\b${DAY}(?:${MONTH} \d{1,2}(?:st|nd|rd|th)?\b|\d{1,2}(?:st|nd|rd|th)? ${MONTH})(?:,? \d{4})?`,
    String.raw`\b(?:\d+|an?|a few) \w+ ago\b|\bjust now\b`,
    String.raw`\b\d+(?:[.,]\d+)? ?(?:ms|s|secs?|seconds?|milliseconds?)\b`,
    // Generated names: letters mixed with digits, long numbers, and numbers that something is known by.
    String.raw`\b(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[a-z])(?!\d+-?[a-z]+\b(?!-))[\w-]{5,}`,
    String.raw`\d*\.\d{4,}|\d{5,}|(?<![\p{Sc}\d.,])\d{4}\b(?![.,]\d| \p{L})|\b(?:19|20)\d\d\b`,
    String.raw`#\w*\d\w*|(?<=\b(?:id|no|number|ref|reference|code|order|ticket|invoice|booking|session)(?: is)?[.:]? )\d{2,}`,
  ].join("|"),
  "giu",
);

/** Says how to match a text, or nothing if too little of it is stable. */
export type Stabiliser = (text: string) => Match | undefined;

/** `given` are the texts that the heist itself types or looks for: they are the same on every run. */
export function stabiliser(given: readonly string[]): Stabiliser {
  const known = given.map((text) => ` ${fold(text)} `).join("");
  const isGiven = (part: string): boolean => !part.includes(SECRET_MASK) && known.includes(` ${fold(part)} `);
  return (whole) => {
    const text = whole.trim();
    const head = text.length > LONGEST ? text.slice(0, LONGEST + 1).replace(/\s+\S*$|.$/u, "") : text;
    const cuts = [...head.matchAll(VOLATILE)].filter(([part]) => !isGiven(part));
    if (cuts.length === 0 && head === text) return text ? { mode: "exact", value: text } : undefined;
    const starts = [0, ...cuts.map((cut) => cut.index + cut[0].length)];
    const pieces = starts.map((start, index) => ({ start, text: head.slice(start, cuts[index]?.index) }));
    const letters = (piece: { text: string }): number => piece.text.match(/\p{L}/gu)?.length ?? 0;
    const [best] = pieces.toSorted((one, other) => letters(other) - letters(one));
    if (!best || letters(best) < 4) return undefined;
    const mode = best.start === 0 ? "prefix" : best === pieces.at(-1) && head === text ? "suffix" : "contains";
    return { mode, value: best.text.trim() };
  };
}
