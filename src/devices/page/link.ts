import type { Dialog, Frame, Page } from "playwright-core";
import { clock } from "../../clock/real.ts";
import { LiveRequest } from "../../../device-agent/core/live-request.ts";
import type { ActRequest } from "../../../device-agent/core/platform.ts";
import type { Box, Intent, Link, Lost, Size } from "../../runtime/link.ts";
import type { FromPage } from "../../protocol/envelope.ts";
import type { Hello, Report, Request } from "../../protocol/messages.ts";
import type { NodeId, Tracked } from "../../protocol/node.ts";
import { backgroundRequestsOf, blockOf, IdBlocks, type LinkOptions, type Receiver } from "../relay.ts";
import { messageOf } from "../../protocol/errors.ts";
import { resize } from "./layout.ts";
import { answerByDefault, Dialogs } from "./dialogs.ts";
import { FrameTree } from "./frames.ts";
import { hasDocument, ignore } from "./injection.ts";
import { isTabInput, performOnTab, refusalOf, TAB_KINDS, type TabInput } from "./navigate.ts";
import { coveredScreenshot, secretFields } from "./screenshot.ts";
import { TabStack } from "./tab-stack.ts";
import type { PageDocument, Tab } from "./tab.ts";

/** How long `close` waits for the agents to be taken out, which never finishes in a page that hangs. */
const CLOSE_MS = 2000;

/** A Playwright page, its frames and dialogs, and the tabs that its steps open. */
export class PageLink implements Link {
  hello!: Hello;
  readonly eager = true;
  private readonly tabs: TabStack;
  private readonly trees = new Map<Frame, { readonly tree: FrameTree; readonly parent?: FrameTree }>();
  private readonly top: FrameTree;
  private readonly dialogs: Dialogs;
  private receive: Receiver | undefined;
  private readonly live = new LiveRequest();
  /** The live request's `settled` came while a tab was opening or loading, so it is asked for again afterwards. */
  private settledEarly = false;
  /** The tab that has had real input since the last action ended. */
  private actingTab: Tab | undefined;
  private isUnread = false;
  private closing: Promise<void> | undefined;

  private constructor(options: LinkOptions) {
    const blocks = new IdBlocks(options);
    this.top = new FrameTree(blocks, (report) => this.fromPage(report));
    this.dialogs = new Dialogs(
      blocks,
      (report) => this.deliver(report),
      () => this.settleLive(),
    );
    this.tabs = new TabStack(backgroundRequestsOf(options), {
      arrived: (document) => this.arrive(document),
      said: (document, message) => this.hear(document, message),
      detached: ({ frame }) => this.prune(frame),
      lost: (reason) => this.deliver({ type: "lost", reason }),
      switched: () => this.show(),
      idle: () => this.settledEarly && !this.tabs.busy && this.settleLive(),
      failed: (message) => this.dialogs.pass({ type: "error", source: "document", message }),
      downloaded: (name, isRefused) =>
        this.dialogs.pass(
          isRefused
            ? { type: "error", source: "request", message: `the download of ${name}`, own: true }
            : { type: "patch", downloads: [name] },
        ),
      stayed: (urls) => this.top.tell({ type: "stayed", urls }),
      dialog: (dialog) => this.showDialog(dialog),
      dialogClosed: (dialog) => dialog === this.dialogs.open && this.dialogs.hide(),
    });
  }

  static async open(page: Page, options: LinkOptions): Promise<PageLink> {
    if (page.isClosed()) throw new Error("Can't attach to a page that is closed.");
    const link = new PageLink(options);
    try {
      const hello = await link.tabs.push(page);
      if (link.closing) throw new Error("The page went away while it was being attached.");
      link.hello = { ...hello, capabilities: [...hello.capabilities, ...TAB_KINDS, "takeScreenshot", "downloads"] };
      return link;
    } catch (error) {
      await link.close();
      throw error;
    }
  }

  listen(receive: Receiver): void {
    this.receive = receive;
    // Nearly every test leaves its blank first page at once, so that is read only if a request comes for it.
    this.isUnread = this.tabs.current?.page.url() === "about:blank";
    if (!this.isUnread) this.show();
  }

  track(tracked: Tracked): void {
    this.top.tell({ type: "track", tracked });
  }

  send(request: Request, { command }: Intent): void {
    if (this.closing) return;
    const staysAsleep = this.tabs.current?.isAsleep && (command?.type === "open" || request.type === "rest");
    if (!staysAsleep) this.startReading();
    this.tabs.running = request.type !== "rest";
    this.releaseInput();
    this.live.start(request);
    this.settledEarly = false;
    if (this.dialogs.open) this.dialogs.answer(request);
    else if (request.type === "act" && isTabInput(request.input)) void this.actOnTab(request, request.input);
    else if (staysAsleep && request.type === "settle") this.answerAsBlank(request);
    else if (request.type === "act" && request.eager && this.tabs.busy) this.deliver({ id: request.id, type: "stale" });
    else this.top.send(request);
  }

  async screenshot(cover: readonly NodeId[] = [], still = false): Promise<Uint8Array> {
    const tab = this.drawnTab();
    const nodes = [...tab.documents.values()].flatMap((document) =>
      this.ownedBy(document, cover).map((id) => tab.elementOf(document, id)),
    );
    const [fields, named] = await Promise.all([
      secretFields(tab.page.frames().filter(hasDocument)),
      Promise.all(nodes),
    ]);
    return coveredScreenshot(tab.page, [...fields, ...named.filter((node) => node !== null)], still);
  }

