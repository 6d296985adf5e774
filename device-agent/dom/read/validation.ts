import { clock } from "../../../src/clock/real.ts";
import { internalsOf } from "./aria.ts";

/**
 * Finds the message that the browser shows in a bubble, and a screen reader speaks, when a form is submitted with an
 * invalid field or a script calls `reportValidity`. It is that of the first field whose `invalid` event isn't cancelled.
 */
export class ValidationMessages {
  private events: [field: Element, event: Event][] = [];
  private checking = false;
  /** A message has been shown in this task, so the other invalid fields of its form have none. */
  private shown = false;

  constructor(private readonly changed: () => void) {}

  /** Runs `checkValidity`, which fires the same events but shows nothing. */
  silently<Result>(check: () => Result): Result {
    const before = this.checking;
    this.checking = true;
    try {
      return check();
    } finally {
      this.checking = before;
    }
  }

  invalid(event: Event): void {
    if (this.checking || this.events.push([event.target as Element, event]) > 1) return;
    this.changed();
    void clock.yieldTask().then(this.changed);
  }

  /** The message since the last call. An event that is still being dispatched waits, since the app may yet cancel it. */
  take(): { field: Element; text: string } | undefined {
    if (this.events.length === 0) return undefined;
    const over = this.events.filter(([, event]) => event.eventPhase === event.NONE);
    this.events = this.events.slice(over.length);
    const [field] = over.find(([, event]) => !event.defaultPrevented) ?? [];
    if (!field || this.shown) return undefined;
    this.shown = true;
    void clock.yieldTask().then(() => (this.shown = false));
    return {
      field,
      text: (field as HTMLInputElement).validationMessage ?? internalsOf.get(field)?.validationMessage ?? "",
    };
  }
}
