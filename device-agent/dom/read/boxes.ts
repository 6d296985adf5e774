import { BLOCK, Box, ElementBox, INLINE, walk } from "./box.ts";
import { classify, type Classifier, sameContext, showsChild } from "./classify.ts";
import { flatChildren, frameDocument, isElement, isText, nativeLink } from "./flat-tree.ts";
import { transformText } from "./style.ts";

/** Is told of each change to the boxes. */
export interface BoxListener {
  created(box: Box): void;
  destroyed(box: Box): void;
  /** A subtree was added or removed at this box, or its text changed, so the nodes and runs beside it need repair. */
  editPoint(box: Box): void;
  /** The element's name or state may have changed, and so may those of the ancestors that are named from it. */
  touch(node: Node): void;
}

/** Keeps the boxes in step with the DOM, at the cost of what changed. */
export class BoxTree {
  /** The box of the document itself, whose child is the `<html>` element. */
  readonly root: ElementBox;
  /** The number of the current flush. */
  flushNumber = 1;
  private readonly boxes = new Map<Node, Box>();
  private readonly destroyedBoxes: Box[] = [];
  /**
   * The roots of removed subtrees. They keep their places among their siblings until the nodes around them
   * have been repaired.
   */
  private readonly tombstones: Box[] = [];

  constructor(
    document: Document,
    private readonly classifier: Classifier,
    private readonly listener: BoxListener,
  ) {
    this.root = new ElementBox(document, undefined);
    this.root.kind = BLOCK;
    this.boxes.set(document, this.root);
  }

  boxOf(node: Element): ElementBox | undefined;
  boxOf(node: Node): Box | undefined;
  boxOf(node: Node): Box | undefined {
    const box = this.boxes.get(node);
    return box?.destroyed ? undefined : box;
  }

  /** The element's box, even if this flush has destroyed it. */
  formerBoxOf(element: Element): ElementBox | undefined {
    return this.boxes.get(element) as ElementBox | undefined;
  }

  /** Destroys the box of a DOM node that has left its parent. */
  remove(node: Node): void {
    const box = this.boxOf(node);
    if (box) this.destroy(box);
  }

  /**
   * Builds the box of an inserted node, and of any siblings just before it that have none yet. The parent
   * must have no shadow root.
   */
  insert(node: Node, parent: ElementBox): void {
    if (this.boxOf(node) || !this.wants(parent, node)) return;
    const nodes = [node];
    let prev: Box | undefined;
    for (
      let at = nativeLink(node, "previousSibling");
      at && !(prev = this.boxOf(at));
      at = nativeLink(at, "previousSibling")
    ) {
      if (this.wants(parent, at)) nodes.push(at);
    }
    prev ??= this.generatedStart(parent);
    for (const each of nodes.reverse()) this.listener.editPoint((prev = this.build(each, parent, prev)));
  }

  /**
   * Compares all of a box's children with the DOM's. This is for parents such as slots, whose mutation
   * records don't say what is drawn.
   */
  sync(parent: ElementBox): void {
    const nodes = this.childrenOf(parent);
    const wanted = new Set(nodes);
    for (let box = parent.first; box; box = box.next) {
      if (!box.destroyed && box.node !== parent.node && !wanted.has(box.node)) this.destroy(box);
    }
    let prev = this.generatedStart(parent);
    for (const node of nodes) {
      let next = prev ? prev.next : parent.first;
      while (next?.destroyed) next = next.next;
      if (next?.node === node) prev = next;
      else {
        this.remove(node);
        this.listener.editPoint((prev = this.build(node, parent, prev)));
      }
    }
    this.listener.touch(parent.node);
  }

  updateText(box: Box): void {
    box.text = transformText((box.node as Text).data, box.parent?.style.transform ?? "");
    this.listener.created(box);
    this.listener.editPoint(box);
  }

  /**
   * Reads an element again. Its subtree is rebuilt only if `rebuild` is set, or if something that
   * descendants depend on has changed.
   */
  refresh(box: ElementBox, rebuild?: boolean): ElementBox {
    const { parent } = box;
    if (box.destroyed || !parent) return box;
    const now = classify(box.node, parent, this.classifier);
    if (!rebuild && sameContext(box, now)) {
      if (box.style.scrolls !== now.style.scrolls) this.listener.touch(box.node);
      const { keys, attributes, aria, style, markedHidden, modal } = now;
      return Object.assign(box, { keys, attributes, aria, style, markedHidden, modal });
    }
    this.destroy(box);
    this.listener.editPoint(this.build(box.node, parent, box, now));
    return now;
  }

