import { ariaElements, ariaTrue, has } from "./aria.ts";
import {
  type Box,
  closest,
  contains,
  type ElementBox,
  hasWords,
  inReadingOrder,
  isElementBox,
  NODE,
  TEXT,
} from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { deepActiveElement } from "./flat-tree.ts";
import { findCover, floats, holdsMain, portalsSince } from "./portals.ts";
import { controlRoles, dialogRoles, layerRoles } from "./roles.ts";
import { isShut } from "./shut-modal.ts";

/**
 * Elements that were marked `aria-hidden` or `inert` in one flush, as a library marks the rest of the page
 * when a dialog opens. They stay in the tree while the group has a `layer`, which is that dialog, or may
 * yet get one. They also stay under a `cover`, which is a box that does a dialog's job without its role.
 */
interface HiddenGroup {
  readonly marked: Set<Element>;
  layer?: Element;
  hadLayer?: boolean;
  cover?: Element;
}

function isLive(box: ElementBox): boolean {
  return !!box.live && box.live !== "off";
}

function withAncestors(boxes: Iterable<Box | undefined>): Set<Box> {
  const found = new Set<Box>();
  for (let box of boxes) for (; box && !found.has(box); box = box.parent) found.add(box);
  return found;
}

/** Decides which modals are open, what they obscure, and what they leave exposed. */
export class Overlays {
  /** The open modals, lowest first, each with the number of the flush in which it became modal. */
  layers = new Map<Element, number>();
  /** The roots of the exposed part of the tree. It is undefined while there is no overlay. */
  exposed: Set<Box> | undefined;
  /** The few boxes that bear on overlays: dialogs, popups, live regions and expanded controls. */
  private readonly relevant = new Set<ElementBox>();
  /** The number of the last flush that a verdict rested on. */
  private concluded = 0;
  private groups: HiddenGroup[] = [];
  private newlyMarked = new Set<Element>();
  /**
   * The elements that were marked hidden at the first read. They may be the page behind a dialog that was
   * open already.
   */
  private markedAtStart: ElementBox[] | undefined = [];

  /** Whether each dialog that declares `aria-modal` was transparent or off screen when it was last measured. */
  private readonly shut = new Map<ElementBox, boolean>();

  constructor(
    private readonly tree: () => BoxTree,
    private readonly emulated: boolean,
  ) {}

  /** Some dialog could open or shut by a change of style alone. */
  get hasDeclaredModal(): boolean {
    return this.shut.size > 0;
  }

  /** Call when a box may have moved or faded. The result is true if that bears on a modal. */
  remeasure(box: Box): boolean {
    const affected = [...this.shut.keys()].filter(
      (modal) => contains(box, modal) || (this.shut.get(modal) && contains(modal, box)),
    );
    for (const modal of affected) this.shut.delete(modal);
    return affected.length > 0;
  }

  /** True while some group has no layer, because its dialog has yet to mount or has just gone. */
  get undecided(): boolean {
    return this.groups.some((group) => !group.layer && !group.cover);
  }

  keeps(box: ElementBox): boolean {
    const { node } = box;
    if (this.newlyMarked.has(node) || this.groups.some((group) => group.marked.has(node))) return true;
    this.markedAtStart?.push(box);
    const before = this.tree().formerBoxOf(node);
    return !!before && !before.hidden && !before.markedHidden && !!this.newlyMarked.add(node);
  }

  /** Call when a box was created, read again or destroyed. */
  note(box: ElementBox): void {
    const matters = layerRoles.has(box.role) || box.role === "tooltip" || isLive(box) || ariaTrue(box, "Expanded");
    if (!box.destroyed && box.kind === NODE && (matters || has(box, "popover"))) this.relevant.add(box);
    else this.relevant.delete(box);
    if (box.destroyed) this.shut.delete(box);
  }

