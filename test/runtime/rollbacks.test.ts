// Changes that the app takes back. What appeared may go again, unless it is a row of data.
import { expect, test } from "vitest";
import { parseHeist } from "../../src/api/browser.ts";
import { scripted } from "./scripted.ts";

const go = { id: 1, role: "button", label: "Go", actions: ["activate"] };
const row = (id, label, rest) => ({ id, role: "listitem", children: [{ id: id + 100, label }], ...rest });
const showing = (...rows) => ({ tree: [go, { id: 2, role: "list", children: rows }] });
const [tea, milk] = [row(3, "Tea"), row(4, "Milk")];
const APPEARED = `appeared(label(prefix("Milk")))`;

function run(predicates, first, ...later) {
  return scripted(first, () => later).heist(parseHeist(`activate(label("Go")).expect(${predicates})`));
}

test.each([[[tea]], [[]]])("a row that is added to %j and taken back has not appeared", async (rows) => {
  const { failure } = await run(APPEARED, showing(...rows), showing(...rows, milk), showing(...rows));
  expect(failure.message).toBe("Its row was added, and taken away again before the app settled.");
});

const beside = (frame, ...rows) => ({ tree: [...frame.tree, { id: 8, role: "list", children: rows }] });
const draft = {
  id: 5,
  role: "listitem",
  children: [{ id: 105, role: "textbox", label: "Name", traits: ["textEntry"] }],
};

test.each(
  Object.entries({
    "in a list that reuses its rows": [showing(tea), showing(row(3, "Milk"), row(4, "Tea")), showing(tea)],
    "while another list gains a row": [showing(tea), showing(tea, milk), beside(showing(tea), row(9, "Not saved"))],
    "in place of its draft": [{ ...showing(tea, draft), focus: 105 }, showing(tea, milk), showing(tea)],
  }),
)("a row that is added and taken back %s has not appeared", async (_, frames) => {
  const { failure } = await run(APPEARED, ...frames);
  expect(failure.message).toBe("Its row was added, and taken away again before the app settled.");
});

test("a row that should be missing, and that the background brings back, is said to have come back", async () => {
  const back = { ...showing(tea, row(5, "Milk")), cause: "background" };
  const { failure } = await run(`missing(label("Milk"))`, showing(tea, milk), showing(tea), back);
  expect(failure.message).toBe('"Milk" text went, and came back before the app settled.');
});

test.each([
  [`inOrder(${APPEARED}, disappeared(label(prefix("Milk"))))`, "passed"],
  [`${APPEARED}, missing(label(prefix("Milk")))`, "passed"],
  [`never(${APPEARED})`, "failed"],
])("%s is about the rollback itself", async (predicates, status) => {
  expect((await run(predicates, showing(tea), showing(tea, milk), showing(tea))).status).toBe(status);
});

test.each(
  Object.entries({
    "text beside the list": [{ tree: [...showing(tea).tree, { id: 9, label: "Milk" }] }, showing(tea)],
    "a toast in a live region": [
      { ...showing(tea, milk), announcements: [{ text: "Milk", priority: "polite", node: 2 }] },
      showing(tea),
    ],
    "a row that is busy": [showing(tea, row(4, "Milk", { traits: ["busy"] })), showing(tea)],
    "a row with an ellipsis": [showing(tea, row(4, "Milk…")), showing(tea)],
    "a placeholder for all the rows": [showing(milk), showing(tea)],
    "a placeholder for a row that comes": [showing(tea, milk), showing(tea, row(5, "Oat milk"))],
    "a placeholder whose list gives way to another": [
      showing(tea, milk),
      beside({ tree: [go] }, row(5, "Tea"), row(6, "Oat milk")),
    ],
    "a row that is drawn anew": [showing(tea, milk), showing(tea), showing(tea, row(5, "Milk"))],
    "a row on a page that is left": [
      showing(tea, milk),
      { ...showing(tea), place: { document: "1", route: "/next", title: "App" } },
    ],
  }),
)("%s has appeared", async (_, frames) => {
  expect((await run(APPEARED, showing(tea), ...frames)).status).toBe("passed");
});

const underDialog = ({ tree }) => ({
  tree: [...tree, { id: 8, role: "dialog", label: "It failed" }],
  overlay: { layers: [8], exposed: [8] },
});
const chosen = row(3, "Tea", { traits: ["selected"] });

test.each([
  [APPEARED, showing(tea, milk)],
  [`disappeared(label("Tea"))`, showing()],
  [`updated(role("listitem"), traits("selected"))`, showing(chosen)],
])("%s is unmet if it is undone behind a dialog", async (predicate, changed) => {
  expect((await run(predicate, showing(tea), changed, underDialog(changed))).status).toBe("passed");
  const { failure } = await run(predicate, showing(tea), changed, underDialog(showing(tea)));
  expect(failure.message).toBe('It happened, but was undone behind "It failed" dialog.');
});

test("nothing has disappeared on a new page that stays blank", async () => {
  const blank = { tree: [], place: { document: "2", route: "/", title: "App" } };
  const { failure } = await run(`disappeared(label("Tea"))`, showing(tea), blank);
  expect(failure.message).toBe("The app went to a page that is still blank.");
  expect((await run(`disappeared(label("Tea"))`, showing(tea), { tree: [] })).status).toBe("passed");
});

const screen = (label, route, document = "1") => ({
  tree: [go, { id: 9, role: "heading", level: 1, label }],
  place: { document, route, title: "App" },
});
const [signIn, home] = [screen("Sign in", "/sign-in"), screen("Home", "/")];

test.each([
  [`screenChanged()`, signIn, "failed"],
  [`screenChanged("Home")`, signIn, "failed"],
  [`screenChanged("Home")`, screen("Sign in", "/sign-in", "2"), "failed"],
  [`screenChanged()`, screen("Sign in", "/sign-in", "2"), "passed"],
  [`screenChanged("Home")`, screen("Inbox", "/inbox"), "passed"],
  [`inOrder(screenChanged("Home"), screenChanged("Sign in"))`, signIn, "passed"],
])("%s, on a screen that gives way to %j, has %s", async (predicates, last, status) => {
  expect((await run(predicates, signIn, home, last)).status).toBe(status);
});

test("a row that moves to a list with a row of the same name has changed", async () => {
  const lists = (todo, done) => ({
    tree: [
      go,
      { id: 6, role: "list", label: "To do", children: todo },
      { id: 7, role: "list", label: "Done", children: done },
    ],
  });
  const twin = row(5, "Milk");
  expect((await run(`never(elementsChanged())`, lists([milk], [twin]), lists([], [twin, milk]))).status).toBe("failed");
});
