import { sameSemantics } from "../protocol/equality.ts";
import { NONE, type NodeId, type TreeNode } from "../protocol/node.ts";
import { type Announcement, applyPatch, type Overlay, type Patch, type Place } from "../protocol/patch.ts";
import type { Snapshot } from "./receipt.ts";
import { MAX_DEPTH, TooDeepError, Tree } from "./tree.ts";

/** A node that was added, removed, or changed in what it says. A change of place alone isn't one. */
export interface NodeChange {
  readonly id: NodeId;
  readonly before?: TreeNode;
  readonly after?: TreeNode;
}

/** What one patch did to the mirror. */
export interface Delta {
  readonly changes: readonly NodeChange[];
  /** Nodes that say the same, and have another parent or another sibling before them. */
  readonly shifts: readonly NodeChange[];
  /** Whether any target could match otherwise than before. Changes that are held back count too. */
  readonly affectsMatches: boolean;
  readonly announcements: readonly Announcement[];
  readonly downloads?: readonly string[];
  /** The document or the route changed. */
  readonly navigated: boolean;
  readonly cause: Patch["cause"];
  readonly unsure?: true;
}

const popupRoles = new Set(["dialog", "alertdialog", "menu", "listbox", "tooltip"]);

/**
 * The runtime's copy of the interface. What an overlay obscures stays here as it was last seen,
 * and changes to it are held back until it returns.
 */
export class Mirror extends Tree {
  focus: NodeId = NONE;
  active: NodeId = NONE;
  overlay: Overlay | null = null;
  place: Place = { document: "", route: "", title: "" };
  private readonly held = new Map<NodeId, TreeNode | undefined>();
  private holdsBack = true;
  /** What `actual()` gave. It takes every later patch too, until the overlay closes. */
  private twin: Mirror | undefined;

  static from(snapshot: Snapshot): Mirror {
    const mirror = new Mirror();
    for (const node of snapshot.nodes) mirror.set(node.id, node);
    for (const node of snapshot.heldPut ?? []) mirror.held.set(node.id, node);
    for (const id of snapshot.heldRemove ?? []) mirror.held.set(id, undefined);
    mirror.focus = snapshot.focus;
    mirror.active = snapshot.active;
    mirror.overlay = snapshot.overlay;
    mirror.place = snapshot.place;
    return mirror;
  }

  /** Nodes are immutable, so this copies only references. */
  snapshot(): Snapshot {
    const { focus, active, overlay, place } = this;
    const snapshot = { nodes: [...this.all(), ...this.cssOnly()], focus, active, overlay, place };
    if (this.held.size === 0) return snapshot;
    const heldPut = [...this.held.values()].filter((node) => node !== undefined);
    return { ...snapshot, heldPut, heldRemove: [...this.held.keys()].filter((id) => !this.held.get(id)) };
  }

  /** The top of the interface, in reading order. */
  roots(): TreeNode[] {
    if (!this.overlay) return this.childrenOf(NONE);
    return this.resolve(this.overlay.exposed).filter((root) => !root.cssOnly && !this.isExposed(root.parent));
  }

  /** Whether the node is in the interface, and not behind an overlay. */
  isExposed(id: NodeId): boolean {
    if (!this.overlay) return this.get(id) !== undefined;
    let depth = 0;
    for (let node = this.latest(id); node; node = this.latest(node.parent)) {
      if (depth++ > MAX_DEPTH) throw new TooDeepError();
      if (this.overlay.exposed.includes(node.id)) return true;
    }
    return false;
  }

  /** The tree as the app has it now, with nothing held back. It is this mirror itself unless something is. */
  actual(): Mirror {
    if (this.twin || this.held.size === 0) return this.twin ?? this;
    const twin = Mirror.from({ ...this.snapshot(), heldPut: [], heldRemove: [] });
    twin.holdsBack = false;
    for (const [id, node] of this.held) twin.set(id, node);
    return (this.twin = twin);
  }

  /** What is held back, as the change from this mirror to `actual()`. */
  heldBack(): Delta {
    const changes = Array.from(this.held, ([id, after]) => ({ id, before: this.get(id), after }));
    return { changes, shifts: [], affectsMatches: true, announcements: [], navigated: false, cause: undefined };
  }

  apply(patch: Patch): Delta {
    const { place, overlay } = this;
    if (patch.reset) this.held.clear();
    this.place = patch.place ?? place;
    // When the overlay changes, what was held back may have become visible.
    const updates = new Map<NodeId, TreeNode | undefined>(patch.overlay === undefined ? [] : this.held);
    applyPatch(
      patch,
      this,
      () => this.ids(),
      (id, node) => updates.set(id, node),
    );
    const affectsMatches = updates.size > 0 || patch.overlay !== undefined;
    if (!this.overlay) {
      this.held.clear();
      this.twin = undefined;
    } else if (!patch.reset && this.holdsBack) this.holdBack(updates, overlay);
    this.twin?.apply(patch);

    const changes: NodeChange[] = [];
    const shifts: NodeChange[] = [];
    for (const [id, after] of updates) {
      const before = this.set(id, after);
      if (before && after ? !sameSemantics(before, after) : before !== after) changes.push({ id, before, after });
      else if (before?.parent !== after?.parent || before?.after !== after?.after) shifts.push({ id, before, after });
    }
    const navigated = place.document !== this.place.document || place.route !== this.place.route;
    return {
      changes,
      shifts,
      affectsMatches,
      announcements: patch.announcements ?? [],
      downloads: patch.downloads,
      navigated,
      cause: patch.cause,
      unsure: patch.unsure,
    };
  }

  /** A node as the app has it now, with any change that is held back behind an overlay. */
  latest(id: NodeId): TreeNode | undefined {
    return this.held.has(id) ? this.held.get(id) : this.get(id);
  }

  /** Moves the updates that a user can't see from `updates` to `held`. */
  private holdBack(updates: Map<NodeId, TreeNode | undefined>, earlier: Overlay | null): void {
    for (const [id, node] of updates) this.held.set(id, node);
    const seen = new Set([...(earlier?.exposed ?? []), ...(this.overlay?.exposed ?? [])]);
    // A menu that closes behind the dialog that it opened won't return, so its removal is shown at once.
    const showsRemoval = (node: TreeNode): boolean =>
      seen.has(node.id) || (popupRoles.has(node.role) && !this.latest(node.id));
    // A wrapper that arrives around a modal is needed as its scope, although it isn't exposed itself.
    const wrappers = new Set<NodeId>();
    for (const root of this.overlay?.exposed ?? []) {
      for (let up = this.latest(root); up && !wrappers.has(up.id); up = this.latest(up.parent)) wrappers.add(up.id);
    }
    for (const [id, node] of updates) {
      const known = this.get(id);
      const shown = node
        ? this.isExposed(id) || (!known && wrappers.has(id))
        : !known || [known, ...this.ancestorsOf(known)].some(showsRemoval);
      if (!shown) updates.delete(id);
    }
    for (const id of updates.keys()) this.held.delete(id);
  }
}
