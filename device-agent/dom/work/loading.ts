// Tracks a document's own load, and tells whether its app is still starting.
import { clock } from "../../../src/clock/real.ts";
import type { Work } from "../../core/work/work.ts";
import { shadowRootOf } from "../read/flat-tree.ts";
import { RUNNABLE } from "./resources.ts";
import type { WatchedDocument } from "./watched-document.ts";

const BUSY = "[aria-busy=true],[role=progressbar],progress:not([value])";
const CONTROLS = "a[href],button,input,select,textarea,[role=button]";
const CONTENT = CONTROLS + ",img,svg,canvas,video,iframe,object,embed,[role],[aria-label]";

/** Holds a step while the document loads. */
export function trackLoad({ tracker, hooks, window, document, alive }: WatchedDocument): void {
  if (document.readyState === "complete") return;
  const work = tracker.open("page load", { holds: alive });
  // `load` follows in the same task, but never comes to a page whose loading was stopped.
  hooks.listen(document, "readystatechange", () => {
    if (document.readyState === "complete") clock.after(0, () => tracker.end(work));
  });
  hooks.listen(window, "load", (event) => event.target === document && tracker.end(work));
}

/** Whether the page says that it is busy, or offers nothing to do, like one that shows only "Loading". */
export function looksUnfinished(document: Document): boolean {
  return document.querySelector(BUSY) !== null || document.querySelector(CONTROLS) === null;
}

/** Whether the page shows any text, control or picture. */
function hasContent(root: Element | ShadowRoot): boolean {
  for (const node of root.childNodes) {
    if (node.nodeType === node.TEXT_NODE && node.nodeValue?.trim()) return true;
    if (node.nodeType !== node.ELEMENT_NODE) continue;
    const element = node as Element;
    if (element.matches("script,style,template,noscript,[hidden]")) continue;
    if (element.matches(CONTENT) || [element, shadowRootOf(element)].some((inner) => inner && hasContent(inner)))
      return true;
  }
  return false;
}

export function hasAppScripts(document: Document): boolean {
  return [...document.scripts].some(({ src, type }) => RUNNABLE.test(type) && !src.endsWith("/agent.js"));
}

/** A page that has scripts and has yet to show anything is still starting, and no absence is proved on it. */
export function trackStart({ tracker, hooks, window, document }: WatchedDocument): void {
  let work: Work | undefined;
  let hasStarted = false;
  const observer = new window.MutationObserver(() => look());
  const look = (): void => {
    if (hasStarted || document.readyState === "loading") return;
    hasStarted = !document.body || hasContent(document.body);
    if (hasStarted) {
      observer.disconnect();
      tracker.end(work);
    } else if (!work && tracker.step === 0 && hasAppScripts(document)) {
      work = tracker.open("the start of a page that is still blank", { cause: { step: 0 }, onlyForAbsence: true });
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    }
  };
  hooks.join(tracker.onQuiet, look);
  hooks.onUndo(() => observer.disconnect());
}
