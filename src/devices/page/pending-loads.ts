import type { CDPSession, Download, Page, Request, Response } from "playwright-core";
import { describeUrl } from "../../../device-agent/core/work/network.ts";
import { clock } from "../../clock/real.ts";
import type { Unlisted } from "./unlisted.ts";

/**
 * Only a module is fetched with CORS, and so with an `Origin` header. Other scripts are left out: the
 * agent sees them load, and Playwright never reports the end of a shared worker's request.
 */
function isModule(request: Request): boolean {
  return request.resourceType() === "script" && "origin" in request.headers();
}

/** How the three engines say that a navigation was dropped, by a later one, a download or a response with no content. */
const CANCELLED = /ERR_ABORTED|NS_BINDING_ABORTED|cancel|interrupted|download/i;
/** How long Playwright may take to report a download after the request that became one has ended. */
const DOWNLOAD_EVENT_MS = 1000;
/** A download that is still going after this long wasn't refused. */
const REFUSAL_MS = 500;
/** How long a step waits for the HTML of a document, which may be streamed without end. */
const HTML_MS = 1000;

/**
 * A page compiles a module off its main thread, so the `import()` is settled a moment after its request has ended, and
 * nothing tells of that. A step waits this long for it, and longer after a failure, where only a broken app pays for it.
 */
const IMPORT_MS = { loaded: 20, failed: 300 };

export interface LoadEvents {
  /** `busy` may have turned false. */
  idle(): void;
  /** The main document failed to load, or came with a server's error. */
  failed(message: string): void;
  /** With `isRefused`, the server answered with an error, and no file came. */
  downloaded(name: string, isRefused: boolean): void;
  /** The HTML of a document declares a closed shadow root. */
  closedRoots(): void;
  /** Keeps a call out of Playwright's reports and traces. */
  readonly unlisted: Unlisted;
  /** No document will come of the navigations to these URLs. */
  stayed(urls: readonly string[]): void;
}

function urlsOf(request: Request | null): string[] {
  return request ? [...urlsOf(request.redirectedFrom()), request.url()] : [];
}

/** Follows what no agent can see from inside a page: a native `import()`, how a navigation ends, and downloads. */
export class PendingLoads {
  /** Whether the page has made a request for its main document since this began to watch. */
  sawNavigation = false;
  private readonly open = new Set<Request>();
  /** The URLs of the modules that a DevTools session has seen requested, by the request's id. */
  private readonly modules = new Map<string, string>();
  /** The documents whose HTML is being searched for closed shadow roots. */
  private readonly reading = new Set<Request>();
  private readonly statuses = new WeakMap<Request, number>();
  /** The URLs of downloads that were reported before their request ended. */
  private readonly downloads = new Set<string>();
  /** The downloads that may yet turn out to have been refused. */
  private readonly checking = new Set<Download>();
  /** Whether the document has loaded, so that any further module is for an `import()`. */
  private hasLoaded = true;
  private cancelDownloadWait: (() => void) | undefined;

  constructor(
    private readonly page: Page,
    private readonly backgroundRequests: readonly string[],
    private readonly events: LoadEvents,
  ) {
    page.on("request", this.begin).on("requestfinished", this.end).on("requestfailed", this.fail);
    page.on("response", this.answer).on("download", this.download).on("load", this.load);
  }

  get busy(): boolean {
    return (
      this.open.size + this.modules.size + this.reading.size + this.checking.size > 0 ||
      this.cancelDownloadWait !== undefined
    );
  }

