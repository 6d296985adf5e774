import type { Place } from "../../../src/protocol/patch.ts";
import type { Hooks } from "../../core/hooks.ts";
import { childNamed } from "./flat-tree.ts";

/**
 * Follows where the app is. The query counts only when a new history entry changed it: a search
 * box that rewrites it with `replaceState` stays on one screen.
 */
export function watchPlace(window: Window, emulated: boolean, hooks: Hooks, changed: () => void): () => Place {
  const { location, history } = window;
  const document = Math.random().toString(36).slice(2);
  let { pathname, search, hash } = location;
  let query = search;
  let hashQuery = hash.split("?")[1];
  const moved = (replaced: boolean): void => {
    const newPath = location.pathname !== pathname || location.hash.split("?")[0] !== hash.split("?")[0];
    if (location.pathname !== pathname || (!replaced && location.search !== search)) query = location.search;
    if (newPath || (!replaced && location.hash !== hash)) hashQuery = location.hash.split("?")[1];
    ({ pathname, search, hash } = location);
    changed();
  };
  hooks.after(history, "pushState", () => moved(false));
  hooks.after(history, "replaceState", () => moved(true));
  for (const type of ["popstate", "hashchange"]) hooks.listen(window, type, () => moved(false));
  const { navigation } = window as { navigation?: EventTarget };
  hooks.listen<{ navigationType: string | null }>(navigation, "currententrychange", ({ navigationType }) =>
    moved(navigationType !== "push" && navigationType !== "traverse"),
  );

  return () => {
    // With no `<title>`, jsdom searches the whole page for one.
    const titled = !emulated || (window.document.head && childNamed(window.document.head, "title", Infinity));
    const path = /^#[/!]/.test(location.hash) ? location.hash.split("?")[0] + (hashQuery ? `?${hashQuery}` : "") : "";
    return { document, route: location.pathname + query + path, title: titled ? window.document.title : "" };
  };
}
