// Text that differs from run to run though the app behaves the same.
import { type Range, replaceRanges } from "../runtime/ranges.ts";

const UNIT = String.raw`(?:(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|wk|month|mo|year|yr)s?\.?|[smhdwy])`;
const AMOUNT = String.raw`(?:(?:about|almost|over|less than) )?(?:\d+ ?|(?:an?|one|a few|half an?) )`;
const MONTH = String.raw`(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?`;

/** Masked unless the user says not to. No reviewer would want any of these in a receipt file. */
export const PLAINLY_VOLATILE: readonly RegExp[] = [
  // Relative times. A bare "now" is one only where it can't be an appeal, as in "Pay now".
  new RegExp(String.raw`\b(?:(?:${AMOUNT}${UNIT},? )+|moments |seconds |an? moment )ago\b|\bjust now\b`, "gi"),
  new RegExp(String.raw`\bin ${AMOUNT}(?:second|minute|hour)s?\b`, "gi"),
  /^now$|(?<=\b[A-Za-z]{3,20}ed |[·•] )now\b/g,
  // UUIDs, ULIDs, and hashes or ids in hexadecimal. Digits alone may be a phone number or an amount.
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /\b0[\dA-HJKMNP-TV-Z]{25}\b/g,
  /(?<![\da-zA-Z#])(?=\d*[a-f])(?:[\da-f]{8,}|(?=[a-f]*\d)[\da-f]{7})(?![\da-zA-Z])/g,
  /\b(?=\d*[A-F])[\dA-F]{16,}\b/g,
  // Timestamps to the millisecond.
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\.\d+(?:Z|[+-]\d\d:?\d\d)?/g,
];

/**
 * Often volatile, but it may also be what a test is about, such as a due date. These are only offered as masks,
 * so each is written as a person would write it. Of two that would do, the earlier is offered.
 */
export const OFTEN_VOLATILE: readonly RegExp[] = [
  /\d{4}-\d\d-\d\d(?:[T ][\d:.]+Z?)?/g,
  /\d+[/.]\d+[/.]\d{2,4}/g,
  /[A-Z][a-z]{2,8}\.? \d{1,2}, \d{4}/g,
  /\d{1,2} [A-Z][a-z]{2,8}\.? \d{4}/g,
  /\d{1,2}:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?/g,
  /\b\d+ms\b/g,
  /\d+(?:\.\d+)? ?(?:ms|µs|s|seconds?)\b/g,
  /\d+(?:\.\d+)? ?[kKMG]i?B\b/g,
  /\b(?=[a-z]*\d[a-z\d]*[a-z])[a-z\d]{6,}\b/gi,
  /(?<![\p{Sc}\d.,])\d{5,}\b(?![.,]\d)/gu,
];

/** Left out of digests, where a reader couldn't see what had changed, nor write a mask for it. */
export const NOT_DIGESTED: readonly RegExp[] = [
  ...OFTEN_VOLATILE,
  new RegExp(String.raw`\b${MONTH} \d{1,2}\b|(?<=")(?:${MONTH}|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6})(?=")`, "g"),
];

export const MASKED = "<masked>";

/** Where global patterns match, apart from matches that `isKept` picks. */
export function rangesOf(text: string, patterns: readonly RegExp[], isKept?: (match: string) => boolean): Range[] {
  const ranges: Range[] = [];
  for (const pattern of patterns) {
    // `search` is much quicker than `matchAll` on the many texts with no match.
    if (text.search(pattern) < 0) continue;
    for (const { 0: match, index } of text.matchAll(pattern)) {
      if (match && !isKept?.(match)) ranges.push([index, index + match.length]);
    }
  }
  return ranges;
}

/** Masks every match. All patterns see the original text, so their order makes no difference. */
export function maskMatches(text: string, patterns: readonly RegExp[]): string {
  return replaceRanges(text, rangesOf(text, patterns), MASKED);
}
