// Works out whether a receipt differs from its file only in volatile text, and which masks would make the two agree.
import { maskMatches, OFTEN_VOLATILE, PLAINLY_VOLATILE } from "./volatile.ts";

/** A number that something is known by, such as `#1042` or `ORD-1042`. Other short numbers are counts and prices. */
const NUMBERED = /(?<=#|\b[A-Z]{2,}-)\d+/g;
const CHANGE = /^ *([+-]) (.*?)(?: ×(\d+))?$/;
const STEP = /^ *[✓✗] /;
/** An update of one facet, such as `value "a" → "b"`, whose two sides read the same. */
const NO_UPDATE = /^ *~ .*?: \w+ (".*") → \1$/;

/** The lines as they would be with these masks: one element that goes and another that comes with the same text are no change. */
function maskedLines(text: string, patterns: readonly RegExp[]): string {
  // A digest looks like a hash, but another digest means other elements.
  const masks = patterns.map(({ source, flags }) => new RegExp(`(?<!\\(digest \\w*)(?:${source})`, flags));
  const lines: string[] = [];
  let changes = new Map<string, number>();
  const endStep = (): void => {
    lines.push(...[...changes].flatMap(([element, count]) => (count === 0 ? [] : `${count} ${element}`)).sort());
    changes = new Map();
  };
  for (const original of text.split("\n")) {
    const line = maskMatches(original, masks).replace(/(?<=\S) {2,}/g, "  ");
    const [, sign, element = "", count = "1"] = CHANGE.exec(line) ?? [];
    if (STEP.test(line)) endStep();
    if (sign) changes.set(element, (changes.get(element) ?? 0) + Number(sign + count));
    else if (!NO_UPDATE.test(line)) lines.push(line);
  }
  endStep();
  return lines.join("\n");
}

/** The fewest of the usual patterns that make the two texts agree, as source. There are none if more than volatile text differs. */
export function masksThatWouldFix(kept: string, actual: string): string[] {
  const agree = (patterns: readonly RegExp[]): boolean => maskedLines(kept, patterns) === maskedLines(actual, patterns);
  let needed = [...OFTEN_VOLATILE, NUMBERED, ...PLAINLY_VOLATILE];
  if (agree([]) || !agree(needed)) return [];
  // The broadest patterns are last, and are the first to be dropped.
  for (const pattern of needed.toReversed()) {
    const others = needed.filter((other) => other !== pattern);
    if (agree(others)) needed = others;
  }
  return needed.map(({ source, flags }) => `/${source}/${flags.replace("g", "")}`);
}
