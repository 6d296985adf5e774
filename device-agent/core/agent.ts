import type { FromAgent, ToAgent } from "../../src/protocol/envelope.ts";
import { PROTOCOL_VERSION, type Hello, type Reply, type Request, type Start } from "../../src/protocol/messages.ts";
import { messageOf } from "../../src/protocol/errors.ts";
import { clock } from "../../src/clock/real.ts";
import type { ActRequest, Actor, Meter, Outcome, Platform, Reader, Settler, Turn } from "./platform.ts";
import { Tickers } from "./work/tickers.ts";

/** Most steps settle within this, and each message costs both sides more than its contents. */
const GATHER_MS = 3;

interface Parts {
  readonly reader: Reader<unknown>;
  readonly settler: Settler;
  readonly actor: Actor;
}

export function helloOf(platform: Platform<unknown>): Hello {
  const { capabilities } = platform;
  return { protocol: PROTOCOL_VERSION, platform: platform.platform, name: platform.name(), capabilities };
}

function stopParts({ reader, settler, actor }: Parts): void {
  actor.stop?.();
  reader.stop();
  settler.rest();
}

/** Answers a carrier's requests from a platform, and tells it of every change, in order. */
export class Agent {
  private session: Start | undefined;
  private parts: Parts | undefined;
  /** The only request that may still be answered. */
  private live: Request | undefined;
  /** An action that has yet to begin, and may be scrolling to its element. */
  private revealing: Request | undefined;
  private begun: Request | undefined;
  private meter: Meter | undefined;
  private interruptions = 0;
  /** How many patches this session has had. */
  private patches = 0;
  private outbox: FromAgent[] = [];
  private readonly tickers = new Tickers();
  private cancelDrain: (() => void) | undefined;
  /** How many requests are being answered. */
  private answering = 0;
  private flushDue = false;
  private flushing = false;

  constructor(
    private readonly platform: Platform<unknown>,
    private readonly post: (messages: FromAgent[]) => void,
  ) {}

  get settler(): Settler | undefined {
    return this.parts?.settler;
  }

  receive(message: ToAgent): void {
    if (message.type === "start") {
      this.start(message).catch((error: unknown) => this.fail(error));
    } else if (message.type === "pause") {
      this.pause();
    } else if (message.type === "join") {
      this.flush();
      this.parts?.settler.begin();
    } else if (message.type === "resume") {
      this.interruptions--;
    } else if (message.type === "act" && this.interruptions > 0) {
      this.live = undefined;
    } else {
      this.live = message;
      this.serve(message);
    }
  }

  /** Sends every change so far, and then `last`. */
  report(last?: FromAgent): void {
    this.flush();
    if (last) this.outbox.push(last);
    this.drain();
  }

  /** The app is about to block or unload. */
  interrupt(): void {
    if (!this.session) return;
    if (this.live?.type === "act" && this.live !== this.begun) this.live = undefined;
    this.interruptions++;
    this.report({ type: "interrupted" });
  }

  /** Stops reading, and drops the live request. */
  pause(): void {
    const { parts } = this;
    this.session = this.parts = this.live = undefined;
    this.outbox = [];
    this.interruptions = this.patches = 0;
    this.measure(false);
    if (parts) stopParts(parts);
  }

  private measure(wanted: boolean): void {
    this.meter?.stop();
    this.meter = wanted ? this.platform.startMeter?.() : undefined;
  }

  private async start(session: Start): Promise<void> {
    this.pause();
    this.session = session;
    const parts = await this.platform.start({
      firstId: session.firstId,
      backgroundRequests: session.backgroundRequests,
      changed: () => this.flushSoon(),
      flush: () => this.flush(),
      error: (message) => this.queue({ type: "error", message }),
    });
    if (this.session !== session) return stopParts(parts);
    this.parts = parts;
    this.flush();
    if (this.live) this.serve(this.live);
  }

  private serve(request: Request): void {
    const { id } = request;
    if (this.parts) {
      this.answering++;
      this.answer(request, this.parts)
        .catch((error: unknown) => this.fail(error))
        .finally(() => this.answering--);
    }
    // Until there is a tree, the other requests wait.
    else if (request.type === "pending") this.report({ id, type: "pending", work: ["page load"] });
    else if (request.type === "hidden") this.report({ id, type: "hidden", nodes: [] });
  }

  private async answer(request: Request, parts: Parts): Promise<void> {
    const { reader, settler, actor } = parts;
    const { id } = request;
    switch (request.type) {
      case "settle":
        await settler.settled(request.strictness, request.withinMs, () => this.live === request);
        return this.reply(request, { id, type: "settled" });
      case "sync":
        return this.reply(request, { id, type: "settled" });
      case "act":
        return this.act(request, parts);
      case "scan":
        this.flush();
        return this.reply(request, { id, ...(await actor.scan(request.scopes, this.turn(request, Infinity))) });
      case "endScan":
        await actor.endScan(request.restore);
        return this.reply(request, { id, type: "settled" });
      case "pending":
        return this.reply(request, { id, type: "pending", work: settler.pending() });
      case "hidden":
        this.flush();
        return this.reply(request, { id, type: "hidden", nodes: reader.hidden() });
      case "rest":
        settler.rest();
        this.measure(false);
        return actor.endScan(false);
    }
  }

