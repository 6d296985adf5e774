// The DOM hands some objects only to the script that creates or asks for them. These hooks record them, and so must
// be in place before the app runs, which is long before the reader starts.
import { hearStoppedEvents, Hooks } from "../../core/hooks.ts";
import { FRAME_EVENT } from "../work/index.ts";
import { elementBehind, internalsOf, type Realm } from "./aria.ts";
import { closedRoots, frameDocument, unreadHosts } from "./flat-tree.ts";
import { heldRulesOf, watchHeldRules } from "./held-rules.ts";

/** Internals that we attached to reach a closed shadow root. An element can attach only once, so it gets these if it asks. */
const attachedByUs = new WeakSet<Element>();

export function isAttachedByUs(element: Element): boolean {
  return attachedByUs.has(element);
}

let hasClonableRoots = false;

/** Whether a script has attached a closed shadow root that `cloneNode` copies, with no call that gives us the copy. */
export function mayCloneClosedRoots(): boolean {
  return hasClonableRoots;
}

function record(element: Element, internals: ElementInternals): void {
  internalsOf.set(element, internals);
  elementBehind.set(internals, element);
  if (internals.states) elementBehind.set(internals.states, element);
  if (internals.shadowRoot?.mode === "closed") closedRoots.set(element, internals.shadowRoot);
}

/**
 * Gets a custom element's internals, which lead to a closed shadow root that the parser attached or that came before
 * our hooks. The result is false if the element attached them before our hooks, and keeps them private.
 */
export function findInternals(element: Element): boolean {
  const { disabledFeatures } = element.constructor as { disabledFeatures?: string[] };
  if (internalsOf.has(element) || !element.matches(":defined") || disabledFeatures?.includes("internals")) return true;
  try {
    (element as HTMLElement).attachInternals();
    attachedByUs.add(element);
    return true;
  } catch {
    const fields = Reflect.ownKeys(element).map((key): unknown => Object.getOwnPropertyDescriptor(element, key)?.value);
    const kept = fields.find((value) => Object.prototype.toString.call(value) === "[object ElementInternals]");
    if (kept) record(element, kept as ElementInternals);
    return kept !== undefined;
  }
}

/** Records the internals, closed shadow roots and style rules that a window's scripts get hold of. */
export function recordPrivateObjects(window: Realm, hooks: Hooks): void {
  hooks.method(window.HTMLElement.prototype, "attachInternals", (proceed, element) => {
    const internals = (attachedByUs.delete(element) && internalsOf.get(element)) || proceed();
    record(element, internals);
    return internals;
  });
  hooks.after(window.Element.prototype, "attachShadow", (host, _, root) => {
    if (root.mode === "closed") closedRoots.set(host, root);
    if (root.mode === "closed" && root.clonable) hasClonableRoots = true;
    // This replaces a declarative root.
    unreadHosts.delete(host);
  });
  watchHeldRules(window, hooks);
}

/** Call before the app runs. It covers the window and its same-origin frames, and the result undoes it. */
export function watchInternals(top: Window): () => void {
  const hooks = new Hooks();
  const frames = new Map<Document, Hooks>();
  function watch(window: Realm, own: Hooks): void {
    heldRulesOf(window.document).arrive();
    recordPrivateObjects(window, own);
    hearStoppedEvents(window.Event.prototype, own);
    own.listen(window.document, FRAME_EVENT, (event) => {
      for (const document of frames.keys()) if (!document.defaultView) frames.delete(document);
      const document = frameDocument(event.target as Element);
      if (!document?.defaultView || frames.has(document)) return;
      const inner = new Hooks();
      frames.set(document, inner);
      watch(document.defaultView, inner);
    });
  }
  watch(top as Realm, hooks);
  return () => [...frames.values(), hooks].forEach((each) => each.undo());
}
