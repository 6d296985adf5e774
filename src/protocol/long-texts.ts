import type { NodeId } from "./node.ts";
import type { Patch } from "./patch.ts";

/** A shorter text is always sent whole. */
const LONG = 256;
/** Begins a shortened text. It is a control character, and a text that really begins with it is escaped by the same form. */
const MARK = "\x7f";

/** `startsWith` for a long start. V8's compares one character at a time, and is many times slower than this. */
export function beginsWith(text: string, start: string): boolean {
  // oxlint-disable-next-line typescript/prefer-string-starts-ends-with
  return text.slice(0, start.length) === start;
}

/**
 * Keeps text that is streamed into one node from being sent whole with each word. A long text that only grew is sent
 * as the mark, the length that is kept, a colon and the new end. The agent and its link each keep one of these, which
 * both see every patch in order, so the runtime only ever gets whole texts.
 */
export class LongTexts {
  private readonly known = new Map<NodeId, Partial<Record<"label" | "value" | "text", string>>>();

  shorten<Given extends Patch>(patch: Given): Given {
    return this.convert(patch, (text, before) => {
      if (before && beginsWith(text, before)) return [`${MARK}${before.length}:${text.slice(before.length)}`, text];
      return [text.startsWith(MARK) ? `${MARK}0:${text}` : text, text];
    });
  }

  expand<Given extends Patch>(patch: Given): Given {
    return this.convert(patch, (text, before = "") => {
      const colon = text.startsWith(MARK) ? text.indexOf(":") : -1;
      const whole = colon < 0 ? text : before.slice(0, Number(text.slice(1, colon))) + text.slice(colon + 1);
      return [whole, whole];
    });
  }

  /** `change` gives a text's replacement, and the whole text. */
  private convert<Given extends Patch>(
    patch: Given,
    change: (text: string, before?: string) => [string, string],
  ): Given {
    const { known } = this;
    if (patch.reset) known.clear();
    if (known.size > 0) for (const id of patch.remove ?? []) known.delete(id);
    const each = <Item extends Partial<Record<Key, string>>, Key extends "label" | "value" | "text">(
      item: Item,
      id: NodeId,
      key: Key,
    ): Item => {
      const text = item[key];
      // An item with no text inherits whatever the app has put on `Object.prototype`.
      if (typeof text !== "string" || (text.length < LONG && !text.startsWith(MARK))) return item;
      const [converted, whole] = change(text, known.get(id)?.[key]);
      known.set(id, { ...known.get(id), [key]: whole });
      return converted === text ? item : { ...item, [key]: converted };
    };
    const put = patch.put?.map((node) => each(each(node, node.id, "label"), node.id, "value"));
    const announcements = patch.announcements?.map((item) => each(item, item.node ?? 0, "text"));
    return { ...patch, ...(put && { put }), ...(announcements && { announcements }) };
  }
}
