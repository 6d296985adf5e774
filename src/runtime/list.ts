/** A persistent list, newest first: the reducer appends in constant time and copies nothing. */
export type List<Item> = { readonly item: Item; readonly rest: List<Item> } | undefined;

export function append<Item>(rest: List<Item>, item: Item): List<Item> {
  return { item, rest };
}

export function appendAll<Item>(rest: List<Item>, items: readonly Item[]): List<Item> {
  return items.reduce(append<Item>, rest);
}

/** Oldest first. */
export function toArray<Item>(list: List<Item>): Item[] {
  const items: Item[] = [];
  for (let link = list; link; link = link.rest) items.push(link.item);
  return items.reverse();
}
