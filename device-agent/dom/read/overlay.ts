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
import { controlRoles, dialogRoles, layerRoles } from "./roles.ts";

/**
 * Elements that were marked `aria-hidden` or `inert` together, as a library marks the rest of the
 * page. They stay in the tree while the curtain has a layer, or may yet get one.
 */
interface Curtain {
  readonly veils: Set<Element>;
  layer?: Element;
  hadLayer?: boolean;
}

const LANDMARKS = "main,[role=main],h1";

function isLive(box: ElementBox): boolean {
  return !!box.live && box.live !== "off";
}

function withAncestors(boxes: Iterable<Box | undefined>): Set<Box> {
  const found = new Set<Box>();
  for (let box of boxes) for (; box && !found.has(box); box = box.parent) found.add(box);
  return found;
}

function floats({ node }: ElementBox): boolean {
  return /absolute|fixed/.test(node.ownerDocument.defaultView?.getComputedStyle(node).position ?? "");
}

/**
 * What has opened on top of the page since a flush, whatever its role: all that came to the end of
 * the body, and what floats in the body or at the end of one of its children.
 */
function portalsSince(opened: number, body: ElementBox): ElementBox[] {
  const found: ElementBox[] = [];
  let atEnd = true;
  for (let box = body.last; box; box = box.prev) {
    if (box.died || !isElementBox(box) || box.hidden) continue;
    atEnd &&= box.since > opened;
    if (box.since > opened) {
      if (atEnd || floats(box)) found.push(box);
      continue;
    }
    for (let child = box.last; child; child = child.prev) {
      if (child.died || !isElementBox(child) || child.hidden) continue;
      if (child.since <= opened) break;
      if (floats(child)) found.push(child);
    }
  }
  return found;
}

/** Decides which modals are open, what they obscure, and what they leave exposed. */
export class Overlays {
  /** The open modals, lowest first, each with the flush in which it became one. */
  layers = new Map<Element, number>();
  /** The roots of what is exposed. Nothing while there is no overlay. */
  exposed: Set<Box> | undefined;
  /** Dialogs, popups, live regions and expanded controls: the few boxes that matter here. */
  private readonly notable = new Set<ElementBox>();
  private curtains: Curtain[] = [];
  private arriving = new Set<Element>();
  /** Veiled when first seen. One of these may be the page behind a dialog that was open already. */
  private bornVeiled: ElementBox[] | undefined = [];

  constructor(private readonly tree: () => BoxTree) {}

  /** Some curtain has no layer: its dialog has yet to mount, or has just gone. */
  get undecided(): boolean {
    return this.curtains.some((curtain) => !curtain.layer);
  }

  keeps(box: ElementBox): boolean {
    const { node } = box;
    if (this.arriving.has(node) || this.curtains.some((curtain) => curtain.veils.has(node))) return true;
    this.bornVeiled?.push(box);
    const before = this.tree().formerBoxOf(node);
    return !!before && !before.hidden && !before.veiled && !!this.arriving.add(node);
  }

  /** A box was built, read again or killed. */
  note(box: ElementBox): void {
    const matters = layerRoles.has(box.role) || box.role === "tooltip" || isLive(box) || ariaTrue(box, "Expanded");
    if (!box.died && box.kind === NODE && (matters || has(box, "popover"))) this.notable.add(box);
    else this.notable.delete(box);
  }

  /** Settles the fate of veiled elements. With `final`, the app is quiet and no dialog will come. */
  review(final: boolean): void {
    const tree = this.tree();
    this.adoptOpenOverlay(tree);
    if (this.arriving.size > 0) this.curtains.push({ veils: this.arriving });
    this.arriving = new Set();
    for (const curtain of this.curtains) {
      for (const veil of curtain.veils) {
        const box = tree.boxOf(veil);
        if (!box?.veiled || box.hidden) curtain.veils.delete(veil);
      }
      const layer = curtain.layer && tree.boxOf(curtain.layer);
      if (!layer || !this.notable.has(layer) || !layerRoles.has(layer.role)) curtain.layer = undefined;
    }
    for (const curtain of this.curtains) if (!curtain.layer && curtain.veils.size > 0) this.decide(curtain, final);
    this.curtains = this.curtains.filter((curtain) => curtain.veils.size > 0);

    const open = new Set([
      ...this.modals().map((box) => box.node),
      ...this.curtains.flatMap(({ layer }) => layer ?? []),
    ]);
    for (const layer of this.layers.keys()) if (!open.has(layer) || !this.isShown(layer)) this.layers.delete(layer);
    for (const layer of open) if (!this.layers.has(layer) && this.isShown(layer)) this.layers.set(layer, tree.tick);
    this.exposed = this.layers.size > 0 || this.curtains.length > 0 ? this.findExposed(tree) : undefined;
  }

  /** The popovers and `<dialog>` elements that show, in the order that they opened. */
  popups(): ElementBox[] {
    const found = [...this.notable].filter((box) => box.tag === "dialog" || has(box, "popover"));
    return found.sort((a, b) => a.since - b.since || inReadingOrder(a, b));
  }

