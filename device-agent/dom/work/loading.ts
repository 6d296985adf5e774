import { clock } from "../../../src/clock/real.ts";
import { unhooked } from "../../core/hooks.ts";
import { SHORT_MS } from "../../core/work/cause.ts";
import { describeUrl, openRequest } from "../../core/work/network.ts";
import type { Work } from "../../core/work/tracker.ts";
import { awaitQueued, type WatchedDocument, until } from "./watched-document.ts";

/** How long a load is waited for when its end may never be reported. */
const DOUBT_MS = 1500;
/** A page is never told that its navigation ended in a 204 or a download. Alone, it waits for longer. */
const NAVIGATION_MS = 3000;

export const RESOURCES = "script[src],link[href],iframe,img";

const FETCHED_LINK = /\b(stylesheet|modulepreload)\b/i;
const RUNNABLE = /^(|module|.*(java|ecma)script)$/i;

interface NavigateEvent extends Event {
  readonly destination: { readonly url: string; readonly sameDocument: boolean };
  readonly downloadRequest: string | null;
}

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
    const doubtful = kind === "script" && !(element as HTMLScriptElement).async;
    const work = openRequest(tracker, kind === "link" ? "link to" : kind, url, {
      site: kind,
      expires: doubtful ? clock.now() + DOUBT_MS : undefined,
      // Removal ends the load of a frame or a style sheet without an event.
      holds: () => alive() && (kind === "script" || kind === "img" || element.isConnected),
    });
    loads.set(element, work);
    until(page, work, element, "load error");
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

/** WebKit asks its main process before it sends `beforeunload`. A question that we put there next is answered after. */
async function askBrowser({ navigator: { permissions } }: Window): Promise<unknown> {
  return permissions && unhooked(Reflect.get(permissions, "query")).call(permissions, { name: "geolocation" });
}

/** Holds a step while the document is about to go, or to change its place in the history. */
export function trackNavigation(page: WatchedDocument): void {
  const { tracker, hooks, window, alive } = page;
  const patience = tracker.host.driven ? DOUBT_MS : NAVIGATION_MS;
  let leaving: Work | undefined;
  let moving: Work | undefined;
  const leave = (name: string, ms?: number): void => {
    tracker.end(leaving);
    leaving = tracker.open(name, { holds: alive, expires: ms && clock.now() + ms });
  };
  const arrive = (): void => {
    tracker.end(leaving);
    awaitQueued(page, "navigation");
  };

  const navigation = Reflect.get(window, "navigation") as EventTarget | undefined;
  hooks.listen<NavigateEvent>(navigation, "navigate", ({ destination: { url, sameDocument }, downloadRequest }) => {
    if (typeof downloadRequest === "string" || !(sameDocument || /^(https?|file|blob|about):/.test(url))) return;
    leave(`navigation to ${describeUrl(url)}`, sameDocument ? undefined : patience);
  });
  hooks.listen(navigation, "navigatesuccess", arrive);
  hooks.listen(navigation, "navigateerror", arrive);
  if (!navigation) {
    hooks.listen(window, "beforeunload", () => leave("navigation", patience));
    // Here nothing announces a navigation or a change of hash until a later task.
    let checked = false;
    const look = (): void => {
      checked = !checked;
      if (!checked || tracker.inBackground()) return;
      const work = tracker.open("navigation", { holds: alive, expires: clock.now() + patience });
      const end = (): void => tracker.end(work);
      clock.after(0, () => void askBrowser(window).then(end, end));
    };
    hooks.join(tracker.onQuiet, look);
  }
  hooks.listen(window, "pageshow", () => tracker.end(leaving));

  // A form is submitted in a task of its own.
  hooks.listen(window, "submit", () => awaitQueued(page, "form submission"));
  hooks.after(window.HTMLFormElement.prototype, "submit", () => awaitQueued(page, "form submission"));

  for (const key of ["back", "forward", "go"] as const)
    hooks.after(window.History.prototype, key, () => {
      tracker.end(moving);
      moving = tracker.open("history move", { expires: clock.now() + SHORT_MS });
    });
  hooks.listen(window, "popstate", () => {
    tracker.end(moving);
    awaitQueued(page, "history move");
  });
}
