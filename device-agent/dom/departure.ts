import type { Hooks } from "../core/hooks.ts";

interface NavigateEvent {
  readonly destination: { readonly sameDocument: boolean };
}

/** Calls `leave` as the document goes. `navigating` means that another is known to be on its way. */
export function onDeparture(window: Window, hooks: Hooks, leave: (navigating: boolean) => void): void {
  const { navigation } = window as { navigation?: EventTarget };
  let navigating = false;
  if (navigation) {
    hooks.listen<NavigateEvent>(navigation, "navigate", (event) => (navigating = !event.destination.sameDocument));
  } else {
    // The nearest that older browsers have: it also fires when a person closes the tab.
    hooks.listen(window, "beforeunload", () => (navigating = true));
  }
  hooks.listen(window, "pagehide", (event) => {
    if (event.isTrusted) leave(navigating);
  });
}
