import { isProgress, LiveRequest, type Progress } from "../../../device-agent/core/live-request.ts";
import type { Ask, Reply, Request } from "../../protocol/messages.ts";

/** Turns requests to one agent into promises. The promise of a request that a newer one replaces never resolves. */
export class AgentClient {
  private lastId = 0;
  private readonly live = new LiveRequest();
  private caller: { resolve(reply: Reply): void; progress?(reply: Progress): void } | undefined;

  constructor(private readonly send: (request: Request) => void) {}

  get busy(): boolean {
    return this.live.unanswered !== undefined;
  }

  /** Resolves with the request's last reply. `progress` gets the replies before that. */
  ask(ask: Ask, progress?: (reply: Progress) => void): Promise<Reply> {
    return new Promise((resolve) => {
      const request = { ...ask, id: ++this.lastId };
      this.caller = { resolve, progress };
      this.live.start(request);
      this.send(request);
    });
  }

  receive(reply: Reply): void {
    if (!this.live.accept(reply)) return;
    if (isProgress(reply)) this.caller?.progress?.(reply);
    else this.caller?.resolve(reply);
  }

  /** Answers the live request in place of an agent that has gone for good. */
  end(): void {
    const neverBegan = this.live.unanswered?.type === "act" && this.live.stage === "sent";
    this.receive({ id: this.lastId, type: neverBegan ? "stale" : "settled" });
  }
}
