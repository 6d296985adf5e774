// Whether two texts are one name spelled in two ways. A `try` hint is offered only between such
// texts, so every rule here errs toward "no": "Save" and "Saved" or "Row 1" and "Row 2" are not.
import { fold } from "../text.ts";

/** Folded text without its accents. In scripts such as Japanese and Devanagari, a mark makes another letter, and stays. */
export const bare = (text: string): string =>
  fold(text)
    .normalize("NFD")
    .replace(/(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu, "");

/**
 * Words, numbers with their sign and separators, and the symbols that carry meaning. Punctuation is dropped, unless it
 * makes an amount negative, or shows that a template or a translation's key came out raw: "{name}", "order.saved".
 */
const TOKEN =
  /(?:(?<![\p{L}\d])-)?\d+(?:[.,:/]\d+)*|\p{L}[\p{L}\p{M}]*|[\p{S}?%#*_{}]|(?<!\S)-(?!\S)|[-(](?=\p{Sc}|\d*\.\d)|(?<!\.)\.(?=[\p{L}\d])/gu;
const ALPHABETIC = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]+$/u;
const VOWEL = /[aeiouy]/;

const tokensOf = (text: string): string[] => bare(text).match(TOKEN) ?? [];
const isWord = (token: string): boolean => /^\p{L}/u.test(token);

/** Many languages turn a word into its opposite within this many first letters: "включить" is on, and "выключить" off. */
const PREFIX_LENGTH = 3;

/** One letter was dropped. In a short word, or at either end, that is more likely another word: Pay, Play. */
function lacksLetter(long: string, at: number): boolean {
  const letter = long.charAt(at);
  if (letter === long.charAt(at - 1)) return true;
  if (at < PREFIX_LENGTH) return false;
  if (at === long.length - 1) return long.length >= 7 && !/[sdnr]/.test(letter);
  return true;
}

/** Whether one slip of the fingers turns one word into the other. */
function isTypo(one: string, other: string): boolean {
  if (!ALPHABETIC.test(one + other)) return false;
  const [short, long] = one.length <= other.length ? [one, other] : [other, one];
  let at = 0;
  while (at < short.length && short[at] === long[at]) at++;
  if (long.length > short.length) return short.slice(at) === long.slice(at + 1) && lacksLetter(long, at);
  const [a, b] = [short.charAt(at), long.charAt(at)];
  const swapped = a === long[at + 1] && b === short[at + 1] && short.slice(at + 2) === long.slice(at + 2);
  if (swapped) return long.length >= 3;
  // One letter in place of another often makes a real word: Edit and Exit, Send and Sent, Upload and Unload.
  if (short.slice(at + 1) !== long.slice(at + 1) || at < PREFIX_LENGTH || at === long.length - 1) return false;
  return (long.length >= 6 && VOWEL.test(a) && VOWEL.test(b)) || long.length >= 8;
}

/** Small words that change no meaning in the middle of a name: "Invoice was created". */
const FILLER = /^(a|an|one|the|your|was|were|has|have|been)$/;

/** A name's words without its fillers. After its first word, "invitation" is also taken for "invite". */
function essenceOf(tokens: readonly string[]): string {
  const kept = tokens.filter((token, index) => index === 0 || index === tokens.length - 1 || !FILLER.test(token));
  return kept.map((token, index) => (index === 0 ? token : token.replace(/(?<=\p{L}{5})ation$/u, "e"))).join(" ");
}

/** The same name but for accents, punctuation, the spaces between words, filler words, or a typo in one word. */
export function isRespelling(wanted: string, actual: string): boolean {
  const [a, b] = [tokensOf(wanted), tokensOf(actual)];
  if (a.length === 0) return false;
  const joined = (tokens: string[]): string => tokens.map((token) => (isWord(token) ? token : ` ${token} `)).join("");
  if (joined(a) === joined(b) || essenceOf(a) === essenceOf(b)) return true;
  const differing = a.flatMap((token, index) => (token === b[index] ? [] : [isTypo(token, b[index] ?? "")]));
  return a.length === b.length && differing.length === 1 && differing[0] === true;
}

/** The name is followed or preceded only by a count, a price or a symbol: "Cart (2)" for "Cart". */
export function isDecorated(wanted: string, actual: string): boolean {
  const [a, b] = [tokensOf(wanted), tokensOf(actual)];
  if (!a.some(isWord) || b.length <= a.length) return false;
  const start = b.findIndex((_, index) => a.every((token, offset) => token === b[index + offset]));
  return start >= 0 && !b.some((token, index) => (index < start || index >= start + a.length) && isWord(token));
}

/**
 * The words after a name that only complete it. Any others may make the control do more, less or the opposite:
 * "Save as", "Delete account", "Speichern abbrechen". So a name in a language that isn't listed gets no hint.
 */
const COMPLETION = /^(\S+ now|(save|apply) changes|(keep|continue) [a-z]{3,}ing)$/;

/** These only complete the name of a field, as in "Email address". On a button they would say what it acts on. */
const FIELD_COMPLETION = /^(name|address|number)$/;

/** The name is the start of a longer one, whose last word only completes it: "Keep Shopping" for "Keep". */
export function isShortened(wanted: string, actual: string, isField: boolean): boolean {
  const [a, b] = [tokensOf(wanted), tokensOf(actual)];
  if (a.length === 0 || a.join(" ") !== b.slice(0, -1).join(" ")) return false;
  return isField ? FIELD_COMPLETION.test(b.at(-1) ?? "") : COMPLETION.test(b.join(" "));
}
