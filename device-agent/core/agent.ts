import type { FromAgent, NextDocument, ToAgent } from "../../src/protocol/envelope.ts";
import { PROTOCOL_VERSION, type Hello, type Reply, type Request, type Start } from "../../src/protocol/messages.ts";
import { sendingAllowanceMs } from "../../src/protocol/input.ts";
import { messageOf } from "../../src/protocol/errors.ts";
import { clock } from "../../src/clock/real.ts";
import type {
  ActRequest,
  Actor,
  Meter,
  Outcome,
  Platform,
  Reader,
  Settler,
  SettleTerms,
  RequestContext,
} from "./platform.ts";
import { LiveRequest } from "./live-request.ts";
import { Tickers } from "./work/tickers.ts";
import type { Tracked } from "../../src/protocol/node.ts";
import { faultHandlers } from "./hooks.ts";
import { LongTexts } from "../../src/protocol/long-texts.ts";

/** How long a patch waits to share a message with the reply. Most steps settle sooner, and each message has a fixed cost. */
const GATHER_MS = 3;

interface Parts {
  readonly reader: Reader<unknown>;
  readonly settler: Settler;
  readonly actor: Actor;
}

export function helloOf(platform: Platform<unknown>): Hello {
  const capabilities = [...platform.capabilities, "code" as const];
  return { protocol: PROTOCOL_VERSION, platform: platform.platform, name: platform.name(), capabilities };
}

function stopParts({ reader, settler, actor }: Parts): void {
  actor.stop?.();
  reader.stop();
  settler.rest();
}

