import type { Dialog, Frame, Page } from "playwright-core";
import { messageOf } from "../../../device-agent/core/agent.ts";
import { clock } from "../../../device-agent/core/clock.ts";
import type { ActRequest } from "../../../device-agent/core/platform.ts";
import type { Link, Lost } from "../../runtime/link.ts";
import type { FromPage } from "../../tree/envelope.ts";
import type { Hello, Report, Request } from "../../tree/messages.ts";
import type { NodeId } from "../../tree/node.ts";
import { blockOf, IdBlocks, type LinkOptions, type Receiver } from "../relay.ts";
import { answerByDefault, Dialogs, isHandled } from "./dialogs.ts";
import { FrameTree } from "./frames.ts";
import { hasDocument, ignore } from "./injection.ts";
import { goTo, refusalToOpen } from "./open.ts";
import { coveredScreenshot, secretFields } from "./screenshot.ts";
import { Tab, type PageDocument } from "./tab.ts";
import { performTrusted } from "./trusted.ts";

const ATTACH_MS = 30_000;
/** How long a step waits for a tab that the app asked for. A link to a download opens none. */
const NEW_TAB_MS = 3000;
/** A page that hangs can't be tidied up. */
const CLOSE_MS = 1000;

interface Live {
  readonly request: Request;
  readonly since: number;
  stage?: "begin" | "acted";
  /** Its `settled` came while a tab was opening or closing. */
  held?: boolean;
}

/** A Playwright page, its frames and dialogs, and the tabs that its steps open. */
export class PageLink implements Link {
  hello!: Hello;
  /** The page first, then each tab that a step opened. The last is the one in use. */
  private readonly tabs: Tab[] = [];
  private readonly unwatch = new Map<Tab, () => void>();
  private readonly trees = new Map<Frame, { readonly tree: FrameTree; readonly parent?: FrameTree }>();
  private readonly top: FrameTree;
  private readonly dialogs: Dialogs;
  private receive: Receiver | undefined;
  private live: Live | undefined;
  private running = false;
  private cancelTabWait: (() => void) | undefined;
  private closing: Promise<void> | undefined;

  private constructor(options: LinkOptions) {
    const blocks = new IdBlocks(options);
    this.top = new FrameTree(blocks, (report) => this.fromPage(report));
    this.dialogs = new Dialogs(
      blocks,
      (report) => this.deliver(report),
      () => this.settleLive(),
    );
  }

  static async open(page: Page, options: LinkOptions): Promise<PageLink> {
    if (page.isClosed()) throw new Error("Can't attach to a page that is closed.");
    const link = new PageLink(options);
    try {
      const hello = await link.follow(page);
      link.hello = { ...hello, capabilities: [...hello.capabilities, "open", "takeScreenshot"] };
      return link;
    } catch (error) {
      await link.close();
      throw error;
    }
  }

  listen(receive: Receiver): void {
    this.receive = receive;
    this.show();
  }

  send(request: Request): void {
    if (this.closing) return;
    this.running = request.type !== "rest";
    this.live = this.running ? { request, since: clock.now() } : undefined;
    if (this.dialogs.open) this.dialogs.answer(request);
    else if (request.type === "act" && request.input.kind === "open") void this.navigate(request, request.input.url);
    else this.top.send(request);
  }

  async screenshot(cover: readonly NodeId[] = []): Promise<Uint8Array> {
    const tab = this.tabs.at(-1);
    if (!tab) throw new Error("The page is closed.");
    if (this.dialogs.open) throw new Error("A browser dialog is open, so the page can't be drawn.");
    const nodes = [...tab.documents.values()].flatMap((document) => {
      const block = this.trees.get(document.frame)?.tree.relay.block;
      return cover.filter((id) => blockOf(id) === block).map((id) => tab.elementOf(document, id));
    });
    const fields = await secretFields(tab.page.frames().filter(hasDocument));
    return coveredScreenshot(tab.page, [...fields, ...(await Promise.all(nodes)).filter((node) => node !== null)]);
  }

