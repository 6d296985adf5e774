// Pairs the elements of one run's interface with those of another. Node ids can't do that, since they differ between
// runs.
import type { Mirror } from "../runtime/mirror.ts";
import { fold } from "../runtime/text.ts";
import { NONE, type NodeId, type TreeNode } from "../protocol/node.ts";

export type PairingBasis = "identifier" | "name" | "content" | "place";

const nameOf = ({ role, label = "" }: TreeNode): string => `${role} ${fold(label)}`;

/** An identifier that a person wrote. Frameworks number theirs in the order of rendering, so those identify nothing. */
const identifierOf = ({ identifier = "" }: TreeNode): string | undefined =>
  /^[a-z][a-z_.-]*$/i.test(identifier) && !identifier.includes("_r_") ? identifier : undefined;

function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string | undefined): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Every node whose parent isn't in the mirror. The wrappers around an overlay may be held back, and so absent. */
function rootsOf(mirror: Mirror): TreeNode[] {
  const parents = new Set([NONE]);
  for (const { parent } of mirror.all()) if (!mirror.get(parent)) parents.add(parent);
  return [...parents].flatMap((id) => mirror.childrenOf(id));
}

export function childrenIn(mirror: Mirror, parent: NodeId): TreeNode[] {
  return mirror.get(parent) ? mirror.childrenOf(parent) : rootsOf(mirror);
}

/** Children come before their parents. */
function bottomUp(mirror: Mirror): TreeNode[] {
  const nodes = rootsOf(mirror);
  for (const { id } of nodes) if (mirror.hasChildren(id)) for (const child of mirror.childrenOf(id)) nodes.push(child);
  return nodes.reverse();
}

/** Pairs only the elements that are certainly the same. `successorOf` scores the others. */
export class Pairing {
  private readonly forward = new Map<NodeId, { readonly node: TreeNode; readonly basis: PairingBasis }>();
  private readonly back = new Map<NodeId, TreeNode>();

  constructor(
    readonly before: Mirror,
    readonly after: Mirror,
  ) {
    const [olds, news] = [bottomUp(before), bottomUp(after)];
    this.pairUnique(olds, news, "identifier", (node) => identifierOf(node) && `${identifierOf(node)} ${!node.actions}`);
    this.pairUnique(olds, news, "name", (node) => (node.label ? nameOf(node) : undefined));
    for (const node of olds) if (!this.forward.has(node.id) && before.hasChildren(node.id)) this.pairByContent(node);
    const parents: [NodeId, NodeId][] = [[NONE, NONE]];
    for (const [id, { node }] of this.forward) if (before.hasChildren(id)) parents.push([id, node.id]);
    for (const [one, other] of parents) {
      for (const node of this.pairChildren(one, other))
        if (before.hasChildren(node.id)) parents.push([node.id, this.now(node)?.id ?? NONE]);
    }
    // An element that is still unpaired may have moved, so it is paired by name if no other unpaired one has that name.
    const isFree =
      (mirror: Mirror, paired: (node: TreeNode) => unknown) =>
      (node: TreeNode): string | undefined => {
        const parent = mirror.get(node.parent);
        return node.label && !paired(node) && !(parent && isRow(parent) && !paired(parent)) ? nameOf(node) : undefined;
      };
    this.pairUnique(
      olds,
      news,
      "name",
      isFree(before, (node) => this.now(node)),
      isFree(after, (node) => this.was(node)),
    );
  }

  now(old: TreeNode | undefined): TreeNode | undefined {
    return old && this.forward.get(old.id)?.node;
  }

  was(node: TreeNode | undefined): TreeNode | undefined {
    return node && this.back.get(node.id);
  }

  basisFor(old: TreeNode): PairingBasis | undefined {
    return this.forward.get(old.id)?.basis;
  }

  /** Whether two nodes have the same parent, as far as that is known. */
  shareParent(old: TreeNode, node: TreeNode): boolean {
    return this.before.get(old.parent)
      ? this.forward.get(old.parent)?.node.id === node.parent
      : !this.after.get(node.parent);
  }

