import type { NodeId, TreeNode } from "./node.ts";
import type { Patch } from "./patch.ts";
import { sameNode } from "./equality.ts";

/** Remembers the nodes that the runtime has, so that a patch holds only real differences. */
export class TreeWriter {
  private readonly sent = new Map<NodeId, TreeNode>();
  private readonly staged = new Map<NodeId, TreeNode | undefined>();

  put(node: TreeNode): void {
    this.staged.set(node.id, node);
  }

  /** Removes one node. The caller removes or moves its descendants. */
  remove(id: NodeId): void {
    this.staged.set(id, undefined);
  }

  /** Stages a whole tree, for a source that can't say what changed. */
  replace(nodes: Iterable<TreeNode>): void {
    this.staged.clear();
    for (const id of this.sent.keys()) this.remove(id);
    for (const node of nodes) this.put(node);
  }

  /** The node as it was last taken. */
  get(id: NodeId): TreeNode | undefined {
    return this.sent.get(id);
  }

  /** The node as it is staged, or else as it was last taken. */
  latest(id: NodeId): TreeNode | undefined {
    return this.staged.has(id) ? this.staged.get(id) : this.sent.get(id);
  }

  stagedIds(): Iterable<NodeId> {
    return this.staged.keys();
  }

  /** The difference since the last call. It has no keys when nothing differs. */
  take(): Pick<Patch, "put" | "remove"> {
    const put: TreeNode[] = [];
    const remove: NodeId[] = [];
    for (const [id, node] of this.staged) {
      const before = this.sent.get(id);
      if (!node) {
        if (this.sent.delete(id)) remove.push(id);
      } else if (!before || !sameNode(before, node)) {
        this.sent.set(id, node);
        put.push(node);
      }
    }
    this.staged.clear();
    return { ...(put.length > 0 && { put }), ...(remove.length > 0 && { remove }) };
  }
}
