import { expect, test } from "vitest";
import { toBindings, toPlan } from "../../src/dsl/compile.ts";
import { heist, label, param, parseHeist, secret, targetParam, typeText } from "../../src/dsl/index.ts";

const [A, B, P, Q] = ['label("A")', 'label("B")', "{ x: 0, y: 0 }", "{ x: 1, y: 1 }"];

test.each([
  [`drag(${A}, ${B})`, `drag(${A}, { to: ${B} })`],
  [`drag(${A}, ${Q})`, `drag(${A}, { to: ${Q} })`],
  [`drag({ from: ${A}, to: ${B} })`, `drag(${A}, { to: ${B} })`],
  [`drag({ from: ${P}, to: ${Q} })`, `drag(${P}, { to: ${Q} })`],
  [`drag(${P}, ${Q})`, `drag(${P}, { to: ${Q} })`],
  [`swipe(${A}, { direction: "left" })`, `swipe(${A}, "left")`],
  [`swipe({ from: ${P}, direction: "up" })`, `swipe(${P}, "up")`],
  [`swipe({ from: ${P}, to: ${Q} })`, `swipe(${P}, { to: ${Q} })`],
  [`swipe(${P}, ${Q})`, `swipe(${P}, { to: ${Q} })`],
  [`choose(label(prefix("L")), { from: ${A} })`, `choose(prefix("L"), { from: ${A} })`],
  ['activate(traits(["button", "selected"]))', 'activate(traits("button", "selected"))'],
  ['activate(value(""))', "activate(value(isEmpty()))"],
  ['activate(customContent(value("L"), label("Size")))', 'activate(customContent("Size", "L"))'],
  ['const plan = heist("a", [dismiss()]);', 'heist("a", [dismiss()])'],
  [`const all = [${A}, ${B}]; [...[dismiss()], hover(element(...all))]`, `dismiss(); hover(element(${A}, ${B}))`],
])("%s is %s", (spelling, canonical) => {
  expect(parseHeist(spelling)).toEqual(parseHeist(canonical));
});

test.each([
  [`swipe(${A}, { direction: "left", to: ${Q} })`, 'no option "to"'],
  [`swipe("left", ${A})`, "target first"],
  [`drag({ from: ${A} })`, '"to"'],
  [`choose(role("option"), { from: ${A} })`, "takes text"],
  ['activate(customContent(label("A"), label("B")))', "one label and one value"],
  [`upload({ name: "a.txt" }, { into: ${A} })`, 'Give a path, a File, or { name: "notes.txt", buffer: "Hello" }.'],
  ['const a = heist("a", [dismiss()]), b = heist("b", [dismiss()]);', "has no steps"],
  ['forEach([..."ab"], (each) => typeText(each))', "Only an array"],
  [
    `const a0 = [1];${Array.from({ length: 60 }, (_, n) => `const a${n + 1} = [...a${n}, ...a${n}];`).join("")}`,
    "written out",
  ],
])("%# is refused", (source, words) => {
  expect(() => parseHeist(source)).toThrow(words);
});

test("arguments go by name, in order, or alone", () => {
  const two = toPlan(heist("two", param("text"), targetParam("into"), (text, into) => typeText(text, { into })));
  expect(toBindings(two, ["a", label("F")])).toEqual(toBindings(two, { text: "a", into: label("F") }));
  expect(() => toBindings(two, "a")).toThrow('"into" is missing');

  const one = toPlan(heist("one", param("text"), (text) => typeText(text)));
  expect(toBindings(one, secret("a"))).toEqual(toBindings(one, { text: secret("a") }));
  expect(() => toBindings(one, ["a", "b"])).toThrow("more arguments");
});