  private pair(old: TreeNode, node: TreeNode, basis: PairingBasis): boolean {
    if (this.forward.has(old.id) || this.back.has(node.id)) return false;
    this.forward.set(old.id, { node, basis });
    this.back.set(node.id, old);
    return true;
  }

  private pairUnique(
    olds: readonly TreeNode[],
    news: readonly TreeNode[],
    basis: PairingBasis,
    oldKey: (node: TreeNode) => string | undefined,
    newKey = oldKey,
  ): TreeNode[] {
    const others = groupBy(news, newKey);
    return [...groupBy(olds, oldKey)].flatMap(([key, [old, twin]]) => {
      const [node, second] = others.get(key) ?? [];
      return old && node && !twin && !second && this.pair(old, node, basis) ? [old] : [];
    });
  }

  /** A container is the one that most of its paired children are in now. */
  private pairByContent(old: TreeNode): void {
    const homes = this.before
      .childrenOf(old.id)
      .flatMap((child) => this.after.get(this.now(child)?.parent ?? NONE) ?? []);
    const votes = groupBy(homes, (home) => (home.role === old.role ? String(home.id) : undefined));
    const [home] = [...votes.values()].find((group) => 2 * group.length > homes.length) ?? [];
    if (home) this.pair(old, home, "content");
  }

  /** Pairs the children that share a name, telling them apart by the paired siblings on either side. */
  private pairChildren(one: NodeId, other: NodeId): TreeNode[] {
    const olds = childrenIn(this.before, one);
    if (olds.every(({ id }) => this.forward.has(id))) return [];
    const news = childrenIn(this.after, other);
    const names = new Set(news.filter((node) => !this.was(node)).map(nameOf));
    if (!olds.some((old) => !this.now(old) && names.has(nameOf(old)))) return [];
    const paired: TreeNode[] = [];
    // A row is identified by its content and not its position, since the next row takes the place of one that is
    // removed.
    const bare = (mirror: Mirror, node: TreeNode): string =>
      isRow(node) ? [node, ...mirror.childrenOf(node.id)].map(nameOf).join("\n") : nameOf(node);
    const full = (mirror: Mirror, node: TreeNode): string =>
      `${bare(mirror, node)}\n${node.hint}\n${identifierOf(node)}`;
    for (const [describe, sides] of [
      [bare, []],
      [full, []],
      [bare, [-1, 1]],
      [bare, [-1]],
      [bare, [1]],
    ] as const) {
      const keys = (
        mirror: Mirror,
        nodes: TreeNode[],
        anchor: (node: TreeNode) => NodeId | undefined,
      ): Map<TreeNode, string> => {
        const anchors = sides.map((side) => nearestAnchors(nodes, anchor, side));
        const free = nodes.filter((node) => anchor(node) === undefined);
        return new Map(
          free.map((node) => [node, `${describe(mirror, node)} ${anchors.map((each) => each.get(node)).join()}`]),
        );
      };
      const oldKeys = keys(this.before, olds, (node) => this.now(node)?.id);
      const newKeys = keys(this.after, news, (node) => (this.was(node) ? node.id : undefined));
      const others = groupBy(newKeys.keys(), (node) => newKeys.get(node));
      for (const [key, group] of groupBy(oldKeys.keys(), (node) => oldKeys.get(node))) {
        const twins = others.get(key) ?? [];
        // Elements of one name are paired in order if there are as many as before, between the same neighbours.
        if (twins.length !== group.length || (group.length > 1 && sides.length < 2)) continue;
        for (const [index, old] of group.entries())
          if (this.pair(old, twins[index] as TreeNode, "place")) paired.push(old);
      }
    }
    return paired;
  }
}

export function isRow({ role }: TreeNode): boolean {
  return role === "listitem" || role === "row" || role === "article";
}

/** For each sibling, the id of the nearest paired one before it (`side` -1) or after it (1). */
export function nearestAnchors(
  siblings: readonly TreeNode[],
  anchor: (node: TreeNode) => NodeId | undefined,
  side: -1 | 1,
): Map<TreeNode, NodeId> {
  const nearest = new Map<TreeNode, NodeId>();
  let last = NONE;
  for (const node of side < 0 ? siblings : siblings.toReversed()) {
    nearest.set(node, last);
    last = anchor(node) ?? last;
  }
  return nearest;
}