  /**
   * Unlinks all but the last of each row of tombstones. One is enough to mark the place, and walking past
   * many would be slow.
   */
  thinTombstones(): void {
    for (const tombstone of this.tombstones) if (tombstone.next?.destroyed) this.unlink(tombstone);
  }

  endFlush(): void {
    for (const tombstone of this.tombstones.splice(0)) this.unlink(tombstone);
    for (const box of this.destroyedBoxes.splice(0)) if (this.boxes.get(box.node) === box) this.boxes.delete(box.node);
    this.flushNumber++;
  }

  private generatedStart(parent: ElementBox): Box | undefined {
    const { first } = parent;
    if (!parent.style.before || first?.node !== parent.node) return undefined;
    return first.next?.kind === BLOCK && first.next.node === parent.node ? first.next : first;
  }

  private showsText(parent: ElementBox): boolean {
    return parent.style.visible && !parent.textConsumed && !parent.hidden;
  }

  private wants(parent: ElementBox, node: Node): boolean {
    return (isElement(node) || (isText(node) && this.showsText(parent))) && showsChild(parent, node);
  }

  private childrenOf(box: ElementBox): Node[] {
    if (box.hidden) return [];
    const document = box === this.root ? (box.node as Node as Document) : box.hidesChildren && frameDocument(box.node);
    if (document) return box.style.visible && document.documentElement ? [document.documentElement] : [];
    return flatChildren(box.node).filter((node) => this.wants(box, node));
  }

  private build(node: Node, parent: ElementBox, prev: Box | undefined, ready?: ElementBox): Box {
    // A slotted node may still have a box under the slot that had it before.
    const former = this.boxes.get(node);
    if (former && !former.destroyed) this.destroy(former);
    if (!isElement(node)) {
      const text = this.addText(node, parent, prev, transformText((node as Text).data, parent.style.transform));
      this.boxes.set(node, text);
      return text;
    }
    const box = ready ?? classify(node, parent, this.classifier);
    box.shownSince = former && !(former as ElementBox).hidden ? former.shownSince : this.flushNumber;
    this.boxes.set(node, box);
    this.link(box, prev);
    const { before, after } = box.style;
    const speaks = this.showsText(box);
    if (speaks && box.tag === "br") this.addText(node, box, undefined, " ");
    if (speaks && before) this.addGenerated(box, before, "before");
    for (const child of this.childrenOf(box)) this.build(child, box, box.last);
    if (speaks && after) this.addGenerated(box, after, "after");
    return box;
  }

  /**
   * Generated text that is drawn as a block becomes a run of its own. If it has no letter or digit, it is
   * taken for a separator or an arrow, and becomes a space.
   */
  private addGenerated(box: ElementBox, text: string, side: "before" | "after"): void {
    const apart = text.startsWith("\n");
    const spoken = !apart || /[\p{L}\p{N}]/u.test(text);
    const piece = this.addText(box.node, box, box.last, spoken ? text : " ");
    if (apart && spoken) this.addText(box.node, box, side === "before" ? piece : piece.prev, "").kind = BLOCK;
  }

  private addText(node: Node, parent: ElementBox, prev: Box | undefined, text: string): Box {
    const box = new Box(node, parent);
    box.text = text;
    this.link(box, prev);
    return box;
  }

  private link(box: Box, prev: Box | undefined): void {
    const parent = box.parent as Box;
    box.prev = prev;
    box.next = prev ? prev.next : parent.first;
    if (prev) prev.next = box;
    else parent.first = box;
    if (box.next) box.next.prev = box;
    else parent.last = box;
    this.listener.created(box);
  }

  private unlink(box: Box): void {
    const { parent, prev, next } = box;
    // If the parent was destroyed too, its list of children no longer matters.
    if (!parent || parent.destroyed) return;
    if (prev) prev.next = next;
    else parent.first = next;
    if (next) next.prev = prev;
    else parent.last = prev;
    box.parent = box.prev = box.next = undefined;
  }

  private destroy(root: Box): void {
    const destroyOne = (box: Box): void => {
      if (box.destroyed) return;
      box.destroyed = this.flushNumber;
      this.destroyedBoxes.push(box);
      this.listener.destroyed(box);
    };
    destroyOne(root);
    walk(root, destroyOne);
    root.kind = INLINE;
    root.first = root.last = undefined;
    this.tombstones.push(root);
    this.listener.editPoint(root);
    if (root.parent) this.listener.touch(root.parent.node);
  }
}
