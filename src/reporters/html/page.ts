import { createHash } from "node:crypto";
import { inert } from "../inert.ts";
import type { Report, TestReport } from "../model.ts";
import { changesOf, hasFailed, testTitle, totals } from "../summary.ts";
import { stepsByTime } from "../timing.ts";
import { testIds } from "./links.ts";
import { type Content, markup, Markup } from "./markup.ts";
import { errorsMarkup, timeMarkup } from "./overview.ts";
import { duration, statusIcon } from "./parts.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";
import { statusOf, testMarkup } from "./test.ts";

/** The filters that a test shows under. */
function tagsOf(test: TestReport): string[] {
  return ["all", test.status, ...(changesOf(test).length > 0 ? ["changed"] : [])];
}

function filters({ tests }: Report): Content {
  const tags = tests.flatMap(tagsOf);
  return ["All", "Failed", "Changed", "Flaky", "Passed"].map((name) => {
    const tag = name.toLowerCase();
    const count = tags.filter((other) => other === tag).length;
    return count > 0 && markup`<label><input type="radio" name="show" value="${tag}">${name} <b>${count}</b></label>`;
  });
}

function head(report: Report, hasSteps: boolean): Markup {
  // Nothing loads from elsewhere, and no script runs but ours.
  const hash = createHash("sha256").update(SCRIPT).digest("base64");
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  const overviews = [
    report.errors.length > 0 && markup`<li>${statusIcon("failed")}<a href="#errors">Errors outside tests</a></li>`,
    hasSteps &&
      markup`<li><span class="icon timing" aria-hidden="true"></span><a href="#time">Where the time went</a></li>`,
  ];
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Button Heist: ${totals(report)}</title>
<style>${new Markup(STYLE)}</style>
<header><a id="skip" href="#">Skip to the details</a><button id="list" type="button" aria-expanded="false">Tests</button><h1>Button Heist</h1><p class="${hasFailed(report) ? "failed" : "passed"}">${totals(report)}</p><button id="theme" type="button" aria-label="Dark theme">Dark</button></header>
<nav aria-label="Tests">
<div class="filters"><input id="search" type="search" aria-label="Filter tests" placeholder="Filter tests">
<div role="radiogroup" aria-label="Show">${filters(report)}</div><p id="count" role="status"></p></div>
<ul>${overviews}</ul>
`;
}

/** A view's markup stays as text until it is opened, so that a report of thousands of tests loads at once. */
function view(id: string | undefined, content: Markup): string {
  return markup`<script type="text/plain" data-view="${id}">${content}</script>\n`.source;
}

/** One file, with nothing outside it. */
export function* htmlReport(report: Report): Generator<string> {
  const { tests, root } = report;
  const [ids, steps] = [testIds(tests), stepsByTime(report)];
  yield head(report, steps.length > 0).source;
  for (const [index, test] of tests.entries()) {
    const tags = tagsOf(test);
    if (test.file !== tests[index - 1]?.file) yield markup`<section><h2>${inert(test.file)}</h2><ul>`.source;
    const badge = tags.includes("changed") && markup`<span class="badge changed">changed</span>`;
    yield markup`<li data-tags="${tags.join(" ")}" data-line="${test.line}">${statusIcon(statusOf(test))}<a href="#${ids.get(test)}">${testTitle(test)}</a>${badge}<time>${duration(test.durationMs)}</time></li>\n`
      .source;
    if (test.file !== tests[index + 1]?.file) yield "</ul></section>\n";
  }
  const isEmpty = tests.length + report.errors.length === 0;
  yield `</nav>\n<main><p class="about">${isEmpty ? "No test ran a heist." : "This report needs JavaScript."}</p></main>\n`;
  if (report.errors.length > 0) yield view("errors", errorsMarkup(report));
  if (steps.length > 0) yield view("time", timeMarkup(report, steps, ids));
  for (const [test, testId] of ids) yield view(testId, testMarkup(test, { root, scaleMs: steps[0]?.ms ?? 0, testId }));
  yield `<script>${SCRIPT}</script>\n</html>\n`;
}
