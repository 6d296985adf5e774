import type { NodeId, TreeNode } from "../protocol/node.ts";

export type Key = string | number | undefined;

const nothing: ReadonlySet<NodeId> = new Set();

/** Node ids by a key. A lone id is stored bare, since most labels are unique. */
export class NodeIndex {
  private readonly ids = new Map<Key, NodeId | Set<NodeId>>();
  private readonly keyOf: (node: TreeNode) => Key;

  constructor(keyOf: (node: TreeNode) => Key, nodes: Iterable<TreeNode> = []) {
    this.keyOf = keyOf;
    for (const node of nodes) this.add(keyOf(node), node.id);
  }

  get(key: Key): ReadonlySet<NodeId> {
    const found = this.ids.get(key);
    return typeof found === "number" ? new Set([found]) : (found ?? nothing);
  }

  has(key: Key): boolean {
    return this.ids.has(key);
  }

  update(id: NodeId, before: TreeNode | undefined, after: TreeNode | undefined): void {
    const from = before && this.keyOf(before);
    const to = after && this.keyOf(after);
    if (from === to) return;
    const old = this.ids.get(from);
    if (typeof old === "object") old.delete(id);
    if (typeof old === "number" || old?.size === 0) this.ids.delete(from);
    this.add(to, id);
  }

  private add(key: Key, id: NodeId): void {
    if (key === undefined) return;
    const found = this.ids.get(key);
    if (typeof found === "object") found.add(id);
    else this.ids.set(key, found === undefined ? id : new Set([found, id]));
  }
}
