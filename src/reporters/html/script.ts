import { CENTRE, MARKS } from "../model.ts";

/**
 * What the report does in the browser. The address holds all that is shown, as `#test/step?q=words&show=failed`,
 * so that links, Back and a reload all work the same way.
 */
export const SCRIPT = String.raw`
const one = (selector) => document.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const rows = all("nav li[data-tags]");
const linkOf = (row) => row.querySelector("a");
const tagged = (row, tag) => row.dataset.tags.split(" ").includes(tag);
const views = new Map(all("[data-view]").map((view) => [view.dataset.view, view]));
const marks = Object.entries(${JSON.stringify(MARKS)});
const UNSIGNED = ["none", "gap", "neighbour"];

function treeItem(line) {
  const item = document.createElement("li");
  const text = line.slice(1).trimStart();
  const [mark, sign] = marks.find(([, sign]) => sign === line[0]);
  item.className = mark;
  item.classList.toggle("centre", line.endsWith(${JSON.stringify(CENTRE)}));
  item.style.setProperty("--d", line.length - text.length - 1);
  if (!UNSIGNED.includes(mark)) item.append(Object.assign(document.createElement("b"), { textContent: sign }), " ");
  item.append(text.trimEnd());
  return item;
}

function centreTrees(step) {
  for (const tree of all(":scope > .body .tree", step)) {
    const item = tree.querySelector(".centre");
    if (item) tree.scrollTop = item.offsetTop - (tree.clientHeight - item.offsetHeight) / 2;
  }
}
one("main").addEventListener("toggle", ({ target }) => target.open && [target, ...all("[open]", target)].forEach(centreTrees), true);

function readAddress() {
  const [, view, step, query] = /^#?([^/?]*)\/?([^?]*)(.*)/.exec(location.hash);
  const params = new URLSearchParams(query);
  return { view, step, q: params.get("q") ?? "", show: params.get("show") ?? "all" };
}

function addressOf({ view, step, q, show }) {
  const query = String(new URLSearchParams({ ...(q && { q }), ...(show !== "all" && { show }) }));
  return "#" + view + (step ? "/" + step : "") + (query && "?" + query);
}

function firstView() {
  const row = ["failed", "changed", "flaky", "all"].map((tag) => rows.find((row) => tagged(row, tag))).find(Boolean);
  return views.has("errors") && !(row && tagged(row, "failed")) ? "errors" : row && linkOf(row).hash.slice(1);
}

let shownView;
function showView(id, stepId) {
  const main = one("main");
  if (id !== shownView) {
    shownView = id;
    one("[aria-current]")?.removeAttribute("aria-current");
    const link = all("nav a").find(({ hash }) => hash === "#" + id);
    link?.setAttribute("aria-current", "page");
    link?.scrollIntoView({ block: "nearest" });
    if (link) main.innerHTML = views.get(id).textContent;
    else main.innerHTML = '<h2 tabindex="-1">Not in this report</h2><p class="about">The test that this link names did not run, or ran no heist.</p>';
    for (const tree of all(".tree")) tree.replaceChildren(...tree.textContent.split("\n").filter(Boolean).map(treeItem));
    main.scrollTop = 0;
  }
  const step = all("[data-step]").find(({ dataset }) => dataset.step === stepId);
  for (let details = step; details; details = details.parentElement.closest("details")) details.open = true;
  step?.scrollIntoView();
  return step?.firstChild ?? one("main h2");
}

// A name pasted from a runner comes with separators, a number, a line and column, tags and a duration.
function searchTerms(text) {
  const line = /:(\d+)(?::\d+)?(?= |$)/.exec(text.match(/\S+\.[cm]?[jt]sx?:\S+/)?.[0] ?? "")?.[1];
  const isPasted = / [›>] /.test(text);
  const name = isPasted
    ? text.replace(/^\s*([^\p{L}\d\s]\s+)?(FAIL|\d+\)?)?\s/u, "").replace(/ @\S+|\(retry #\d+\)|\(?[\d.]+m?s\)?[\s─]*$/g, " ")
    : text;
  const words = name.replace(/(\.[cm]?[jt]sx?):[\d:]+/, "$1").toLowerCase().split(/\s+/).filter((word) => !/^[›>─]*$/.test(word));
  // The report names projects only when the run has several.
  const hasProjects = rows.some((row) => linkOf(row).textContent.startsWith("["));
  const isProject = (word) => isPasted && /^(\[.*\]|\|.*\|)$/.test(word);
  return { line: isPasted ? undefined : line, words: words.flatMap((word) => (!isProject(word) ? word : hasProjects ? word.slice(1, -1) : [])) };
}

function filter({ q, show }) {
  const { words, line } = searchTerms(q);
  if (one("#search").value !== q) one("#search").value = q;
  for (const radio of all("[name=show]")) radio.checked = radio.value === show;
  for (const row of rows) {
    const file = row.closest("section").firstChild.textContent.toLowerCase();
    const text = file + " " + linkOf(row).textContent.toLowerCase();
    const isAtLine = !line || !row.dataset.line || row.dataset.line === line;
    row.hidden = !tagged(row, show) || !isAtLine || !words.every((word) => text.includes(word) || word.endsWith("/" + file));
  }
  for (const group of all("nav section")) group.hidden = !group.querySelector("li:not([hidden])");
  const count = q || show !== "all" ? "Showing " + rows.filter((row) => !row.hidden).length + " of " + rows.length : "";
  if (one("#count").textContent !== count) one("#count").textContent = count;
}

/** On a narrow screen, the list of tests takes the place of the details. */
function showList(shown) {
  one("#list").setAttribute("aria-expanded", shown);
  document.body.classList.toggle("listing", shown);
}

function followAddress() {
  const address = readAddress();
  filter(address);
  const view = address.view || firstView();
  return view && showView(view, address.step);
}
addEventListener("popstate", () => {
  showList(Boolean(history.state?.listing));
  followAddress();
});
followAddress();

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const listing = document.body.classList.contains("listing");
  showList(false);
  if (link.id === "skip") return one("main h2")?.focus();
  const [view, step] = link.hash.slice(1).split("/");
  history.replaceState({ listing }, "");
  history.pushState(null, "", addressOf({ ...readAddress(), view, step }));
  followAddress().focus();
});

one("#list").addEventListener("click", () => {
  showList(!document.body.classList.contains("listing"));
  one("[aria-current]")?.scrollIntoView({ block: "center" });
});

one("nav").addEventListener("input", () => {
  const address = { ...readAddress(), q: one("#search").value, show: one("[name=show]:checked")?.value ?? "all" };
  history.replaceState(history.state, "", addressOf(address));
  filter(address);
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const inList = event.target.closest("nav li");
  const shown = (inList && !inList.dataset.tags ? all("nav li") : rows).filter((row) => !row.hidden).map(linkOf);
  const place = shown.indexOf(event.target);
  let next;
  if (event.key === "Escape" && event.target.closest("main")) {
    showList(true);
    next = one("[aria-current]");
  } else if (event.key === "ArrowDown" && (place >= 0 || event.target.id === "search")) next = shown[place + 1];
  else if (event.key === "ArrowUp" && place >= 0) next = shown[place - 1] ?? one("#search");
  if (!next) return;
  event.preventDefault();
  next.focus();
});

// A sandboxed page, as some CI systems serve reports, has no storage. The theme then lasts until a reload.
const THEME = "button-heist-theme";
let chosenTheme;
try {
  chosenTheme = localStorage.getItem(THEME);
} catch {}
const system = matchMedia("(prefers-color-scheme: dark)");
function applyTheme() {
  const theme = chosenTheme ?? (system.matches ? "dark" : "light");
  one("#theme").setAttribute("aria-pressed", theme === "dark");
  document.documentElement.style.colorScheme = theme;
}
system.addEventListener("change", applyTheme);
one("#theme").addEventListener("click", () => {
  chosenTheme = one("#theme").getAttribute("aria-pressed") === "true" ? "light" : "dark";
  applyTheme();
  try {
    localStorage.setItem(THEME, chosenTheme);
  } catch {}
});
applyTheme();
`;
