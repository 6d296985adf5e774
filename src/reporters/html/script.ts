import { MARKS } from "../model.ts";

/** What the report does in the browser: opening a test, filtering, and the theme. */
export const SCRIPT = `
const one = (selector) => document.querySelector(selector);
const rows = [...document.querySelectorAll("nav li")];
const linkOf = (row) => row.querySelector("a");
const tagged = (row, tag) => row.dataset.tags.split(" ").includes(tag);

const marks = Object.entries(${JSON.stringify(MARKS)});

function treeItem(line) {
  const item = document.createElement("li");
  const text = line.slice(1).trimStart();
  const [mark, sign] = marks.find(([, sign]) => sign === line[0]);
  item.className = mark;
  item.style.setProperty("--d", line.length - text.length - 1);
  if (mark !== "none" && mark !== "gap") item.append(Object.assign(document.createElement("b"), { textContent: sign }), " ");
  item.append(text);
  return item;
}

function open(link) {
  one("[aria-current]")?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "page");
  one("main").innerHTML = one(link.hash).textContent;
  for (const tree of document.querySelectorAll(".tree")) tree.replaceChildren(...tree.textContent.split("\\n").filter(Boolean).map(treeItem));
  one("main").scrollTop = 0;
}

function followAddress() {
  const row =
    rows.find((row) => linkOf(row).hash === location.hash) ??
    ["failed", "changed", "flaky", "all"].map((tag) => rows.find((row) => tagged(row, tag))).find(Boolean);
  if (row) open(linkOf(row));
}
addEventListener("popstate", followAddress);
followAddress();

one("nav").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", link.hash);
  open(link);
  one("main h2").focus();
});

one("nav").addEventListener("input", () => {
  const words = one("#search").value.toLowerCase().split(/\\s+/);
  const tag = one("[name=show]:checked")?.value;
  for (const row of rows) {
    const text = (row.closest("section").firstChild.textContent + " " + linkOf(row).textContent).toLowerCase();
    row.hidden = !tagged(row, tag) || !words.every((word) => text.includes(word));
  }
  for (const group of document.querySelectorAll("nav section")) group.hidden = !group.querySelector("li:not([hidden])");
  const count = "Showing " + rows.filter((row) => !row.hidden).length + " of " + rows.length;
  if (one("#count").textContent !== count) one("#count").textContent = count;
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const shown = rows.filter((row) => !row.hidden).map(linkOf);
  const place = shown.indexOf(event.target);
  let next;
  if (event.key === "Escape" && event.target.closest("main")) next = one("[aria-current]");
  else if (event.key === "ArrowDown" && (place >= 0 || event.target.id === "search")) next = shown[place + 1];
  else if (event.key === "ArrowUp" && place >= 0) next = shown[place - 1] ?? one("#search");
  if (!next) return;
  event.preventDefault();
  next.focus();
});

function setDark(dark) {
  one("#theme").setAttribute("aria-pressed", dark);
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
}
const system = matchMedia("(prefers-color-scheme: dark)");
system.addEventListener("change", () => setDark(system.matches));
one("#theme").addEventListener("click", () => setDark(one("#theme").getAttribute("aria-pressed") !== "true"));
setDark(system.matches);
`;
