import { clock } from "../../../src/clock/real.ts";
import { classKeys } from "./aria.ts";
import { type ElementBox, isElementBox } from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { secretFields } from "./describe.ts";
import { asAppSeesIt } from "./emulated.ts";
import {
  childElements,
  deepActiveElement,
  frameDocument,
  hostOf,
  isElement,
  isText,
  nativeLink,
  tagOf,
  shadowRootOf,
} from "./flat-tree.ts";
import { MutationQueue } from "./mutation-queue.ts";
import type { Nodes } from "./nodes.ts";
import { Restyler } from "./restyle.ts";
import { Roots } from "./roots.ts";
import { scanRecords } from "./scan-records.ts";
import type { Root, Sheets } from "./sheets.ts";
import type { Signals } from "./watch.ts";
import { ClosedRootSearch } from "./closed-roots.ts";
import { ValidationMessages } from "./validation.ts";

/** Attributes that can change an element's style, but nothing else that we read. */
const STYLE_ONLY = /^(class|style|data-(?!testid$).*)$/;

export interface Parts {
  readonly window: Window;
  readonly emulated: boolean;
  readonly tree: BoxTree;
  readonly nodes: Nodes;
  readonly sheets: Sheets;
  /** Boxes whose style is read again at every flush. */
  readonly volatile: ReadonlySet<ElementBox>;
  readonly refreshed: (box: ElementBox) => void;
  readonly changed: () => void;
}

/** Collects the page's mutations and other changes between two flushes, and applies them to the boxes. */
export class Changes implements Omit<Signals, "modal" | "notify" | "moved"> {
  readonly roots: Roots;
  readonly followed = new WeakSet<Animation>();
  readonly validation = new ValidationMessages(() => this.changed());
  private readonly closedRoots: ClosedRootSearch;
  private readonly mutations = new MutationQueue(() => this.parts.changed());
  private readonly restyler: Restyler;
  private readonly states = new Set<Element>();
  /** Changes that the browser will make later in this task. Every flush looks for them until the next task begins. */
  private readonly due = new Set<() => void>();
  private readonly pseudos: [string, Element | undefined][] = [];
  private readonly animated = new Map<Element, boolean>();
  private readonly replacedContent = new Set<Element>();
  private readonly slots = new Set<Node>();
  private active: Element | undefined;
  private signalled = false;

  constructor(
    private readonly parts: Parts,
    others: Pick<Signals, "modal" | "notify" | "moved">,
  ) {
    this.restyler = new Restyler(parts.tree, parts.sheets.index);
    this.closedRoots = new ClosedRootSearch(parts.emulated);
    this.roots = new Roots(
      this.mutations,
      parts.sheets,
      parts.nodes.references,
      Object.assign(this, others),
      this.closedRoots,
    );
  }

  changed(): void {
    this.signalled = true;
    this.parts.changed();
  }

  state(element: Element): void {
    if (!element.isConnected) return;
    this.states.add(asAppSeesIt(element));
    this.changed();
  }

  stateSoon(element: Element): void {
    this.soon(() => this.states.add(asAppSeesIt(element)));
  }

  pseudo(feature: string, element?: Element): void {
    if (this.restyler.cares(feature)) this.soon(() => this.pseudos.push([feature, element]));
  }

  animates(element: Element, running: boolean): void {
    this.animated.set(element, running);
    this.changed();
  }

  contentReplaced(element: Element): void {
    if (!element.isConnected) return;
    this.replacedContent.add(element);
    this.changed();
  }

  parsedInto(parent: Element | ShadowRoot): void {
    if (!parent.isConnected) return;
    this.roots.asParsed(() => childElements(parent).forEach((child) => this.roots.scan(child, true)));
  }

  /** Looks for closed shadow roots that we didn't see attached. It needs layout, so it is done only before a verdict. */
  findClosedRoots(again: boolean): boolean {
    if (again) this.closedRoots.reconsider();
    const hosts = this.closedRoots.examine(this.parts.tree);
    for (const host of hosts) this.replacedContent.add(host);
    return hosts.length > 0;
  }

