import { NONE, type NodeId, type TreeNode } from "../protocol/node.ts";
import { type Key, NodeIndex } from "./node-index.ts";

/** Each index has to be updated at every change, so the least recently used ones are dropped. */
const MAX_INDEXES = 16;

/** An element's cost grows with its depth. Browsers parse at most 512 levels of HTML. */
export const MAX_DEPTH = 1000;

export class TooDeepError extends Error {
  constructor() {
    super(`The app reported a tree that contains itself, or is over the limit of ${MAX_DEPTH} levels.`);
  }
}

/** Follows the chain of siblings. Changes held back behind an overlay can break it, and the rest then go last, by id. */
export function inSiblingOrder(siblings: readonly TreeNode[]): TreeNode[] {
  const next = new Map(siblings.map((node) => [node.after, node]));
  const ordered = new Set<TreeNode>();
  for (let node = next.get(NONE); node && !ordered.has(node); node = next.get(node.id)) ordered.add(node);
  return [...ordered, ...siblings.filter((node) => !ordered.has(node)).sort((a, b) => a.id - b.id)];
}

/** Nodes with their structure, and indexes that are built on first use and then kept current. */
export class Tree {
  private readonly nodes = new Map<NodeId, TreeNode>();
  private readonly byParent = new NodeIndex((node) => (node.cssOnly ? undefined : node.parent));
  private readonly cssOnlyNodes = new Map<NodeId, TreeNode>();
  private readonly indexes = new Map<string, NodeIndex>();
  private readonly ranks = new Map<NodeId, Map<NodeId, number>>();

  get size(): number {
    return this.nodes.size;
  }

  get(id: NodeId): TreeNode | undefined {
    return this.nodes.get(id);
  }

  /** The nodes of the interface, in no particular order. */
  all(): Iterable<TreeNode> {
    const nodes = this.nodes.values();
    return this.cssOnlyNodes.size === 0 ? nodes : [...nodes].filter((node) => !node.cssOnly);
  }

  /** The elements that the interface leaves out, and that only a `css` check finds. */
  cssOnly(): Iterable<TreeNode> {
    return this.cssOnlyNodes.values();
  }

  ids(): IterableIterator<NodeId> {
    return this.nodes.keys();
  }

  /** Puts or removes one node, and returns it as it was. */
  set(id: NodeId, node: TreeNode | undefined): TreeNode | undefined {
    const before = this.nodes.get(id);
    if (node) this.nodes.set(id, node);
    else this.nodes.delete(id);
    if (node?.cssOnly) this.cssOnlyNodes.set(id, node);
    else if (before?.cssOnly) this.cssOnlyNodes.delete(id);
    if (before?.parent !== node?.parent || before?.after !== node?.after) {
      if (before) this.ranks.delete(before.parent);
      if (node) this.ranks.delete(node.parent);
      this.byParent.update(id, before, node);
    }
    for (const index of this.indexes.values()) index.update(id, before, node);
    return before;
  }

  /** The nodes for which `keyOf` gives `key`. `name` identifies the index, so callers must pair it with the same `keyOf`. */
  lookUp(name: string, keyOf: (node: TreeNode) => Key, key: Key): ReadonlySet<NodeId> {
    const index = this.indexes.get(name) ?? new NodeIndex(keyOf, this.nodes.values());
    this.indexes.delete(name);
    this.indexes.set(name, index);
    for (const oldest of this.indexes.keys()) {
      if (this.indexes.size <= MAX_INDEXES) break;
      this.indexes.delete(oldest);
    }
    return index.get(key);
  }

  resolve(ids: Iterable<NodeId>): TreeNode[] {
    const found: TreeNode[] = [];
    for (const id of ids) {
      const node = this.nodes.get(id);
      if (node) found.push(node);
    }
    return found;
  }

  hasChildren(id: NodeId): boolean {
    return this.byParent.has(id);
  }

  /** In reading order. */
  childrenOf(id: NodeId): TreeNode[] {
    return this.resolve(this.ranksUnder(id).keys());
  }

  /** Nearest first. */
  ancestorsOf(node: TreeNode): TreeNode[] {
    const chain: TreeNode[] = [];
    for (let up = this.nodes.get(node.parent); up; up = this.nodes.get(up.parent)) {
      if (chain.push(up) > MAX_DEPTH) throw new TooDeepError();
    }
    return chain;
  }

  /** The descendants in no particular order, or undefined if there are more than `limit`. */
  descendantsOf(roots: Iterable<NodeId>, limit = Infinity): Set<NodeId> | undefined {
    const found = new Set<NodeId>();
    const queue = [...roots];
    for (const id of queue) {
      const children = this.byParent.get(id);
      if (found.size + children.size > limit) return undefined;
      for (const child of children) {
        if (!found.has(child)) queue.push(child);
        found.add(child);
      }
    }
    return found;
  }

  /** Siblings are ranked only under a common ancestor of two nodes, so a long list elsewhere costs nothing. */
  inReadingOrder(nodes: readonly TreeNode[]): TreeNode[] {
    if (nodes.length < 2) return [...nodes];
    // A `cssOnly` node is in no chain of siblings, so the matches of one selector are ordered by their ranks.
    const selector = nodes
      .find((node) => node.cssOnly)
      ?.selectors?.find((each) => nodes.every((node) => node.selectors?.includes(each)));
    if (selector) {
      const place = ({ ranks, selectors }: TreeNode): number => ranks?.[selectors?.indexOf(selector) ?? 0] ?? 0;
      return [...nodes].sort((a, b) => place(a) - place(b) || a.id - b.id);
    }
    const rank = (node: TreeNode): number => this.ranksUnder(node.parent).get(node.id) ?? 0;
    const paths = nodes.map((node) => ({ node, path: [node, ...this.ancestorsOf(node)].reverse() }));
    paths.sort(({ path: a }, { path: b }) => {
      const depth = a.findIndex((node, index) => node.id !== b[index]?.id);
      const [left, right] = [a[depth], b[depth]];
      if (!left || !right) return a.length - b.length;
      return left.parent === right.parent ? rank(left) - rank(right) : left.parent - right.parent;
    });
    return paths.map(({ node }) => node);
  }

  private ranksUnder(parent: NodeId): Map<NodeId, number> {
    const known = this.ranks.get(parent);
    if (known) return known;
    const children = inSiblingOrder(this.resolve(this.byParent.get(parent)));
    const ranks = new Map(children.map(({ id }, rank) => [id, rank]));
    if (ranks.size > 0) this.ranks.set(parent, ranks);
    return ranks;
  }
}
