import { createHash } from "node:crypto";
import { inert } from "../inert.ts";
import type { Report, TestReport } from "../model.ts";
import { changesOf, testTitle, totals } from "../summary.ts";
import { markup, Markup } from "./markup.ts";
import { SCRIPT } from "./script.ts";
import { duration, statusIcon } from "./step.ts";
import { STYLE } from "./style.ts";
import { testMarkup } from "./test.ts";

function tagsOf(test: TestReport): string[] {
  return ["all", test.status, ...(changesOf(test).length > 0 ? ["changed"] : [])];
}

function head(report: Report): Markup {
  // Nothing loads from elsewhere, and no script runs but ours.
  const hash = createHash("sha256").update(SCRIPT).digest("base64");
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  const tags = report.tests.flatMap(tagsOf);
  const filters = ["All", "Failed", "Changed", "Flaky", "Passed"].map((name) => {
    const tag = name.toLowerCase();
    const count = tags.filter((other) => other === tag).length;
    return (
      count > 0 &&
      markup`<label><input type="radio" name="show" value="${tag}"${tag === "all" && markup` checked`}>${name} <b>${count}</b></label>`
    );
  });
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Button Heist: ${totals(report)}</title>
<style>${new Markup(STYLE)}</style>
<header><h1>Button Heist</h1><p>${totals(report)}</p><button id="theme" type="button">Dark theme</button></header>
<nav aria-label="Tests">
<div class="filters"><input id="search" type="search" aria-label="Filter tests" placeholder="Filter tests">
<div role="radiogroup" aria-label="Show">${filters}</div><p id="count" role="status"></p></div>
`;
}

/** One file with nothing outside it. A test's markup stays as text until that test is opened. */
export function* htmlReport(report: Report): Generator<string> {
  const { tests } = report;
  yield head(report).source;
  for (const [index, test] of tests.entries()) {
    const tags = tagsOf(test);
    if (test.file !== tests[index - 1]?.file) yield markup`<section><h2>${inert(test.file)}</h2><ul>`.source;
    yield markup`<li data-tags="${tags.join(" ")}">${statusIcon(test.status)}<a href="#test-${index + 1}">${testTitle(test)}</a>${tags.includes("changed") && markup`<span class="badge changed">changed</span>`}<time>${duration(test.durationMs)}</time></li>\n`
      .source;
    if (test.file !== tests[index + 1]?.file) yield "</ul></section>\n";
  }
  yield `</nav>\n<main><p class="about">${tests.length > 0 ? "This report needs JavaScript." : "No test ran a heist."}</p></main>\n`;
  for (const [index, test] of tests.entries()) {
    yield markup`<script type="text/plain" id="test-${index + 1}">${testMarkup(test)}</script>\n`.source;
  }
  yield `<script>${SCRIPT}</script>\n</html>\n`;
}
