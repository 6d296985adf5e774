import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import * as builders from "../../src/dsl/builders.ts";
import { toPlan } from "../../src/dsl/compile.ts";
import { lintHeist, parseHeist, printHeist } from "../../src/dsl/index.ts";
import { findDefinition } from "../../src/plan/definitions.ts";
import { builderNames } from "../../src/plan/names.ts";
import { siteOf } from "../../src/plan/sites.ts";
import { refusal } from "./refusal.ts";

const { activate, appeared, container, define, dismiss, exists, focused, forEach, heist, label, missing, never } =
  builders;
const { oneFingerTap, param, press, role, screenChanged, secret, targetParam, traits, typeText, updated, value } =
  builders;
const { exclude, waitFor, warn, when, within } = builders;

const save = label("Save");
const expectationOf = (step) => toPlan(step).body[0].action.expectation;
const frozenThrough = (node) =>
  typeof node !== "object" || (Object.isFrozen(node) && Object.values(node).every(frozenThrough));

test("the printer knows every name that it must not hide", () => {
  expect(builderNames.toSorted()).toEqual(Object.keys(builders).toSorted());
});

test("a heist is frozen version 3 JSON", () => {
  const plan = heist("pay", [[activate(save).expect(screenChanged(), { timeout: 1100 })]]);
  const target = { checks: [{ kind: "label", match: { mode: "exact", value: "Save" } }] };
  const expectation = { predicate: { type: "changed", scope: "screen" }, timeout: 1.1 };
  const action = { command: { type: "activate", payload: { target } }, expectation };
  expect(plan).toStrictEqual({ version: 3, name: "pay", body: [{ type: "action", action }] });
  expect(frozenThrough(plan)).toBe(true);
  expect(toPlan(plan)).toBe(plan);
});

test("only the root is marked with extensions", () => {
  const plan = heist("outer", heist("inner", activate(role("img"))));
  expect([plan.extensions, plan.body[0].heist.extensions]).toEqual([1, undefined]);
  expect(printHeist(plan)).toContain('role("image")');
});

test("a builder can be handed to map", () => {
  expect(printHeist(["A", "B"].map(label).map(activate))).toBe('activate(label("A"));\nactivate(label("B"));\n');
});

describe(".expect", () => {
  test("leaves the action as it was, and adds to an earlier one", () => {
    const action = activate(save);
    const first = action.expect(appeared(label("A")), { timeout: 500 });
    expect(expectationOf(first.expect(missing(save)))).toEqual(
      expectationOf(action.expect(appeared(label("A")), missing(save), { timeout: 500 })),
    );
    expect(expectationOf(first).predicate.assertions).toHaveLength(1);
    expect(expectationOf(action)).toBeUndefined();
  });

  test("stays in version 3 where it can", () => {
    const typeOf = (...predicates) => expectationOf(activate(save).expect(...predicates)).predicate.type;
    expect([typeOf(exists(save)), typeOf(exists(save), appeared(save)), typeOf(exists(save), focused(save))]).toEqual([
      "exists",
      "changed",
      "all",
    ]);
  });

  test("after .until belongs to the loop", () => {
    const { repeat_until: loop } = toPlan(activate(save).until(missing(save)).expect(screenChanged())).body[0];
    expect(loop).toMatchObject({ timeout: 30, expectation: { predicate: { scope: "screen" } } });
    expect(loop.body[0].action.expectation).toBeUndefined();
  });
});

test("updated keeps the meaning of exclude", () => {
  const updateOf = (check) => expectationOf(activate(save).expect(updated(save, check))).predicate.assertions[0];
  expect(updateOf(exclude(traits("selected")))).toMatchObject({
    property: "traits",
    after: { include: [], exclude: ["selected"] },
  });
  expect(updateOf(exclude(traits("selected", "link"))).property).toBe("checks");
  expect(updateOf(exclude(value("0"))).property).toBe("checks");
});

