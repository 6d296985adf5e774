import { clock } from "../../../src/clock/real.ts";
import { unhooked } from "../../core/hooks.ts";
import { appNow } from "../../core/time/app-clock.ts";
import { FRAME_MS, NAVIGATION_MS, REPLY_MS } from "../../core/time/limits.ts";
import { describeUrl } from "../../core/work/network.ts";
import type { Work } from "../../core/work/work.ts";
import { awaitQueued, type WatchedDocument } from "./watched-document.ts";

interface NavigateEvent extends Event {
  readonly destination: { readonly url: string; readonly sameDocument: boolean };
  readonly downloadRequest: string | null;
}

/**
 * Resolves after any `beforeunload` that is on its way. WebKit asks its main process about a navigation before
 * it sends that event, and the same process answers this question afterwards. No standard promises that order.
 */
async function askBrowser({ navigator: { permissions } }: Window): Promise<unknown> {
  return permissions && unhooked(Reflect.get(permissions, "query")).call(permissions, { name: "geolocation" });
}

/** Holds a step while the document is about to go, or to change its place in the history. */
export function trackNavigation(page: WatchedDocument): void {
  const { tracker, hooks, window, alive } = page;
  let leaving: Work | undefined;
  let moving: Work | undefined;
  const leave = (name: string, ms?: number): void => {
    tracker.end(leaving);
    // Playwright's link goes on waiting for a slow server by itself.
    const limit = ms && clock.now() + ms;
    leaving = tracker.open(name, { holds: alive, ...(tracker.host.driven ? { expires: limit } : { answerBy: limit }) });
  };
  // Without Playwright, the first step that waits for the next page does so for as long as it has time.
  let awaited: Work | undefined;
  hooks.join(tracker.onWait, () => {
    if (leaving?.answerBy === undefined || leaving === awaited) return;
    awaited = leaving;
    leaving.answerBy = Math.max(leaving.answerBy, clock.now() + tracker.terms.deadline - appNow() - FRAME_MS);
  });
  const arrive = (): void => {
    tracker.end(leaving);
    awaitQueued(page, "navigation");
  };

  const { navigation } = window as { navigation?: EventTarget };
  hooks.listen<NavigateEvent>(navigation, "navigate", ({ destination: { url, sameDocument }, downloadRequest }) => {
    if (typeof downloadRequest === "string" || !(sameDocument || /^(https?|file|blob|about):/.test(url))) return;
    leave(`navigation to ${describeUrl(url)}`, sameDocument ? undefined : NAVIGATION_MS);
  });
  hooks.listen(navigation, "navigatesuccess", arrive);
  hooks.listen(navigation, "navigateerror", arrive);
  if (!navigation) {
    hooks.listen(window, "beforeunload", () => leave("navigation", NAVIGATION_MS));
    // Without the Navigation API, nothing announces a navigation or a change of hash until a later task.
    // Every second quiet moment therefore waits for the browser, and the one after it ends the step.
    let checked = false;
    const look = (): void => {
      checked = !checked;
      if (!checked || tracker.inBackground()) return;
      const work = tracker.open("navigation", { holds: alive, expires: clock.now() + NAVIGATION_MS });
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
      moving = tracker.open("history move", { expires: clock.now() + REPLY_MS });
    });
  hooks.listen(window, "popstate", () => {
    tracker.end(moving);
    awaitQueued(page, "history move");
  });
}
