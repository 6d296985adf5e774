import { escapeChar } from "../plan/print.ts";

// Controls, line separators, bidi controls and lone surrogates: what could move a cursor, start a
// line of its own, reorder its neighbours or make a file unreadable. CI logs also obey `##[`.
const ACTIVE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}\ufffe\uffff]|(?<=##(?:vso)?)\[/gu;
const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const LONGEST = 200;

/** App text as one line that a terminal only displays. */
export function inert(text: string): string {
  return text.replace(ACTIVE, (char) => NAMED[char] ?? escapeChar(char));
}

/** App text in quotes. The middle of a very long text gives way to its length. */
export function quote(text: string): string {
  const chars = text.length > LONGEST ? Array.from(text) : [];
  if (chars.length <= LONGEST) return inert(JSON.stringify(text));
  return `${quote(`${chars.slice(0, 120).join("")}…${chars.slice(-40).join("")}`)} (${chars.length} characters)`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
