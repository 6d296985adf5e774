import { BLOCK, Box, ElementBox, INLINE, walk } from "./box.ts";
import { classify, type Judge, sameContext, showsChild } from "./classify.ts";
import { flatChildren, frameDocument, isElement, isText, linked } from "./flat-tree.ts";
import { transformText } from "./style.ts";

/** Hears of each change to the boxes. */
export interface BoxListener {
  born(box: Box): void;
  died(box: Box): void;
  /** A subtree came or went here, or this text changed. */
  seam(box: Box): void;
  /** What the element says, or what its ancestors read from it, may have changed. */
  touch(node: Node): void;
}

/** Keeps the boxes in step with the DOM, at the cost of what changed. */
export class BoxTree {
  /** Stands above the document's element. */
  readonly root: ElementBox;
  /** Counts flushes. */
  tick = 1;
  private readonly boxes = new Map<Node, Box>();
  private readonly dead: Box[] = [];
  /** Removed subtrees hold their places until the nodes around them have been repaired. */
  private readonly tombs: Box[] = [];

  constructor(
    document: Document,
    private readonly judge: Judge,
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
    return box?.died ? undefined : box;
  }

  /** The element's box, even if this flush has killed it. */
  formerBoxOf(element: Element): ElementBox | undefined {
    return this.boxes.get(element) as ElementBox | undefined;
  }

  /** A DOM node has left the parent that it had. */
  remove(node: Node): void {
    const box = this.boxOf(node);
    if (box) this.kill(box);
  }

  /** Builds `node` and the unbuilt siblings just before it, under a parent with no shadow root. */
  insert(node: Node, parent: ElementBox): void {
    if (this.boxOf(node) || !this.wants(parent, node)) return;
    const nodes = [node];
    let prev: Box | undefined;
    for (let at = linked(node, "previousSibling"); at && !(prev = this.boxOf(at)); at = linked(at, "previousSibling")) {
      if (this.wants(parent, at)) nodes.push(at);
    }
    prev ??= this.generatedStart(parent);
    for (const each of nodes.reverse()) this.listener.seam((prev = this.build(each, parent, prev)));
  }

  /** Compares all of a box's children with the DOM's: for slots, and whatever else is not plain. */
  sync(parent: ElementBox): void {
    const nodes = this.childrenOf(parent);
    const wanted = new Set(nodes);
    for (let box = parent.first; box; box = box.next) {
      if (!box.died && box.node !== parent.node && !wanted.has(box.node)) this.kill(box);
    }
    let prev = this.generatedStart(parent);
    for (const node of nodes) {
      let next = prev ? prev.next : parent.first;
      while (next?.died) next = next.next;
      if (next?.node === node) prev = next;
      else {
        this.remove(node);
        this.listener.seam((prev = this.build(node, parent, prev)));
      }
    }
    this.listener.touch(parent.node);
  }

  retext(box: Box): void {
    box.text = transformText((box.node as Text).data, box.parent?.style.transform ?? "");
    this.listener.born(box);
    this.listener.seam(box);
  }

  /** Reads an element again, and rebuilds its subtree only if that could now differ. */
  refresh(box: ElementBox, rebuild?: boolean): ElementBox {
    const { parent } = box;
    if (box.died || !parent) return box;
    const now = classify(box.node, parent, this.judge);
    if (!rebuild && sameContext(box, now)) {
      if (box.style.scrolls !== now.style.scrolls) this.listener.touch(box.node);
      const { keys, attributes, aria, style, veiled, modal } = now;
      return Object.assign(box, { keys, attributes, aria, style, veiled, modal });
    }
    this.kill(box);
    this.listener.seam(this.build(box.node, parent, box, now));
    return now;
  }

  /** Of several tombs in a row only the last is needed, and walking past them all would be slow. */
  thinTombs(): void {
    for (const tomb of this.tombs) if (tomb.next?.died) this.unlink(tomb);
  }

  endFlush(): void {
    for (const tomb of this.tombs.splice(0)) this.unlink(tomb);
    for (const box of this.dead.splice(0)) if (this.boxes.get(box.node) === box) this.boxes.delete(box.node);
    this.tick++;
  }

  private generatedStart(parent: ElementBox): Box | undefined {
    const { first } = parent;
    if (!parent.style.before || first?.node !== parent.node) return undefined;
    return first.next?.kind === BLOCK && first.next.node === parent.node ? first.next : first;
  }

  private showsText(parent: ElementBox): boolean {
    return parent.style.visible && !parent.mute && !parent.hidden;
  }

  private wants(parent: ElementBox, node: Node): boolean {
    return (isElement(node) || (isText(node) && this.showsText(parent))) && showsChild(parent, node);
  }

  private childrenOf(box: ElementBox): Node[] {
    if (box.hidden) return [];
    const document = box === this.root ? (box.node as Node as Document) : box.shut && frameDocument(box.node);
    if (document) return box.style.visible && document.documentElement ? [document.documentElement] : [];
    return flatChildren(box.node).filter((node) => this.wants(box, node));
  }

  private build(node: Node, parent: ElementBox, prev: Box | undefined, ready?: ElementBox): Box {
    // A slotted node may still have a box under the slot that had it before.
    const former = this.boxes.get(node);
    if (former && !former.died) this.kill(former);
    if (!isElement(node)) {
      const text = this.addText(node, parent, prev, transformText((node as Text).data, parent.style.transform));
      this.boxes.set(node, text);
      return text;
    }
    const box = ready ?? classify(node, parent, this.judge);
    box.since = former && !(former as ElementBox).hidden ? former.since : this.tick;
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

  /** Generated text in a block of its own is a run of its own; or, with no words, only a separator or an arrow. */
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
    this.listener.born(box);
  }

  private unlink(box: Box): void {
    const { parent, prev, next } = box;
    // A parent that died later has let go of its children already.
    if (!parent || parent.died) return;
    if (prev) prev.next = next;
    else parent.first = next;
    if (next) next.prev = prev;
    else parent.last = prev;
    box.parent = box.prev = box.next = undefined;
  }

  private kill(root: Box): void {
    const die = (box: Box): void => {
      if (box.died) return;
      box.died = this.tick;
      this.dead.push(box);
      this.listener.died(box);
    };
    die(root);
    walk(root, die);
    root.kind = INLINE;
    root.first = root.last = undefined;
    this.tombs.push(root);
    this.listener.seam(root);
    if (root.parent) this.listener.touch(root.parent.node);
  }
}
