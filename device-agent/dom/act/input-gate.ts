import { Hooks } from "../../core/hooks.ts";
import { viewOf } from "./elements.ts";

const PRESS_EVENTS = ["pointerdown", "mousedown", "touchstart", "contextmenu"];
const RELEASE_EVENTS = ["pointerup", "mouseup", "touchend", "click", "auxclick", "dblclick"];
const EVENTS = [...PRESS_EVENTS, ...RELEASE_EVENTS, "keydown", "keyup"];

/** Says whether a real event may reach the app. */
export type EventFilter = (event: Event) => boolean;

/**
 * Sees each real press, release and key before the app does, and can keep it from the app. Real input
 * takes a moment to arrive, and the page may have changed since it was aimed.
 */
export class InputGate {
  private filter: EventFilter | undefined;

  /** Create it before the app's scripts run, so that its listeners come before theirs. */
  constructor(
    private readonly window: Window,
    hooks: Hooks,
  ) {
    this.listen(window, hooks);
  }

  /** Passes real events through `filter`, in our window and the frames around `element`, until the result is called. */
  open(filter: EventFilter, element?: Element): () => void {
    const hooks = new Hooks();
    let view: Window | null | undefined = element && viewOf(element);
    for (; view && view !== this.window; view = view.frameElement && viewOf(view.frameElement))
      this.listen(view, hooks);
    this.filter = filter;
    return () => {
      hooks.undo();
      if (this.filter === filter) this.filter = undefined;
    };
  }

  /** Calls `send` with the gate open. */
  async during<Result>(element: Element, filter: EventFilter, send: () => Promise<Result>): Promise<Result> {
    const close = this.open(filter, element);
    try {
      return await send();
    } finally {
      close();
    }
  }

  private listen(view: Window, hooks: Hooks): void {
    const check = (event: Event): void => {
      if (!event.isTrusted || !this.filter || this.filter(event)) return;
      event.stopImmediatePropagation();
      // A window's `touchstart` listener is passive. Cancelling `touchend` is enough to prevent the click.
      if (event.type !== "touchstart") event.preventDefault();
    };
    for (const type of EVENTS) hooks.listen(view, type, check);
  }
}
