// Finds the elements that moved: to another container, or to another place in the reading order.
// Elements are told apart by their names and not by their ids, because an app may reorder a list by
// moving its nodes, by replacing them, or by rewriting their text in place.
import { NONE, type NodeId, type TreeNode } from "../protocol/node.ts";
import { merge } from "./changes.ts";
import type { Delta, Mirror, NodeChange } from "./mirror.ts";
import { inSiblingOrder, MAX_DEPTH } from "./tree.ts";

export interface MovedElement {
  /** It always has a name. For a row with none, it is the first named element inside. */
  readonly element: TreeNode;
  readonly before: TreeNode;
  /** The named containers that it left and entered, if those differ. */
  readonly from?: TreeNode;
  readonly to?: TreeNode;
  /** The element that it now follows. Without one, it is the first in its container. */
  readonly after?: TreeNode;
}

/** The tree before or after the changes. */
interface Side {
  get(id: NodeId): TreeNode | undefined;
  childrenOf(id: NodeId): readonly TreeNode[];
}

/** A named element, in reading order. */
interface Entry {
  readonly node: TreeNode;
  /** The containers around it, nearest first. */
  readonly containers: readonly TreeNode[];
  /** The row or list item that it is in, or else the element itself. */
  readonly item: NodeId;
}

const itemRoles = new Set(["listitem", "row", "article"]);
/** An app that rewrites its rows in place passes text from one of these to the next, and nothing moves for a reader. */
const slotRoles = new Set([...itemRoles, "cell", "gridcell", "rowheader", "columnheader", "paragraph"]);

const isContainer = ({ role, label }: TreeNode): boolean => !slotRoles.has(role) && (role !== "generic" || !!label);
const isNamed = (node: TreeNode | undefined): node is TreeNode => !!(node?.label ?? node?.value) && !node?.closed;
const nameOf = (node: TreeNode): string => `${node.role}\n${node.label ?? node.value}`;

function earlierSide(changes: readonly NodeChange[], mirror: Mirror): Side {
  const was = new Map(changes.map(({ id, before }) => [id, before]));
  const byParent = new Map<NodeId, TreeNode[]>();
  for (const node of was.values())
    if (node && !byParent.get(node.parent)?.push(node)) byParent.set(node.parent, [node]);
  const altered = new Set([...byParent.keys(), ...changes.flatMap(({ after }) => after?.parent ?? [])]);
  return {
    get: (id) => (was.has(id) ? was.get(id) : mirror.get(id)),
    childrenOf(id) {
      if (!altered.has(id)) return mirror.childrenOf(id);
      return inSiblingOrder([
        ...mirror.childrenOf(id).filter((node) => !was.has(node.id)),
        ...(byParent.get(id) ?? []),
      ]);
    },
  };
}

/** A quick test, at the cost of the changes alone. Most changes only add, remove or alter elements. */
function mayHaveMoved(changes: readonly NodeChange[], earlier: Side, mirror: Mirror): boolean {
  /** For each name that went or came, whether only one element had it. */
  const [gone, come] = [new Map<string, boolean>(), new Map<string, boolean>()];
  const previousSurvivor = (node: TreeNode, side: Side, other: Side): NodeId => {
    let id = node.after;
    for (let left = changes.length; left > 0 && id !== NONE && !other.get(id); left--) id = side.get(id)?.after ?? NONE;
    return id;
  };
  for (const { before, after } of changes) {
    if (before && after) {
      if (before.parent !== after.parent) return true;
      if (previousSurvivor(before, earlier, mirror) !== previousSurvivor(after, mirror, earlier)) return true;
      if (nameOf(before) === nameOf(after)) continue;
    }
    if (isNamed(before)) gone.set(nameOf(before), !gone.has(nameOf(before)));
    if (isNamed(after)) come.set(nameOf(after), !come.has(nameOf(after)));
  }
  // A shared name tells nothing, unless all but one of its elements are behind an overlay.
  return [...gone].some(([name, isUnique]) => (mirror.overlay ? come.has(name) : isUnique && come.get(name)));
}

/** The changed nodes, with their ancestors on both sides. */
function touchedBy(changes: readonly NodeChange[], sides: readonly Side[]): Set<NodeId> {
  const all = sides.flatMap((side) => {
    const ids = new Set<NodeId>();
    for (const { id } of changes) {
      for (let node = side.get(id); node && !ids.has(node.id); node = side.get(node.parent)) ids.add(node.id);
    }
    return [...ids];
  });
  return new Set(all);
}

