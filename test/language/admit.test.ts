import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { toBindings } from "../../src/dsl/compile.ts";
import {
  activate,
  container,
  heist,
  label,
  param,
  parseHeist,
  printHeist,
  role,
  secret,
  targetParam,
  typeText,
} from "../../src/dsl/index.ts";
import { admit } from "../../src/plan/admit.ts";
import { bindCommand } from "../../src/plan/bind.ts";
import { printCommand } from "../../src/plan/print.ts";
import { refusal } from "./refusal.ts";

const file = new URL("../../../shared/cases/plan-v3.json", import.meta.url);
const cases = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).cases : [];

describe("the version 3 cases", () => {
  if (cases.length === 0) test.skip("../shared/cases/plan-v3.json is absent", () => {});

  test.each(cases.filter((each) => each.admissible))("$id is admitted, and survives source", ({ id, plan }) => {
    const admitted = admit(plan);
    if (id === "ok-noncanonical-defaults") expect(admitted).not.toEqual(plan);
    else expect(admitted).toStrictEqual(plan);
    expect(parseHeist(printHeist(plan))).toStrictEqual(admitted);
  });

  test.each(cases.filter((each) => !each.admissible))("$id is refused", ({ plan }) => {
    expect(refusal(() => admit(plan))).toMatchObject({
      path: expect.stringMatching(/^\$/),
      hint: expect.stringMatching(/\w/),
    });
  });
});

const warn = { type: "warn", warn: { message: "hi" } };
const press = (target) => ({ type: "action", action: { command: { type: "activate", payload: { target } } } });
const named = (text) => ({ checks: [{ kind: "label", match: { mode: "exact", value: text } }] });
const planOf = (...body) => ({ version: 3, body });
const nest = (times, wrap, start) => Array.from({ length: times }).reduce(wrap, start);

test("an extension needs its mark, and a needless mark is dropped", () => {
  const plan = planOf(press({ checks: [{ kind: "role", value: "button" }] }));
  expect(refusal(() => admit(plan))).toMatchObject({ code: "extension_required", path: "$.body[0].action" });
  expect(admit({ ...plan, extensions: 1 }).extensions).toBe(1);
  expect(admit({ ...planOf(warn), extensions: 1 })).toStrictEqual(planOf(warn));
});

test("the input is neither frozen nor kept", () => {
  const input = planOf(press(named("Save")));
  const plan = admit(input);
  input.body[0].action.command.payload.target.checks[0].match.value = "";
  expect(plan).toEqual(planOf(press(named("Save"))));
  expect(refusal(() => admit(input)).code).toBe("empty_text");
});

const cycle = planOf();
cycle.body.push({ type: "heist", heist: cycle });

/** Each definition calls the one before it, `times` times. */
function chain(length, times, argument) {
  const call = (index, target) => ({
    type: "invoke",
    invoke: { path: `N.d${index}`, argument: { type: "accessibility_target", target } },
  });
  const definitions = Array.from({ length }, (_, index) => ({
    ...planOf(...(index === 0 ? [press({ ref: "t" })] : Array(times).fill(call(index - 1, argument)))),
    name: `d${index}`,
    parameter: { type: "accessibility_target", name: "t" },
  }));
  return {
    ...planOf(call(length - 1, named("a"))),
    extensions: 1,
    definitions: [{ ...planOf(), name: "N", definitions }],
  };
}

test.each([
  ["null", null, "invalid_shape"],
  ["text", "{}", "invalid_shape"],
  ["a cycle", cycle, "too_deep"],
  ["a deep target", planOf(press(nest(100_000, (target) => ({ within: named("a"), target }), named("a")))), "too_deep"],
  ["many steps", planOf(...Array(501).fill(warn)), "too_many_steps"],
  ["many checks", planOf(press({ checks: Array(100_000).fill(named("a").checks[0]) })), "too_large"],
  ["a long text", planOf(press(named("é".repeat(2049)))), "too_large"],
  ["much text", planOf(...Array(17).fill(press(named("a".repeat(4096))))), "too_large"],
  ["many definitions", { ...planOf(warn), definitions: Array(251).fill(planOf()) }, "too_many_definitions"],
  ["calls that double", chain(14, 2, { ref: "t" }), "too_many_steps"],
  [
    "a target that grows at every call",
    chain(12, 1, { checks: Array(9).fill({ kind: "having", target: { ref: "t" } }) }),
    "too_large",
  ],
  [
    "a __proto__ key",
    JSON.parse(`{"version":3,"body":[${JSON.stringify(warn)}],"__proto__":{"name":"x"}}`),
    "unknown_key",
  ],
])("%s is refused", (_, input, code) => {
  expect(refusal(() => admit(input)).code).toBe(code);
});

test("what is just within the limits is admitted", () => {
  expect(admit(planOf(...Array(500).fill(warn))).body).toHaveLength(500);
  expect(admit(planOf(...Array(16).fill(press(named("é".repeat(2048)))))).body).toHaveLength(16);
});

describe("arguments", () => {
  const plan = heist("fill", param("text"), targetParam("field"), (text, field) => [typeText(text, { into: field })]);

  test("fill in the refs", () => {
    const bindings = toBindings(plan, { text: secret("hunter2"), field: label("Password") });
    expect(bindings).toEqual({ texts: { text: { secret: "hunter2" } }, targets: { field: named("Password") } });
    const command = bindCommand(plan.body[0].action.command, bindings);
    expect(printCommand(command)).toBe('typeText(secret("••••"), { into: label("Password") })');
  });

  test.each([
    [{ text: "a" }, "invalid_argument", '"field" is missing'],
    [{ txet: "a", field: label("A") }, "invalid_argument", 'Did you mean "text"?'],
    [{ text: 1, field: label("A") }, "invalid_argument", "must be text"],
    [{ text: label("A"), field: label("A") }, "invalid_argument", "must be text"],
    [{ text: "a", field: "A" }, "invalid_argument", "must be a target"],
    [{ text: "", field: label("A") }, "empty_text", 'through "text"'],
    [{ text: "a", field: label("") }, "empty_text", "a check"],
    [{ text: "a", field: container(role("row")) }, "container_target", "needs an element"],
  ])("%# is refused", (args, code, words) => {
    expect(refusal(() => toBindings(plan, args))).toMatchObject({ code, message: expect.stringContaining(words) });
  });

  test("a name that objects inherit is not an argument", () => {
    const odd = heist("odd", param("constructor"), (text) => activate(label(text)));
    expect(refusal(() => toBindings(odd, {})).reason).toContain("is missing");
  });
});
