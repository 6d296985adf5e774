import { inert } from "../inert.ts";
import type { Attempt, FileChange, RunView, TestReport } from "../model.ts";
import { causeOf, CHANGE_WORDS, FAILED_ELSEWHERE, testTitle } from "../summary.ts";
import { markup, type Content, type Markup } from "./markup.ts";
import { duration, screenshot, stepMarkup } from "./step.ts";

function changeMarkup({ state, path, diff }: FileChange): Content {
  const row = (line: string): Content =>
    markup`<li class="${line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : ""}">${line}</li>`;
  return markup`<section class="card"><h3>Receipt ${CHANGE_WORDS[state]} <code>${inert(path)}</code></h3><ul class="diff">${diff.map(row)}</ul></section>`;
}

function runMarkup(run: RunView, index: number, runs: readonly RunView[]): Content {
  const name = run.name ? inert(run.name) : runs.length > 1 ? `Heist ${index + 1}` : "Heist";
  const stops = run.focusPath.map((stop) => markup`<li>${stop}</li>`);
  const focus = stops.length > 0 && markup`<h4>Focus path</h4><ol class="path" aria-label="Focus path">${stops}</ol>`;
  const shot = screenshot(run.screenshot, "The screen after the failure");
  return markup`<section class="card"><h3>${name} <time>${duration(run.durationMs)}</time></h3><ol class="steps">${run.steps.map((step) => stepMarkup(step, run.durationMs))}</ol>${(focus || shot) && markup`<footer>${focus}${shot}</footer>`}</section>`;
}

function problemMarkup(text: string): Content {
  return markup`<pre class="card problem">${text}</pre>`;
}

function attemptMarkup({ changes, problems, runs }: Attempt): Content {
  return [changes.map(changeMarkup), problems.map(problemMarkup), runs.map(runMarkup)];
}

export function testMarkup(test: TestReport): Markup {
  const { file, line, status, attempts, durationMs } = test;
  const earlier = attempts
    .slice(0, -1)
    .map(
      (attempt, index) =>
        markup`<details class="attempt"${status === "flaky" && markup` open`}><summary>Attempt ${index + 1}</summary>${attemptMarkup(attempt)}</details>`,
    );
  const elsewhere = status === "failed" && causeOf(test).kind === "other" && problemMarkup(FAILED_ELSEWHERE);
  return markup`<h2 tabindex="-1">${testTitle(test)}</h2><p class="about"><span class="badge ${status}">${status}</span> ${inert(file)}${line && `:${line}`} · ${duration(durationMs)}</p>${elsewhere}${attempts.slice(-1).map(attemptMarkup)}${earlier}`;
}