describe("definitions", () => {
  const close = define("close", () => dismiss());
  const fill = define("Form.fill", param("text"), targetParam("field"), (text, field) => [
    typeText(text, { into: field }),
    close(),
  ]);
  const send = define("send", () => [fill("hi", save), close()]);

  test("are gathered where their callers find them", () => {
    const plan = heist("main", [send(), close()]);
    const gathered = findDefinition(plan, plan, "send");
    expect(plan.definitions.map(({ name }) => name)).toEqual(["send", "Form", "close"]);
    expect(findDefinition(plan, gathered, "close").body[0].action.command.type).toBe("dismiss");
    expect(findDefinition(plan, gathered, "Form.fill").parameters).toHaveLength(2);
  });

  test("print once each, as they were written", () => {
    expect(printHeist(heist("main", [send().expect(screenChanged()), close()])))
      .toBe(`const close = define("close", () => [
  dismiss(),
]);

const fill = define("Form.fill", param("text"), targetParam("field"), (text, field) => [
  typeText(text, { into: field }),
  close(),
]);

const send = define("send", () => [
  fill("hi", label("Save")),
  close(),
]);

heist("main", [
  send().expect(screenChanged()),
  close(),
]);
`);
  });

  test("of one name must be the same", () => {
    const make = (text) => define("note", () => warn(text));
    expect(toPlan([make("a")(), make("a")()]).definitions).toHaveLength(1);
    expect(refusal(() => toPlan([make("a")(), make("b")()])).code).toBe("duplicate_name");
  });

  test("can't be taken over by a caller's own", () => {
    const far = define("A.b", () => warn("far"));
    const near = define("A", () => define("b", () => warn("near"))());
    expect(refusal(() => toPlan(define("caller", () => [near(), far()])())).code).toBe("duplicate_name");
  });

  test("may use a word that Swift reserves, as an extension", () => {
    expect(toPlan(define("Menu.open", () => dismiss())()).extensions).toBe(1);
  });

  test("a loop variable never hides a parameter", () => {
    const plan = heist("main", param("item"), (outer) =>
      forEach(["a"], (item) => typeText(outer, { into: label(item) })),
    );
    expect(printHeist(plan)).toContain("typeText(item, { into: label(item2) })");
  });

  test("an outer parameter is not mistaken for an inner one of its name", () => {
    const build = () => define("outer", param("x"), (x) => define("inner", param("x"), () => typeText(x))("b"));
    expect(refusal(build).code).toBe("unresolved_ref");
    const inner = (target) => define("inner", param("x"), () => activate(target))("b");
    expect(refusal(() => define("outer", param("x"), (x) => inner(label(x)))).code).toBe("unresolved_ref");
  });
});

test.each([
  [() => activate("Save"), 'label("Save")'],
  [() => activate(save, label("B")), "element(check, check)"],
  [() => activate(save).expect(save), "exists(target)"],
  [() => activate(save).expect(), "takes a predicate"],
  [() => activate(save).expect({ timeout: 5 }), "takes a predicate"],
  [() => activate(save).expect(exists(save), 500), "{ timeout: 2000 }"],
  [() => activate(save).expect(exists(save), { timeot: 5 }), 'Did you mean "timeout"?'],
  [() => activate(save).expect(exists(save), { timeout: 60_001 }), "at most 60000 ms"],
  [() => waitFor(exists(save), { timeout: Number.NaN }), "above 0"],
  [() => waitFor(exists(save), exists(save)), "allOf"],
  [() => waitFor(exists(save), undefined, exists(save)), "too many"],
  [() => toPlan(waitFor(never(exists(save), { for: 2000 }), { timeout: 1000 })), "times out after 1 s"],
  [() => exists(save, label("B")), "too many"],
  [() => role("buton"), 'Did you mean "button"?'],
  [() => role("button", { name: "Save" }), 'element(role("button"), label("Save"))'],
  [() => traits("disabled"), 'Did you mean "notEnabled"?'],
  [() => builders.actions("activte"), 'Did you mean "activate"?'],
  [() => typeText(/Save/), "A pattern stands by itself in a check"],
  [() => toPlan(press("Ctrl+K")), 'Did you mean "Control"?'],
  [() => toPlan(press("enter")), 'Did you mean "Enter"?'],
  [() => toPlan(activate(within(save, container(role("row"))))), "ends in a container"],
  [() => when(appeared(save), []), "state predicate"],
  [() => heist("checks out", dismiss()), 'Try "checksOut"'],
  [() => heist("main", dismiss(), dismiss()), "in an array"],
  [() => heist("main", [exists(save)]), "waitFor(predicate)"],
  [() => heist("main", [define("d", dismiss())]), "Call it"],
  [() => heist("main", async () => dismiss()), "async"],
  [() => heist("main", () => void dismiss()), "must return its steps"],
  [() => define("d", (item) => typeText(item)), "Declare each one first"],
  [() => define("d", param("n"), (n) => activate(label(`Row ${n}`))), "template string"],
  [() => forEach(save, (row) => warn("" + row)), "template string"],
  [() => define("d", param("n"), (n) => typeText(n))(), "it takes 1, not 0"],
])("%s explains itself", (build, words) => {
  expect(refusal(build).message).toContain(words);
});

