import { escapeChar } from "../plan/print.ts";

// These characters are escaped because they could move a terminal's cursor, start a new line, reorder the
// text around them, or make a file unreadable. So is the bracket of `##[`, which starts a command in a CI log.
const ACTIVE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}\ufffe\uffff]|(?<=##(?:vso)?)\[/gu;
const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const LONGEST = 200;

/** App text as one line that a terminal only displays. */
export function inert(text: string): string {
  return text.replace(ACTIVE, (char) => NAMED[char] ?? escapeChar(char));
}

/** App text in quotes. A very long text loses its middle, and is followed by its length. */
export function quote(text: string): string {
  const chars = text.length > LONGEST ? Array.from(text) : [];
  if (chars.length <= LONGEST) return inert(JSON.stringify(text));
  return `${quote(`${chars.slice(0, 120).join("")}…${chars.slice(-40).join("")}`)} (${chars.length} characters)`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