  private async act(request: ActRequest, { reader, settler, actor }: Parts): Promise<void> {
    const { id, node, onto, label } = request;
    const deadline = clock.now() + request.withinMs;
    const turn = this.turn(request, deadline);
    // A request that queued up behind a busy app may have its cancellation right behind it.
    const quiet = await (request.eager ? settler.isQuiet(() => this.live === request) : clock.yieldTask());
    if (this.live !== request) return;
    if (request.eager) reader.conclude?.();
    this.flush();
    const early = request.eager && (!quiet || request.heard !== this.patches);
    const gone = [node, onto].some((each) => each !== undefined && reader.handleOf(each) === undefined);
    const recycled = node !== undefined && label !== undefined && (reader.labelOf(node) ?? "") !== label;
    if (early || gone || recycled) return this.reply(request, { id, type: "stale" });

    this.revealing = request;
    const outcome = await actor
      .act(request, turn)
      .catch((error: unknown): Outcome => ({ type: "refused", kind: "unsupported", reason: messageOf(error) }));
    if (outcome.type !== "acted") return this.reply(request, { id, ...outcome });
    if (this.live !== request) return;
    this.flush();
    this.queue({ id, ...outcome });
    await settler.settled(request.strictness, Math.max(0, deadline - clock.now()), () => this.live === request);
    this.reply(request, { id, type: "settled" });
  }

  private turn(request: Request, deadline: number): Turn {
    const { id } = request;
    return {
      live: () => this.live === request && clock.now() < deadline,
      flush: () => this.flush(),
      scrolled: () => this.parts?.settler.begin(true),
      quiet: async (strictness, most = Infinity) => {
        const ms = Math.min(most, (deadline - clock.now()) / 2);
        let waiting = true;
        await new Promise<void>((resolve) => {
          const cancel = clock.after(ms, () => resolve(void (waiting = false)));
          const live = (): boolean => waiting && this.live === request;
          void this.parts?.settler.settled(strictness, ms, live).then(() => resolve(cancel()));
        });
        return waiting;
      },
      begin: () => {
        if (this.live !== request) throw new Error("The action was cancelled.");
        this.begun = request;
        // This leaves before the input does, since the input may block or unload the page.
        this.reply(request, { id, type: "begin" });
        this.parts?.settler.begin();
        this.measure("measure" in request);
      },
      covered: (by) => this.reply(request, { id, type: "covered", by }),
    };
  }

  private reply(request: Request, reply: Reply): void {
    if (this.live !== request) return;
    if (reply.type === "settled" || reply.type === "pending") this.parts?.reader.conclude?.();
    this.report(this.meter && reply.type === "settled" ? { ...reply, timing: this.meter.read() } : reply);
    this.revealing = undefined;
  }

  private flushSoon(): void {
    if (this.flushDue) return;
    this.flushDue = true;
    void Promise.resolve().then(() => this.flushDue && this.flush());
  }

  private flush(): void {
    this.flushDue = false;
    if (!this.parts || this.flushing) return;
    const { reader, settler, actor } = this.parts;
    this.flushing = true;
    try {
      const patch = reader.flush();
      const background = settler.inBackground();
      if (!patch) return;
      const earlier = settler.earlierCause();
      const scrolling = earlier === "scroll" || actor.scanning?.() || (this.live && this.live === this.revealing);
      const ticked = this.tickers.explain(patch, background && !earlier);
      const cause = !patch.reset && (scrolling ? "scroll" : (earlier ?? (ticked && "background")));
      const unsure = this.tickers.isUnsure(patch, settler.uncertainty());
      this.patches++;
      this.queue({ type: "patch", ...patch, ...(cause ? { cause } : unsure && { unsure }) });
    } catch (error) {
      this.fail(error);
    } finally {
      this.flushing = false;
    }
  }

  /** What one task queues leaves together. During a request it waits a moment, to leave with the reply. */
  private queue(message: FromAgent): void {
    if (!this.session || this.outbox.push(message) > 1) return;
    if (this.answering) this.cancelDrain = clock.after(GATHER_MS, () => this.drain());
    else void clock.yieldTask().then(() => this.drain());
  }

  private drain(): void {
    this.cancelDrain?.();
    if (this.outbox.length > 0) this.post(this.outbox.splice(0));
  }

  private fail(error: unknown): void {
    this.outbox.push({ type: "broken", reason: `The agent failed: ${(error as Error).stack ?? messageOf(error)}` });
    this.drain();
    this.pause();
  }
}
