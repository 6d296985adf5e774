import { TreeWriter } from "../../protocol/tree-writer.ts";
import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import type { Patch } from "../../protocol/patch.ts";
import { TreeCopy } from "./tree-copy.ts";

type Change = Pick<Patch, "put" | "remove">;

/** A cross-origin frame's tree, as children of the frame's node in the document around it. */
export class FrameSubtree {
  readonly copy = new TreeCopy();
  /** The frame's node, once it has been found. */
  host: NodeId | undefined;
  /** Whether the frame's agent has sent a tree. */
  hasTree = false;
  /** `host`, while that is in the interface. */
  private parent: NodeId | undefined;
  private readonly writer = new TreeWriter();

  get placed(): boolean {
    return this.parent !== undefined;
  }

  get shown(): boolean {
    return this.hasTree && this.placed;
  }

  has(id: NodeId): boolean {
    return this.writer.get(id) !== undefined;
  }

  /** Puts the frame's tree under its host node, or takes it out of the interface if that isn't `present`. */
  place(present: boolean): Change {
    const parent = present ? this.host : undefined;
    if (parent === this.parent) return {};
    this.parent = parent;
    return this.rewrite();
  }

  /** Applies a patch from the frame, and returns the same change in terms of the document around it. */
  apply(patch: Patch): Change {
    this.copy.apply(patch);
    this.hasTree = true;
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