/** Answers a link's requests by way of a platform, and reports every change of the app to the link, in order. */
export class Agent {
  private session: Start | undefined;
  private parts: Parts | undefined;
  private tracked: Tracked | undefined;
  private readonly live = new LiveRequest();
  /** An action that has yet to begin, and may be scrolling to its element. */
  private revealing: Request | undefined;
  private note: string | undefined;
  private stopStandingAside: (() => void) | undefined;
  private meter: Meter | undefined;
  private interruptions = 0;
  /** How many patches this session has had. */
  private patches = 0;
  private outbox: FromAgent[] = [];
  private readonly tickers = new Tickers();
  private cancelDrain: (() => void) | undefined;
  /** How many requests are being answered. */
  private answering = 0;
  private readonly onFault = (error: unknown): void => this.fail(error);
  private readonly longTexts = new LongTexts();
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
    // A `sync` follows each `join`. Any other message means that the action in the other frame is over.
    if (message.type !== "sync" && message.type !== "stayed") this.stopStandingAside?.();
    if (message.type === "start") {
      this.start(message).catch((error: unknown) => this.fail(error));
    } else if (message.type === "pause") {
      this.pause();
    } else if (message.type === "track") {
      this.flush();
      this.tracked = message.tracked;
      this.track();
    } else if (message.type === "join") {
      this.flush();
      this.parts?.settler.begin();
      if (message.standAside) this.stopStandingAside = this.parts?.actor.standAside?.();
    } else if (message.type === "stayed") {
      this.parts?.settler.stayed?.(message.urls);
    } else if (message.type === "resume") {
      this.interruptions--;
    } else if (message.type === "act" && this.interruptions > 0) {
      this.live.cancel();
    } else {
      this.live.start(message);
      this.serve(message);
    }
  }

  /** Sends every change so far, and then `last`. */
  report(last?: FromAgent): void {
    this.flush();
    if (last) this.outbox.push(last);
    this.drain();
  }

  /** Call when the app is about to block or unload. It drops an action that has not begun, and tells the link. */
  interrupt(next?: NextDocument): void {
    if (!this.session) return;
    if (this.live.newest?.type === "act" && this.live.stage === "sent") this.live.cancel();
    this.interruptions++;
    this.report({ type: "interrupted", next });
  }

  /** Stops reading, and drops the live request. */
  pause(): void {
    const { parts } = this;
    this.session = this.parts = undefined;
    faultHandlers.delete(this.onFault);
    this.live.cancel();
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
    faultHandlers.add(this.onFault);
    this.tracked = session.tracked;
    const parts = await this.platform.start({
      firstId: session.firstId,
      backgroundRequests: session.backgroundRequests,
      changed: () => this.flushSoon(),
      flush: () => this.flush(),
      // The document may be about to unload, and an exception must not be lost with it.
      report: (report) =>
        report.type === "error" && report.source === "exception" ? this.report(report) : this.queue(report),
    });
    if (this.session !== session) return stopParts(parts);
    this.parts = parts;
    parts.settler.inheritTime(session.skippedMs ?? 0);
    this.track();
    if (this.live.unanswered) this.serve(this.live.unanswered);
  }

  /** Tells the reader what is tracked, and flushes. What that changes in the tree is our doing, as scrolling is. */
  private track(): void {
    if (this.tracked) this.parts?.reader.track?.(this.tracked);
    this.flush(true);
  }

  private serve(request: Request): void {
    const { id } = request;
    if (this.parts) {
      this.answering++;
      this.answer(request, this.parts)
        .catch((error: unknown) => this.fail(error))
        .finally(() => this.answering--);
    }
    // The app has no tree yet. These two must be answered at once, and `start` serves any other when it has one.
    else if (request.type === "pending") this.report({ id, type: "pending", work: ["page load"] });
    else if (request.type === "hidden") this.report({ id, type: "hidden", nodes: [] });
  }

  private async answer(request: Request, parts: Parts): Promise<void> {
    const { reader, settler, actor } = parts;
    const { id } = request;
    switch (request.type) {
      case "settle":
        return this.settle(request, request, settler);
      case "sync":
        return this.reply(request, { id, type: "settled" });
      case "act":
        return this.act(request, parts);
      case "scan":
        this.flush();
        return this.reply(request, { id, ...(await actor.scan(request, this.contextOf(request, Infinity))) });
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
        reader.rest?.();
        this.measure(false);
        return actor.endScan(false);
    }
  }

  private async act(request: ActRequest, { reader, settler, actor }: Parts): Promise<void> {
    const { id, node, onto, label } = request;
    const deadline = clock.now() + request.withinMs;
    const context = this.contextOf(request, deadline);
    // If this request waited behind a busy app, the one that cancels it may be next in the queue, so that gets a turn first.
    const quiet = await (request.eager ? settler.isQuiet(() => this.live.is(request)) : clock.yieldTask());
    if (!this.live.is(request)) return;
    if (request.eager) reader.conclude?.();
    this.flush();
    const early = request.eager && (!quiet || request.heard !== this.patches);
    const gone = [node, onto].some((each) => each !== undefined && reader.handleOf(each) === undefined);
    const recycled = node !== undefined && label !== undefined && (reader.labelOf(node) ?? "") !== label;
    if (early || gone || recycled) return this.reply(request, { id, type: "stale" });

    // The test's own code is the action. The runtime runs it on `begin`, and then asks for `settle`.
    if (request.input.kind === "code") return context.begin();
    this.revealing = request;
    this.note = undefined;
    const startedAt = clock.now();
    const outcome = await actor
      .act(request, context)
      .catch((error: unknown): Outcome => ({ type: "refused", kind: "unsupported", reason: messageOf(error) }));
    if (outcome.type !== "acted") return this.reply(request, { id, ...outcome });
    if (!this.live.is(request)) return;
    this.flush();
    this.live.accept({ id, ...outcome });
    this.queue({ id, ...outcome, ...(this.note === undefined ? {} : { note: this.note }) });
    const sendingMs = Math.min(sendingAllowanceMs(request.input), clock.now() - startedAt);
    await this.settle(request, { ...request, withinMs: Math.max(0, deadline + sendingMs - clock.now()) }, settler);
  }

  private async settle(request: Request, terms: SettleTerms, settler: Settler): Promise<void> {
    const idle = await settler.settled(terms, () => this.live.is(request));
    this.reply(request, { id: request.id, type: "settled", ...(idle && { idle: true }) });
  }

  /** Tells the runtime what the step has waited for, before a reply that may end the step. */
  private accountForWaits(): void {
    const account = this.parts?.settler.account();
    if (account) this.outbox.push({ type: "waited", ...account });
  }

  private contextOf(request: Request, deadline: number): RequestContext {
    const { id } = request;
    const settler = this.parts?.settler;
    const allowance = (): number =>
      request.type === "act" && this.live.stage === "begun" ? sendingAllowanceMs(request.input) : 0;
    return {
      live: () => this.live.is(request) && clock.now() < deadline + allowance(),
      flush: () => this.flush(),
      scrolled: () => this.parts?.settler.begin(true),
      quiet: async (strictness, most = Infinity) => {
        const ms = Math.min(most, (deadline - clock.now()) / 2);
        let waiting = true;
        await new Promise<void>((resolve) => {
          const cancel = clock.after(ms, () => resolve(void (waiting = false)));
          const live = (): boolean => waiting && this.live.is(request);
          void this.parts?.settler.settled({ strictness, withinMs: ms }, live).then(() => resolve(cancel()));
        });
        return waiting;
      },
      begin: () => {
        if (!this.live.is(request)) throw new Error("The action was cancelled.");
        // This leaves before the input does, since the input may block or unload the page.
        this.reply(request, { id, type: "begin" });
        this.parts?.settler.begin();
        this.measure("measure" in request);
      },
      covered: (by) => this.reply(request, { id, type: "covered", by }),
      explain: (note) => (this.note = note),
      isOwnWork: () => !settler?.inBackground() && !settler?.earlierCause() && !settler?.uncertainty(),
      immediateWork: (withinMs = 1) => settler?.immediateWork?.(withinMs),
      runDueTimers: () => settler?.runDueTimers?.(),
      holdTimers: () => settler?.holdTimers?.() ?? (() => {}),
    };
  }

  private reply(request: Request, reply: Reply): void {
    if (!this.live.is(request) || !this.live.accept(reply)) return;
    if ((reply.type === "settled" && !reply.idle) || reply.type === "pending") {
      this.parts?.reader.conclude?.();
      this.accountForWaits();
    }
    this.report(this.meter && reply.type === "settled" ? { ...reply, timing: this.meter.read() } : reply);
    this.revealing = undefined;
  }

  private flushSoon(): void {
    if (this.flushDue) return;
    this.flushDue = true;
    void Promise.resolve().then(() => this.flushDue && this.flush());
  }

  private flush(ours = false): void {
    this.flushDue = false;
    if (!this.parts || this.flushing) return;
    const { reader, settler, actor } = this.parts;
    this.flushing = true;
    try {
      const patch = reader.flush();
      const background = settler.inBackground();
      if (!patch) return;
      const earlier = settler.earlierCause();
      const scrolling =
        ours || earlier === "scroll" || actor.scanning?.() || (this.revealing && this.live.is(this.revealing));
      const ticked = this.tickers.explain(patch, background && !earlier);
      const cause = !patch.reset && (scrolling ? "scroll" : (earlier ?? (ticked && "background")));
      const unsure = settler.uncertainty() !== undefined;
      this.patches++;
      settler.patched();
      this.queue({ type: "patch", ...this.longTexts.shorten(patch), ...(cause ? { cause } : unsure && { unsure }) });
    } catch (error) {
      this.fail(error);
    } finally {
      this.flushing = false;
    }
  }

  /** The messages of one task are sent together. During a request they wait briefly, to be sent with the reply. */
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
