import type { Match } from "../plan/model.ts";
import { textOf } from "../plan/vocabulary/text.ts";
import { patternTest } from "./pattern.ts";

const plain = /^[!-~]+(?: [!-~]+)*$/;
// Soft hyphens, zero-width spaces and bidi controls. Joiners stay: they are part of emoji and words.
const invisible = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

function foldKeepingEnds(text: string): string {
  return (
    text
      .replace(invisible, "")
      .replace(/[\u2018-\u201b\u2032]/g, "'")
      .replace(/[\u201c-\u201f\u2033]/g, '"')
      .replace(/[\u2010-\u2015\u2212]/g, "-")
      .replaceAll("\u2026", "...")
      .replace(/\s+/g, " ")
      // The text goes through upper case, so that "Straße" equals the "STRASSE" that CSS makes of it.
      .toUpperCase()
      .toLowerCase()
      .replaceAll("ς", "σ")
      .normalize("NFC")
  );
}

/** Text as it is compared: without case, typography, spacing or invisible characters. */
export function fold(text: string): string {
  return plain.test(text) ? text.toLowerCase() : foldKeepingEnds(text).trim();
}

export type TextTest = (text: string | undefined) => boolean;

/** A folded label without the star that marks a required field: "name" for "name *". */
export const withoutStar = (folded: string): string =>
  folded.endsWith("*") ? folded.replace(/ ?\*$/, "") || folded : folded;

export function textTest(match: Match): TextTest {
  if (match.mode === "pattern") {
    const test = patternTest(match.source, match.flags);
    return (text = "") => test(plain.test(text) ? text : text.replace(/\s+/g, " ").trim());
  }
  const wanted = match.mode === "isEmpty" ? "" : textOf(match.value);
  if (match.mode === "isEmpty" || wanted === "") return (text) => !text;
  if (match.mode === "exactly") return (text) => text === wanted;
  if (match.mode === "exact") {
    const whole = fold(wanted);
    return (text) => text !== undefined && fold(text) === whole;
  }
  // A space at the open end counts, so that prefix("Order 1 ") misses "Order 12".
  const spaced = foldKeepingEnds(wanted);
  const part = match.mode === "prefix" ? spaced.trimStart() : match.mode === "suffix" ? spaced.trimEnd() : spaced;
  const method = ({ contains: "includes", prefix: "startsWith", suffix: "endsWith" } as const)[match.mode];
  return (text) => part !== "" && text !== undefined && fold(text)[method](part);
}
