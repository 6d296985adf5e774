import type { NextDocument } from "../../src/protocol/envelope.ts";
import type { Hooks } from "../core/hooks.ts";

interface NavigateEvent {
  readonly destination: { readonly sameDocument: boolean };
}

export interface Departure {
  /** Called when the document may be about to go. */
  readonly warn: (next: NextDocument) => void;
  /** Called as it goes. */
  readonly leave: (next: NextDocument) => void;
}

export function onDeparture(window: Window, hooks: Hooks, { warn, leave }: Departure): void {
  const { navigation } = window as { navigation?: EventTarget };
  let navigating = false;
  let warned = false;
  const next = (): NextDocument =>
    navigating || (warned && !navigation) ? "coming" : warned ? "possible" : "unlikely";
  hooks.listen<NavigateEvent>(navigation, "navigate", (event) => (navigating = !event.destination.sameDocument));
  // `beforeunload` is the only sign of a navigation from the address bar or a driver, but closing the tab fires it too.
  hooks.listen(window, "beforeunload", () => {
    warned = true;
    warn(next());
  });
  hooks.listen(window, "pagehide", (event) => {
    if (event.isTrusted) leave(next());
    navigating = warned = false;
  });
}
