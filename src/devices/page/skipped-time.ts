import type { Disposable, Page } from "playwright-core";
import { inheritSkippedTime } from "../../../device-agent/dom/time/inherit.ts";
import type { FromPage } from "../../protocol/envelope.ts";
import { ignore } from "./injection.ts";

/**
 * Keeps the app's clock from going back on a page of another origin. That page can't read what the last
 * one left in storage, and its scripts run before the link can speak to it, so an init script tells it.
 */
export class SkippedTimeScript {
  private totalMs = 0;
  private writtenMs = 0;
  private script: Promise<Disposable | void> | undefined;

  constructor(private readonly page: Page) {}

  /** Takes note of an agent's message, and returns whether `update` should be called now. */
  hear(message: FromPage): boolean {
    if (message.type === "skipped") this.totalMs = Math.max(this.totalMs, message.totalMs);
    // A step may jump hundreds of times, so the script is only written when the step or its document ends.
    const isOver = message.type === "interrupted" || (message.type === "settled" && !message.idle);
    return isOver && this.totalMs > this.writtenMs;
  }

  update(): void {
    const earlier = this.script;
    this.writtenMs = this.totalMs;
    this.script = this.page.addInitScript(inheritSkippedTime, this.totalMs).catch(ignore);
    void earlier?.then((script) => script?.dispose()).catch(ignore);
  }
}
