import type { Dialog, Page } from "playwright-core";
import { clock } from "../../clock/real.ts";
import type { Hello } from "../../protocol/messages.ts";
import { messageOf } from "../../protocol/errors.ts";
import { answerByDefault, isHandled } from "./dialogs.ts";
import { type LoadEvents, PendingLoads } from "./pending-loads.ts";
import { Tab, type TabEvents } from "./tab.ts";

const ATTACH_MS = 30_000;
/** How long a step waits for a tab or a download that the app asked for. The browser may block either without a word. */
const NEW_TAB_MS = 3000;

/** The events of the tab in use. Those of other tabs are dropped. */
export interface StackEvents extends Omit<TabEvents, "connected">, Omit<LoadEvents, "closedRoots" | "unlisted"> {
  /** Another tab is now in use. */
  switched(): void;
  dialog(dialog: Dialog): void;
  dialogClosed(dialog: Dialog): void;
}

/** The attached page, and then each tab that a step opened. The last is in use. */
export class TabStack {
  /** Whether a heist is running. Between heists, new tabs aren't followed and dialogs are left to Playwright. */
  running = false;
  private readonly tabs: Tab[] = [];
  private readonly watched = new Map<Tab, { readonly loads: PendingLoads; stop(): void }>();
  private cancelWait: (() => void) | undefined;

  constructor(
    private readonly backgroundRequests: readonly string[],
    private readonly events: StackEvents,
  ) {}

  get current(): Tab | undefined {
    return this.tabs.at(-1);
  }

  /** Whether a tab is opening, closing or loading. */
  get busy(): boolean {
    return this.cancelWait !== undefined || this.loads?.busy === true;
  }

  /** Whether the tab in use is one that a step opened. */
  get isInOpenedTab(): boolean {
    return this.tabs.length > 1;
  }

  /** Whether Playwright's events have covered the loading of the present document. Those of a new tab's first come too early. */
  get sawNavigation(): boolean {
    return this.loads?.sawNavigation === true;
  }

  private get loads(): PendingLoads | undefined {
    return this.current && this.watched.get(this.current)?.loads;
  }

  /** Names what `busy` is waiting for, and waits for it no more. */
  abandon(): string[] {
    const tab = this.cancelWait ? ["a new tab or a download"] : [];
    this.stopWaiting();
    return [...tab, ...(this.loads?.abandon() ?? [])];
  }

  /** The app has asked for a new tab or a download, or has closed its own tab. */
  expectChange(ms = NEW_TAB_MS): void {
    if (!this.running) return;
    this.stopWaiting();
    this.cancelWait = clock.after(ms, () => this.resume());
  }

  /** Puts `page` in use, once its agent has said hello or it has been left asleep. */
  push(page: Page): Promise<Hello> {
    const { events, tabs } = this;
    return new Promise((resolve, reject) => {
      const cancel = clock.after(ATTACH_MS, () => fail(`The page ran no script within ${ATTACH_MS / 1000} s.`));
      const fail = (reason: string): void => {
        cancel();
        reject(new Error(reason));
        if (tab === this.current) events.lost(reason);
      };
      const use = (hello: Hello): void => {
        cancel();
        tabs.push(tab);
        events.switched();
        this.resume();
        void injected.then(() => resolve(hello));
      };
      const tab: Tab = new Tab(page, {
        arrived: (document) => {
          if (tab === this.current) {
            events.arrived(document);
            if (document === tab.main) this.loads?.forget();
          } else if (document === tab.main && !tabs.includes(tab)) use(document.hello);
        },
        said: (document, message) => tab === this.current && events.said(document, message),
        detached: (document) => events.detached(document),
        lost: fail,
        connected: (session) => this.watched.get(tab)?.loads.followModules(session),
      });
      this.watch(tab, fail, cancel);
      const injected = tab.inject(tabs.length === 0).then(
        (hello) => hello && !tabs.includes(tab) && use(hello),
        (error: unknown) => fail(messageOf(error)),
      );
    });
  }

  async close(): Promise<void> {
    this.stopWaiting();
    await Promise.all([...this.watched.keys()].map((tab) => this.release(tab)));
  }

  private watch(tab: Tab, fail: (reason: string) => void, onStop: () => void): void {
    const { events, tabs } = this;
    const { page } = tab;
    const onClose = (): void => {
      const inUse = tab === this.current;
      if (tabs.length === 1 || !tabs.includes(tab)) fail("The page was closed.");
      void this.release(tab);
      if (!inUse) return;
      events.switched();
      this.resume();
    };
    const onCrash = (): void => fail("The page crashed.");
    const onDownload = (name: string, isRefused = false): void => {
      events.downloaded(name, isRefused);
      this.resume();
    };
    const onPopup = (popup: Page): void => {
      if (!this.running || tab !== this.current || popup.isClosed()) return;
      // Chromium's headless shell leaves open the tab of a download, which never gets a document.
      if (popup.url() === "")
        return void popup.once("download", (download) => onDownload(download.suggestedFilename()));
      this.expectChange(ATTACH_MS);
      this.push(popup).catch(() => this.resume());
    };
    // A tab from a click with a modifier key has no opener, so only the context reports it. The test's own tabs have
    // none either, which is why it is followed only while the app is known to have asked for one.
    const onPage = (opened: Page): void => {
      if (this.cancelWait) void opened.opener().then((opener) => opener ?? onPopup(opened));
    };
    const onDialog = (dialog: Dialog): void => {
      if (isHandled(page)) return;
      if (this.running && tab === this.current) events.dialog(dialog);
      else answerByDefault(dialog);
    };
    const onDialogClosed = (dialog: Dialog): void => events.dialogClosed(dialog);
    page.on("close", onClose).on("crash", onCrash).on("popup", onPopup).on("dialogclosed", onDialogClosed);
    page.context().on("page", onPage);
    // Ours must run first, so that `isHandled` still counts a `once` handler that the test has added.
    page.prependListener("dialog", onDialog);
    const loads = new PendingLoads(page, this.backgroundRequests, {
      idle: () => events.idle(),
      failed: (message) => tab === this.current && events.failed(message),
      stayed: (urls) => tab === this.current && events.stayed(urls),
      downloaded: onDownload,
      closedRoots: () => tab.documents.forEach(({ post }) => post({ type: "closedRoots" })),
      unlisted: (call) => tab.unlisted(call),
    });
    const stop = (): void => {
      onStop();
      loads.stop();
      page.off("close", onClose).off("crash", onCrash).off("popup", onPopup);
      page.context().off("page", onPage);
      page.off("dialog", onDialog).off("dialogclosed", onDialogClosed);
    };
    this.watched.set(tab, { loads, stop });
  }

  private async release(tab: Tab): Promise<void> {
    const watch = this.watched.get(tab);
    if (!watch) return;
    watch.stop();
    this.watched.delete(tab);
    if (this.tabs.includes(tab)) this.tabs.splice(this.tabs.indexOf(tab), 1);
    await tab.close();
  }

  private stopWaiting(): void {
    this.cancelWait?.();
    this.cancelWait = undefined;
  }

  private resume(): void {
    this.stopWaiting();
    this.events.idle();
  }
}