  slotted(slot: Element): void {
    this.slots.add(slot.getRootNode());
    this.changed();
  }

  sheetLoaded(owner: Element): void {
    this.parts.sheets.loaded((owner as HTMLLinkElement).sheet, owner.getRootNode() as Root);
    this.changed();
  }

  /** Brings the boxes up to date. The result is false if nothing can have changed. */
  apply(concluding: boolean): boolean {
    const { tree, sheets, window, volatile } = this.parts;
    const { restyler } = this;
    const records = this.mutations.take();
    for (const record of this.parts.emulated ? records : []) {
      const target = asAppSeesIt(record.target);
      if (target !== record.target) Object.assign(record, { target });
    }
    for (const again of this.due) again();
    for (const [frame, document] of this.roots.frames)
      if (frameDocument(frame) !== document) this.replacedContent.add(frame);
    const active = deepActiveElement(window.document);
    const busy =
      this.signalled ||
      records.length + this.replacedContent.size + this.due.size + this.animated.size > 0 ||
      active !== this.active;
    this.signalled = false;

    const removed = scanRecords(records, {
      roots: this.roots,
      sheets,
      references: this.parts.nodes.references,
      replacedContent: this.replacedContent,
      slots: this.slots,
    });
    sheets.update(concluding);
    const restyled = sheets.index.stale.size > 0;
    if (busy && sheets.index.hasUnreadableSheet) sheets.index.stale.add("*");
    restyler.markStaleRules();
    if (!busy && !restyled && volatile.size === 0) return false;
    for (const record of records) this.fire(record);
    this.fireStates(records.length > 0);
    if (active !== this.active) for (const element of [this.active, active]) restyler.fireUpward(":focus", element);
    this.active = active;
    for (const [feature, element] of this.pseudos.splice(0)) {
      if (element) restyler.fireUpward(feature, element);
      else restyler.fireEverywhere(feature);
    }
    for (const [element, running] of this.animated) {
      restyler.mark(element);
      if (!running || !element.isConnected) this.animated.delete(element);
    }
    for (const box of volatile) restyler.stale.add(box);

    for (const node of removed) tree.remove(node);
    for (const element of this.replacedContent) {
      const box = tree.boxOf(element);
      if (box) tree.refresh(box, true);
      else this.parts.nodes.touch(element);
    }
    this.replacedContent.clear();
    // A parent has a lower serial than its descendants. It goes first, since rebuilding it makes reading them
    // needless.
    for (const box of [...restyler.stale].sort((a, b) => a.serial - b.serial)) this.parts.refreshed(tree.refresh(box));
    restyler.endFlush();
    for (const record of records) this.build(record);
    for (const root of this.slots) this.syncSlots(root);
    this.slots.clear();
    return true;
  }

  private soon(again: () => void): void {
    this.due.add(again);
    this.changed();
    void clock.yieldTask().then(() => {
      this.due.delete(again);
      again();
      this.changed();
    });
  }

