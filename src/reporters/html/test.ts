import { causeOfAttempt, lineInTest } from "../cause.ts";
import { inert } from "../inert.ts";
import type { Attempt, FileChange, RunView, ScreenChange, TestReport } from "../model.ts";
import { CHANGE_WORDS, diffSides, formatLocation, maskAdvice, testTitle } from "../summary.ts";
import { realMs } from "../timing.ts";
import { stepIds } from "./links.ts";
import { markup, type Content, type Markup } from "./markup.ts";
import { duration, lineList, picture, type Status, type TestContext } from "./parts.ts";
import { stepMarkup } from "./step.ts";

function changeMarkup(change: FileChange): Content {
  const row = (line: string): Content =>
    markup`<li class="${line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : ""}">${line}</li>`;
  const [sides, advice] = [diffSides(change), maskAdvice(change)];
  const legend =
    sides &&
    markup`<p class="legend"><span class="badge removed">- ${sides[0]}</span> <span class="badge added">+ ${sides[1]}</span></p>`;
  return markup`<section class="card"><h3>Receipt ${CHANGE_WORDS[change.state]} <code>${inert(change.path)}</code></h3>${legend}<ul class="diff">${change.diff.map(row)}</ul>${advice && markup`<pre class="advice">${advice}</pre>`}</section>`;
}

function screenMarkup({ path, expected, actual, diff }: ScreenChange): Content {
  const pictures = [
    picture(expected, "The stored image"),
    picture(actual, "This run"),
    picture(diff, "The differences, in red"),
  ];
  return (
    (expected ?? actual) &&
    markup`<section class="card"><h3>Screen <code>${inert(path)}</code></h3><div class="pictures">${pictures}</div></section>`
  );
}

function runMarkup(run: RunView, name: string, context: TestContext, intended: boolean): Content {
  const stops = run.focusPath.map((stop) => markup`<li>${stop}</li>`);
  const focus = stops.length > 0 && markup`<h4>Focus path</h4><ol class="path" aria-label="Focus path">${stops}</ol>`;
  const shot = picture(run.screenshot, "The screen after the failure");
  const badge = run.status === "failed" && intended && markup` <span class="badge intended">failed as intended</span>`;
  const steps = run.steps.map((step) => stepMarkup(step, context, intended));
  return markup`<section class="card"><h3>${name}${badge} <time>${duration(realMs(run))}</time></h3><ol class="steps">${steps}</ol>${(focus || shot) && markup`<footer>${focus}${shot}</footer>`}</section>`;
}

/** Why an attempt failed and at which line, so that the answer is on the first screen however long the test is. */
function causeMarkup(attempt: Attempt, test: TestReport, context: TestContext, status: Status): Content {
  const cause = causeOfAttempt(attempt);
  const { step, locations, headline } = cause;
  const main = lineInTest(cause, test);
  const trace = locations.map((location, index) => {
    const text = formatLocation(location, context.root);
    return markup`<li>${index === 0 ? "at" : "from"} ${location === main ? markup`<b>${text}</b>` : text}</li>`;
  });
  const reason = step
    ? markup`<h3><a href="#${context.testId}/${context.stepIds.get(step)}"><code>${step.title}</code></a> <em class="${status}">${cause.kind}</em></h3>${lineList(step.lines.filter(({ tone }) => tone === "failure" || tone === "help"))}`
    : cause.kind === "receiptChanged" && markup`<h3>The receipt doesn't match its file</h3>`;
  const foreign = attempt.errors?.filter((error) => error.of === undefined).map(({ message }) => message) ?? [];
  const texts = [...attempt.problems, ...foreign];
  const messages = (texts.length > 0 || reason ? texts : [headline]).map((text) => markup`<pre>${text}</pre>`);
  return markup`<section class="card cause ${status}" aria-label="Why it failed">${reason}${messages}${trace.length > 0 && markup`<ol class="trace">${trace}</ol>`}</section>`;
}

function attemptMarkup(attempt: Attempt, test: TestReport, context: TestContext, status: Status): Content {
  const { changes, runs, screens = [] } = attempt;
  const blamed = status === "passed" || status === "intended" ? undefined : causeOfAttempt(attempt).run;
  const run = (each: RunView, index: number): Content => {
    const name = each.name ? inert(each.name) : runs.length > 1 ? `Heist ${index + 1}` : "Heist";
    // A run that fails in a test that passes was caught by the test, or declared to fail.
    return runMarkup(
      each,
      name,
      context,
      each !== blamed && (each.intended === true || status === "passed" || status === "intended"),
    );
  };
  return [
    status !== "passed" && causeMarkup(attempt, test, context, status),
    changes.map(changeMarkup),
    screens.map(screenMarkup),
    runs.map(run),
  ];
}

export function statusOf({ status, meantToFail }: TestReport): Status {
  return status === "passed" && meantToFail ? "intended" : status;
}

export function testMarkup(
  test: TestReport,
  report: Omit<TestContext, "stepIds"> = { root: "", scaleMs: 0, testId: "" },
): Markup {
  const { file, line, attempts, durationMs } = test;
  const context = { ...report, stepIds: stepIds(test) };
  const status = statusOf(test);
  const sections = attempts.map((attempt, index) => {
    const isLast = index === attempts.length - 1;
    // vitest's `repeats` also gives several attempts, which may all have passed.
    const outcome = isLast
      ? status === "flaky"
        ? "passed"
        : status
      : status === "flaky" || status === "failed"
        ? "failed"
        : status;
    const body = attemptMarkup(attempt, test, context, outcome);
    if (attempts.length === 1) return body;
    const isOpen = status === "flaky" ? !isLast : isLast;
    return markup`<details class="attempt"${isOpen && markup` open`}><summary>Attempt ${index + 1} <span class="badge ${outcome}">${outcome}</span></summary>${body}</details>`;
  });
  const badge = markup`<span class="badge ${status}">${status === "intended" ? "failed as intended" : status}</span>`;
  return markup`<h2 tabindex="-1">${testTitle(test)}</h2><p class="about">${badge} ${inert(file)}${line && `:${line}`} · ${duration(durationMs)}</p>${status === "flaky" ? sections : sections.toReversed()}`;
}
