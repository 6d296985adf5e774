import { TreeWriter } from "../../../device-agent/core/tree-writer.ts";
import { NONE, type NodeId, type TreeNode } from "../../tree/node.ts";
import type { Overlay, Patch } from "../../tree/patch.ts";

type Change = Pick<Patch, "put" | "remove">;

/** A cross-origin frame's tree, as children of the frame's node in the page around it. */
export class Graft {
  focus: NodeId = NONE;
  active: NodeId = NONE;
  /** Whether the frame's agent has sent a tree. */
  grown = false;
  /** The frame's node, while it is in the interface. */
  private host: NodeId | undefined;
  private overlay: Overlay | null = null;
  private readonly nodes = new Map<NodeId, TreeNode>();
  private readonly writer = new TreeWriter();

  get shown(): boolean {
    return this.grown && this.host !== undefined;
  }

  has(id: NodeId): boolean {
    return this.writer.get(id) !== undefined;
  }

  moveTo(host: NodeId | undefined): Change {
    if (host === this.host) return {};
    this.host = host;
    return this.rewrite();
  }

  /** Takes a patch from the frame, and gives what that changes in the page. */
  apply({ reset, put = [], remove = [], focus, active, overlay }: Patch): Change {
    if (reset) {
      this.nodes.clear();
      this.grown = true;
      this.overlay = null;
      this.focus = this.active = NONE;
    }
    for (const id of remove) this.nodes.delete(id);
    for (const node of put) this.nodes.set(node.id, node);
    this.focus = focus ?? this.focus;
    this.active = active ?? this.active;
    if (overlay !== undefined) this.overlay = overlay;

    const { host, writer } = this;
    if (host === undefined || reset || this.overlay || overlay === null) return this.rewrite();
    for (const id of remove) writer.remove(id);
    for (const node of put) writer.put(node.parent === NONE ? { ...node, parent: host } : node);
    return writer.take();
  }

  private rewrite(): Change {
    this.writer.replace(this.host === undefined ? [] : this.exposed(this.host));
    return this.writer.take();
  }

  /** A modal in a frame leaves the page around it in reach, so the frame shows just what the modal exposes. */
  private exposed(host: NodeId): TreeNode[] {
    const all = [...this.nodes.values()];
    if (!this.overlay) return all.map((node) => (node.parent === NONE ? { ...node, parent: host } : node));
    const roots = this.overlay.exposed.filter((id) => this.nodes.has(id));
    const within = (node: TreeNode | undefined): boolean =>
      node !== undefined && (roots.includes(node.id) || within(this.nodes.get(node.parent)));
    return all.filter(within).map((node) => {
      const index = roots.indexOf(node.id);
      return index < 0 ? node : { ...node, parent: host, after: roots[index - 1] ?? NONE };
    });
  }
}
