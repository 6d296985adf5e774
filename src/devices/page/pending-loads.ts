import type { Page, Request } from "playwright-core";
import { describeUrl } from "../../../device-agent/core/work/network.ts";

/**
 * Only a module is fetched with CORS, and so with an `Origin` header. Other scripts are left out: the
 * agent sees them load, and Playwright never reports the end of a shared worker's request.
 */
function isModule(request: Request): boolean {
  return request.resourceType() === "script" && "origin" in request.headers();
}

/** Work that no agent can see from inside a page: a native `import()`, and a navigation that is still waiting. */
export class PendingLoads {
  private readonly open = new Set<Request>();

  constructor(
    private readonly page: Page,
    private readonly backgroundRequests: readonly string[],
    private readonly onIdle: () => void,
  ) {
    page.on("request", this.begin).on("requestfinished", this.end).on("requestfailed", this.end);
  }

  get busy(): boolean {
    return this.open.size > 0;
  }

  /** Names the open requests and forgets them, so that they hold up no later step. */
  abandon(): string[] {
    const names = [...this.open].map(
      (request) => `${request.isNavigationRequest() ? "navigation to" : "script"} ${describeUrl(request.url())}`,
    );
    this.open.clear();
    return names;
  }

  /** Call when a new document has come, since Playwright reports no end for the requests of the last one. */
  forget(): void {
    this.open.clear();
    this.onIdle();
  }

  stop(): void {
    this.page.off("request", this.begin).off("requestfinished", this.end).off("requestfailed", this.end);
  }

  private readonly begin = (request: Request): void => {
    const loads = request.isNavigationRequest() || isModule(request);
    if (!loads || request.frame() !== this.page.mainFrame()) return;
    if (!this.backgroundRequests.some((part) => request.url().includes(part))) this.open.add(request);
  };

  private readonly end = (request: Request): void => {
    if (this.open.delete(request) && !this.busy) this.onIdle();
  };
}
