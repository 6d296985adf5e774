import { type Line, MARKS, type TimelineEntry, type StepView, type TreeText } from "../model.ts";
import { markup, type Content } from "./markup.ts";

export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
}

export function statusIcon(status: "passed" | "failed" | "flaky"): Content {
  return markup`<span class="icon ${status}" role="img" aria-label="${status}"></span>`;
}

export function screenshot(png: string | undefined, caption: string): Content {
  return (
    png &&
    markup`<figure><figcaption>${caption}</figcaption><img alt="${caption}" src="data:image/png;base64,${png}"></figure>`
  );
}

function percent(part: number, whole: number): string {
  return `${(whole > 0 ? Math.min(100, (part / whole) * 100) : 0).toFixed(1)}%`;
}

function lines(items: readonly Line[]): Content {
  const rows = items.map(
    ({ tone, lead, text }) => markup`<li class="${tone}"><b>${lead}</b> <span>${text}</span></li>`,
  );
  return items.length > 0 && markup`<ul class="lines">${rows}</ul>`;
}

function timeline({ moments, durationMs }: StepView): Content {
  const row = ([at, kind, text]: TimelineEntry): Content =>
    markup`<li class="${kind}"><time>${duration(at)}</time> <i><i style="left:${percent(at, durationMs)}"></i></i> <span>${text}</span></li>`;
  return moments.length > 0 && markup`<h4>Timeline</h4><ol class="moments">${moments.map(row)}</ol>`;
}

/** The page's script makes the lines into items. It scrolls, so the keyboard has to reach it. */
function tree(name: string, rows: TreeText | undefined): Content {
  return (
    rows !== undefined &&
    markup`<div><h4>${name}</h4><ul class="tree" tabindex="0" aria-label="${name}">${rows}</ul></div>`
  );
}

/** What a closed step holds, at a glance. */
function digest({ counts, lines: told }: StepView): Content {
  const changes = (["added", "removed", "updated"] as const).map(
    (kind) => counts[kind] > 0 && markup`<b class="${kind}">${MARKS[kind]}${counts[kind]}</b> `,
  );
  const notable = (["announced", "finding", "warning"] as const).map(
    (kind) => told.some(({ tone }) => tone === kind) && markup`<b class="${kind}">${kind}</b> `,
  );
  return markup`<span class="digest">${notable}${changes}</span>`;
}

/** The parts of an open step, from the top. */
const SECTIONS: readonly ((step: StepView) => Content)[] = [
  (step) => step.expected && step.status === "passed" && lines([{ tone: "help", lead: "proved", text: step.expected }]),
  (step) => lines(step.lines),
  timeline,
  ({ before, after }) =>
    after && markup`<div class="trees">${tree("Before", before)}${tree(before ? "After" : "Interface", after)}</div>`,
  (step) => screenshot(step.screenshot, "Screenshot"),
];

/** `runMs` is the length of the whole run, which the step's bar is drawn against. */
export function stepMarkup(step: StepView, runMs: number): Content {
  const { status, title, note, location, startMs, durationMs, steps } = step;
  const body = SECTIONS.map((section) => section(step)).filter(Boolean);
  const where = location && markup`<p class="where">${location.file.split(/[\\/]/).at(-1)}:${location.line}</p>`;
  const bar = markup`<i class="bar"><i class="${status}" style="left:${percent(startMs, runMs)};width:${percent(durationMs, runMs)}"></i></i>`;
  return markup`<li><details${(status === "failed" || steps.length > 0) && markup` open`}><summary>${statusIcon(status)} <span class="title"><code>${title}</code> ${note && markup`<em class="${status}">${note}</em>`}</span> ${digest(step)} ${bar} <time>${duration(durationMs)}</time></summary>${
    steps.length > 0 && markup`<ol class="steps">${steps.map((inner) => stepMarkup(inner, runMs))}</ol>`
  }${(body.length > 0 || steps.length === 0) && markup`<div class="body">${where}${body}</div>`}</details></li>`;
}