  close(): Promise<void> {
    return (this.closing ??= new Promise((resolve) => {
      this.cancelTabWait?.();
      this.dialogs.open?.dismiss().catch(ignore);
      const cancel = clock.after(CLOSE_MS, resolve);
      void Promise.all([...this.unwatch.keys()].map((tab) => this.release(tab))).then(() => resolve(cancel()));
    }));
  }

  /** Makes `page` the tab in use, once its agent has said hello. */
  private follow(page: Page): Promise<Hello> {
    return new Promise((resolve, reject) => {
      const cancel = clock.after(ATTACH_MS, () => {
        reject(
          new Error(`The page ran no script within ${ATTACH_MS / 1000} s: it hangs, or has JavaScript turned off.`),
        );
      });
      const fail = (reason: string): void => {
        cancel();
        reject(new Error(reason));
        if (tab === this.tabs.at(-1)) this.deliver({ type: "lost", reason });
      };
      const tab: Tab = new Tab(page, {
        arrived: (document) => {
          if (tab === this.tabs.at(-1)) return this.arrive(tab, document);
          if (document !== tab.main || this.tabs.includes(tab)) return;
          cancel();
          this.top.tell({ type: "pause" });
          this.tabs.push(tab);
          this.show();
          void injected.then(() => resolve(document.hello));
        },
        said: (document, message) => tab === this.tabs.at(-1) && this.hear(tab, document, message),
        detached: ({ frame }) => this.prune(frame),
        faulty: fail,
      });
      const onClose = (): void => {
        const current = tab === this.tabs.at(-1);
        if (!this.tabs.includes(tab) || this.tabs.length === 1) fail("The page was closed.");
        void this.release(tab);
        if (current) this.show();
      };
      const onCrash = (): void => fail("The page crashed.");
      const onPopup = (popup: Page): void => {
        if (!this.running || tab !== this.tabs.at(-1)) return;
        this.awaitTabs(ATTACH_MS);
        this.follow(popup).catch(() => this.tabsChanged());
      };
      const onDialog = (dialog: Dialog): void => this.onDialog(tab, dialog);
      const onDialogClosed = (dialog: Dialog): void => void (dialog === this.dialogs.open && this.dialogs.hide());
      page.on("close", onClose).on("crash", onCrash).on("popup", onPopup).on("dialogclosed", onDialogClosed);
      // First, so that a `once` handler of the test's is still there to be counted.
      page.prependListener("dialog", onDialog);
      this.unwatch.set(tab, () => {
        cancel();
        page.off("close", onClose).off("crash", onCrash).off("popup", onPopup);
        page.off("dialog", onDialog).off("dialogclosed", onDialogClosed);
      });
      const injected = tab.inject().catch((error: unknown) => fail(messageOf(error)));
    });
  }

  private release(tab: Tab): Promise<void> {
    this.unwatch.get(tab)?.();
    this.unwatch.delete(tab);
    if (this.tabs.includes(tab)) this.tabs.splice(this.tabs.indexOf(tab), 1);
    return tab.close();
  }

  /** Starts reading the tab in use. */
  private show(): void {
    const tab = this.tabs.at(-1);
    if (tab?.main) this.arrive(tab, tab.main);
    this.tabsChanged();
  }

  private arrive(tab: Tab, document: PageDocument): void {
    if (!this.receive) return;
    const { frame } = document;
    if (document === tab.main) {
      this.dialogs.hide();
      this.trees.clear();
      this.trees.set(frame, { tree: this.top });
    } else if (!this.trees.has(frame)) {
      const around = tab.around(frame);
      const parent = around && this.trees.get(around.frame)?.tree;
      if (parent) this.trees.set(frame, { parent, tree: parent.add(() => tab.nodeOf(frame)) });
    }
    this.trees.get(frame)?.tree.arrive(document.post);
    for (const inner of tab.documents.values()) {
      if (tab.around(inner.frame) !== document) continue;
      this.prune(inner.frame);
      this.arrive(tab, inner);
    }
  }

