// The views of a whole run: where its time went, and what failed outside its tests.
import type { Report, TestReport } from "../model.ts";
import { formatLocation, fullTitle } from "../summary.ts";
import { skippedMs, type TimedStep, totalWaits } from "../timing.ts";
import { plural } from "../inert.ts";
import { stepIds } from "./links.ts";
import { markup, type Content, type Markup } from "./markup.ts";
import { bar, duration } from "./parts.ts";

const SLOWEST_STEPS = 25;
const LONGEST_WAITS = 10;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** The few things that a step waited longest for, in words. */
function waitedFor({ step }: TimedStep): string {
  const waits = step.settling?.waited.toSorted((one, other) => other.ms - one.ms).slice(0, 3) ?? [];
  const parts = waits.map((wait) => `${wait.for} (${duration(wait.ms)})`);
  const skipped = skippedMs(step);
  return [
    parts.length > 0 && `Waited for ${parts.join(", ")}.`,
    skipped > 0 && `Skipped ${duration(skipped)} of idle time.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** `steps` are all the run's steps, the slowest first. */
export function timeMarkup(
  { tests }: Report,
  steps: readonly TimedStep[],
  ids: ReadonlyMap<TestReport, string>,
): Markup {
  const scaleMs = steps[0]?.ms ?? 0;
  const stepRow = (timed: TimedStep): Content => {
    const { test, step, ms } = timed;
    const status = step.status === "failed" && test.status === "passed" ? "intended" : step.status;
    const link = markup`<a href="#${ids.get(test)}/${stepIds(test).get(step)}"><code>${step.title}</code></a>`;
    return markup`<li><time>${duration(ms)}</time> ${bar(ms, scaleMs, status)} <div>${link} ${step.status === "failed" && markup`<em class="${status}">${step.note}</em>`}<p>${fullTitle(test)}</p><p>${waitedFor(timed)}</p></div></li>`;
  };
  const waits = totalWaits(steps).slice(0, LONGEST_WAITS);
  const waitRows = waits.map(
    (wait) =>
      markup`<li><time>${duration(wait.ms)}</time> ${bar(wait.ms, waits[0]?.ms ?? 0, "waited")} <div><code>${wait.for}</code><p>in ${plural(wait.steps, "step")}</p></div></li>`,
  );
  const inTests = duration(sum(tests.map((test) => test.durationMs)));
  const inSteps = duration(sum(steps.map(({ ms }) => ms)));
  const skipped = sum(steps.map(({ step }) => skippedMs(step)));
  return markup`<h2 tabindex="-1">Where the time went</h2><p class="about">The tests took ${inTests} in all, and their ${plural(steps.length, "step")} ${inSteps} of that.${skipped > 0 && ` Another ${duration(skipped)} of the app's idle time was skipped.`}</p>
<section class="card"><h3>The slowest steps</h3><ol class="ranking" aria-label="The slowest steps">${steps.slice(0, SLOWEST_STEPS).map(stepRow)}</ol></section>${
    waits.length > 0 &&
    markup`<section class="card"><h3>What the steps waited for</h3><ol class="ranking" aria-label="What the steps waited for">${waitRows}</ol></section>`
  }`;
}

export function errorsMarkup({ errors, root }: Report): Markup {
  const cards = errors.map(({ message, locations }) => {
    const trace = locations.map((location) => markup`<li>at ${formatLocation(location, root)}</li>`);
    return markup`<section class="card cause failed"><pre>${message}</pre>${trace.length > 0 && markup`<ol class="trace">${trace}</ol>`}</section>`;
  });
  return markup`<h2 tabindex="-1">Errors outside tests</h2><p class="about">These failed the run, whatever its tests did.</p>${cards}`;
}
