import { Hooks } from "../../core/hooks.ts";
import type { Realm } from "./aria.ts";
import { childElements, frameDocument, isElement, nativeLink, tagOf, shadowRootOf } from "./flat-tree.ts";
import type { MutationQueue } from "./mutation-queue.ts";
import type { References } from "./references.ts";
import type { Root, Sheets } from "./sheets.ts";
import { type Signals, watchField, watchRoot, watchWindow } from "./watch.ts";
import { type ClosedRootSearch, expectsClosedRoots } from "./closed-roots.ts";

/** Finds the documents, shadow roots, labels and fields in the DOM, hidden or not, and watches them. */
export class Roots {
  readonly all = new Map<Root, Hooks>();
  /** Each frame, with the document that we read in it. */
  readonly frames = new Map<Element, Document | undefined>();
  /** The radios that are checked. Checking one unchecks another with no event, so these are looked at again. */
  readonly checkedRadios = new Set<HTMLInputElement>();
  /**
   * A scan has met a `<slot>`, `<style>` or `<link>`, so the slots and sheets of the roots that changed
   * must be checked.
   */
  rootsAltered = false;
  private parsed = false;
  private readonly fields = new Map<Element, Hooks>();

  constructor(
    private readonly mutations: MutationQueue,
    private readonly sheets: Sheets,
    private readonly references: References,
    private readonly signals: Signals,
    private readonly closedRoots: ClosedRootSearch,
  ) {}

  adopt(root: Root): void {
    const parsed = !this.all.has(root) && root.nodeType === 9;
    if (parsed) return this.asParsed(() => this.watch(root));
    return this.watch(root);
  }

  /** Runs a scan of elements that the parser made, and that may so have declarative shadow roots. */
  asParsed(scan: () => void): void {
    const before = this.parsed;
    this.parsed = true;
    scan();
    this.parsed = before;
  }

  private watch(root: Root): void {
    this.mutations.observe(root);
    if (!this.all.has(root)) {
      const hooks = new Hooks();
      this.all.set(root, hooks);
      this.sheets.check(root);
      watchRoot(root, hooks, this.signals);
      const window = (root as Document).defaultView as Realm | null | undefined;
      if (window) {
        watchWindow(window, hooks, this.signals);
        this.sheets.watch(window, hooks);
        const frame = window.frameElement;
        if (frame) hooks.listen(window, "pagehide", () => this.signals.stateSoon(frame));
      }
    }
    for (const child of childElements(root)) this.scan(child, true);
  }

  release(root: Root): void {
    this.all.get(root)?.undo();
    if (!this.all.delete(root)) return;
    this.mutations.release(root);
    this.sheets.drop(root);
    for (const child of childElements(root)) this.scan(child, false);
  }

  /** Starts watching a subtree that was added to the page, or stops watching one that was removed. */
  scan(node: Node, present: boolean): void {
    if (!isElement(node)) return;
    const tag = tagOf(node);
    const id = this.references.any && node.getAttribute("id");
    if (id) this.references.changed(id);
    if (tag === "label") this.references.indexLabel(node, present);
    else if (tag === "input" || tag === "textarea" || tag === "select") this.track(node as HTMLInputElement, present);
    else if (tag === "slot" || tag === "style" || tag === "link") this.rootsAltered = true;
    else if (tag === "iframe" || tag === "frame" || tag === "object") this.enter(node, present);
    if (present && (this.parsed || expectsClosedRoots())) this.closedRoots.suspect(node, tag);
    const shadow = shadowRootOf(node);
    if (shadow && present) this.adopt(shadow);
    else if (shadow) this.release(shadow);
    for (let child = nativeLink(node, "firstChild"); child; child = nativeLink(child, "nextSibling"))
      this.scan(child, present);
  }

  stop(): void {
    this.mutations.stop();
    for (const hooks of [...this.fields.values(), ...this.all.values()].reverse()) hooks.undo();
    this.all.clear();
  }

  private enter(frame: Element, present: boolean): void {
    const before = this.frames.get(frame);
    // `document.open()` keeps the document but drops its listeners, so even the same document is released and
    // adopted again.
    if (before) this.release(before);
    const document = frameDocument(frame);
    if (!present) return void this.frames.delete(frame);
    this.frames.set(frame, document);
    return document && this.adopt(document);
  }

  private track(field: HTMLInputElement, present: boolean): void {
    if (present && field.type === "radio" && field.checked) this.checkedRadios.add(field);
    else this.checkedRadios.delete(field);
    this.fields.get(field)?.undo();
    const hooks = present && watchField(field, this.signals);
    if (hooks) this.fields.set(field, hooks);
    else this.fields.delete(field);
  }
}
