import type { Ask, Reply, Request } from "../../protocol/messages.ts";

type Progress = Extract<Reply, { type: "begin" | "acted" | "covered" }>;

/** Turns requests to one agent into promises. One that is overtaken never resolves. */
export class Line {
  private lastId = 0;
  private waiting: { resolve(reply: Reply): void; progress?(reply: Progress): void; begun: boolean } | undefined;

  constructor(private readonly send: (request: Request) => void) {}

  get busy(): boolean {
    return this.waiting !== undefined;
  }

  /** Resolves with the last reply. */
  ask(ask: Ask, progress?: (reply: Progress) => void): Promise<Reply> {
    return new Promise((resolve) => {
      this.waiting = ask.type === "rest" ? undefined : { resolve, progress, begun: false };
      this.send({ ...ask, id: ++this.lastId });
    });
  }

  receive(reply: Reply): void {
    const { waiting } = this;
    if (!waiting || reply.id !== this.lastId) return;
    if (reply.type === "begin" || reply.type === "acted" || reply.type === "covered") {
      waiting.begun ||= reply.type === "begin";
      return waiting.progress?.(reply);
    }
    this.waiting = undefined;
    waiting.resolve(reply);
  }

  /** The agent has gone for good. */
  end(): void {
    const { waiting } = this;
    if (waiting) this.receive({ id: this.lastId, type: waiting.progress && !waiting.begun ? "stale" : "settled" });
  }
}