test.each([
  'customContent(label("a"), value("b"), label("c"))',
  'customContent({ label: "a" }, value("b"))',
  'containerType("list", "tabBar")',
  "rowCount(1, 2)",
  "columnCount(1, 2)",
  'modalBoundary(true, label("a"))',
  'scrollable(true, label("a"))',
  'label("a").ordinal(0, 1)',
  'notification("a", {}, { timeout: 5 })',
  'secret("a", "b")',
  'param("a", "b")',
  'targetParam("a", "b")',
  'dismiss().withoutExpectation("a", "b")',
  'forEach(["a"], (item) => warn("a"), {}, warn("b"))',
])("%s ignores no argument", (source) => {
  expect(refusal(() => parseHeist(source)).message).toContain("an argument too many");
});

test("a secret shows nowhere", () => {
  const password = secret("hunter2");
  const step = typeText(password, { into: label("Password") });
  const errors = [
    () => `${password}`,
    () => activate(password),
    () => warn(password),
    () => toPlan(typeText(password, { into: label("") })),
  ].map(refusal);
  const shown = [
    printHeist(step),
    JSON.stringify([password, step, lintHeist(step), errors]),
    inspect([password, step, errors], { depth: 20 }),
  ];
  expect(shown.join()).not.toContain("hunter2");
  expect(refusal(() => parseHeist(printHeist(step))).code).toBe("holds_secret");
});

test("controls in text are printed as escapes", () => {
  expect(printHeist(warn("a\u001b\u007f\u009b\u202e\u2066é"))).toBe('warn("a\\u001b\\u007f\\u009b\\u202e\\u2066é");\n');
});

describe("sites", () => {
  const lineOf = (error) => /builders\.test\.ts:(\d+)/.exec(error.stack.split("\n")[1])?.[1];

  test("are the lines that called the builders", () => {
    const [action, first] = [activate(save), new Error()];
    const [inner, second] = [define("inner", () => warn("hi")), new Error()];
    const [call, third] = [inner(), new Error()];
    const plan = toPlan([action.expect(exists(save)), heist("group", call.expect(exists(save)))]);
    const { body, definitions } = plan.body[1].heist;
    const lines = [plan.body[0], definitions[0].body[0], body[0]].map((step) => lineOf(siteOf(step)));
    expect(lines).toEqual([first, second, third].map(lineOf));
    expect(new Set(lines).size).toBe(3);
  });

  test("lead a refusal to the step at fault", () => {
    const [step, here] = [activate(label("")), new Error()];
    expect(lineOf(refusal(() => heist("main", [dismiss(), step])))).toBe(lineOf(here));
  });
});

test("lint has two modes", () => {
  const steps = [
    activate(save),
    typeText("a").expect(exists(save)),
    dismiss(),
    oneFingerTap(save).expect(exists(save)),
    when(exists(save), []),
    activate(save).withoutExpectation("the next step proves it"),
    activate(save).until(missing(save)),
  ];
  const found = (mode) => lintHeist(steps, mode).map(({ severity, path }) => `${severity} ${path}`);
  const empty = "error $.body[4].conditional.cases[0].body";
  expect(found()).toEqual(["warning $.body[0].action", "warning $.body[1].action", "warning $.body[2].action", empty]);
  expect(found("strict_test")).toEqual([
    "error $.body[0].action",
    "error $.body[1].action",
    "warning $.body[2].action",
    "error $.body[3].action",
    empty,
  ]);
  expect(found("none")).toEqual([]);
});
