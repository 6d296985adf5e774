// Tracks a document's own load, and the scripts, style sheets, frames and images that are added to it.
import { clock } from "../../../src/clock/real.ts";
import { DOUBTFUL_LOAD_MS } from "../../core/time/limits.ts";
import { openRequest } from "../../core/work/network.ts";
import type { Work } from "../../core/work/work.ts";
import { shadowRootOf } from "../read/flat-tree.ts";
import { until, type WatchedDocument } from "./watched-document.ts";

export const RESOURCES = "script[src],link[href],iframe,img,video[src],audio[src]";

const BUSY = "[aria-busy=true],[role=progressbar],progress:not([value])";
const CONTROLS = "a[href],button,input,select,textarea,[role=button]";
const CONTENT = CONTROLS + ",img,svg,canvas,video,iframe,object,embed,[role],[aria-label]";
const FETCHED_LINK = /\b(stylesheet|modulepreload)\b/i;
const RUNNABLE = /^(|module|.*(java|ecma)script)$/i;

const isMedia = (element: Element): element is HTMLMediaElement => /^(video|audio)$/.test(element.localName);

/** The address that `element` is sure to load, and to report with an event. */
function addressOf(element: Element): string | undefined {
  const { localName, isConnected } = element;
  const { src, srcset, loading, complete } = element as HTMLImageElement;
  if (loading === "lazy") return undefined;
  if (localName === "img") return complete ? undefined : src || srcset;
  if (!isConnected) return undefined;
  if (localName === "script") {
    const { type, noModule } = element as HTMLScriptElement;
    return RUNNABLE.test(type) && !noModule ? src : undefined;
  }
  if (localName === "link") {
    const { rel, href, disabled, sheet } = element as HTMLLinkElement;
    return FETCHED_LINK.test(rel) && !disabled && sheet?.href !== href ? href : undefined;
  }
  if (isMedia(element)) {
    const { preload, readyState, error } = element;
    return preload === "none" || readyState > 0 || error ? undefined : src;
  }
  if (localName !== "iframe") return undefined;
  return element.hasAttribute("srcdoc") ? "srcdoc" : /^(about|javascript):/.test(src) ? undefined : src;
}

/** The result is called with each script, style sheet, frame or image that may have begun to load. */
export function trackResources(page: WatchedDocument): (element: Element) => void {
  const { tracker, hooks, window, alive } = page;
  const loads = new WeakMap<Element, Work>();
  const watch = (element: Element): void => {
    const kind = element.localName;
    // A script runs once, however often it is moved.
    if (kind === "script" && loads.has(element)) return;
    tracker.end(loads.get(element));
    const url = addressOf(element);
    if (!url) return;
    // A script from innerHTML never loads, and looks just like one that is to run in order.
    // A browser may put off loading media, and a stream may have nothing to play yet.
    const doubtful = isMedia(element) || (kind === "script" && !(element as HTMLScriptElement).async);
    const work = openRequest(tracker, kind === "link" ? "link to" : kind, url, {
      site: kind,
      expires: doubtful ? clock.now() + DOUBTFUL_LOAD_MS : undefined,
      // Removal ends the load of a frame or a style sheet without an event.
      holds: () => alive() && (kind === "script" || kind === "img" || element.isConnected),
    });
    loads.set(element, work);
    until(page, work, element, "load loadedmetadata error");
  };
  hooks.setter(window.HTMLImageElement.prototype, "src", (proceed, image) => {
    proceed();
    if (!image.isConnected) watch(image);
  });
  return watch;
}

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
