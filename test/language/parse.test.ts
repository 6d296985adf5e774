import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  activate,
  define,
  forEach,
  heist,
  label,
  lintHeist,
  param,
  parseHeist,
  printHeist,
} from "../../src/dsl/index.ts";
import { parsePredicate, parseTarget } from "../../src/dsl/parse.ts";
import { printPredicate, printTarget } from "../../src/plan/print.ts";
import { siteOf } from "../../src/plan/sites.ts";
import { refusal } from "./refusal.ts";

const cases = ["field", "kits"].flatMap((folder) =>
  JSON.parse(readFileSync(new URL(`../cases/${folder}/cases.json`, import.meta.url), "utf8")),
);

test.each(cases)("the source of $id prints as it was typed", ({ source }) => {
  expect(printHeist(parseHeist(source)).trim()).toBe(source.trim());
});

const source = `// Adds things.
const add = define('Cart.add', param(\`item\`), (item) => { return activate(label(item)) })
const done = label("Done");
heist("shop", [
  forEach(["Milk"], food => add(food)),
  activate(done),
])`;

test("source gives what the builders give", () => {
  const add = define("Cart.add", param("item"), (item) => activate(label(item)));
  expect(parseHeist(source)).toStrictEqual(
    heist("shop", [forEach(["Milk"], (food) => add(food)), activate(label("Done"))]),
  );
});

test("CRLF and a byte order mark change nothing, not even positions", () => {
  const plan = parseHeist(`\ufeff${source.replaceAll("\n", "\r\n")}`, { file: "shop.txt" });
  expect(plan).toStrictEqual(parseHeist(source));
  expect(siteOf(plan.body[1]).stack).toBe("Error\n    at shop.txt:6:3");
  expect(lintHeist(plan).map(({ line }) => line)).toEqual([2, 6]);
  expect(refusal(() => parseHeist("\ufeffnope()")).column).toBe(1);
});

test("a target or predicate can be parsed alone", () => {
  expect(printTarget(parseTarget('label("A").ordinal(1)'))).toBe('label("A").ordinal(1)');
  expect(printPredicate(parsePredicate("screenChanged();"))).toBe("screenChanged()");
  expect(refusal(() => parseTarget('label("A"); label("B")')).column).toBe(13);
});

test.each([
  ['dismiss();\n  activte(label("A"))', 2, 3, 'Did you mean "activate"?'],
  ['activate(label("A")).expct(screenChanged())', 1, 22, 'Did you mean "expect"?'],
  ['activate(role("buton"))', 1, 10, 'Did you mean "button"?'],
  ['activate("A")', 1, 1, "Say which property"],
  ["activate(label(Save))", 1, 16, "Text goes in quotes"],
  ['dismiss();\nactivate(label(""))', 2, 1, "isEmpty()"],
  ['dismiss();\nforEach(label("A"), (a) => activate(a), { limit: 101 })', 2, 1, "at most 100"],
  ['activate(label("A")', 1, 20, "not closed"],
  ["activate(label(“A”))", 1, 16, "straight quotes"],
  ['import { dismiss } from "button-heist";', 1, 1, "Leave out the imports"],
  ["await dismiss()", 1, 1, "Leave out await"],
  ['forEach(["a"], (a) => warn(`Row ${a}`))', 1, 28, "template string"],
  ['forEach(["a"], (a) => { typeText(a); })', 1, 23, "must return its steps"],
  ['forEach(["a"], (label) => activate(label(label)))', 1, 36, "hides the function"],
  ['dismiss().withoutExpectation("why").expect(screenChanged())', 1, 37, "can't follow this"],
  ['exists(label("A"))', 1, 1, "waitFor(predicate)"],
  ["// nothing", 1, 1, "no steps"],
])("%j is refused at its place", (text, line, column, words) => {
  const error = refusal(() => parseHeist(text));
  expect(error).toMatchObject({ line, column, message: expect.stringContaining(words) });
  expect(error.message).toContain(`line ${line}, column ${column}: `);
});

