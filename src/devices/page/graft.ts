import { TreeWriter } from "../../protocol/tree-writer.ts";
import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import type { Patch } from "../../protocol/patch.ts";
import { Copy } from "./copy.ts";

type Change = Pick<Patch, "put" | "remove">;

/** A cross-origin frame's tree, as children of the frame's node in the document around it. */
export class Graft {
  readonly copy = new Copy();
  /** The frame's node, once it has been found. */
  host: NodeId | undefined;
  /** Whether the frame's agent has sent a tree. */
  grown = false;
  /** `host`, while that is in the interface. */
  private parent: NodeId | undefined;
  private readonly writer = new TreeWriter();

  get placed(): boolean {
    return this.parent !== undefined;
  }

  get shown(): boolean {
    return this.grown && this.placed;
  }

  has(id: NodeId): boolean {
    return this.writer.get(id) !== undefined;
  }

  /** Puts the tree under its host, or takes it away. */
  place(present: boolean): Change {
    const parent = present ? this.host : undefined;
    if (parent === this.parent) return {};
    this.parent = parent;
    return this.rewrite();
  }

  /** Takes a patch from the frame, and gives what that changes around it. */
  apply(patch: Patch): Change {
    this.copy.apply(patch);
    this.grown = true;
    if (patch.reset || !this.placed) return this.rewrite();
    for (const id of patch.remove ?? []) this.writer.remove(id);
    for (const node of patch.put ?? []) this.writer.put(this.rooted(node));
    return this.writer.take();
  }

  private rewrite(): Change {
    this.writer.replace(this.placed ? Array.from(this.copy.nodes.values(), (node) => this.rooted(node)) : []);
    return this.writer.take();
  }

  private rooted(node: TreeNode): TreeNode {
    return node.parent === NONE ? { ...node, parent: this.parent ?? NONE } : node;
  }
}
