// Small pieces of markup that several views share.
import type { Line, StepView } from "../model.ts";
import { markup, type Content } from "./markup.ts";

/** What the markup of one test needs to know about the whole report. */
export interface TestContext {
  /** The folder that locations are shown from. */
  readonly root: string;
  /** The time that a full bar stands for: that of the run's slowest step. */
  readonly scaleMs: number;
  readonly testId: string;
  readonly stepIds: ReadonlyMap<StepView, string>;
}

export type Status = "passed" | "failed" | "flaky" | "intended";

export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
}

export function percent(part: number, whole: number): string {
  return `${(whole > 0 ? Math.min(100, (part / whole) * 100) : 0).toFixed(1)}%`;
}

export function bar(ms: number, scaleMs: number, status: Status | "waited"): Content {
  return markup`<i class="bar"><i class="${status}" style="width:${percent(ms, scaleMs)}"></i></i>`;
}

export function statusIcon(status: Status): Content {
  return markup`<span class="icon ${status}" role="img" aria-label="${status === "intended" ? "failed as intended" : status}"></span>`;
}

export function picture(png: string | undefined, caption: string): Content {
  return (
    png &&
    markup`<figure><figcaption>${caption}</figcaption><img alt="${caption}" src="data:image/png;base64,${png}"></figure>`
  );
}

export function lineList(items: readonly Line[]): Content {
  const rows = items.map(
    ({ tone, lead, text }) =>
      markup`<li class="${tone}${lead.length > 1 && " worded"}"><b>${lead}</b> <span>${text}</span></li>`,
  );
  return items.length > 0 && markup`<ul class="lines">${rows}</ul>`;
}
