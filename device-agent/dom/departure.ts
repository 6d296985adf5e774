import type { NextDocument } from "../../src/protocol/envelope.ts";
import type { Hooks } from "../core/hooks.ts";

interface NavigateEvent {
  readonly destination: { readonly sameDocument: boolean };
}

/** Calls `leave` as the document goes. */
export function onDeparture(window: Window, hooks: Hooks, leave: (next: NextDocument) => void): void {
  const { navigation } = window as { navigation?: EventTarget };
  let navigating = false;
  let warned = false;
  hooks.listen<NavigateEvent>(navigation, "navigate", (event) => (navigating = !event.destination.sameDocument));
  // `beforeunload` is the only sign of a navigation from the address bar or a driver, but closing the tab fires it too.
  hooks.listen(window, "beforeunload", () => (warned = true));
  hooks.listen(window, "pagehide", (event) => {
    if (event.isTrusted) leave(navigating || (warned && !navigation) ? "coming" : warned ? "possible" : "unlikely");
    navigating = warned = false;
  });
}
