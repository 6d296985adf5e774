import { mutationObserverOf } from "../mutations.ts";
import type { Realm } from "./aria.ts";
import type { Root } from "./sheets.ts";

const OBSERVED: MutationObserverInit = {
  subtree: true,
  childList: true,
  characterData: true,
  attributes: true,
  attributeOldValue: true,
};

/** The mutations of the page and its frames since the last flush. Each document has an observer of its own window. */
export class MutationQueue {
  private readonly observers = new Map<Root, MutationObserver>();
  private readonly observedBy = new WeakMap<Root, MutationObserver>();
  private records: MutationRecord[] = [];

  constructor(private readonly changed: () => void) {}

  /** Call this again for a shadow root that has moved, since it may now be in another document. */
  observe(root: Root): void {
    const document = root.ownerDocument ?? (root as Document);
    const window = document.defaultView as Realm | null;
    if (!window) return;
    const observer =
      this.observers.get(document) ??
      mutationObserverOf(window, (records) => {
        this.add(records);
        this.changed();
      });
    this.observers.set(document, observer);
    if (this.observedBy.get(root) !== observer) observer.observe(root, OBSERVED);
    this.observedBy.set(root, observer);
  }

  /** Stops observing a document and its shadow roots. One shadow root alone can't be taken from an observer. */
  release(root: Root): void {
    this.observers.get(root)?.disconnect();
    this.observers.delete(root);
  }

  take(): MutationRecord[] {
    for (const observer of this.observers.values()) this.add(observer.takeRecords());
    const { records } = this;
    this.records = [];
    return records;
  }

  stop(): void {
    for (const document of this.observers.keys()) this.release(document);
  }

  private add(records: MutationRecord[]): void {
    this.records = this.records.length > 0 ? this.records.concat(records) : records;
  }
}
