// An Apple server pushes nothing and only answers requests. This link plays the agent's part for it: it polls or
// observes through a driver, and turns the results into patches and replies.
import { LiveRequest } from "../../../device-agent/core/live-request.ts";
import { clock } from "../../clock/real.ts";
import type { Predicate, Target } from "../../plan/model.ts";
import { actionOf } from "../../runtime/task/input.ts";
import type { Intent, Link, Lost } from "../../runtime/link.ts";
import { GRACE_MS } from "../../runtime/task/deadline.ts";
import type { Hello, Report, Request } from "../../protocol/messages.ts";
import type { NodeId } from "../../protocol/node.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { Item, Sample } from "./capture.ts";
import { type Driver, expects, type Search, sleep, type TreeContext } from "./driver.ts";
import { ElementNotReady, StepRefused, Unreachable } from "./errors.ts";
import { Projection } from "./projection.ts";
import { Screenshots } from "./screenshot.ts";
import { provedBy, requireKnown, requireNoAbsenceBehindModal } from "./unknown.ts";

/** The tree is read again before an action if the last capture is older than this. */
const FRESH_MS = 100;

type Of<Type> = Extract<Request, { type: Type }>;

/** Unwinds work whose request has been replaced. */
class Superseded extends Error {}

export class AppleLink<Source> implements Link {
  readonly hello: Hello;
  readonly screenshot: Link["screenshot"];
  readonly boxes: Link["boxes"];
  private readonly tree = new Projection<Source>();
  private receive: (report: Report | Lost) => void = () => {};
  /** The server does one thing at a time, and none of it can be cancelled. */
  private queue: Promise<unknown> = Promise.resolve();
  private readonly live = new LiveRequest();
  private intent: Intent = {};
  private closed = false;
  private resting = true;
  private changedAt = -Infinity;
  /**
   * About the latest capture: the time up to which it is known to be true, when it arrived, and how long the
   * server took over it.
   */
  private seen = { at: -Infinity, received: -Infinity, tookMs: 0 };
  private search: Search | undefined;
  /** Reports the `begin` of an action that has gone out and isn't answered yet. */
  private inFlight: (() => void) | undefined;
  /** Evidence was lost while no request was open, so the next one has to fail. */
  private lostEvidence: StepRefused | undefined;
  /**
   * The last request was refused. The runtime's deadline may have passed before it heard so, and `pending` then
   * goes unanswered, so that the step can't pass.
   */
  private refused = false;
  /** The intent, as JSON, of a step that its action's own request observed until the deadline. */
  private watchedStep: string | undefined;
  /** The intent, as JSON, of the last step whose action was sent. */
  private actedStep: string | undefined;
  private codeHasRun = false;

  constructor(
    private readonly driver: Driver<Source>,
    /** The app counts as settled when it has not changed for this long. */
    private readonly quietMs: number,
  ) {
    this.hello = { ...driver.hello, capabilities: [...driver.hello.capabilities, "code"] };
    const screenshots = driver.screenshot && new Screenshots(driver.screenshot, this.tree);
    this.screenshot = screenshots && ((cover) => this.enqueue(() => screenshots.take(cover)));
    this.boxes = screenshots && (async (ids) => screenshots.boxesOf(ids));
  }

  listen(receive: (report: Report | Lost) => void): void {
    this.receive = receive;
    this.driver.onLost?.((error) => this.lose(error));
  }

  send(request: Request, intent: Intent): void {
    this.live.start(request);
    if (request.type === "hidden") return this.receive({ type: "hidden", id: request.id, nodes: [] });
    // If the reply is too late for the verdict, the receipt must still say that the action went out.
    const cancel = request.type === "pending" ? clock.after(GRACE_MS / 2, () => this.inFlight?.()) : undefined;
    void this.enqueue(() => this.serve(request, intent)).finally(cancel);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.live.cancel();
    await this.driver.close();
  }

  private enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private lose(error: unknown): void {
    if (this.closed) return;
    const warning = this.inFlight ? " The action may have happened, and was not sent again." : "";
    this.inFlight?.();
    const next = error instanceof Unreachable ? ` ${error.next}` : "";
    void this.close();
    this.receive({ type: "lost", reason: `${messageOf(error)}${warning}${next}` });
  }