  /**
   * Follows the page's modules through a session of our own. Once a test has a route or credentials, Playwright
   * reports each request a few milliseconds late, by when the agent may have said that it has settled.
   */
  async followModules(session: CDPSession): Promise<void> {
    session.on("Network.requestWillBeSent", ({ requestId, loaderId, type, request: { url, headers } }) => {
      // A worker's script has no loader, and its end is reported elsewhere.
      const isImport = type === "Script" && loaderId !== "" && "Origin" in headers;
      if (isImport && !this.isBackground(url)) this.modules.set(requestId, url);
    });
    const end = ({ requestId }: { requestId: string }): void => {
      const close = (): void => {
        if (this.modules.delete(requestId) && !this.busy) this.events.idle();
      };
      if (this.hasLoaded && this.modules.has(requestId)) clock.after(IMPORT_MS.loaded, close);
      else close();
    };
    session.on("Network.loadingFinished", end).on("Network.loadingFailed", end);
    await session.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 1 });
  }

  /** Names the open requests and forgets them, so that they hold up no later step. */
  abandon(): string[] {
    const names = [...this.open].map(
      (request) => `${request.isNavigationRequest() ? "navigation to" : "script"} ${describeUrl(request.url())}`,
    );
    const modules = Array.from(this.modules.values(), (url) => `script ${describeUrl(url)}`);
    this.clear();
    this.reading.clear();
    return [...new Set([...names, ...modules])];
  }

  /** Call when a new document has come, since Playwright reports no end for the requests of the last one. */
  forget(): void {
    this.hasLoaded = false;
    this.clear();
    this.events.idle();
  }

  stop(): void {
    this.clear();
    this.checking.clear();
    this.page.off("request", this.begin).off("requestfinished", this.end).off("requestfailed", this.fail);
    this.page.off("response", this.answer).off("download", this.download).off("load", this.load);
  }

  private clear(): void {
    this.open.clear();
    this.modules.clear();
    this.downloads.clear();
    this.stopWaitingForDownload();
  }

  private stopWaitingForDownload(): void {
    this.cancelDownloadWait?.();
    this.cancelDownloadWait = undefined;
  }

  private isBackground(url: string): boolean {
    return this.backgroundRequests.some((part) => url.includes(part));
  }

  private isMainDocument(request: Request): boolean {
    return request.isNavigationRequest() && request.frame() === this.page.mainFrame();
  }

  private report(request: Request, outcome: string | number): void {
    this.events.failed(`${request.method()} ${describeUrl(request.url())}: ${outcome}`);
  }

  private readonly begin = (request: Request): void => {
    const loads = request.isNavigationRequest() || isModule(request);
    if (!loads || request.frame() !== this.page.mainFrame()) return;
    this.sawNavigation ||= request.isNavigationRequest();
    if (!this.isBackground(request.url())) this.open.add(request);
  };

  private readonly answer = (response: Response): void => {
    const request = response.request();
    this.statuses.set(request, response.status());
    if (!request.isNavigationRequest()) return;
    const { "content-type": type = "", "content-disposition": disposition = "" } = response.headers();
    const isPage =
      type.includes("html") && !disposition.startsWith("attachment") && !/^(204|205|3..)$/.test(`${response.status()}`);
    if (isPage) void this.readHtml(response);
    if (response.status() >= 500 && this.isMainDocument(request)) this.report(request, response.status());
  };

  private readonly fail = (request: Request): void => {
    const status = this.statuses.get(request) ?? 0;
    const cause = request.failure()?.errorText ?? "it failed";
    if (request.isNavigationRequest() && CANCELLED.test(cause)) {
      const mayBeDownload = status >= 200 && status < 204 && !this.downloads.delete(request.url());
      if (mayBeDownload && this.open.has(request)) this.waitForDownload();
      this.events.stayed(urlsOf(request));
    } else if (this.isMainDocument(request) && status < 500) {
      this.report(request, status >= 400 ? status : cause);
    }
    this.end(request);
    if (this.reading.delete(request) && !this.busy) this.events.idle();
  };

  private waitForDownload(): void {
    this.stopWaitingForDownload();
    this.cancelDownloadWait = clock.after(DOWNLOAD_EVENT_MS, () => {
      this.stopWaitingForDownload();
      this.events.idle();
    });
  }

  private readonly download = (download: Download): void => {
    if (!this.cancelDownloadWait) this.downloads.add(download.url());
    this.stopWaitingForDownload();
    this.checking.add(download);
    void this.isRefused(download).then((isRefused) => {
      if (!this.checking.delete(download)) return;
      this.events.downloaded(download.suggestedFilename(), isRefused);
      this.events.stayed([download.url()]);
      this.events.idle();
    });
  };

  /** A link with `download` is reported as a download even if the server answers with an error. It then ends at once. */
  private isRefused(download: Download): Promise<boolean> {
    return new Promise((resolve) => {
      const cancel = clock.after(REFUSAL_MS, () => resolve(false));
      const end = (failure: unknown): void => (cancel(), resolve(failure === "canceled"));
      this.events.unlisted(() => download.failure()).then(end, end);
    });
  }

  /** The parser attaches a declarative shadow root with no sign that a script could see, so only the source tells. */
  private async readHtml(response: Response): Promise<void> {
    const request = response.request();
    const done = (): void => {
      cancel();
      if (this.reading.delete(request) && !this.busy) this.events.idle();
    };
    const cancel = clock.after(HTML_MS, done);
    this.reading.add(request);
    // There is no body if the page has gone on to another document.
    const html = await this.events.unlisted(() => response.text()).catch(() => "");
    if (/shadowrootmode\s*=\s*["']?closed/i.test(html)) this.events.closedRoots();
    done();
  }

  private readonly load = (): void => {
    this.hasLoaded = true;
  };

  private readonly end = (request: Request): void => {
    const close = (): void => {
      if (this.open.delete(request) && !this.busy) this.events.idle();
    };
    const hasFailed = request.failure() !== null || (this.statuses.get(request) ?? 0) >= 400;
    if (!this.open.has(request) || request.isNavigationRequest() || !(this.hasLoaded || hasFailed)) close();
    else clock.after(hasFailed ? IMPORT_MS.failed : IMPORT_MS.loaded, close);
  };
}
