// A page that echoes a field at every key shows pieces of a secret that are too short to be looked for everywhere:
// its first characters, or one character at a time. They are masked in just what changed during the typing, and
// only if the page does echo. Otherwise the "a" of "Add a digit" would be masked, and that would give it away.
import { SECRET_MASK } from "../../plan/print.ts";
import type { NodeId, TreeNode } from "../../protocol/node.ts";
import type { Place } from "../../protocol/patch.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { type Range, replaceRanges } from "../ranges.ts";
import { splitsWord } from "./echoes.ts";
import { fold } from "./spellings.ts";

/** A shorter start of a secret counts only where it is a word of its own. */
const SHORTEST_START_IN_WORD = 3;

const LONE_CHARACTER = /(?<![\p{L}\p{N}])[\p{L}\p{N}]|(?<!\S)\S/gu;

type MarkForMasking = (item: object, mask: (text: string) => string) => void;

export class TypingInProgress {
  private readonly secret: string;
  /** What the page may echo, folded: the secret, or the field's value once that has grown past it. */
  private folded: string;
  readonly field: NodeId;
  private readonly mirror: Mirror;
  private readonly mark: MarkForMasking;
  private place: Place;
  private readonly seen = new WeakSet<TreeNode>();
  /** How long a start of the secret last followed each text, such as "You typed: ". Digits are left out of that text. */
  private readonly lastStarts = new Map<string, number>();
  private echoesStarts = false;
  /** How many of the folded secret's characters the page has shown alone, in their order. */
  private keysShown = 0;

  constructor(secret: string, field: NodeId, mirror: Mirror, mark: MarkForMasking) {
    this.secret = secret;
    this.folded = fold(secret).text;
    this.field = field;
    this.mirror = mirror;
    this.mark = mark;
    this.place = mirror.place;
    for (const { after } of mirror.heldBack().changes) if (after) this.seen.add(after);
  }

  /** Whether a field's value is only the part of the secret that has been typed so far. */
  startsWith(value: string): boolean {
    const [whole, start] = [this.secret, value].map((text) => text.replace(/[\s-]/g, ""));
    return whole?.startsWith(start ?? "") ?? false;
  }

  observe({ changes, announcements }: Delta): void {
    const { mirror } = this;
    const typed = mirror.get(this.field)?.value ?? "";
    const folded = fold(typed).text;
    if (folded.startsWith(this.folded)) this.folded = folded;
    // What changes behind an overlay is held back from the interface, but it is in the history all the same.
    for (const { before, after } of [...changes, ...mirror.heldBack().changes]) {
      if (!after || this.seen.has(after)) continue;
      this.seen.add(after);
      // The field's own value is no echo, and neither is that of another field that takes the keys.
      const keys = after.traits?.includes("textEntry") ? (["label"] as const) : (["label", "value", "hint"] as const);
      for (const key of keys) if (after[key] !== before?.[key]) this.read(after[key] ?? "", typed);
      this.mark(after, this.mask);
    }
    for (const announcement of announcements) {
      this.read(announcement.text, typed);
      this.mark(announcement, this.mask);
    }
    if (mirror.place === this.place) return;
    this.place = mirror.place;
    this.read(this.place.title, typed);
    this.mark(this.place, this.mask);
  }

  /** Looks for the signs of an echo: a start of the secret that grows or is all that was typed, or its keys in turn. */
  private read(text: string, typed: string): void {
    let lastEnd = 0;
    for (const [start, end] of this.echoesStarts ? [] : this.startsIn(text)) {
      // "Create a project" and "Signed in as admin" are no echo of "admin123", since they lead up to it differently.
      const [lead, length] = [text.slice(lastEnd, start).replace(/\d/g, ""), end - start];
      const grew = length > (this.lastStarts.get(lead) ?? Infinity);
      this.echoesStarts ||= grew || (length >= SHORTEST_START_IN_WORD && length === typed.length);
      this.lastStarts.set(lead, length);
      lastEnd = end;
    }
    // What comes only once the field has gone is the next screen, whose page numbers may spell a PIN by chance.
    if (this.keysShown === 0 && !this.mirror.get(this.field)) return;
    for (const range of this.keysIn(text))
      if (text.slice(...range).toLowerCase() === this.folded[this.keysShown]) this.keysShown++;
  }

  private startsIn(text: string): Range[] {
    const folded = fold(text);
    const found: Range[] = [];
    const first = this.folded[0];
    for (let at = first ? folded.text.indexOf(first) : -1; first && at >= 0; at = folded.text.indexOf(first, at + 1)) {
      let length = 1;
      while (length < this.folded.length && folded.text[at + length] === this.folded[length]) length++;
      for (; length > 0; length--) {
        const [start, end] = folded.origin([at, at + length]);
        if (splitsWord(text, end) || (length < SHORTEST_START_IN_WORD && splitsWord(text, start))) continue;
        found.push([start, end]);
        at += length - 1;
        break;
      }
    }
    return found;
  }

  /** The characters of the secret that stand alone in a text. */
  private keysIn(text: string): Range[] {
    return [...text.matchAll(LONE_CHARACTER)].flatMap(({ 0: key, index }): Range[] =>
      this.folded.includes(key.toLowerCase()) && !splitsWord(text, index + 1) ? [[index, index + key.length]] : [],
    );
  }

  private readonly mask = (text: string): string => {
    const echoesKeys = this.keysShown > 1 && this.keysShown === this.folded.length;
    const ranges = [...(this.echoesStarts ? this.startsIn(text) : []), ...(echoesKeys ? this.keysIn(text) : [])];
    return replaceRanges(text, ranges, SECRET_MASK);
  };
}