  private prune(frame: Frame): void {
    const { parent, tree } = this.trees.get(frame) ?? {};
    if (!parent || !tree) return;
    this.trees.delete(frame);
    parent.remove(tree);
  }

  private hear(tab: Tab, { frame, post }: PageDocument, message: Exclude<FromPage, { type: "hello" }>): void {
    const relay = this.trees.get(frame)?.tree.relay;
    if (message.type === "tabs") {
      if (this.running) this.awaitTabs(NEW_TAB_MS);
    } else if (message.type === "trusted") {
      const done = (error?: string): void => post({ type: "performed", call: message.call, error });
      // Any script in a page can call a binding, so only the document that was asked to act gets real input.
      if (!relay?.acting) return done("no action is under way");
      performTrusted(tab.page, frame, message.input).then(
        () => done(),
        (error: unknown) => done(messageOf(error)),
      );
    } else {
      relay?.receive(message);
    }
  }

  private awaitTabs(ms: number): void {
    this.cancelTabWait?.();
    this.cancelTabWait = clock.after(ms, () => this.tabsChanged());
  }

  private tabsChanged(): void {
    this.cancelTabWait?.();
    this.cancelTabWait = undefined;
    if (this.live?.held) this.settleLive();
  }

  /** Has the page answer the live request with `settled`. */
  private settleLive(): void {
    const { live } = this;
    if (live?.request.type !== "act" && live?.request.type !== "settle") return;
    const { id, rigour, withinMs } = live.request;
    live.held = false;
    this.top.send({ id, type: "settle", rigour, withinMs: Math.max(0, withinMs - (clock.now() - live.since)) });
  }

  private async navigate(request: ActRequest, url: string): Promise<void> {
    const { id } = request;
    const page = this.tabs.at(-1)?.page;
    if (!page) return;
    this.top.send({ id, type: "rest" });
    try {
      const refusal = refusalToOpen(page, url);
      if (refusal) throw new Error(refusal);
      this.top.tell({ type: "join" });
      this.deliver({ id, type: "begin" });
      await goTo(page, url);
      if (this.live?.request !== request) return;
      this.deliver({ id, type: "acted" });
      this.settleLive();
    } catch (error) {
      const reason = `Can't open the page: ${messageOf(error).replace(/^page\.goto: | at \S+:\S+|\n[^]*/g, "")}`;
      if (this.live?.request === request) this.deliver({ id, type: "refused", kind: "unsupported", reason });
    }
  }

  private onDialog(tab: Tab, dialog: Dialog): void {
    if (isHandled(tab.page)) return;
    if (!this.running || tab !== this.tabs.at(-1)) return answerByDefault(dialog);
    const { live } = this;
    this.dialogs.show(dialog);
    if (!live || live !== this.live) return;
    const { request, stage } = live;
    if (request.type !== "act") return this.dialogs.answer(request);
    if (stage === "begin") this.deliver({ id: request.id, type: "acted" });
    this.deliver({ id: request.id, type: stage ? "settled" : "stale" });
  }

  private fromPage(report: Report | Lost): void {
    const { live } = this;
    const waits = live?.request.type === "act" || live?.request.type === "settle";
    if (report.type === "lost") this.deliver(report);
    else if (report.type === "settled" && waits && this.cancelTabWait) live.held = true;
    else this.dialogs.pass(report);
  }

  private deliver(report: Report | Lost): void {
    if (this.closing) return;
    const { live } = this;
    if (report.type === "lost") {
      void this.close();
    } else if (report.type !== "patch" && report.type !== "error") {
      if (live?.request.id !== report.id) return;
      if (report.type === "begin" || report.type === "acted") live.stage = report.type;
      else if (report.type !== "covered") this.live = undefined;
    }
    this.receive?.(report);
  }
}
