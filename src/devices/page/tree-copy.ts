import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import { applyPatch, type Overlay, type Patch } from "../../protocol/patch.ts";

/** The tree that a stream of patches describes. Unlike the runtime's mirror, it has no indexes and ignores overlays. */
export class TreeCopy {
  readonly nodes = new Map<NodeId, TreeNode>();
  overlay: Overlay | null = null;
  focus: NodeId = NONE;
  active: NodeId = NONE;

  apply(patch: Patch): void {
    const { nodes } = this;
    applyPatch(
      patch,
      this,
      () => nodes.keys(),
      (id, node) => (node ? nodes.set(id, node) : nodes.delete(id)),
    );
  }

  /** The children in order. This reads every node, so it must not be called for each patch. */
  childrenOf(parent: NodeId): NodeId[] {
    const next = new Map<NodeId, NodeId>();
    for (const node of this.nodes.values()) if (node.parent === parent) next.set(node.after, node.id);
    const children: NodeId[] = [];
    for (let id = next.get(NONE); id !== undefined; id = next.get(id)) children.push(id);
    return children;
  }

  contains(ancestor: NodeId, id: NodeId): boolean {
    const node = this.nodes.get(id);
    return id === ancestor || (node !== undefined && this.contains(ancestor, node.parent));
  }
}
