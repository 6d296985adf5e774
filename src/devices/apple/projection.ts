import { TreeWriter } from "../../protocol/tree-writer.ts";
import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import type { Announcement, Patch } from "../../protocol/patch.ts";
import {
  ancestorsOf,
  type Capture,
  flatten,
  type Item,
  type Sample,
  type Spoken,
  updatesFrequently,
} from "./capture.ts";
import { pair } from "./identity.ts";

/** Turns whole captures into patches that hold only what changed. */
export class Projection<Source> {
  focus: Item<Source> | undefined;
  /** A modal is open, and the server doesn't report what is behind it. */
  hasUnreadScreen = false;
  /** The app has shown an element at some time, and so is no longer launching. */
  hasShownAnything = false;
  private readonly writer = new TreeWriter();
  private items = new Map<NodeId, Item<Source>>();
  private roots: Item<Source>[] = [];
  private layers: readonly Item<Source>[] = [];
  private title = "";
  private screens = 0;
  private lastId = NONE;

  get(id: NodeId): Item<Source> | undefined {
    return this.items.get(id);
  }

  all(): Item<Source>[] {
    return [...this.items.values()];
  }

  isExposed(item: Item<Source>): boolean {
    const top = this.layers.at(-1);
    return !top || item === top || ancestorsOf(item).includes(top);
  }

  /** What a user can reach now, in reading order. */
  exposed(): Item<Source>[] {
    return flatten(this.layers.length > 0 ? this.layers.slice(-1) : this.roots);
  }

  /**
   * Gives the patch for a sample. `busy` is true if something changed or moved, other than an element with the
   * `updatesFrequently` trait.
   */
  take({ capture, spoken = [] }: Sample<Source>, cause?: "scroll"): { patch?: Patch; busy: boolean } {
    const { patch, moved, ticked } = capture ? this.diff(capture, !cause) : { patch: {}, moved: false, ticked: false };
    const announcements = spoken.map((each) => this.announcementOf(each));
    if (announcements.length > 0) return { patch: { ...patch, announcements, ...(cause && { cause }) }, busy: true };
    if (Object.keys(patch).length === 0) return { busy: moved };
    const why = cause ?? (ticked ? "background" : undefined);
    return { patch: { ...patch, ...(why && { cause: why }) }, busy: moved || !ticked };
  }

  private announcementOf({ text, element }: Spoken): Announcement {
    const isIt = ({ semantics: { label, identifier } }: Item): boolean =>
      label === (element?.label || undefined) && identifier === (element?.identifier || undefined);
    const [speaker, another] = element ? this.exposed().filter(isIt) : [];
    return { text, priority: "polite", ...(speaker && !another && { node: speaker.id }) };
  }

  /**
   * Works out the stack of open modals. TheInsideJob reports only the top one, and marks a new screen when one
   * opens over another or closes.
   */
  private stack({ modals, boundary }: Capture<Source>): readonly Item<Source>[] {
    const [top] = modals;
    if (!top || boundary === undefined) return modals;
    const own = boundary
      ? this.layers.findIndex((layer) => layer.semantics.label === top.semantics.label)
      : Math.max(0, this.layers.length - 1);
    return [...(own < 0 ? this.layers : this.layers.slice(0, own)), top];
  }

  private diff(capture: Capture<Source>, relabel: boolean): { patch: Patch; moved: boolean; ticked: boolean } {
    const first = this.screens === 0;
    const layers = this.stack(capture);
    const isObscured = layers.length > 0 && !first;
    this.hasUnreadScreen = layers.length > 0 && capture.topModalOnly === true;
    // What the server can't see behind a modal stays as it was last seen.
    const roots = isObscured && this.hasUnreadScreen ? this.roots : capture.roots;
    const title = isObscured ? this.title : capture.title;
    const retitled = title !== this.title;
    const arrived = first || (capture.boundary === true && layers.length === 0 && (retitled || !this.layers[0]));

    const items = new Map<NodeId, Item<Source>>();
    const nodes: TreeNode[] = [];
    let moved = false;
    const place = (
      before: readonly Item<Source>[],
      now: readonly Item<Source>[],
      parent?: Item<Source>,
      after = NONE,
    ): NodeId => {
      const pairs = pair(before, now, relabel && !retitled);
      now.forEach((item, index) => {
        const old = pairs[index];
        item.id = old?.id ?? ++this.lastId;
        item.parent = parent;
        moved ||=
          (old?.frame?.x !== item.frame?.x || old?.frame?.y !== item.frame?.y) && !updatesFrequently(item.semantics);
        items.set(item.id, item);
        nodes.push({ id: item.id, parent: parent?.id ?? NONE, after, ...item.semantics });
        if (item.children.length > 0) place(old?.children ?? [], item.children, item);
        after = item.id;
      });
      return after;
    };
    const wereOpen = this.layers.map(({ id }) => id).join();
    place(this.layers, layers, undefined, place(arrived ? [] : this.roots, roots));
    this.writer.replace(nodes);
    this.hasShownAnything ||= nodes.length > 0;

    const open = layers.map(({ id }) => id);
    const focus = capture.focus && items.get(capture.focus.id);
    if (arrived) this.screens++;
    const patch: Patch = {
      ...(first && { reset: true }),
      ...this.writer.take(),
      ...(focus?.id !== this.focus?.id && { focus: focus?.id ?? NONE }),
      ...(open.join() !== wereOpen && { overlay: open.length > 0 ? { layers: open, exposed: open.slice(-1) } : null }),
      ...((arrived || retitled) && { place: { document: String(this.screens), route: "", title } }),
    };
    const ticked =
      Object.keys(patch).length === 1 &&
      (patch.put?.every((node) => updatesFrequently(node) && this.items.has(node.id)) ?? false);
    [this.items, this.roots, this.layers, this.title, this.focus] = [items, roots, layers, title, focus];
    return { patch, moved, ticked };
  }
}
