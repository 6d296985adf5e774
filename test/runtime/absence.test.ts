// An absence must be about something. What is behind an overlay is left to model.test.ts.
import { expect, test } from "vitest";
import { parseHeist } from "../../src/api/browser.ts";
import { scripted } from "./scripted.ts";

const go = { id: 1, role: "button", label: "Go", actions: ["activate"] };
const text = (id, label) => ({ id, label });
const list = (...children) => ({ id: 5, role: "list", label: "Comments", children });
const frame = { id: 9, role: "iframe", label: "Payment", unreadable: true };

async function run(source, ...trees) {
  const [first, ...later] = trees.map((nodes) => ({ tree: [go, ...nodes] }));
  return scripted(first, () => later).heist(parseHeist(source));
}
const verdictOf = ({ failure, status }) => failure?.kind ?? status;
const after = (predicates) => `activate(label("Go")).expect(${predicates})`;
const spam = `within(label("Comments"), label("Spam"))`;

test.each([
  `missing(${spam})`,
  `count(${spam}, 0)`,
  `listed(${spam}, [])`,
  `never(appeared(${spam}))`,
  `inOrder(appeared(label("Done")), missing(${spam}))`,
  `appeared(label("Done")), missing(${spam})`,
])("%s needs its scope to match at some moment", async (predicates) => {
  const done = text(2, "Done");
  const verdicts = await Promise.all([
    run(after(predicates), [], [done]),
    run(after(predicates), [list()], [done]),
    run(after(predicates), [], [list()], [done]),
    run(after(predicates), [], [done, list()]),
  ]);
  expect(verdicts.map(verdictOf)).toEqual(["expectationUnmet", "passed", "passed", "passed"]);
  expect(verdicts[0].failure.message).toContain('The scope label("Comments") matched nothing');
});

test("a misspelt scope is respelled only if the absence then holds", async () => {
  const source = `waitFor(missing(within(label("Coments"), label("Spam"))))`;
  expect((await run(source, [list()])).failure.suggestion).toBe(`missing(${spam})`);
  expect((await run(source, [list(text(6, "Spam"))])).failure).toMatchObject({ kind: "timedOut" });
  expect((await run(source, [list(text(6, "Spam"))])).failure.suggestion).toBeUndefined();
});

test("a branch isn't taken on an absence that is about nothing", async () => {
  const source = `when(missing(${spam}), fail("taken")).else(warn("not taken"))`;
  const [step] = (await run(source, [])).steps;
  expect([step.steps[0].warnings, step.warnings]).toEqual([
    ["not taken"],
    [`The scope label("Comments") matched nothing, so the absence within it didn't hold.`],
  ]);
  expect((await run(source, [list()])).failure.message).toBe("taken");
  expect(verdictOf(await run(`when(missing(label("Declined")), warn("taken"))`, [frame]))).toBe("unsupported");
});

test.each([
  [`missing(label("Declined"))`, "unsupported"],
  [`appeared(label("Done")), missing(label("Declined"))`, "unsupported"],
  [`appeared(label("Done")), never(notification("Declined"))`, "unsupported"],
  [`appeared(label("Done")), never(screenChanged())`, "passed"],
  [`missing(within(label("Comments"), label("Declined")))`, "passed"],
  [`missing(label("Old"))`, "passed"],
])("beside a frame that can't be read, %s is %s", async (predicates, verdict) => {
  const receipt = await run(after(predicates), [frame, list(), text(3, "Old")], [frame, list(), text(2, "Done")]);
  expect(verdictOf(receipt)).toBe(verdict);
});

test("a failure says whether a row behind a dialog is still there", async () => {
  const dialog = { id: 7, role: "dialog", label: "Error" };
  const messageOf = async (predicate, behind) => {
    const app = scripted({ tree: [go, text(2, "Row")] }, () => [
      { tree: [go, ...behind, dialog], overlay: { layers: [7], exposed: [7] } },
    ]);
    return (await app.heist(parseHeist(after(predicate)))).failure.message;
  };
  const stays = '"Row" text is still there, behind "Error" dialog.';
  expect(await messageOf(`missing(label("Row"))`, [text(2, "Row")])).toBe(stays);
  expect(await messageOf(`disappeared(label("Row"))`, [text(2, "Row")])).toBe(stays);
  expect(await messageOf(`disappeared(label("Row"))`, [])).toContain('was removed behind "Error" dialog');
});
