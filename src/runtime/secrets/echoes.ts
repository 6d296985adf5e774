// Finds where a text repeats a secret. The cost depends on the text, and not on how many secrets there are.
import { SECRET_MASK } from "../../plan/print.ts";
import type { TreeNode } from "../../protocol/node.ts";
import { type Range, replaceRanges } from "../ranges.ts";
import { base64Forms, fold, hexForm, unescapedForms } from "./spellings.ts";

/** A shorter value can't be told from ordinary text, so it is masked only in its field and in its step. */
export const SHORTEST_SECRET = 4;
/** Parts of a secret are found through every run of this many characters in it. */
const SHORTEST_PART = 6;
/** From this length, a part counts even in the middle of a word, unless it reads as ordinary words. */
const UNLIKELY_PART = 8;
/** From this length, any part counts. */
const CERTAIN_PART = 12;

/** The marks with which a page or an error message says that it has cut a text short. */
const CUT_MARK = /["']?(?:…|\.{3}|\*{2,})["']?/g;

const SHORT_WORD = /(?<![^\s"'(=])[^\s"']{4,5}(?![^\s"').,])/g;

const isWordCharacter = (char = ""): boolean => /[\p{L}\p{N}]/u.test(char);

export function splitsWord(text: string, at: number): boolean {
  return isWordCharacter(text[at - 1]) && isWordCharacter(text[at]);
}

/** Letters alone, cased as words are. The label "Password" is no echo of the secret "Password123". */
function readsAsWords(text: string): boolean {
  return /^\p{L}+$/u.test(fold(text).text) && !/\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}/u.test(text);
}

/** A number for the four characters at an offset. Looking it up is much cheaper than cutting out a string. */
function keyAt(text: string, at: number): number {
  let key = 0;
  for (let offset = 0; offset < SHORTEST_SECRET; offset++) key = key * 181 + text.charCodeAt(at + offset);
  return key % 2 ** 30;
}

/** Whole secrets: as typed, in upper or lower case, in base64 or hexadecimal, and under any escapes. */
export class WholeEchoes {
  private readonly spellings = new Set<string>();
  /** The lengths of the spellings, by the key of their first characters. */
  private readonly lengths = new Map<number, Set<number>>();

  /** It grows with each new secret. */
  get size(): number {
    return this.spellings.size;
  }

  add(secret: string): void {
    const typed = [
      secret,
      hexForm(secret),
      secret.replace(/\s+/g, " ").trim(),
      secret.normalize("NFC"),
      secret.normalize("NFD"),
    ];
    const cased = typed.flatMap((text) => [text, text.toUpperCase(), text.toLowerCase()]);
    for (const spelling of new Set([...cased, secret.replaceAll(" ", "+"), ...base64Forms(secret)])) {
      if (spelling.length < SHORTEST_SECRET) continue;
      const key = keyAt(spelling, 0);
      this.spellings.add(spelling);
      this.lengths.set(key, (this.lengths.get(key) ?? new Set<number>()).add(spelling.length));
    }
  }

  find(text: string): Range[] {
    const found: Range[] = [];
    for (let at = 0; this.lengths.size > 0 && at + SHORTEST_SECRET <= text.length; at++) {
      const lengths = this.lengths.get(keyAt(text, at));
      if (!lengths) continue;
      for (const length of lengths) if (this.spellings.has(text.slice(at, at + length))) found.push([at, at + length]);
    }
    return found;
  }
}

/** Secrets that a page has regrouped, split over lines or elements, or cut short. */
export class PartialEchoes {
  /** The key of every four characters of the folded secrets. */
  private readonly keys = new Set<number>();
  /** Every run of up to `SHORTEST_PART` characters of the folded secrets. */
  private readonly runs = new Set<string>();
  private readonly foldedSecrets = new Set<string>();
  /** The short starts and ends of the secrets, as typed. */
  private readonly ends = new Set<string>();
  /** The lines, groups or words of the secrets that have several, as typed. */
  private readonly groups = new Set<string>();

  add(secret: string): void {
    const forms = [...unescapedForms(secret).map(({ text }) => text), secret.toUpperCase(), ...base64Forms(secret)];
    for (const folded of new Set(forms.map((form) => fold(form).text))) {
      this.foldedSecrets.add(folded);
      for (let at = 0; at + SHORTEST_SECRET <= folded.length; at++) {
        this.keys.add(keyAt(folded, at));
        this.runs.add(folded.slice(at, at + SHORTEST_SECRET)).add(folded.slice(at, at + SHORTEST_PART));
      }
    }
    for (let length = SHORTEST_SECRET; length < Math.min(secret.length, 2 * CERTAIN_PART); length++) {
      for (const [part, at] of [
        [secret.slice(0, length), length],
        [secret.slice(-length), secret.length - length],
      ] as const) {
        const breaksWord = /^(\p{L}\p{Ll}|\p{Lu}{2})$/u.test(secret.slice(at - 1, at + 1));
        if (breaksWord || !readsAsWords(part)) this.ends.add(part.trim());
      }
    }
    const [lines, words] = [secret.split(/[\r\n]+/), secret.split(/[\s-]+/)];
    const groups = [...(lines.length > 1 ? lines : []), ...(words.length > 2 ? words : [])];
    // A capitalised word on its own is far more likely to be one of the page's labels.
    for (const group of groups) if (!/^(\p{Lu}\p{Ll}+|.{0,2})$/u.test(group.trim())) this.groups.add(group.trim());
  }

