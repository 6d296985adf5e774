import { MARKS, type StepView, type TimelineEntry, type TreeText } from "../model.ts";
import { formatLocation } from "../summary.ts";
import { realMs, skippedMs } from "../timing.ts";
import { markup, type Content } from "./markup.ts";
import { bar, duration, lineList, percent, picture, statusIcon, type TestContext } from "./parts.ts";

function timeline({ moments, durationMs }: StepView): Content {
  const row = ([at, kind, text]: TimelineEntry): Content =>
    markup`<li class="${kind}"><time>${duration(at)}</time> <i><i style="left:${percent(at, durationMs)}"></i></i> <span>${text}</span></li>`;
  return moments.length > 0 && markup`<h4>Timeline, in the app's time</h4><ol class="moments">${moments.map(row)}</ol>`;
}

function waits({ settling }: StepView, { scaleMs }: TestContext): Content {
  const waited = settling?.waited.map(
    (wait) =>
      markup`<li><time>${duration(wait.ms)}</time> ${bar(wait.ms, scaleMs, "waited")} <span>${wait.for}${wait.skippedMs ? `, and ${duration(wait.skippedMs)} skipped` : ""}</span></li>`,
  );
  return [
    Boolean(waited?.length) && markup`<h4>Waited for</h4><ul class="moments">${waited}</ul>`,
    textList("Left for later", settling?.left),
  ];
}

function textList(heading: string, texts: readonly string[] = []): Content {
  return (
    texts.length > 0 &&
    markup`<h4>${heading}</h4><ul class="texts">${texts.map((text) => markup`<li>${text}</li>`)}</ul>`
  );
}

/** The page's script turns the lines into items. A tree scrolls, so the keyboard has to be able to reach it. */
function tree(name: string, rows: TreeText | undefined): Content {
  return (
    rows !== undefined &&
    markup`<div><h4>${name}</h4><ul class="tree" tabindex="0" aria-label="${name}">${rows}</ul></div>`
  );
}

/** What a closed step holds, at a glance. */
function badges({ counts, lines }: StepView): Content {
  const changes = (["added", "removed", "updated", "moved"] as const).map(
    (kind) => counts[kind] > 0 && markup`<b class="${kind}">${MARKS[kind]}${counts[kind]}</b> `,
  );
  const notable = (["downloaded", "announced", "finding", "warning"] as const).map(
    (kind) => lines.some(({ tone }) => tone === kind) && markup`<b class="${kind}">${kind}</b> `,
  );
  return markup`<span class="counts">${notable}${changes}</span>`;
}

/** The parts of an open step, from the top. */
const SECTIONS: readonly ((step: StepView, context: TestContext) => Content)[] = [
  (step) =>
    step.expected && step.status === "passed" && lineList([{ tone: "help", lead: "proved", text: step.expected }]),
  (step) => lineList(step.lines),
  (step) => textList("Errors that failed nothing", step.diagnostics),
  ({ before, after }) =>
    after && markup`<div class="trees">${tree("Before", before)}${tree(before ? "After" : "Interface", after)}</div>`,
  (step, context) => step.settling && waits(step, context),
  timeline,
  (step) => picture(step.screenshot, "Screenshot"),
];

/** With `intended`, a failure is what the test asked for, so it isn't red and doesn't open by itself. */
export function stepMarkup(step: StepView, context: TestContext, intended: boolean): Content {
  const { title, note, location, steps } = step;
  const status = step.status === "failed" && intended ? "intended" : step.status;
  const id = context.stepIds.get(step);
  const sections = SECTIONS.map((section) => section(step, context)).filter(Boolean);
  const skipped = skippedMs(step);
  const where = markup`<p class="where">${location && `${formatLocation(location, context.root)} · `}${skipped > 0 && `${duration(skipped)} of idle time skipped · `}<a href="#${context.testId}/${id}">Link to this step</a></p>`;
  const summary = markup`${statusIcon(status)} <span class="title"><code>${title}</code> ${note && markup`<em class="${status}">${note}</em>`}</span> ${badges(step)} ${steps.length === 0 && bar(realMs(step), context.scaleMs, status)} <time>${duration(realMs(step))}</time>`;
  const inner =
    steps.length > 0 && markup`<ol class="steps">${steps.map((each) => stepMarkup(each, context, intended))}</ol>`;
  const body = (sections.length > 0 || steps.length === 0) && markup`<div class="body">${where}${sections}</div>`;
  return markup`<li><details data-step="${id}"${(status === "failed" || steps.length > 0) && markup` open`}><summary>${summary}</summary>${inner}${body}</details></li>`;
}