  async boxes(ids: readonly NodeId[]): Promise<Map<NodeId, Box>> {
    const tab = this.drawnTab();
    const found = [...tab.documents.values()].map((document) => tab.boxesOf(document, this.ownedBy(document, ids)));
    return new Map((await Promise.all(found)).flat());
  }

  resize(size: Size): Promise<() => Promise<void>> {
    return resize(this.drawnTab().page, size);
  }

  close(): Promise<void> {
    return (this.closing ??= new Promise((resolve) => {
      this.dialogs.open?.dismiss().catch(ignore);
      const cancel = clock.after(CLOSE_MS, resolve);
      void this.tabs.close().then(() => resolve(cancel()));
    }));
  }

  private drawnTab(): Tab {
    const tab = this.tabs.current;
    if (!tab) throw new Error("The page is closed.");
    if (this.dialogs.open) throw new Error("A browser dialog is open, so the page can't be drawn.");
    return tab;
  }

  private ownedBy({ frame }: PageDocument, ids: readonly NodeId[]): NodeId[] {
    const block = this.trees.get(frame)?.tree.relay.block;
    return ids.filter((id) => blockOf(id) === block);
  }

  private startReading(): void {
    void this.tabs.current?.wake();
    if (!this.isUnread) return;
    this.isUnread = false;
    this.show();
  }

  /** A step that opens another page needs no agent in the blank one. */
  private answerAsBlank({ id }: Request): void {
    this.deliver({ type: "patch", reset: true, place: { document: "blank", route: "blank", title: "" } });
    this.deliver({ id, type: "settled" });
  }

  /** Starts reading the tab in use, and stops reading the one before. */
  private show(): void {
    this.top.tell({ type: "pause" });
    const main = this.tabs.current?.main;
    if (main) this.arrive(main);
  }

  private arrive(document: PageDocument): void {
    const tab = this.tabs.current;
    if (!tab || !this.receive || (this.isUnread && document.hello.name === "blank")) return;
    const { frame } = document;
    if (document === tab.main) {
      this.isUnread = false;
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
      this.arrive(inner);
    }
  }

  private prune(frame: Frame): void {
    const { parent, tree } = this.trees.get(frame) ?? {};
    if (!parent || !tree) return;
    this.trees.delete(frame);
    parent.remove(tree);
  }

  private hear({ frame, post }: PageDocument, message: Exclude<FromPage, { type: "hello" }>): void {
    const relay = this.trees.get(frame)?.tree.relay;
    if (message.type === "tabs") return this.tabs.expectChange();
    if (message.type === "blockedLists") return this.dialogs.expect(message.rows);
    if (message.type !== "trusted") return relay?.receive(message);
    const { call, input } = message;
    // Any script in a page can call a binding, so only the document that was asked to act gets real input.
    const tab = this.tabs.current;
    if (!relay?.acting || !tab) return post({ type: "performed", call, error: "no action is under way" });
    this.actingTab = tab;
    tab.perform(frame, input).then(
      (result) => post({ type: "performed", call, result }),
      (error: unknown) => post({ type: "performed", call, error: messageOf(error) }),
    );
  }

  private releaseInput(): void {
    this.actingTab?.releaseInput();
    this.actingTab = undefined;
  }

  /** Has the page answer the live request with `settled`. */
  private settleLive(): void {
    const settle = this.live.asSettle();
    this.settledEarly = false;
    if (settle) this.top.send(settle);
  }

  private async actOnTab(request: ActRequest, input: TabInput): Promise<void> {
    const { id } = request;
    const page = this.tabs.current?.page;
    if (!page) return;
    this.top.send({ id, type: "rest" });
    try {
      const refusal = refusalOf(page, input, this.tabs.isInOpenedTab);
      if (refusal) throw new Error(refusal);
      this.top.tell({ type: "join" });
      this.deliver({ id, type: "begin" });
      await performOnTab(page, input);
      // A download, or a response with no content, leaves the blank page in place.
      this.startReading();
      if (this.live.unanswered !== request) return;
      this.deliver({ id, type: "acted" });
      this.settleLive();
    } catch (error) {
      const what = input.kind === "open" ? "Can't open the page" : `Can't perform ${input.kind}`;
      this.deliver({ id, type: "refused", kind: "unsupported", reason: `${what}: ${messageOf(error)}` });
    }
  }

  /** A dialog blocks the page and its agent, so the link answers the live request itself. */
  private showDialog(dialog: Dialog): void {
    const { unanswered: request, stage } = this.live;
    // A Playwright call in a `step` doesn't return while a dialog is open, so it gets Playwright's usual handling.
    if (request?.type === "act" && request.input.kind === "code") return answerByDefault(dialog);
    this.dialogs.show(dialog);
    if (!request || request !== this.live.unanswered) return;
    if (request.type !== "act") return this.dialogs.answer(request);
    if (stage === "begun") this.deliver({ id: request.id, type: "acted" });
    this.deliver({ id: request.id, type: stage === "sent" ? "stale" : "settled" });
  }

  private fromPage(report: Report | Lost): void {
    const { tabs } = this;
    if (report.type === "error" && report.source === "document" && tabs.sawNavigation) return;
    if (report.type === "lost") this.deliver(report);
    else if (report.type === "settled" && tabs.busy && this.live.asSettle()) this.settledEarly = true;
    else if (report.type === "pending") this.dialogs.pass({ ...report, work: [...report.work, ...tabs.abandon()] });
    else this.dialogs.pass(report);
  }

  private deliver(report: Report | Lost): void {
    if (this.closing) return;
    if (report.type === "lost") void this.close();
    else if ("id" in report && !this.live.accept(report)) return;
    if (this.live.stage === "acted" || this.live.stage === "answered") this.releaseInput();
    this.receive?.(report);
  }
}
