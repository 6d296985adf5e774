import { printString } from "../../plan/print.ts";
import type { NodeId, Semantics } from "../../protocol/node.ts";
import type { Delta } from "../mirror.ts";

/** A shorter value can't be told from ordinary text, so only its field and its step are masked. */
const SHORTEST_SECRET = 4;
const SHORTEST_PREFIX = 3;

const SEPARATORS = /[\s-]/g;
const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** In base64, as in a Basic header, a secret starts at one of three offsets, and its edges mix with its neighbours. */
function base64Patterns(text: string): string[] {
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
  return [0, 1, 2].map((offset) => {
    const [start, end] = [Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)];
    return escape(btoa(" ".repeat(offset) + bytes).slice(start, end));
  });
}

/** The forms in which a page or our own printing may repeat a secret. */
function patternsFor(text: string): string[] {
  const digits = text.replace(SEPARATORS, "");
  // A card number or code comes back grouped.
  if (/^\d{6,}$/.test(digits)) return [digits.split("").join("[\\s-]?"), ...base64Patterns(text)];
  const encoded = [
    encodeURIComponent(text.replace(/\p{Cs}/gu, "")),
    new URLSearchParams({ "": text }).toString().slice(1),
  ];
  const spellings = [text, text.replace(/\s+/g, " ").trim()].flatMap((each) => [
    each,
    each.toUpperCase(),
    each.toLowerCase(),
  ]);
  // Any spelling may then be quoted, as in a target that we print.
  const quoted = spellings.flatMap((each) =>
    [JSON.stringify(each), printString(each)].map((form) => form.slice(1, -1)),
  );
  const forms = [...quoted, ...spellings, ...encoded];
  const plain = [...new Set(forms)].filter((form) => form.length >= SHORTEST_SECRET).map(escape);
  return [...plain, ...base64Patterns(text)];
}

function patternOf(texts: Iterable<string>, toPatterns: (text: string) => string[]): RegExp | undefined {
  const patterns = [...texts].sort((a, b) => b.length - a.length).flatMap(toPatterns);
  return patterns.length > 0 ? new RegExp(patterns.join("|"), "g") : undefined;
}

/** What a device has seen that must reach no output. It lasts across runs, as echoes do. */
export class Secrets {
  private readonly texts = new Set<string>();
  /** Fields that are secret by their kind, or by what was typed in them, with their values. */
  private readonly fields = new Map<NodeId, string>();
  /** Nodes and announcements that may hold the start of a secret, as it was being typed. */
  private readonly partial = new WeakMap<object, RegExp>();
  private typing?: { readonly field: NodeId; readonly prefixes?: RegExp; readonly seen: Set<object>; last?: object };
  private compiled?: { readonly pattern?: RegExp; readonly clean: WeakSet<object> };

  add(text: string): void {
    if (text.trim().length < SHORTEST_SECRET || this.texts.has(text)) return;
    this.texts.add(text);
    this.compiled = undefined;
  }

  /** Every secret that is long enough to look for. */
  all(): string[] {
    return [...new Set([...this.texts, ...this.fields.values()])].filter(
      (text) => text.trim().length >= SHORTEST_SECRET,
    );
  }

  isField(node: Semantics & { readonly id?: NodeId }): boolean {
    return node.secret === true || (node.id !== undefined && this.fields.has(node.id));
  }

  get isEmpty(): boolean {
    return this.texts.size === 0 && this.fields.size === 0;
  }

  /** A secret is about to be typed. Until `stopTyping`, any field that takes part of it is secret too. */
  startTyping(text: string, field: NodeId): void {
    this.add(text);
    this.setField(field, this.fields.get(field) ?? "");
    const start = text.slice(0, 200).split("");
    const prefixes = start.map((_, index) => text.slice(0, index + 1)).slice(SHORTEST_PREFIX - 1);
    this.typing = { field, prefixes: patternOf(prefixes, (prefix) => [escape(prefix)]), seen: new Set() };
  }

  stopTyping(): void {
    this.typing = undefined;
  }

  observe({ changes, announcements }: Delta): void {
    const { typing } = this;
    for (const { id, before, after } of changes) {
      // "Show password" may swap the field for an ordinary one.
      const takes = before ? typing && before.value !== after?.value : this.texts.has(after?.value ?? "");
      const spilled = takes && after?.traits?.includes("textEntry");
      if (after?.secret || spilled || this.fields.has(id)) this.setField(id, after?.value ?? "");
      if (!typing) continue;
      if (before && typing.prefixes && typing.seen.has(before)) this.partial.set(before, typing.prefixes);
      if (after) typing.seen.add(after);
    }
    if (typing?.prefixes) {
      // An echo of what has been typed so far may stay, as a line in a log does.
      const sofar = this.fields.get(typing.field) ?? "";
      for (const { after } of sofar.length < SHORTEST_PREFIX ? [] : changes)
        if (after?.label?.includes(sofar)) this.partial.set(after, typing.prefixes);
    }
    for (const announcement of announcements) {
      if (typing?.last && typing.prefixes) this.partial.set(typing.last, typing.prefixes);
      if (typing) typing.last = announcement;
    }
  }

  /** The pattern of all secrets, and the nodes already found to have none of them. */
  matcher(): { readonly pattern?: RegExp; readonly clean: WeakSet<object> } {
    return (this.compiled ??= { pattern: patternOf(this.all(), patternsFor), clean: new WeakSet() });
  }

  prefixesIn(item: object): RegExp | undefined {
    return this.partial.get(item);
  }

  private setField(id: NodeId, value: string): void {
    const old = this.fields.get(id);
    if (old === value) return;
    // A value that is cleared or replaced may still be echoed. One that is being typed is only a start.
    const stem = (old ?? "").replace(SEPARATORS, "");
    if (old && ![value, ...this.texts].some((text) => text.replace(SEPARATORS, "").startsWith(stem))) this.add(old);
    this.fields.set(id, value);
    this.compiled = undefined;
  }
}