  find(text: string): Range[] {
    if (this.keys.size === 0) return [];
    if (this.groups.has(text)) return [[0, text.length]];
    const folded = fold(text);
    const runs: [number, number][] = [];
    let sharesKey = false;
    for (let at = 0; at + SHORTEST_SECRET <= folded.text.length; at++) {
      if (!this.keys.has(keyAt(folded.text, at))) continue;
      sharesKey = true;
      const end = at + SHORTEST_PART;
      if (end > folded.text.length || !this.runs.has(folded.text.slice(at, end))) continue;
      const last = runs.at(-1);
      if (last && last[1] > at) last[1] = end;
      else runs.push([at, end]);
    }
    if (!sharesKey) return [];
    if (this.isShortPiece(text, folded.text)) return [[0, text.length]];
    return [
      ...runs.flatMap((run) => this.echoIn(text, folded.origin(run))),
      ...this.besideCutMarks(text),
      ...this.shortEnds(text),
    ];
  }

  /** A page may give each group of a card number or key an element of its own. */
  private isShortPiece(text: string, folded: string): boolean {
    const [first, last] = [folded.slice(0, SHORTEST_SECRET), folded.slice(-SHORTEST_SECRET)];
    return folded.length < SHORTEST_PART && this.runs.has(first) && this.runs.has(last) && !readsAsWords(text);
  }

  /** What to mask of a stretch that the text shares with a secret. Short stretches are often shared by chance. */
  private echoIn(text: string, shared: Range): Range[] {
    let [start, end] = shared;
    const { length } = fold(text.slice(start, end)).text;
    if (length >= CERTAIN_PART || (length >= UNLIKELY_PART && !readsAsWords(text.slice(start, end)))) return [shared];
    while (start < end && splitsWord(text, start)) start++;
    while (start < end && splitsWord(text, end)) end--;
    const words = text.slice(start, end);
    const folded = fold(words).text;
    // The time 12:34:56 and the price 1,234.56 are no echoes of the password 123456.
    if (folded.length < UNLIKELY_PART && /^[\d.]*[,:/][\d.,:/]*$/.test(words)) return [];
    const isRegrouped = this.foldedSecrets.has(folded) && folded.length < words.length;
    const isCutShort = words.length >= UNLIKELY_PART && this.ends.has(words);
    return folded.length >= SHORTEST_PART && (!readsAsWords(words) || isRegrouped || isCutShort) ? [[start, end]] : [];
  }

  /** A start or end of a secret that is too short for the index, but mixes letters with digits or signs. */
  private shortEnds(text: string): Range[] {
    return [...text.matchAll(SHORT_WORD)].flatMap(({ 0: word, index }): Range[] =>
      this.ends.has(word) && /\p{L}/u.test(word) && !readsAsWords(word) ? [[index, index + word.length]] : [],
    );
  }

  private besideCutMarks(text: string): Range[] {
    const found: Range[] = [];
    for (const { 0: mark, index } of text.matchAll(CUT_MARK)) {
      const after = index + mark.length;
      for (let length = SHORTEST_SECRET; length < 2 * CERTAIN_PART; length++) {
        if (length <= index && !splitsWord(text, index - length) && this.ends.has(text.slice(index - length, index)))
          found.push([index - length, index]);
        // "****4242" is how an app shows a card without giving it away.
        if (
          !mark.includes("*") &&
          !splitsWord(text, after + length) &&
          this.ends.has(text.slice(after, after + length))
        )
          found.push([after, after + length]);
      }
    }
    return found;
  }
}

export type EchoFinder = WholeEchoes | PartialEchoes;

export function findEchoes(text: string, finders: readonly EchoFinder[]): Range[] {
  return unescapedForms(text).flatMap((form) =>
    finders.flatMap((finder) => finder.find(form.text)).map((range) => form.origin(range)),
  );
}

export function maskEchoes(text: string, finders: readonly EchoFinder[]): string {
  return replaceRanges(text, findEchoes(text, finders), SECRET_MASK);
}

/** The nodes that hold an echo between them, as when a page shows a code with a box for each character. */
export function sharingAnEcho(nodes: readonly TreeNode[], finders: readonly EchoFinder[]): TreeNode[] {
  const pieces = nodes.filter(({ label = "" }) => label !== "" && label.length < SHORTEST_PART);
  const owners = pieces.flatMap((node) => Array.from({ length: node.label?.length ?? 0 }, () => node));
  const joined = pieces.map(({ label }) => label).join("");
  // A calendar's days or a list's page numbers, read side by side, spell the password 123456 by chance.
  const isEcho = ([start, end]: Range): boolean =>
    end - start >= SHORTEST_PART && !"01234567891011".includes(joined.slice(start, end));
  return findEchoes(joined, finders)
    .filter(isEcho)
    .flatMap((range) => owners.slice(...range));
}
