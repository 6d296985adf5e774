// Undoes what a page may do to a text when it repeats it, and remembers where each character came from.
import type { Range } from "../ranges.ts";

export interface Rewritten {
  readonly text: string;
  /** The part of the original text that a part of `text` was made from. */
  origin(range: Range): Range;
}

/** What a page puts between the groups or lines of a text, and what quoting or form encoding adds to it. */
const SEPARATORS = /[\s\p{Pd}\p{Cf}+\\._·'",:;/|]+/gu;
const ESCAPES = /(?:%[\da-f]{2})+|&#?\w{1,8};|\\u\{[\da-f]{1,5}\}|\\u[\da-f]{4}|\\x[\da-f]{2}|\\[\s\S]/gi;
const NAMED_ESCAPES: Readonly<Record<string, string>> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
  "&nbsp;": " ",
  "\\n": "\n",
  "\\r": "\r",
  "\\t": "\t",
};
/** A URL inside JSON inside HTML is escaped three times. */
const ESCAPE_LAYERS = 3;

function unchanged(text: string): Rewritten {
  return { text, origin: (range) => range };
}

/** Replaces each match. The offsets are worked out only when asked for, since most texts hold no secret. */
function rewrite(from: Rewritten, pattern: RegExp, replace: (match: string) => string): Rewritten {
  const text = from.text.replace(pattern, replace);
  if (text === from.text) return from;
  let sources: Range[] | undefined;
  const findSources = (): Range[] => {
    const found: Range[] = [];
    let next = 0;
    const keepUntil = (end: number): void => {
      for (; next < end; next++) found.push([next, next + 1]);
    };
    for (const { 0: match, index } of from.text.matchAll(pattern)) {
      keepUntil(index);
      next = index + match.length;
      for (let left = replace(match).length; left > 0; left--) found.push([index, next]);
    }
    keepUntil(from.text.length);
    return found;
  };
  return {
    text,
    origin([start, end]) {
      sources ??= findSources();
      return from.origin([sources[start]?.[0] ?? 0, sources[end - 1]?.[1] ?? from.text.length]);
    },
  };
}

function unescapeOne(escape: string): string {
  const named = NAMED_ESCAPES[escape];
  if (named) return named;
  if (escape.startsWith("%")) return new URLSearchParams(`=${escape}`).get("") ?? escape;
  const [, hex, decimal] = /^(?:(?:\\u\{?|\\x|&#x)([\da-f]+)|&#(\d+))[;}]?$/i.exec(escape) ?? [];
  const code = hex ? parseInt(hex, 16) : Number(decimal);
  if (code <= 0x10ffff) return String.fromCodePoint(code);
  return escape.startsWith("\\") ? escape.slice(1) : escape;
}

/** The text as it is, and then with each layer of URL, HTML or backslash escapes taken off. */
export function unescapedForms(text: string): Rewritten[] {
  let last = unchanged(text);
  const forms = [last];
  while (forms.length <= ESCAPE_LAYERS && /[%&\\]/.test(last.text)) {
    const next = rewrite(last, ESCAPES, unescapeOne);
    if (next === last) break;
    forms.push((last = next));
  }
  return forms;
}

/** The text in lower case and without separators, so that regrouping it makes no difference. */
export function fold(text: string): Rewritten {
  const joined = rewrite(unchanged(text), SEPARATORS, () => "");
  // The lower case of İ is two characters, which would move all that follows it.
  return { ...joined, text: joined.text.replaceAll("İ", "i").toLowerCase() };
}

export function hexForm(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** In base64, as in a Basic header, a text starts at one of three offsets, and its edges mix with its neighbours. */
export function base64Forms(text: string): string[] {
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
  return [0, 1, 2].flatMap((offset) => {
    const [start, end] = [Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)];
    const form = btoa(" ".repeat(offset) + bytes).slice(start, end);
    return [form, form.replaceAll("+", "-").replaceAll("/", "_")];
  });
}