function firstNamed(node: TreeNode, side: Side, depth = 0): TreeNode | undefined {
  if (node.label ?? node.value) return isNamed(node) ? node : undefined;
  for (const child of depth < MAX_DEPTH ? side.childrenOf(node.id) : []) {
    const found = firstNamed(child, side, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** Reads only the touched part of the tree. A subtree that no change touched is one entry, under its first name. */
function entriesOf(roots: readonly TreeNode[], side: Side, touched: ReadonlySet<NodeId>): Entry[] {
  const entries: Entry[] = [];
  const visit = (node: TreeNode, containers: readonly TreeNode[], around: NodeId | undefined, depth: number): void => {
    const item = itemRoles.has(node.role) ? node.id : around;
    const named = touched.has(node.id) ? node : firstNamed(node, side);
    if (isNamed(named)) entries.push({ node: named, containers, item: item ?? node.id });
    const children = touched.has(node.id) && depth < MAX_DEPTH ? side.childrenOf(node.id) : [];
    const inner = children.length > 0 && isContainer(node) ? [node, ...containers] : containers;
    for (const child of children) visit(child, inner, item, depth + 1);
  };
  for (const root of roots) visit(root, [], undefined, 0);
  return entries;
}

/** The entries by name. A name that several share, such as each row's "Delete", tells nothing and maps to undefined. */
function byName(entries: readonly Entry[]): Map<string, Entry | undefined> {
  const found = new Map<string, Entry | undefined>();
  for (const entry of entries) found.set(nameOf(entry.node), found.has(nameOf(entry.node)) ? undefined : entry);
  return found;
}

/** The first name in each item. */
function headsOf(entries: readonly Entry[]): Map<NodeId, string> {
  return new Map(entries.toReversed().map(({ item, node }) => [item, nameOf(node)]));
}

/** The places of a longest rising subsequence. The elements at all other places are the fewest that moved. */
function longestRise(values: readonly number[]): Set<number> {
  const ends: number[] = [];
  const previous = values.map((value, place) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((values[ends[middle] ?? 0] ?? 0) < value) low = middle + 1;
      else high = middle;
    }
    ends[low] = place;
    return ends[low - 1];
  });
  const rise = new Set<number>();
  for (let place = ends.at(-1); place !== undefined; place = previous[place]) rise.add(place);
  return rise;
}

/**
 * The run of neighbours that went along with the element at `place`, if that passed any others. `values` are the
 * ranks in the earlier order. A card with five parts that is dragged past three headings has moved, though they are fewer.
 */
function travellingWith(values: readonly number[], place: number): readonly [first: number, last: number] | undefined {
  const own = values[place];
  if (own === undefined) return undefined;
  if (!values.some((value, other) => (other < place ? value > own : value < own))) return undefined;
  let [first, last] = [place, place];
  while (values[first - 1] === own - (place - first) - 1) first--;
  while (values[last + 1] === own + (last - place) + 1) last++;
  return [first, last];
}

/**
 * The containers with no name whose contents were all exchanged for others. A list that is rewritten in place does this
 * to a card's own list or toolbar, which is then a slot as the card is. `pairs` are the entries that are on both sides.
 */
function refilledContainers(
  earlier: readonly Entry[],
  later: readonly Entry[],
  pairs: readonly (readonly [Entry, Entry])[],
  [before, after]: readonly [Side, Side],
): Set<NodeId> {
  const holders = (entries: readonly Entry[]): NodeId[] =>
    entries.flatMap(({ containers: [nearest] }) => (nearest && !(nearest.label ?? nearest.value) ? nearest.id : []));
  const [wereFilled, areFilled] = [new Set(holders(earlier)), new Set(holders(later))];
  // A container that is empty on one side only lost or gained something. One that came or went is the list's last slot.
  const refilled = new Set(
    [...wereFilled, ...areFilled].filter(
      (id) => (wereFilled.has(id) || !before.get(id)) && (areFilled.has(id) || !after.get(id)),
    ),
  );
  for (const [entry, formerly] of pairs) {
    const id = entry.containers[0]?.id ?? NONE;
    if (id === formerly.containers[0]?.id) refilled.delete(id);
  }
  return refilled;
}

/** Maps each entry that moved to what it was before. */
function compare(
  earlier: readonly Entry[],
  later: readonly Entry[],
  sides: readonly [Side, Side],
  subject?: NodeId,
): Map<Entry, Entry> {
  const [was, is] = [byName(earlier), byName(later)];
  /** What stands for a container on both sides: its name if that is unique, or else its id if it survived. */
  const identity = (node: TreeNode | undefined): string | NodeId | undefined => {
    if (!node) return NONE;
    if (isNamed(node) && was.get(nameOf(node)) && is.get(nameOf(node))) return nameOf(node);
    return sides.every((side) => side.get(node.id)) ? node.id : undefined;
  };
  const home = ({ containers }: Entry): string | NodeId | undefined =>
    identity(containers.find((node) => identity(node) !== undefined));

  const [earlierHeads, laterHeads] = [headsOf(earlier), headsOf(later)];
  // The only "Delete" of a row that went is not the only "Delete" of a row that came.
  const isInLastingRows = (before: Entry, entry: Entry): boolean =>
    is.has(earlierHeads.get(before.item) ?? "") && was.has(laterHeads.get(entry.item) ?? "");

  const moved = new Map<Entry, Entry>();
  const stayed: (readonly [Entry, Entry])[] = [];
  const pairs = later.flatMap((entry): (readonly [Entry, Entry])[] => {
    const before = is.get(nameOf(entry.node)) && was.get(nameOf(entry.node));
    return before && isInLastingRows(before, entry) ? [[entry, before]] : [];
  });
  const refilled = refilledContainers(earlier, later, pairs, sides);
  for (const [entry, before] of pairs) {
    const isRewritten =
      before.node.id !== entry.node.id &&
      [before, entry].every(({ containers }) => refilled.has(containers[0]?.id ?? NONE)) &&
      before.containers[1]?.id === entry.containers[1]?.id;
    if (isRewritten || home(before) === home(entry)) stayed.push([entry, before]);
    // A "Save" that went with one panel and another that came with the next are two elements.
    else if (
      before.node.id === entry.node.id ||
      [before, entry].every((each) => identity(each.containers[0]) !== undefined)
    )
      moved.set(entry, before);
  }
  // Where several elements share a name, only one that kept its id can be told to have changed its container.
  const earlierById = new Map(earlier.map((entry) => [entry.node.id, entry]));
  for (const entry of later) {
    const [before, name] = [earlierById.get(entry.node.id), nameOf(entry.node)];
    const isShared = before && nameOf(before.node) === name && !(is.get(name) && was.get(name));
    if (isShared && before.containers[0]?.id !== entry.containers[0]?.id && home(before) !== home(entry))
      moved.set(entry, before);
  }
  const places = new Map(earlier.map((entry, place) => [entry, place]));
  const ranks = new Map(
    stayed
      .map(([, before]) => before)
      .sort((one, other) => (places.get(one) ?? 0) - (places.get(other) ?? 0))
      .map((entry, rank) => [entry, rank]),
  );
  const rankOf = ([, before]: readonly [Entry, Entry]): number => ranks.get(before) ?? 0;
  const acted = stayed.findIndex(([, before]) => before.node.id === subject);
  const subjectItem = stayed[acted]?.[0].item;
  const [first = 0, last = -1] = travellingWith(stayed.map(rankOf), acted) ?? [];
  for (const [entry, before] of stayed.splice(first, last - first + 1))
    if (entry.item === subjectItem) moved.set(entry, before);
  const rise = longestRise(stayed.map(rankOf));
  stayed.forEach(([entry, before], place) => rise.has(place) || moved.set(entry, before));
  return moved;
}

/**
 * The net moves of a run of patches, in reading order. `mirror` has them all. A row that moved is named once.
 * Where either of two things could be said to have moved, it is the `subject`, which the step acted on.
 */
export function movesOf(deltas: readonly Delta[], mirror: Mirror, subject?: NodeId): MovedElement[] {
  const all = merge(deltas.flatMap((delta) => [...delta.changes, ...delta.shifts]));
  const changes = all.filter(({ before, after }) => !(after ?? before)?.cssOnly);
  if (changes.length === 0 || deltas.some(({ navigated }) => navigated)) return [];
  const earlier = earlierSide(changes, mirror);
  if (!mayHaveMoved(changes, earlier, mirror)) return [];

  const touched = touchedBy(changes, [earlier, mirror]);
  const roots = mirror.roots();
  const earlierRoots = mirror.overlay ? roots.flatMap(({ id }) => earlier.get(id) ?? []) : earlier.childrenOf(NONE);
  const later = entriesOf(roots, mirror, touched);
  const moved = compare(entriesOf(earlierRoots, earlier, touched), later, [earlier, mirror], subject);

  const told = new Set<NodeId>();
  /** For each container, the first entry of the latest item in it. */
  const latest = new Map<TreeNode | undefined, Entry>();
  const previousItem = new Map<NodeId, TreeNode | undefined>();
  return later.flatMap((entry): MovedElement[] => {
    const { node, item, containers } = entry;
    if (!previousItem.has(item)) {
      previousItem.set(item, latest.get(containers[0])?.node);
      latest.set(containers[0], entry);
    }
    const before = moved.get(entry);
    if (!before || told.has(item) || containers.some(({ id }) => told.has(id))) return [];
    told.add(item).add(node.id);
    const [from, to] = [before.containers.find(isNamed), containers.find(isNamed)];
    const changedContainer = (from && nameOf(from)) !== (to && nameOf(to));
    const after = previousItem.get(item);
    const movement = {
      ...(changedContainer && from && { from }),
      ...(changedContainer && to && { to }),
      ...(after && { after }),
    };
    return [{ element: node, before: before.node, ...movement }];
  });
}
