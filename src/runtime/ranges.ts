/** A part of a text: its start offset, and the offset just past its end. */
export type Range = readonly [start: number, end: number];

/** The text with `mask` in place of the ranges. Ranges that overlap or touch share one mask. */
export function replaceRanges(text: string, ranges: readonly Range[], mask: string): string {
  let masked = "";
  let next = 0;
  for (const [index, [start, end]] of ranges.toSorted(([one], [other]) => one - other).entries()) {
    if (index === 0 || start > next) masked += text.slice(next, start) + mask;
    next = Math.max(next, end);
  }
  return masked + text.slice(next);
}