test.each([
  "globalThis.ran = true",
  'label.constructor("globalThis.ran = true")()',
  'label("A").constructor.constructor("globalThis.ran = true")()',
  'label["constructor"]("globalThis.ran = true")',
  "(() => { globalThis.ran = true })()",
  "new Function(`globalThis.ran = true`)",
  'eval("globalThis.ran = true")',
  "warn({ get a() { globalThis.ran = true } })",
  "warn({ toString() { globalThis.ran = true } })",
  'typeText("a", { __proto__: { replace: true } })',
  '({ kind: "step", node: { type: "warn", warn: { message: "a" } } })',
  'define("d", heist)()',
  'forEach(["a"], define)',
  "warn`a`",
])("%s is refused, and nothing runs", (text) => {
  expect(refusal(() => parseHeist(text)).line).toBe(1);
  expect(globalThis.ran).toBeUndefined();
});

const doubling = (first, double) =>
  `const a0 = ${first};${Array.from({ length: 60 }, (_, n) => `const a${n + 1} = ${double(`a${n}`, n)};`).join("")}`;

test.each([
  ["length", " ".repeat(2_000_000), "too_large"],
  ["tokens", ";".repeat(200_000), "too_large"],
  ["names", Array.from({ length: 5000 }, (_, n) => `const a${n} = 1;`).join(""), "too_large"],
  ["steps", "dismiss();".repeat(501), "too_many_steps"],
  ["brackets", "[".repeat(100_000), "too_deep"],
  ["operators", `${"!".repeat(100_000)}a`, "too_deep"],
  ["arrows", `${"a=>".repeat(100_000)}a`, "too_deep"],
  ["labels", Array.from({ length: 20_000 }, (_, n) => `a${n}:`).join(""), "too_deep"],
  ["else", `${"if (a) b; else ".repeat(15_000)}b`, "too_deep"],
  ["a chain", `dismiss()${".expect()".repeat(20_000)}`, "too_large"],
  ["arrays that double", `${doubling("[]", (a) => `[${a}, ${a}]`)} a60`, "too_large"],
  ["checks that double", `${doubling('label("A")', (a) => `element(${a}, ${a})`)} activate(a60)`, "too_large"],
  [
    "calls that double",
    `${doubling('define("d", dismiss())', (a, n) => `define("d${n}", [${a}(), ${a}()])`)} a60()`,
    "too_large",
  ],
])("source over the limit on %s is refused", (_, text, code) => {
  expect(refusal(() => parseHeist(text)).code).toBe(code);
});

test("long flat source is not mistaken for deep source", () => {
  expect(parseHeist('waitFor(exists(label("A"))).else([])\n'.repeat(500)).body).toHaveLength(500);
  expect(parseHeist(`when(exists(label("A")), [])${'.when(exists(label("A")), [])'.repeat(400)}`).body).toHaveLength(1);
});

test.each([
  ['Activate(.label("Pay"))', 'activate(label("Pay"))'],
  ['activate(.label("Pay"))', 'as label("Pay")'],
  ['TypeText("Milk", into: .label("Search"))', "{ into: label("],
  ["TakeScreenshot()", "as takeScreenshot()"],
  ['HeistPlan("shop") {\n  Activate(.label("Pay"))\n}', 'heist("name", [steps])'],
])("Swift source is refused with its translation: %s", (source, translation) => {
  const { message } = refusal(() => parseHeist(source));
  expect(message).toContain("Swift");
  expect(message).toContain(translation);
});

test("a Swift word in a string doesn't make other mistakes Swift", () => {
  expect(refusal(() => parseHeist(`activate(lable("Edit (.txt)"))`)).message).not.toContain("Swift");
});

test("the Swift project's limit on timeouts is refused by name", () => {
  vi.stubEnv("BUTTONHEIST_MAX_WAIT_TIMEOUT", "120");
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const timeout of [1000, 90_000]) {
    const { message } = refusal(() => parseHeist(`waitFor(exists(label("Paid")), { timeout: ${timeout} })`));
    expect(message).toContain("BUTTONHEIST_MAX_WAIT_TIMEOUT");
  }
});
