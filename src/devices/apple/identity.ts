// These servers give elements no ids, so each capture is paired with the one before.
import { contentOf, type Item } from "./capture.ts";

type Key = (item: Item) => string | undefined;

const name: Key = ({ semantics: { role, identifier = "", label = "" } }) => `${role}\n${identifier}\n${label}`;

/** The keys by which elements are paired, from the most certain to the least. */
const keys: readonly Key[] = [
  (item) => `${name(item)}\n${item.semantics.value ?? ""}\n${item.children.length > 0 ? contentOf(item) : ""}`,
  // A row with no label is identified by the first text inside it.
  (item) => (item.semantics.label ? name(item) : `${name(item)}\n${/.+/.exec(contentOf(item))?.[0] ?? ""}`),
  ({ semantics: { role, identifier } }) => identifier && `${role}\n${identifier}`,
  // A container keeps its identity when its content changes. A list row doesn't: with other content, it is another
  // row.
  (item) => (item.semantics.role === "listitem" ? undefined : name(item)),
];

function isSame(a: Item, b: Item | undefined): boolean {
  const [ours, theirs] = [a.semantics, b?.semantics];
  return (
    ours.label === theirs?.label &&
    ours.role === theirs?.role &&
    ours.identifier === theirs.identifier &&
    ours.value === theirs.value &&
    a.children.length === b?.children.length &&
    a.children.every((child, index) => isSame(child, b.children[index]))
  );
}

/**
 * For each of `now`, the sibling in `before` that it continues. With `relabel`, an element that
 * is left over takes the place of one of its role, as when "Play" becomes "Pause".
 */
export function pair<Source>(
  before: readonly Item<Source>[],
  now: readonly Item<Source>[],
  relabel: boolean,
): (Item<Source> | undefined)[] {
  const inPlace = before.length === now.length;
  const pairs = now.map((item, index) => (inPlace && isSame(item, before[index]) ? before[index] : undefined));
  if (before.length === 0 || !pairs.includes(undefined)) return pairs;

  const free = new Set(before.filter((_, index) => !pairs[index]));
  for (const keyOf of keys) {
    const waiting = new Map<string | undefined, Item<Source>[]>();
    for (const item of [...free].reverse()) {
      const key = keyOf(item);
      if (key && !waiting.get(key)?.push(item)) waiting.set(key, [item]);
    }
    now.forEach((item, index) => {
      const found = pairs[index] || free.size === 0 ? undefined : waiting.get(keyOf(item))?.pop();
      if (found && free.delete(found)) pairs[index] = found;
    });
  }
  if (!relabel || !inPlace) return pairs;
  return now.map(({ semantics: { role, identifier } }, index) => {
    const old = before[index];
    const alike = old && free.has(old) && old.semantics.role === role && old.semantics.identifier === identifier;
    return pairs[index] ?? (alike ? old : undefined);
  });
}