  private fire(record: MutationRecord): void {
    const { restyler } = this;
    const { nodes, sheets, tree } = this.parts;
    const { target, oldValue, attributeName: name } = record;
    if (!name) {
      const holder = record.type === "childList" ? target : nativeLink(target, "parentNode");
      const parent = holder && (isElement(holder) ? holder : hostOf(holder));
      if (!parent) return;
      nodes.touch(isText(target) ? target : parent);
      // happy-dom names no siblings for an insertion.
      const added = this.parts.emulated ? record.addedNodes[0] : undefined;
      restyler.childrenChanged(
        parent,
        record.previousSibling ?? added?.previousSibling,
        record.nextSibling ?? added?.nextSibling,
      );
      // A few roles and kinds depend on an element's children, or on its siblings.
      if (record.type === "childList") restyler.mark(parent);
      if (parent.localName === "tr") restyler.markUnder(tree.boxOf(parent), (keys) => keys[0] === "th");
      if (/^(select|optgroup|textarea)$/.test(parent.localName)) this.states.add(parent);
      return;
    }
    const element = target as Element;
    const value = element.getAttribute(name);
    restyler.mark(element);
    restyler.fire(`[${name.toLowerCase()}`, element);
    if (name === "class" && !restyler.isContained(element)) {
      const [before, now] = [classKeys(oldValue), classKeys(value)];
      for (const key of [...before, ...now])
        if (before.includes(key) !== now.includes(key)) restyler.fire(key, element);
    } else if (name === "style" && (oldValue?.includes("--") || value?.includes("--"))) {
      const inherited = (text: string | null): string =>
        sheets.index
          .declarations(text ?? "")
          .filter((each) => each[0] === "-")
          .join();
      if (inherited(oldValue) !== inherited(value)) restyler.markUnder(tree.boxOf(element), () => true);
    }
    if (STYLE_ONLY.test(name)) return;
    if (name.startsWith("aria-")) nodes.touch(element);
    else this.states.add(element);
    if (name === "id") {
      for (const id of [oldValue, value]) {
        if (id) nodes.references.changed(id);
        if (id) restyler.fire(`#${id.toLowerCase()}`, element);
      }
      restyler.fire(":target", element);
    } else if (name === "for" && element.localName === "label")
      nodes.references.indexLabel(element, element.isConnected);
    else if (name === "type" && oldValue?.toLowerCase() === "password") secretFields.add(element);
    else if (name === "lang" || name === "dir") restyler.markUnder(tree.boxOf(element), () => true);
    else if (name === "slot") this.slots.add((element.parentElement && shadowRootOf(element.parentElement)) ?? element);
    else if (name === "name" && element.localName === "slot") this.slots.add(element.getRootNode());
  }

  private fireStates(mutated: boolean): void {
    const { states, restyler } = this;
    const { checkedRadios } = this.roots;
    let radios = mutated;
    // The loop adds to the set that it reads: a form adds its fields, a select its options, and an option its
    // select.
    for (const element of states) {
      const field = element as HTMLInputElement;
      const tag = tagOf(element);
      const members =
        tag === "form"
          ? (element as HTMLFormElement).elements
          : tag === "select"
            ? (element as HTMLSelectElement).options
            : [];
      for (const member of Array.from(members)) states.add(member);
      const select = tag.startsWith("opt") && element.closest("select");
      if (select) states.add(select);
      if (tag === "input" && field.type === "radio" && field.checked) {
        checkedRadios.add(field);
        radios = true;
      }
    }
    if (radios) for (const radio of checkedRadios) if (!radio.checked && checkedRadios.delete(radio)) states.add(radio);
    for (const element of states) {
      this.parts.nodes.touch(element);
      restyler.mark(element);
      restyler.fire(":state", element);
      restyler.fireUpward(":valid", element);
    }
    states.clear();
  }

  private build(record: MutationRecord): void {
    const { tree } = this.parts;
    const { target } = record;
    const box = tree.boxOf(hostOf(target) ?? target);
    if (record.type === "characterData" && box) return tree.updateText(box);
    if (record.type !== "childList") return undefined;
    const shadow = shadowRootOf(target as Element);
    if (shadow) this.slots.add(shadow);
    else if (!box || !isElementBox(box)) return undefined;
    else if (box === tree.root || box.tag === "slot" || box.tag === "details") tree.sync(box);
    else
      for (const node of Array.from(record.addedNodes))
        if (nativeLink(node, "parentNode") === target) tree.insert(node, box);
    return undefined;
  }

  /** Brings the slots of a shadow root up to date. */
  private syncSlots(root: Node): void {
    const { tree, nodes } = this.parts;
    for (const slot of hostOf(root) ? Array.from((root as ShadowRoot).querySelectorAll("slot")) : []) {
      const box = tree.boxOf(slot);
      if (box) tree.sync(box);
      else nodes.touch(slot);
    }
  }
}