  private async serve(request: Request, intent: Intent): Promise<void> {
    if (request.type === "rest") {
      this.resting = true;
      this.refused = false;
      this.search = this.lostEvidence = this.watchedStep = this.actedStep = undefined;
      this.driver.dropSearchResults?.(this.context(request));
    }
    if (this.closed || !this.live.is(request) || request.type === "rest") return;
    this.intent = intent;
    if (request.type === "act" || (this.watchedStep && this.watchedStep !== JSON.stringify(intent)))
      this.watchedStep = undefined;
    let answered = false;
    try {
      if (request.type === "pending") return this.refused ? undefined : await this.pending(request);
      this.refused = false;
      if (this.lostEvidence) throw this.lostEvidence;
      await this.answer(request);
      answered = true;
      await this.keepWatching(request);
    } catch (error) {
      if (error instanceof Superseded) return;
      if (!(error instanceof StepRefused)) return this.lose(error);
      this.refused = !answered;
      if (answered || !this.live.is(request)) this.lostEvidence = error;
      else if (request.type !== "pending")
        this.receive({ type: "refused", id: request.id, kind: error.kind, reason: error.message });
    } finally {
      this.inFlight = undefined;
    }
  }

  private async answer(request: Request): Promise<void> {
    const { id } = request;
    if (request.type === "act") return request.input.kind === "code" ? this.beginCode(request) : this.act(request);
    // The test's own code may have acted until now, so the quiet time starts here.
    if (this.codeHasRun) this.changedAt = clock.now();
    this.codeHasRun = false;
    if (request.type === "scan") {
      const scopes = request.scopes?.flatMap((scope) => this.tree.get(scope) ?? []);
      this.search ??= this.driver.search?.(this.context(request), scopes, this.intent);
      const page = (await this.search?.next()) ?? { rows: [], end: "complete" };
      if (page.end && page.rows.length === 0) this.search = undefined;
      return this.receive({ type: "scanned", id, ...page });
    }
    const { search } = this;
    this.search = undefined;
    if (request.type === "endScan" && request.restore) await search?.restore();
    if (request.type === "sync") await this.look();
    if (request.type === "settle") await this.settle(request, clock.now() + request.withinMs);
    this.reportSettled(request);
  }

  private reportSettled(request: Request): void {
    this.check(request);
    // The runtime judges the predicate now, unless the step's action is still to come.
    const { command, predicate } = this.intent;
    if (!command || this.actedStep === JSON.stringify(this.intent)) {
      this.requireKnown(predicate);
      if (this.tree.hasUnreadScreen) requireNoAbsenceBehindModal(predicate);
    }
    this.requireKnown(provedBy(command));
    this.receive({ type: "settled", id: request.id });
  }

  private requireKnown(part: Predicate | Target | undefined): void {
    const { unknownFacts } = this.driver;
    if (part && unknownFacts) requireKnown(part, this.tree.all(), unknownFacts);
  }

  private check(request: Request): void {
    if (!this.live.is(request)) throw new Superseded();
  }

  /** A list search spans several requests, so its context stays valid while any `scan` or `endScan` is live. */
  private context(request: Request): TreeContext<Source> {
    return {
      tree: this.tree,
      show: (samples, cause) => this.show(samples, cause),
      look: (cause, ms) => {
        const searching = request.type === "scan" && ["scan", "endScan"].includes(this.live.newest?.type ?? "");
        if (!searching) this.check(request);
        return this.look(cause, ms);
      },
    };
  }

  private show(samples: readonly Sample<Source>[], cause?: "scroll"): void {
    for (const sample of samples) {
      const { patch, busy } = this.tree.take(sample, cause);
      if (busy) this.changedAt = clock.now();
      if (patch) this.receive({ type: "patch", ...patch });
    }
    this.seen.received = clock.now();
  }

  private async look(cause?: "scroll", ms = 0): Promise<void> {
    const started = clock.now();
    const samples = await this.driver.observe(ms);
    const received = clock.now();
    this.resting = false;
    this.seen = { at: Math.min(started + ms, received), received, tookMs: Math.max(0, received - started - ms) };
    this.show(samples, cause);
  }

  private get isQuiet(): boolean {
    if (!this.tree.hasShownAnything) return false;
    return this.watchedStep !== undefined || this.seen.at >= this.changedAt + this.quietMs;
  }

