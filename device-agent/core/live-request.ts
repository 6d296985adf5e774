import { clock } from "../../src/clock/real.ts";
import type { Reply, Request } from "../../src/protocol/messages.ts";

/** A reply after which more replies to the same request follow. */
export type Progress = Extract<Reply, { type: "begin" | "acted" | "covered" }>;

export function isProgress(reply: Reply): reply is Progress {
  return reply.type === "begin" || reply.type === "acted" || reply.type === "covered";
}

/** How far the replies to a request have come. Only an action is ever `begun` or `acted`. */
export type RequestStage = "sent" | "begun" | "acted" | "answered";

/**
 * The protocol's rule that only the newest request is live. Every layer between the runtime and
 * the app keeps one of these, to drop replies to a replaced request and to stop work on it.
 */
export class LiveRequest {
  private request: Request | undefined;
  private startedAt = 0;
  private reached: RequestStage = "answered";

  /** The newest request, even after its last reply. */
  get newest(): Request | undefined {
    return this.request;
  }

  /** The newest request, while it still waits for a reply. */
  get unanswered(): Request | undefined {
    return this.reached === "answered" ? undefined : this.request;
  }

  get stage(): RequestStage {
    return this.reached;
  }

  /** Makes `request` the live one, which cancels the one before. */
  start(request: Request): void {
    this.request = request;
    this.startedAt = clock.now();
    this.reached = request.type === "rest" ? "answered" : "sent";
  }

  /** Drops the live request, so that it gets no further reply. */
  cancel(): void {
    this.request = undefined;
    this.reached = "answered";
  }

  /** Whether no other request has replaced `request`. */
  is(request: Request): boolean {
    return this.request === request;
  }

  /** Notes a reply. It returns false for one that must be dropped, since its request is replaced or answered. */
  accept(reply: Reply): boolean {
    if (this.unanswered?.id !== reply.id) return false;
    if (!isProgress(reply)) this.reached = "answered";
    else if (reply.type !== "covered") this.reached = reply.type === "begin" ? "begun" : "acted";
    return true;
  }

  /**
   * A `settle` with the id of the unanswered `act` or `settle`, and the time that it has left.
   * An action is never sent twice, so this is what a new or unblocked document is asked instead.
   */
  asSettle(): Extract<Request, { type: "settle" }> | undefined {
    const request = this.unanswered;
    if (request?.type !== "act" && request?.type !== "settle") return undefined;
    const withinMs = Math.max(0, request.withinMs - (clock.now() - this.startedAt));
    const { id, strictness, realTime } = request;
    // A permission to skip was about the moment at which it was given, so the agent has to ask again.
    const skip = request.skip && { watching: request.skip.watching };
    return { id, type: "settle", strictness, realTime, withinMs, ...(skip && { skip }) };
  }
}