  /** Whether a shown box is in the interface. */
  exposes(box: Box): boolean {
    const { exposed } = this;
    return !exposed || closest(box, (each) => exposed.has(each)) !== undefined;
  }

  private isShown(element: Element): boolean {
    return this.tree().boxOf(element)?.kind === NODE;
  }

  private isVeiled(box: Box): boolean {
    // `showModal` lifts a dialog out from under any veil.
    return !!closest(box, (each) => isElementBox(each) && (each.veiled || each.modal === "native"))?.veiled;
  }

  /** The dialogs that declare themselves modal, in the order that they opened. */
  private modals(): ElementBox[] {
    const opened = (box: ElementBox): number => this.layers.get(box.node) ?? this.tree().tick;
    const found: ElementBox[] = [];
    for (const box of this.notable) if (box.modal) found.push(box);
    return found.sort((a, b) => opened(a) - opened(b) || inReadingOrder(a, b));
  }

  private topModal(): ElementBox | undefined {
    return this.modals().findLast((box) => !this.isVeiled(box));
  }

  private candidates(): ElementBox[] {
    return [...this.notable].filter((box) => layerRoles.has(box.role) && !this.isVeiled(box));
  }

  private adoptOpenOverlay(tree: BoxTree): void {
    const born = this.bornVeiled;
    this.bornVeiled = undefined;
    if (!born?.length) return;
    const active = deepActiveElement(tree.root.node as Node as Document);
    const focus = active && tree.boxOf(active);
    const layers = this.candidates().filter((box) => dialogRoles.has(box.role) || contains(box, focus));
    if (layers.length === 0) return;
    const veils = born.filter((box) => hasWords(box.node.textContent) && !layers.some((layer) => contains(layer, box)));
    if (veils.length === 0 || !(this.isBare(tree.root, veils, layers) || this.holdsMain(veils))) return;
    for (const box of veils) this.arriving.add(box.node);
    for (const box of veils) tree.refresh(box);
  }

  private decide(curtain: Curtain, final: boolean): void {
    const tree = this.tree();
    const veils = [...curtain.veils].flatMap((veil) => tree.boxOf(veil) ?? []);
    const bind = (layer: ElementBox): void => void Object.assign(curtain, { layer: layer.node, hadLayer: true });
    const modal = this.topModal();
    const inner = veils.filter((box) => !modal || contains(modal, box));
    if (modal && inner.length === 0) return bind(modal);

    const holders = withAncestors(veils);
    const taken = (box: ElementBox): boolean =>
      !curtain.hadLayer && this.curtains.some(({ layer }) => layer === box.node);
    const candidates = this.candidates().filter((box) => !holders.has(box) && box !== modal);
    const bare = this.isBare(modal ?? tree.root, veils, candidates);
    const hidesRest = bare || (!modal && this.holdsMain(veils));
    const free = candidates.filter((box) => !taken(box)).sort((a, b) => a.since - b.since || inReadingOrder(b, a));
    const layer = free.findLast((box) => dialogRoles.has(box.role)) ?? (bare ? free.at(-1) : undefined);
    if (hidesRest && layer) return bind(layer);
    if (hidesRest && !final) return undefined;

    // They were hidden for reasons of their own.
    for (const box of inner) curtain.veils.delete(box.node);
    for (const box of inner) tree.refresh(box);
    return modal && bind(modal);
  }

  private holdsMain(veils: readonly ElementBox[]): boolean {
    return veils.some(({ node }) => node.matches(LANDMARKS) || node.querySelector(LANDMARKS));
  }

  /** Whether `scope` has nothing left but live regions, popups and the controls that opened them. */
  private isBare(scope: Box, veils: readonly Box[], candidates: readonly Box[]): boolean {
    const holders = withAncestors(veils);
    const portals = withAncestors(candidates);
    const hasContent = (box: Box): boolean => {
      // Only elements can be veiled, so text that lies beside them proves nothing.
      if (!isElementBox(box)) return box.kind === TEXT && hasWords(box.text) && !holders.has(box.parent as Box);
      if (box.veiled || ((portals.has(box) || box.live || this.notable.has(box)) && !holders.has(box))) return false;
      if (box.kind === NODE && !holders.has(box) && (box.mute || controlRoles.has(box.role))) return true;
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
      ...this.curtains.flatMap(({ veils }) => [...veils].map((veil) => tree.boxOf(veil))),
    ]);
    const exposed = new Set<Box>();
    const expose = (box: Box): void => {
      if ((box as ElementBox).veiled || box === behind || box.died) return;
      if (!holders.has(box)) exposed.add(box);
      else for (let child = box.first; child; child = child.next) if (child.kind !== TEXT) expose(child);
    };
    expose(tree.root);
    if (!modal) return exposed;
    expose(modal);
    // `showModal` makes all else inert. `aria-modal` is only a claim, and popups still work.
    if (modal.modal === "native") return exposed;
    const opened = this.layers.get(modal.node) ?? tree.tick;
    const onTop = (box: ElementBox | undefined): void => {
      if (box && !contains(box, modal) && !this.isVeiled(box)) expose(box);
    };
    for (const box of this.notable) {
      if (!ariaTrue(box, "Expanded")) {
        if (isLive(box) || box.since > opened) onTop(box);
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
