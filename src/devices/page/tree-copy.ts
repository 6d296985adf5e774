import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import type { Overlay, Patch } from "../../protocol/patch.ts";

/** The tree that a stream of patches describes. Unlike the runtime's mirror, it has no indexes and ignores overlays. */
export class TreeCopy {
  readonly nodes = new Map<NodeId, TreeNode>();
  overlay: Overlay | null = null;
  focus: NodeId = NONE;
  active: NodeId = NONE;

  apply({ reset, put = [], remove = [], overlay, focus, active }: Patch): void {
    if (reset) {
      this.nodes.clear();
      this.overlay = null;
      this.focus = this.active = NONE;
    }
    for (const id of remove) this.nodes.delete(id);
    for (const node of put) this.nodes.set(node.id, node);
    if (overlay !== undefined) this.overlay = overlay;
    this.focus = focus ?? this.focus;
    this.active = active ?? this.active;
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
