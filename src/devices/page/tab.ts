import type { CDPSession, ElementHandle, Frame, Page } from "playwright-core";
import type { InjectedAgent } from "../../../device-agent/dom/injected.ts";
import type { FromPage, ToPage } from "../../protocol/envelope.ts";
import type { Hello } from "../../protocol/messages.ts";
import type { Box } from "../../runtime/link.ts";
import type { NodeId } from "../../protocol/node.ts";
import { boxesIn } from "./layout.ts";
import { readFromPage } from "../../wire/schema.ts";
import { beforeScript, isBlank } from "./blank-page.ts";
import { DevToolsInput, type SendCommand } from "../devtools-input.ts";
import { hasDocument, ignore, Injection } from "./injection.ts";
import { SkippedTimeScript } from "./skipped-time.ts";
import { PageInput } from "./real-input.ts";
import { type Unlisted, unlisted } from "./unlisted.ts";

/** A document with an agent of its own: a tab's, or a cross-origin frame's. */
export interface PageDocument {
  readonly id: string;
  readonly frame: Frame;
  readonly hello: Hello;
  readonly post: (message: ToPage) => void;
}

export interface TabEvents {
  arrived(document: PageDocument): void;
  said(document: PageDocument, message: Exclude<FromPage, { type: "hello" }>): void;
  detached(document: PageDocument): void;
  lost(reason: string): void;
  /** A DevTools session is open for the page. Attaching waits for the result. */
  connected(session: CDPSession): Promise<void> | undefined;
}

/** What the agent of a blank page in Chromium says. It is the same for all, so only the first has to be asked. */
let blankHello: Hello | undefined;

/** The connections to the agents in one Playwright page. */
export class Tab {
  readonly documents = new Map<Frame, PageDocument>();
  private readonly injection: Injection;
  private readonly skippedTime: SkippedTimeScript;
  /** A DevTools session carries a step in a third of the time of Playwright's `evaluate` and bindings. */
  private devTools: CDPSession | undefined;
  unlisted: Unlisted = (call) => call();
  private input: PageInput | undefined;
  private stopSleeping: (() => void) | undefined;
  private waking: Promise<void> | undefined;

  constructor(
    readonly page: Page,
    private readonly events: TabEvents,
  ) {
    this.skippedTime = new SkippedTimeScript(page);
    this.injection = Injection.of(page.context());
    this.injection.open(page, (frame, payload) => this.read(frame, payload));
    page.on("framedetached", this.forget);
  }

  get main(): PageDocument | undefined {
    return this.documents.get(this.page.mainFrame());
  }

  /** Whether the page is still blank, and its agent hasn't been started. See blank-page.ts. */
  get isAsleep(): boolean {
    return this.stopSleeping !== undefined && this.waking === undefined;
  }

  /**
   * Puts an agent in each document that is there already. Each agent then sends `hello`. If a device's first
   * page is left asleep instead, the result is the `hello` that its agent would send.
   */
  async inject(isFirst: boolean): Promise<Hello | undefined> {
    const { page, injection } = this;
    this.unlisted = await unlisted(page);
    await Promise.all([injection.cover(page), this.openDevTools()]);
    const maySleep = isFirst && blankHello && page.url() === "about:blank";
    if (maySleep && (await this.ask(`(${isBlank.toString()})()`)) && !this.main) {
      this.stopSleeping = beforeScript(page.mainFrame(), () => this.wake());
      return blankHello;
    }
    const started = await this.startAgent();
    // If a document unloads during this call, the next one gets its agent from the init script.
    const inject = (frame: Frame): Promise<unknown> => frame.evaluate(injection.script).catch(ignore);
    const failure = this.main ? undefined : (started ?? (await inject(page.mainFrame())));
    if (typeof failure === "string") throw new Error(failure);
    if (this.devTools && this.main?.hello.name === "blank") blankHello = this.main.hello;
    await Promise.all(page.frames().slice(1).filter(hasDocument).map(inject));
    return undefined;
  }

  /** Starts the agent of a page that was left asleep. */
  async wake(): Promise<void> {
    if (this.isAsleep) this.waking = this.startAgent().then(() => this.endSleep());
    await this.waking;
  }

  /** Performs the real input that the agent in `frame` asked for. It isn't listed in Playwright's reports and traces. */
  perform(frame: Frame, request: unknown): Promise<string | undefined> {
    const send = this.devTools?.send.bind(this.devTools) as SendCommand | undefined;
    const input = (this.input ??= new PageInput(this.page, send && new DevToolsInput(send)));
    return this.unlisted(() => input.perform(frame, request));
  }