  /**
   * The app's timers can't be seen from here, so `exhaustive` watches for as long as the step has.
   * `current` says that the tree has only just been shown.
   */
  private async settle(request: Of<"settle" | "act">, deadline: number, current = false): Promise<void> {
    const { paceMs, watchMs = paceMs } = this.driver;
    const timeToWatch = (): number =>
      request.strictness === "exhaustive" ? deadline - FRESH_MS - 2 * this.seen.tookMs - clock.now() : 0;
    while (this.watchedStep === undefined && !(current && this.isQuiet && timeToWatch() <= 0)) {
      this.check(request);
      const least = current && !this.tree.hasShownAnything ? paceMs : 0;
      const wanted = Math.max(least, this.changedAt + this.quietMs - clock.now(), timeToWatch());
      await this.look(undefined, Math.ceil(Math.min(wanted, watchMs, Math.max(paceMs, deadline - clock.now()))));
      current = true;
    }
  }

  /**
   * Goes on observing after a reply. While an expectation is unmet the runtime sends no request, and just waits
   * for patches.
   */
  private async keepWatching(request: Request): Promise<void> {
    // A runtime in another process needs a moment to send its next request, which would have to wait behind an
    // observation begun now.
    if (this.live.is(request)) await sleep(10);
    while (this.live.is(request) && this.watchedStep === undefined) await this.look(undefined, this.driver.paceMs);
  }

  /**
   * Answers at the step's deadline. If the server is stuck, this is never answered, so no step passes on an
   * outdated tree.
   */
  private async pending({ id }: Request): Promise<void> {
    const unseen = this.resting || this.seen.received < this.changedAt;
    if (unseen && !this.lostEvidence && this.watchedStep === undefined) await this.look();
    const awaited = this.tree.hasShownAnything ? "changes to the interface" : "the app's first screen";
    const work = this.lostEvidence ? [this.lostEvidence.message] : this.isQuiet ? [] : [awaited];
    this.receive({ type: "pending", id, work });
  }

  /** For `step(title, fn)`, the runtime runs the test's code after `begin`, and then asks to settle. */
  private async beginCode(request: Request): Promise<void> {
    if (expects(this.intent, "never"))
      throw new StepRefused("This device can't prove `never` over the test's own code.");
    await this.look();
    this.check(request);
    this.codeHasRun = true;
    this.actedStep = JSON.stringify(this.intent);
    this.receive({ type: "begin", id: request.id });
  }

  private async act(request: Of<"act">): Promise<void> {
    const { id } = request;
    const deadline = clock.now() + request.withinMs;
    let began = false;
    let still = false;
    const begin = (): void => {
      if (!began) this.receive({ type: "begin", id });
      began = true;
    };
    const current = (node: NodeId | undefined, label?: string): Item<Source> | undefined => {
      const item = node === undefined ? undefined : this.tree.get(node);
      const recycled = !began && label !== undefined && item?.semantics.label !== label;
      const obscured = !began && item && !this.tree.isExposed(item);
      if (node !== undefined && (!item || recycled || obscured)) throw new ElementNotReady();
      return item;
    };
    const left = (): number => {
      this.check(request);
      if (clock.now() >= deadline) throw new Superseded();
      return deadline - clock.now();
    };
    try {
      if (this.resting || clock.now() - this.seen.received > FRESH_MS) await this.look();
      this.requireKnown(this.intent.command && actionOf(this.intent.command).target);
      this.requireKnown(provedBy(this.intent.command));
      const outcome = await this.driver.act({
        ...this.context(request),
        input: request.input,
        intent: this.intent,
        subject: () => current(request.node, request.label),
        onto: () => current(request.onto),
        left,
        commit: () => {
          left();
          this.inFlight = begin;
        },
        begin,
      });
      begin();
      this.inFlight = undefined;
      this.changedAt = clock.now();
      this.actedStep = JSON.stringify(this.intent);
      still = outcome?.still ?? false;
      if (still) this.seen.at = this.seen.received = this.changedAt;
      else this.seen.received = -Infinity;
      if (outcome?.whole) this.watchedStep = JSON.stringify(this.intent);
      this.receive({ type: "acted", id, ...(outcome?.result !== undefined && { result: outcome.result }) });
    } catch (error) {
      if (!(error instanceof ElementNotReady)) throw error;
      if (began) throw new StepRefused("The element went in the middle of the action.", "elementNotFound");
      this.inFlight = undefined;
      if (error.coveredBy !== undefined) {
        this.receive({ type: "covered", id, by: error.coveredBy });
        await this.look(undefined, this.driver.paceMs);
      }
      this.check(request);
      return this.receive({ type: "stale", id });
    }
    await this.settle(request, deadline, still);
    this.reportSettled(request);
  }
}