  /**
   * Decides which marked elements are behind a modal and which are simply hidden. `final` says that the app
   * is quiet, so no dialog will come.
   */
  review(final: boolean): void {
    const tree = this.tree();
    if (final && !this.emulated) this.shut.clear();
    this.adoptOpenOverlay(tree);
    if (this.newlyMarked.size > 0) this.groups.push({ marked: this.newlyMarked });
    this.newlyMarked = new Set();
    for (const group of this.groups) {
      for (const element of group.marked) {
        const box = tree.boxOf(element);
        if (!box?.markedHidden || box.hidden) group.marked.delete(element);
      }
      const layer = group.layer && tree.boxOf(group.layer);
      if (!layer || !this.relevant.has(layer) || !layerRoles.has(layer.role)) group.layer = undefined;
      if (group.cover && tree.boxOf(group.cover)?.hidden !== false) group.cover = undefined;
    }
    for (const group of this.groups) if (!group.layer && group.marked.size > 0) this.decide(group, final);
    this.groups = this.groups.filter((group) => group.marked.size > 0);
    if (final) this.concluded = tree.flushNumber;

    const open = new Set([...this.modals().map((box) => box.node), ...this.groups.flatMap(({ layer }) => layer ?? [])]);
    for (const layer of this.layers.keys()) if (!open.has(layer) || !this.isShown(layer)) this.layers.delete(layer);
    for (const layer of open)
      if (!this.layers.has(layer) && this.isShown(layer)) this.layers.set(layer, tree.flushNumber);
    this.exposed = this.layers.size > 0 || this.groups.length > 0 ? this.findExposed(tree) : undefined;
  }

  /** The popovers and `<dialog>` elements that show, in the order that they opened. */
  popups(): ElementBox[] {
    const found = [...this.relevant].filter((box) => box.tag === "dialog" || has(box, "popover"));
    return found.sort((a, b) => a.shownSince - b.shownSince || inReadingOrder(a, b));
  }

  /** Whether a shown box is in the interface. */
  exposes(box: Box): boolean {
    const { exposed } = this;
    return !exposed || closest(box, (each) => exposed.has(each)) !== undefined;
  }

  /** Whether a box that is not exposed belongs to a modal all the same: as a wrapper around it, or as its backdrop. */
  surrounds(box: ElementBox): boolean {
    const top = [...this.layers.keys()].at(-1);
    const modal = top && this.tree().boxOf(top);
    if (!modal) return false;
    if (contains(box, modal)) return true;
    return !box.first && !!box.parent && contains(box.parent, modal) && floats(box);
  }

  private isShown(element: Element): boolean {
    return this.tree().boxOf(element)?.kind === NODE;
  }

  private isUnderMark(box: Box): boolean {
    // A dialog opened by `showModal` is exposed even if one of its ancestors is marked.
    return !!closest(box, (each) => isElementBox(each) && (each.markedHidden || each.modal === "native"))?.markedHidden;
  }

  /** The dialogs that declare themselves modal, in the order that they opened. */
  private modals(): ElementBox[] {
    const opened = (box: ElementBox): number => this.layers.get(box.node) ?? this.tree().flushNumber;
    const found: ElementBox[] = [];
    for (const box of this.relevant) if (box.modal && !this.isShut(box)) found.push(box);
    return found.sort((a, b) => opened(a) - opened(b) || inReadingOrder(a, b));
  }

  /** A dialog that `showModal` opened makes the page inert however it is drawn, so only a declared modal can be shut. */
  private isShut(box: ElementBox): boolean {
    if (box.modal !== "declared") return false;
    const shut = this.shut.get(box) ?? isShut(box, this.emulated);
    this.shut.set(box, shut);
    return shut;
  }

  private topModal(): ElementBox | undefined {
    return this.modals().findLast((box) => !this.isUnderMark(box));
  }

  private candidates(): ElementBox[] {
    return [...this.relevant].filter((box) => layerRoles.has(box.role) && !this.isUnderMark(box));
  }

  private hasFocus(box: ElementBox): boolean {
    const tree = this.tree();
    const active = deepActiveElement(tree.root.node as Node as Document);
    return contains(box, active && tree.boxOf(active));
  }

  private adoptOpenOverlay(tree: BoxTree): void {
    const created = this.markedAtStart;
    this.markedAtStart = undefined;
    if (!created?.length) return;
    const layers = this.candidates().filter(
      (box) => (dialogRoles.has(box.role) || this.hasFocus(box)) && !this.isShut(box),
    );
    if (layers.length === 0) return;
    const marked = created.filter(
      (box) => hasWords(box.node.textContent) && !layers.some((layer) => contains(layer, box)),
    );
    if (marked.length === 0 || !(this.hasNoOtherContent(tree.root, marked, layers) || marked.some(holdsMain))) return;
    for (const box of marked) this.newlyMarked.add(box.node);
    for (const box of marked) tree.refresh(box);
  }