  /** Call when an action has ended, however it did. */
  releaseInput(): void {
    this.unlisted(() => this.input?.releaseAll());
  }

  /** The document whose agent reads the element of `frame`. */
  around(frame: Frame): PageDocument | undefined {
    const parent = frame.parentFrame();
    return parent ? (this.documents.get(parent) ?? this.around(parent)) : undefined;
  }

  /** The node that stands for `frame` in the document around it. */
  async nodeOf(frame: Frame): Promise<NodeId | undefined> {
    const element = await frame.frameElement();
    const id: unknown = await element.evaluate((iframe, name) => {
      let view: Window | null = window;
      while (view?.frameElement) view = view.parent;
      return (Reflect.get(view, `${name}Agent`) as InjectedAgent | undefined)?.idOf(iframe as Element);
    }, this.injection.name);
    element.dispose().catch(ignore);
    return typeof id === "number" ? id : undefined;
  }

  async elementOf({ frame }: PageDocument, id: NodeId): Promise<ElementHandle | null> {
    return (await frame.evaluateHandle(`${this.injection.agent}?.elementOf(${id})`)).asElement();
  }

  boxesOf({ frame }: PageDocument, ids: readonly NodeId[]): Promise<[NodeId, Box][]> {
    return boxesIn(frame, this.injection.agent, ids);
  }

  async close(): Promise<void> {
    this.releaseInput();
    this.endSleep();
    this.page.off("framedetached", this.forget);
    this.documents.clear();
    await Promise.all([this.injection.release(this.page), this.devTools?.detach().catch(ignore)]);
  }

  private endSleep(): void {
    this.stopSleeping?.();
    this.stopSleeping = undefined;
  }

  /** A document that came before the init script was in place has no agent, or one that couldn't yet say hello. */
  private async startAgent(): Promise<unknown> {
    const { page, injection } = this;
    if (!this.devTools || ((await this.ask(`${injection.agent}?.document === document`)) && this.main))
      return undefined;
    return this.evaluate(page.mainFrame(), injection.script);
  }

  /** Whether an expression is true in the main document. It is false where there is no DevTools session. */
  private async ask(expression: string): Promise<boolean> {
    const answer = await this.unlisted(() => this.devTools?.send("Runtime.evaluate", { expression }))?.catch(ignore);
    return answer?.result.value === true;
  }

  private async openDevTools(): Promise<void> {
    const { page } = this;
    if (!this.injection.hasDevTools) return;
    const session = await page.context().newCDPSession(page);
    const name = `${this.injection.name}Fast`;
    session.on("Runtime.bindingCalled", (call) => {
      if (call.name === name) this.read(page.mainFrame(), call.payload);
    });
    this.devTools = session;
    await Promise.all([
      session.send("Runtime.enable"),
      session.send("Runtime.addBinding", { name }),
      this.events.connected(session),
    ]);
  }

  private post(frame: Frame, to: string, message: ToPage): void {
    void this.evaluate(frame, `${this.injection.agent}?.receive(${JSON.stringify(to)}, ${JSON.stringify(message)})`);
  }

  private evaluate(frame: Frame, expression: string): Promise<unknown> {
    const session = frame.parentFrame() ? undefined : this.devTools;
    const options = { expression, allowUnsafeEvalBlockedByCSP: false };
    return this.unlisted(
      () =>
        session?.send("Runtime.evaluate", options).then(({ result }): unknown => result.value) ??
        frame.evaluate(expression),
    ).catch(ignore);
  }

  /** A payload is its document's id, and then a JSON array. */
  private read(frame: Frame, payload: string): void {
    const start = Math.max(0, payload.indexOf("["));
    const id = payload.slice(0, start);
    try {
      for (const message of readFromPage(payload.slice(start))) {
        const document = this.documents.get(frame);
        if (document?.id === id) {
          if (this.skippedTime.hear(message)) this.unlisted(() => this.skippedTime.update());
          if (message.type !== "hello") this.events.said(document, message);
        } else if (message.type === "hello" && !frame.isDetached()) {
          const { type: _, ...hello } = message;
          const arrival: PageDocument = { id, frame, hello, post: (next) => this.post(frame, id, next) };
          this.documents.set(frame, arrival);
          if (arrival === this.main) this.endSleep();
          this.events.arrived(arrival);
        }
      }
    } catch (error) {
      this.events.lost(`The page's agent sent ${(error as Error).message}.`);
    }
  }

  private readonly forget = (frame: Frame): void => {
    const document = this.documents.get(frame);
    this.documents.delete(frame);
    if (document) this.events.detached(document);
  };
}
