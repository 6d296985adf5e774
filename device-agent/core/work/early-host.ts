import type { Host, HostReport } from "../platform.ts";
import { MOST_LISTED } from "../time/limits.ts";

/**
 * Work is tracked from the app's first script, long before a runtime connects. This stands in for the
 * agent until then, and keeps the errors of the app's start for it.
 */
export class EarlyHost implements Host {
  readonly firstId = 0;
  readonly driven: boolean | undefined;
  private readonly tooling: readonly string[];
  private host: Host | undefined;
  private readonly kept: HostReport[] = [];

  /** `tooling` names requests that are background whatever the settings say. */
  constructor({ driven, tooling = [] }: { readonly driven?: boolean; readonly tooling?: readonly string[] }) {
    this.driven = driven;
    this.tooling = tooling;
  }

  get backgroundRequests(): readonly string[] {
    return [...this.tooling, ...(this.host?.backgroundRequests ?? [])];
  }

  connect(host: Host | undefined): void {
    this.host = host;
    if (host) for (const report of this.kept.splice(0)) host.report(report);
  }

  changed(): void {
    this.host?.changed();
  }

  flush(): void {
    this.host?.flush();
  }

  report(report: HostReport): void {
    if (this.host) return this.host.report(report);
    // A noisy console must not crowd out the exception that broke the app's start.
    const isException = report.type === "error" && report.source === "exception";
    if (this.kept.length < (isException ? 2 : 1) * MOST_LISTED) this.kept.push(report);
  }
}
