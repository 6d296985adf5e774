import { attribute } from "./aria.ts";
import type { ElementBox } from "./box.ts";

function addTo<Key, Item>(map: Map<Key, Set<Item>>, key: Key, item: Item): void {
  map.set(key, (map.get(key) ?? new Set<Item>()).add(item));
}

function deleteFrom<Key, Item>(map: Map<Key, Set<Item>>, key: Key, item: Item): void {
  const items = map.get(key);
  if (items?.delete(item) && items.size === 0) map.delete(key);
}

/**
 * Records which nodes take text from elsewhere in the page, through labels and ARIA relations, so that they
 * are read again when that text changes.
 */
export class References {
  /** The boxes that depend on each element or id. The empty id stands for relations that a script set as elements. */
  private readonly readers = new Map<Element | string, Set<ElementBox>>();
  private readonly labelsFor = new Map<string, Set<Element>>();
  private readonly labelTargets = new WeakMap<Element, string>();

  constructor(private readonly stale: (box: ElementBox) => void) {}

  /** False before the first capture, and on a page with no relations. */
  get any(): boolean {
    return this.readers.size > 0;
  }

  read(box: ElementBox, source: Element | string): void {
    (box.reads ??= []).push(source);
    addTo(this.readers, source, box);
  }

  forget(box: ElementBox): void {
    for (const source of box.reads ?? []) deleteFrom(this.readers, source, box);
    box.reads = undefined;
  }

  changed(source: Node | string): void {
    const readers = this.readers.get(source as Element);
    if (readers) for (const box of readers) this.stale(box);
  }

  /** Call when a `<label>` was added or removed, or changed its `for`. */
  indexLabel(label: Element, present: boolean): void {
    const before = this.labelTargets.get(label);
    const now = present && label.getAttribute("for");
    if (before) {
      deleteFrom(this.labelsFor, before, label);
      this.labelTargets.delete(label);
      this.changed(before);
    }
    if (now) {
      addTo(this.labelsFor, now, label);
      this.labelTargets.set(label, now);
      this.changed(now);
    }
  }

  /** The same as `element.labels`, but from an index, because that property searches the whole page. */
  labelsOf(box: ElementBox, read?: (source: Element | string) => void): Element[] {
    const { node } = box;
    const labels: Element[] = [];
    const around = box.label?.node as HTMLLabelElement | undefined;
    if (around) read?.(around);
    if (around && !around.hasAttribute("for") && around.control === node) labels.push(around);
    const id = attribute(box, "id");
    if (!id) return labels;
    read?.(id);
    const pointing = this.labelsFor.get(id);
    const root = pointing && (node.getRootNode() as Document);
    if (pointing && root?.getElementById?.(id) === node) {
      for (const label of pointing) if (label.getRootNode() === root) labels.push(label);
    }
    return labels.sort((a, b) => (a.compareDocumentPosition(b) & a.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  }
}
