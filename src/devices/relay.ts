import { clock } from "../clock/real.ts";
import type { Lost } from "../runtime/link.ts";
import type { FromAgent, ToAgent } from "../protocol/envelope.ts";
import type { Reply, Report, Request, Start } from "../protocol/messages.ts";
import type { NodeId } from "../protocol/node.ts";
import { messageOf } from "../protocol/errors.ts";
import { withFiles } from "./uploads.ts";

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

const REST_MS = 50;

const IDS_PER_DOCUMENT = 2 ** 26;

export function blockOf(id: NodeId): number {
  return Math.floor(id / IDS_PER_DOCUMENT);
}

/** Gives each document of one device its own block of ids. */
export class IdBlocks {
  private next = 0;
  private readonly backgroundRequests: readonly string[];

  constructor(options: LinkOptions) {
    this.backgroundRequests = backgroundRequestsOf(options);
  }

  start(): Start {
    return { type: "start", firstId: this.next++ * IDS_PER_DOCUMENT + 1, backgroundRequests: this.backgroundRequests };
  }
}

interface Live {
  readonly request: Request;
  readonly since: number;
  /** For an action. A `void` one was never performed: it is answered `stale`, once the document has settled. */
  stage: "sent" | "begun" | "acted" | "void";
}

/** Carries requests to whichever document is there, and sees the live one answered when that changes. */
export class Relay {
  /** The id block of the present document, or the last. */
  block = -1;
  private post: ((message: ToAgent) => void) | undefined;
  private live: Live | undefined;
  /** The document may be unloading, so an action sent now could be lost with it. */
  private unsettled = false;
  /** The document has settled, and has given no sign of leaving since. */
  private steady = false;
  private patches = 0;
  /** The last request left nothing under way that a `rest` must stop at once. */
  private tidy = true;
  private cancelRest: (() => void) | undefined;

  constructor(
    private readonly blocks: IdBlocks,
    private readonly deliver: Receiver,
    /** Whether messages cost enough to hold back a `rest`, which a run that follows soon makes needless. */
    private readonly remote = true,
  ) {}

  /** Whether the document has been asked to act, and hasn't finished. */
  get acting(): boolean {
    return this.live?.request.type === "act" && (this.live.stage === "sent" || this.live.stage === "begun");
  }

  /** A document's agent is ready for messages. */
  arrive(post: (message: ToAgent) => void): void {
    this.leave(false);
    const start = this.blocks.start();
    this.block = blockOf(start.firstId);
    this.post = post;
    post(start);
    this.unsettled = this.steady = false;
    this.patches = 0;
    if (this.live) this.resend(this.live);
  }

  /** The document has gone, and it isn't yet known whether another will come. */
  suspend(): void {
    this.post = undefined;
  }

  /** The document has gone. `heardAll` says that nothing it sent was lost. */
  leave(heardAll: boolean): void {
    this.post = undefined;
    const { live } = this;
    if (!live) return;
    const { id, type } = live.request;
    if (type !== "act") return this.answerAlone(live.request);
    if (live.stage === "begun") {
      live.stage = "acted";
      this.deliver({ id, type: "acted" });
    } else if (live.stage === "sent" && heardAll) {
      live.stage = "void";
    } else if (live.stage === "sent") {
      const reason =
        "The page went away while the action was on its way. It may have been performed, so it is not repeated.";
      this.finish({ id, type: "refused", kind: "elementNotFound", reason });
    }
  }

  send(given: Request): void {
    this.cancelRest?.();
    if (given.type === "rest" && this.remote && this.tidy && !this.live) {
      this.cancelRest = clock.after(REST_MS, () => this.post?.(given));
      return;
    }
    this.tidy = given.type !== "scan";
    const eager = given.type === "act" && given.eager;
    if (eager && !(this.post && this.steady)) return this.finish({ id: given.id, type: "stale" });
    let request: Request;
    try {
      request = withFiles(eager ? { ...given, heard: this.patches } : given);
    } catch (error) {
      this.send({ id: given.id, type: "rest" });
      return this.deliver({
        id: given.id,
        type: "refused",
        kind: "unsupported",
        reason: `Can't upload: ${messageOf(error)}`,
      });
    }
    const stage = this.post && !this.unsettled ? "sent" : "void";
    this.live = request.type === "rest" ? undefined : { request, since: clock.now(), stage };
    if (request.type === "act" || request.type === "settle") this.unsettled = false;
    if (!this.post) this.answerAlone(request);
    else if (this.live?.stage === "void") this.resend(this.live);
    else this.post(request);
  }

  /** Sends what has no answer. */
  tell(message: ToAgent): void {
    this.post?.(message);
  }

  /** Takes a message from the present document. */
  receive(message: FromAgent): void {
    if (message.type === "interrupted") return this.interrupt();
    if (message.type === "leaving") return this.leave(true);
    if (message.type === "broken") return this.deliver({ type: "lost", reason: message.reason });
    if (message.type === "patch") this.patches++;
    if (!("id" in message)) return this.deliver(message);
    const { live } = this;
    if (live?.request.id !== message.id) return;
    if (message.type === "begin" || message.type === "acted" || message.type === "covered") {
      if (message.type !== "covered") live.stage = message.type === "begin" ? "begun" : "acted";
      return this.deliver(message);
    }
    if (message.type === "settled" && !this.unsettled) this.steady = true;
    this.finish(live.request.type === "act" && live.stage === "void" ? { id: message.id, type: "stale" } : message);
  }

  /** An action is never sent again: it becomes a wait for the document to settle. */
  private resend({ request, since }: Live): void {
    if (request.type !== "act" && request.type !== "settle") return this.post?.(request);
    const withinMs = Math.max(0, request.withinMs - (clock.now() - since));
    this.post?.({ id: request.id, type: "settle", strictness: request.strictness, withinMs });
  }

  private interrupt(): void {
    const { live } = this;
    this.steady = false;
    this.post?.({ type: "resume" });
    if (live?.request.type === "act" && live.stage === "sent") {
      live.stage = "void";
      this.resend(live);
    } else {
      this.unsettled = true;
    }
  }

  /** With no document, these can't wait for the next. */
  private answerAlone({ id, type }: Request): void {
    if (type === "pending") this.finish({ id, type, work: ["navigation"] });
    if (type === "hidden") this.finish({ id, type, nodes: [] });
  }

  private finish(reply: Reply): void {
    this.live = undefined;
    this.deliver(reply);
  }
}
