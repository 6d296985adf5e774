import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import type { Overlay, Patch } from "../../protocol/patch.ts";
import { Copy } from "./copy.ts";
import type { Graft } from "./graft.ts";

/** Joins a document's patches and its frames' into one stream. Each method gives the patch to pass on. */
export class Composite {
  readonly grafts = new Set<Graft>();
  private readonly own = new Copy();
  private hadFrameModal = false;

  /** The frame that has the focus. */
  get focused(): Graft | undefined {
    return [...this.grafts].find(({ shown, host }) => shown && host === this.own.focus);
  }

  fromDocument(patch: Patch): Patch {
    this.own.apply(patch);
    if (this.grafts.size === 0) return patch;
    const moves = [...this.grafts].map((graft) => graft.place(this.isHole(graft.host)));
    return this.complete({
      ...patch,
      put: [...(patch.put ?? []).map((node) => this.filled(node)), ...moves.flatMap((move) => move.put ?? [])],
      remove: [...(patch.remove ?? []), ...moves.flatMap((move) => move.remove ?? [])],
    });
  }

  fromFrame(graft: Graft, patch: Patch): Patch | undefined {
    const { announcements, cause, unsure } = patch;
    const change = graft.apply(patch);
    return graft.placed ? this.withHost(graft, { ...change, announcements, cause, unsure }) : undefined;
  }

  found(graft: Graft, host: NodeId): Patch | undefined {
    graft.host = host;
    return this.isHole(host) ? this.withHost(graft, graft.place(true)) : undefined;
  }

  remove(graft: Graft): Patch | undefined {
    this.grafts.delete(graft);
    return graft.placed ? this.withHost(graft, graft.place(false)) : undefined;
  }

  private isHole(id: NodeId = NONE): boolean {
    return this.own.nodes.get(id)?.unreadable === true;
  }

  private filled(node: TreeNode): TreeNode {
    if (!node.unreadable || ![...this.grafts].some(({ shown, host }) => shown && host === node.id)) return node;
    const { unreadable: _, ...readable } = node;
    return readable;
  }

  /** The frame's node may have become readable, or stopped being. */
  private withHost({ host = NONE }: Graft, patch: Patch): Patch {
    const node = this.own.nodes.get(host);
    return this.complete({ ...patch, put: [...(node ? [this.filled(node)] : []), ...(patch.put ?? [])] });
  }

  private complete(patch: Patch): Patch {
    const inner = this.focused?.copy;
    const { focus, active } = inner?.focus ? inner : this.own;
    const modals = [...this.grafts].filter(({ shown, copy }) => shown && copy.overlay);
    const overlaid = modals.length > 0 || this.hadFrameModal;
    this.hadFrameModal = modals.length > 0;
    const overlay = overlaid
      ? modals.reduce((outer, graft) => this.over(outer, graft), this.own.overlay)
      : patch.overlay;
    return { ...patch, focus, active, ...(overlay !== undefined && { overlay }) };
  }

  /** A modal in a frame obscures only that frame, so all that is beside the way down to it stays exposed. */
  private over(outer: Overlay | null, { host = NONE, copy: { overlay: inner } }: Graft): Overlay | null {
    const { own } = this;
    const roots = outer?.exposed ?? own.childrenOf(NONE);
    if (!inner || !roots.some((root) => own.contains(root, host))) return outer;
    const expose = (id: NodeId): readonly NodeId[] =>
      id === host ? inner.exposed : own.contains(id, host) ? own.childrenOf(id).flatMap(expose) : [id];
    return { layers: [...(outer?.layers ?? []), ...inner.layers], exposed: roots.flatMap(expose) };
  }
}
