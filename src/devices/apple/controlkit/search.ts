// XCTest has only the rows that a list has rendered. A search goes to each list's start, then to its end.
import { ancestorsOf, contentOf, flatten, type Item, type Rect } from "../capture.ts";
import type { ScanResult, Search, TreeContext } from "../driver.ts";
import { StepRefused } from "../errors.ts";
import type { Scroller } from "./scroll.ts";
import type { Source } from "./tree.ts";

type List = Item<Source>;
type Way = -1 | 1;

const MAX_SCROLLS = 60;
/**
 * A scroll that only tests whether the list is at its start. It is too short to trigger pull-to-refresh or close a
 * sheet.
 */
const NUDGE_POINTS = 30;

const rowsOf = (list: List): List[] => list.children.filter(({ semantics }) => semantics.role === "listitem");
const framesOf = (list: List): Rect[] => rowsOf(list).map(({ source }) => source.rect);
/** Rows have no ids, so they are known by their text. */
const textsOf = (list: List): string[] => rowsOf(list).map(contentOf);
const layoutOf = (list: List): string => JSON.stringify([textsOf(list), framesOf(list)]);

function axisOf(list: List): ["x", "width"] | ["y", "height"] {
  const [first, ...rest] = framesOf(list);
  return rest.length > 0 && rest.every(({ y }) => y === first?.y) ? ["x", "width"] : ["y", "height"];
}

/** How far to scroll for more rows. A row flush with the start may or may not be the first. */
function reach(list: List, way: Way): number {
  const [[at, size], { rect }, rows] = [axisOf(list), list.source, framesOf(list)];
  if (way > 0) return rows.some((row) => row[at] + row[size] >= rect[at] + rect[size]) ? Infinity : 0;
  const start = Math.min(...rows.map((row) => row[at]));
  return start < rect[at] ? -Infinity : start === rect[at] ? -NUDGE_POINTS : 0;
}

/**
 * Searches the lists in or around `scopes`. A `count` adds the rows that the search found to those rendered after
 * it, so with `counting` the rows must be distinguishable and each list must be scrolled back exactly.
 */
export function searchLists(
  scroller: Scroller,
  context: TreeContext<Source>,
  scopes: readonly List[] | undefined,
  counting: boolean,
): Search {
  const near = scopes && new Set([...flatten(scopes), ...scopes.flatMap(ancestorsOf)]);
  const lists = context.tree
    .exposed()
    .filter((item) => item.semantics.scrollable && (near?.has(item) ?? true))
    .filter((list) => reach(list, -1) === -Infinity || reach(list, 1) === Infinity);
  const legs = lists.flatMap((list) => {
    const seen = new Set(textsOf(list));
    return ([-1, 1] as const).map((way) => ({ id: list.id, way, seen }));
  });
  const lastWay = new Map<number, Way>();
  let scrolls = 0;

  /** Scrolls a list. Returns it as it then is, or nothing if it didn't move. */
  async function move(list: List, by: number): Promise<List | undefined> {
    if (by === 0) return undefined;
    await scroller.scroll(list.source.rect, { x: 0, y: 0, [axisOf(list)[0]]: by });
    await context.look("scroll");
    const after = context.tree.get(list.id);
    if (!after) throw new StepRefused("A list went while it was being searched.", "elementNotFound");
    return layoutOf(after) === layoutOf(list) ? undefined : after;
  }

  async function next(): Promise<ScanResult> {
    for (let leg = legs[0]; leg; legs.shift(), leg = legs[0]) {
      const { id, way, seen } = leg;
      const list = context.tree.get(id);
      if (!list || !scroller.works || ++scrolls > MAX_SCROLLS) return { rows: [], end: "bounded" };
      const after = await move(list, reach(list, way));
      if (!after) continue;
      const [before, texts] = [textsOf(list), textsOf(after)];
      lastWay.set(id, way);
      // With no row in common, momentum has carried some past unseen.
      const unsure = !texts.some((text) => before.includes(text)) || (counting && new Set(texts).size < texts.length);
      const rows = rowsOf(after).filter((row) => !seen.has(contentOf(row)));
      for (const text of texts) seen.add(text);
      return { rows: rows.map((row) => row.id), ...(unsure && { end: "bounded" }) };
    }
    return { rows: [], end: "complete" };
  }

  async function putBack(original: List): Promise<void> {
    const [[at], [anchor], [home]] = [axisOf(original), textsOf(original), framesOf(original)];
    const way = lastWay.get(original.id) === 1 ? -1 : 1;
    let list = context.tree.get(original.id);
    for (let left = MAX_SCROLLS; list && home && left > 0; left--) {
      const found = framesOf(list)[textsOf(list).indexOf(anchor ?? "")];
      const by = found ? found[at] - home[at] : reach(list, way);
      // A shorter swipe would be a tap on a row.
      list = Math.abs(by) < NUDGE_POINTS / 2 ? undefined : await move(list, by);
    }
    const now = context.tree.get(original.id);
    if (counting && !(now && textsOf(now).join() === textsOf(original).join())) {
      throw new StepRefused("The list could not be scrolled back exactly, so its rows can't be counted.");
    }
  }

  async function restore(): Promise<void> {
    for (const list of lists) if (lastWay.has(list.id)) await putBack(list);
  }

  return { next, restore };
}
