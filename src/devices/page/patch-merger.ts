import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import type { Overlay, Patch } from "../../protocol/patch.ts";
import { TreeCopy } from "./tree-copy.ts";
import type { FrameSubtree } from "./frame-subtree.ts";

/** Joins a document's patches and its frames' into one stream. Each method gives the patch to pass on. */
export class PatchMerger {
  readonly subtrees = new Set<FrameSubtree>();
  private readonly own = new TreeCopy();
  private hadFrameModal = false;

  /** The frame that has the focus. */
  get focused(): FrameSubtree | undefined {
    return [...this.subtrees].find(({ shown, host }) => shown && host === this.own.focus);
  }

  fromDocument(patch: Patch): Patch {
    this.own.apply(patch);
    if (this.subtrees.size === 0) return patch;
    const moves = [...this.subtrees].map((subtree) => subtree.place(this.isUnreadableFrame(subtree.host)));
    return this.complete({
      ...patch,
      put: [...(patch.put ?? []).map((node) => this.markReadable(node)), ...moves.flatMap((move) => move.put ?? [])],
      remove: [...(patch.remove ?? []), ...moves.flatMap((move) => move.remove ?? [])],
    });
  }

  fromFrame(subtree: FrameSubtree, patch: Patch): Patch | undefined {
    const { announcements, cause, unsure } = patch;
    const change = subtree.apply(patch);
    return subtree.placed ? this.withHost(subtree, { ...change, announcements, cause, unsure }) : undefined;
  }

  found(subtree: FrameSubtree, host: NodeId): Patch | undefined {
    subtree.host = host;
    return this.isUnreadableFrame(host) ? this.withHost(subtree, subtree.place(true)) : undefined;
  }

  remove(subtree: FrameSubtree): Patch | undefined {
    this.subtrees.delete(subtree);
    return subtree.placed ? this.withHost(subtree, subtree.place(false)) : undefined;
  }

  private isUnreadableFrame(id: NodeId = NONE): boolean {
    return this.own.nodes.get(id)?.unreadable === true;
  }

  private markReadable(node: TreeNode): TreeNode {
    if (!node.unreadable || ![...this.subtrees].some(({ shown, host }) => shown && host === node.id)) return node;
    const { unreadable: _, ...readable } = node;
    return readable;
  }

  /** Adds the frame's own node to a patch, since its `unreadable` flag depends on whether the frame's tree is shown. */
  private withHost({ host = NONE }: FrameSubtree, patch: Patch): Patch {
    const node = this.own.nodes.get(host);
    return this.complete({ ...patch, put: [...(node ? [this.markReadable(node)] : []), ...(patch.put ?? [])] });
  }

  private complete(patch: Patch): Patch {
    const inner = this.focused?.copy;
    const { focus, active } = inner?.focus ? inner : this.own;
    const modals = [...this.subtrees].filter(({ shown, copy }) => shown && copy.overlay);
    const overlaid = modals.length > 0 || this.hadFrameModal;
    this.hadFrameModal = modals.length > 0;
    const overlay = overlaid
      ? modals.reduce((outer, subtree) => this.over(outer, subtree), this.own.overlay)
      : patch.overlay;
    return { ...patch, focus, active, ...(overlay !== undefined && { overlay }) };
  }

  /** A modal in a frame obscures only that frame, so everything outside the frame stays exposed. */
  private over(outer: Overlay | null, { host = NONE, copy: { overlay: inner } }: FrameSubtree): Overlay | null {
    const { own } = this;
    const roots = outer?.exposed ?? own.childrenOf(NONE);
    if (!inner || !roots.some((root) => own.contains(root, host))) return outer;
    const expose = (id: NodeId): readonly NodeId[] =>
      id === host ? inner.exposed : own.contains(id, host) ? own.childrenOf(id).flatMap(expose) : [id];
    return { layers: [...(outer?.layers ?? []), ...inner.layers], exposed: roots.flatMap(expose) };
  }
}