  private decide(group: HiddenGroup, final: boolean): void {
    const tree = this.tree();
    const marked = [...group.marked].flatMap((element) => tree.boxOf(element) ?? []);
    const bind = (layer: ElementBox): void => void Object.assign(group, { layer: layer.node, hadLayer: true });
    const modal = this.topModal();
    const inner = marked.filter((box) => !modal || contains(modal, box));
    if (modal && inner.length === 0) return bind(modal);

    const holders = withAncestors(marked);
    const taken = (box: ElementBox): boolean => !group.hadLayer && this.groups.some(({ layer }) => layer === box.node);
    const candidates = this.candidates().filter((box) => !holders.has(box) && box !== modal);
    const nothingElse = this.hasNoOtherContent(modal ?? tree.root, marked, candidates);
    const hidesRest = nothingElse || (!modal && marked.some(holdsMain));
    const free = candidates
      .filter((box) => !taken(box))
      .sort((a, b) => a.shownSince - b.shownSince || inReadingOrder(b, a));
    // Beside other content, a menu or list counts as the layer only if it has taken the focus.
    const layer =
      free.findLast((box) => dialogRoles.has(box.role)) ?? free.findLast((box) => nothingElse || this.hasFocus(box));
    if (hidesRest && layer) return bind(layer);
    if (group.cover || (hidesRest && !final)) return undefined;
    group.cover = modal ? undefined : this.coverOver(marked);
    if (group.cover) return undefined;

    // No modal accounts for these marks, so the elements leave the tree.
    for (const box of inner) group.marked.delete(box.node);
    for (const box of inner) tree.refresh(box);
    return modal && bind(modal);
  }

  /** The cover that the marked elements are under, if they are the page. */
  private coverOver(marked: readonly ElementBox[]): Element | undefined {
    const { root } = this.tree();
    const cover = findCover(root, withAncestors(marked), this.concluded);
    return cover && (marked.some(holdsMain) || this.hasNoOtherContent(root, marked, [cover])) ? cover.node : undefined;
  }

  /** Whether `scope` has nothing left but live regions, popups and the controls that opened them. */
  private hasNoOtherContent(scope: Box, marked: readonly Box[], candidates: readonly Box[]): boolean {
    const holders = withAncestors(marked);
    const portals = withAncestors(candidates);
    const hasContent = (box: Box): boolean => {
      // A library can mark only elements, so bare text beside the marked ones doesn't count as content that was
      // left exposed.
      if (!isElementBox(box)) return box.kind === TEXT && hasWords(box.text) && !holders.has(box.parent as Box);
      if (box.markedHidden || ((portals.has(box) || box.live || this.relevant.has(box)) && !holders.has(box)))
        return false;
      if (box.kind === NODE && !holders.has(box) && (box.textConsumed || controlRoles.has(box.role))) return true;
      for (let child = box.first; child; child = child.next) if (hasContent(child)) return true;
      return false;
    };
    return !hasContent(scope);
  }

  private findExposed(tree: BoxTree): Set<Box> {
    const modal = this.topModal();
    // A modal in a frame obscures only that frame's document.
    const behind = modal && tree.boxOf(modal.node.ownerDocument.documentElement);
    const holders = withAncestors([
      behind,
      ...this.groups.flatMap(({ marked }) => [...marked].map((element) => tree.boxOf(element))),
    ]);
    const exposed = new Set<Box>();
    const expose = (box: Box): void => {
      if ((box as ElementBox).markedHidden || box === behind || box.destroyed) return;
      if (!holders.has(box)) exposed.add(box);
      else for (let child = box.first; child; child = child.next) if (child.kind !== TEXT) expose(child);
    };
    expose(tree.root);
    if (!modal) return exposed;
    expose(modal);
    // `showModal` makes everything else inert. `aria-modal` doesn't, so popups and live regions outside the dialog
    // still work.
    if (modal.modal === "native") return exposed;
    const opened = this.layers.get(modal.node) ?? tree.flushNumber;
    const onTop = (box: ElementBox | undefined): void => {
      if (box && !contains(box, modal) && !this.isUnderMark(box)) expose(box);
    };
    for (const box of this.relevant) {
      if (!ariaTrue(box, "Expanded")) {
        if (isLive(box) || box.shownSince > opened) onTop(box);
      } else if (contains(modal, box)) {
        for (const relation of ["Controls", "Owns"])
          for (const popup of ariaElements(box, relation)) onTop(tree.boxOf(popup));
      }
    }
    const body = tree.boxOf(modal.node.ownerDocument.body);
    if (body) portalsSince(opened, body).forEach(onTop);
    return exposed;
  }
}
