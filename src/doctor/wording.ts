// Judges whether one text is a rewording of another, or says something else.
import { distance } from "fastest-levenshtein";
import { fold } from "../runtime/text.ts";

const FILLERS = new Set("a an the to of in on for my your this that is was has been and as".split(" "));

const TROUBLE =
  /^(no|not|never|cannot|can't|couldn't|didn't|wasn't|isn't|won't|unable|fail\w*|error\w*|invalid|denied|declined|rejected|refused|wrong|sorry|oops|problem|expired|unavailable|incomplete|pending|cancell?ed|undefined|null|nan)$/;

/** Pairs of word lists with opposite meanings. Swapping a word of one list for a word of the other is no rewording. */
const OPPOSITES = [
  ["add create new save keep restore undo", "remove delete discard clear erase destroy"],
  [
    "ok yes confirm accept approve allow save submit send pay continue done",
    "cancel no reject decline deny dismiss back",
  ],
  ["open show expand more", "close hide collapse less"],
  ["in on up", "out off down"],
  ["enable start play next first import upload increase", "disable stop pause previous last export download decrease"],
].map((sides) => sides.map((side) => side.split(" ")));

export const wordsOf = (text: string): string[] =>
  fold(text).match(/[\p{L}\p{N}]+(?:['.,@]\p{L}+|[.,]\p{N}+)*/gu) ?? [];

const numbersOf = (text: string): string[] => text.match(/\d+(?:[.,]\d+)*/g) ?? [];

function isSameWord(one: string, other: string): boolean {
  const shorter = Math.min(one.length, other.length);
  const stem = Math.max(4, shorter - 2);
  return one === other || (shorter > 3 && (one.slice(0, stem) === other.slice(0, stem) || distance(one, other) < 2));
}

const without = (words: readonly string[], others: readonly string[]): string[] =>
  words.filter((word) => !others.some((other) => isSameWord(word, other)));

/** The words that only the first text has, those that only the second has, and those of the first that both have. */
export function wordChanges(from: string, to: string): { lost: string[]; gained: string[]; kept: string[] } {
  const [before, after] = [wordsOf(from), wordsOf(to)];
  const lost = without(before, after);
  return { lost, gained: without(after, before), kept: before.filter((word) => !lost.includes(word)) };
}

/** From 0 to 1: how much of the wording two texts share. */
export function likeness(from: string, to: string): number {
  // The last answer is cached, since every row of a list compares the same two texts.
  if (latest.from !== from || latest.to !== to) latest = { from, to, answer: measure(from, to) };
  return latest.answer;
}

let latest = { from: "", to: "", answer: 0 };

function measure(from: string, to: string): number {
  if (wordsOf(from).join("") === wordsOf(to).join("")) return wordsOf(from).length > 0 ? 1 : 0;
  const { lost, gained, kept } = wordChanges(from, to);
  const weight = (words: readonly string[]): number => words.filter((word) => !FILLERS.has(word)).join("").length;
  const [shared, gone, come] = [weight(kept), weight(lost), weight(gained)];
  if (shared === 0) return 0;
  // Adding to a name, or shortening it, keeps more of it than swapping a word does.
  return gone === 0 || come === 0
    ? 0.6 + (0.4 * shared) / (shared + gone + come)
    : shared / (shared + (gone + come) / 2);
}

/** Why `to` can't be `from` in other words, if it can't. */
export function contradiction(from: string, to: string): string | undefined {
  const [before, after] = [numbersOf(from), numbersOf(to)];
  if (after.length > 0 && before.some((number) => !after.includes(number))) return "it has other numbers";
  const [was, now] = [wordsOf(from), wordsOf(to)];
  const [lost, gained] = [was.filter((word) => !now.includes(word)), now.filter((word) => !was.includes(word))];
  const isTrouble = (word: string): boolean => TROUBLE.test(word);
  if (now.some(isTrouble) !== was.some(isTrouble)) return "only one of them tells of something going wrong";
  const says = (words: readonly string[], side: readonly string[] = []): boolean =>
    words.some((word) => side.some((base) => new RegExp(`^${base}(e?d|s)?$`).test(word)));
  const opposed = OPPOSITES.some(
    ([one, other]) => (says(lost, one) && says(gained, other)) || (says(lost, other) && says(gained, one)),
  );
  const undone = lost.some((one) =>
    gained.some((other) => ["un", "de", "dis"].some((not) => one === not + other || other === not + one)),
  );
  return opposed || undone ? "it means the opposite" : undefined;
}

/** Why a new message isn't the old one reworded. `given` are the words that the heist typed or picked. */
export function otherMessage(from: string, to: string, given: ReadonlySet<string>): string | undefined {
  const dropped = wordChanges(from, to).lost.find((word) => given.has(word) && !FILLERS.has(word));
  if (dropped) return `it no longer has "${dropped}", which the heist put in`;
  if (numbersOf(from).length > 0 && numbersOf(to).length === 0) return "its numbers are gone";
  return contradiction(from, to) ?? (likeness(from, to) < 0.3 ? "it shares too few words with it" : undefined);
}
