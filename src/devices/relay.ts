import { isProgress, LiveRequest } from "../../device-agent/core/live-request.ts";
import { clock } from "../clock/real.ts";
import type { Lost } from "../runtime/link.ts";
import type { FromAgent, ToAgent } from "../protocol/envelope.ts";
import type { Reply, Report, Request, Start } from "../protocol/messages.ts";
import type { NodeId, Tracked } from "../protocol/node.ts";
import { messageOf } from "../protocol/errors.ts";
import { withFiles } from "./uploads.ts";
import { LongTexts } from "../protocol/long-texts.ts";

export interface LinkOptions {
  /** Requests whose URL contains one of these, such as long polls, never hold up a step. */
  readonly backgroundRequests?: readonly string[];
}

export function backgroundRequestsOf({ backgroundRequests = [] }: LinkOptions): readonly string[] {
  if (!Array.isArray(backgroundRequests) || backgroundRequests.some((part) => !part || typeof part !== "string")) {
    throw new TypeError('backgroundRequests takes a list of parts of URLs, such as ["/poll"]');
  }
  return backgroundRequests;
}

export type Receiver = (report: Report | Lost) => void;

/** How long a `rest` waits for a next run, whose first request makes it needless. */
const REST_MS = 50;

const IDS_PER_DOCUMENT = 2 ** 26;

export function blockOf(id: NodeId): number {
  return Math.floor(id / IDS_PER_DOCUMENT);
}

/** Gives each document of one device its own block of node ids, so that no two nodes share an id. */
export class IdBlocks {
  /** What the agent of each new document starts out tracking. */
  tracked: Tracked | undefined;
  /** How far the app's clock is ahead of real time. Each new document takes that over. */
  skippedMs = 0;
  private next = 0;
  private readonly backgroundRequests: readonly string[];

  constructor(options: LinkOptions) {
    this.backgroundRequests = backgroundRequestsOf(options);
  }

  start(): Start {
    return {
      type: "start",
      firstId: this.next++ * IDS_PER_DOCUMENT + 1,
      backgroundRequests: this.backgroundRequests,
      tracked: this.tracked,
      ...(this.skippedMs > 0 && { skippedMs: this.skippedMs }),
    };
  }
}

/** Carries requests to whichever document is loaded, and makes sure that the live one is answered across a navigation. */
export class Relay {
  /** The id block of the present document, or of the last one. */
  block = -1;
  private post: ((message: ToAgent) => void) | undefined;
  private readonly live = new LiveRequest();
  /** The live action is known never to have been performed. It is answered `stale` once the document has settled. */
  private dropped = false;
  /** The document may be unloading, so an action sent now could be lost with it. */
  private mayUnload = false;
  /** The document has settled, and has given no sign of leaving since. */
  private steady = false;
  private patches = 0;
  private readonly longTexts = new LongTexts();
  /** The last request was a `scan`, whose search a `rest` must stop at once. */
  private searching = false;
  private cancelRest: (() => void) | undefined;

  constructor(
    private readonly blocks: IdBlocks,
    private readonly deliver: Receiver,
    /** Whether the agent is in another process. A `rest` is then delayed, since the next run often makes it needless. */
    private readonly remote = true,
  ) {}

  /** Whether the document has been asked to act, and hasn't finished. */
  get acting(): boolean {
    return this.live.unanswered?.type === "act" && this.live.stage !== "acted" && !this.dropped;
  }

  /** Call when the agent of a new document is ready for messages. */
  arrive(post: (message: ToAgent) => void): void {
    this.leave(false);
    const start = this.blocks.start();
    this.block = blockOf(start.firstId);
    this.post = post;
    post(start);
    this.mayUnload = this.steady = false;
    this.patches = 0;
    this.resend();
  }

  /** Call when the document has gone, and it isn't yet known whether another will come. */
  suspend(): void {
    this.post = undefined;
  }

  /** Call when the document has gone. `heardAll` says that none of its messages was lost. */
  leave(heardAll: boolean): void {
    this.post = undefined;
    const request = this.live.unanswered;
    if (!request) return;
    const { id } = request;
    if (request.type !== "act") return this.answerWithoutDocument(request);
    if (!this.acting) return;
    if (this.live.stage === "begun") return this.reply({ id, type: "acted" });
    this.dropped = heardAll;
    if (heardAll) return;
    const reason =
      "The page went away while the action was on its way. It may have been performed, so it is not repeated.";
    this.reply({ id, type: "refused", kind: "elementNotFound", reason });
  }

  send(given: Request): void {
    const { id } = given;
    this.cancelRest?.();
    if (given.type === "rest" && this.remote && !this.searching && !this.live.unanswered) {
      this.cancelRest = clock.after(REST_MS, () => this.post?.(given));
      return;
    }
    this.searching = given.type === "scan";
    const eager = given.type === "act" && given.eager;
    if (eager && !(this.post && this.steady)) {
      this.live.cancel();
      return this.deliver({ id, type: "stale" });
    }
    let request: Request;
    try {
      request = withFiles(eager ? { ...given, heard: this.patches } : given);
    } catch (error) {
      this.send({ id, type: "rest" });
      return this.deliver({ id, type: "refused", kind: "unsupported", reason: `Can't upload: ${messageOf(error)}` });
    }
    this.live.start(request);
    this.dropped = request.type === "act" && (!this.post || this.mayUnload);
    if (request.type === "act" || request.type === "settle") this.mayUnload = false;
    if (!this.post) this.answerWithoutDocument(request);
    else if (this.dropped) this.resend();
    else this.post(request);
  }

  /** Sends a message that gets no reply. */
  tell(message: ToAgent): void {
    if (message.type === "track") this.blocks.tracked = message.tracked;
    this.post?.(message);
  }

  /** Takes a message from the present document. */
  receive(message: FromAgent): void {
    if (message.type === "interrupted") return this.interrupt();
    if (message.type === "leaving") return this.leave(true);
    if (message.type === "broken") return this.deliver({ type: "lost", reason: message.reason });
    if (message.type === "patch") {
      this.patches++;
      return this.deliver(this.longTexts.expand(message));
    }
    if (message.type === "skipped") this.blocks.skippedMs = Math.max(this.blocks.skippedMs, message.totalMs);
    if (!("id" in message)) return this.deliver(message);
    const { id } = message;
    if (this.live.unanswered?.id !== id) return;
    if (message.type === "settled" && !this.mayUnload) this.steady = true;
    this.reply(this.dropped && !isProgress(message) ? { id, type: "stale" } : message);
  }

  /** Sends the live request to the present document. An action is never sent twice, so it becomes a `settle`. */
  private resend(): void {
    const request = this.live.asSettle() ?? this.live.unanswered;
    if (request) this.post?.(request);
  }

  private interrupt(): void {
    this.steady = false;
    this.post?.({ type: "resume" });
    if (this.acting && this.live.stage === "sent") {
      this.dropped = true;
      this.resend();
    } else {
      this.mayUnload = true;
    }
  }

  /** The runtime asks `pending` and `hidden` after a deadline, so they can't wait for the next document. */
  private answerWithoutDocument({ id, type }: Request): void {
    if (type === "pending") this.reply({ id, type, work: ["navigation"] });
    if (type === "hidden") this.reply({ id, type, nodes: [] });
  }

  private reply(reply: Reply): void {
    if (this.live.accept(reply)) this.deliver(reply);
  }
}
