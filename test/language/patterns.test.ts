import fc from "fast-check";
import { expect, test } from "vitest";
import { exists, heist, label, parseHeist, printHeist, waitFor } from "../../src/dsl/index.ts";
import { admit } from "../../src/plan/admit.ts";
import { patternTest } from "../../src/runtime/pattern.ts";
import { textTest } from "../../src/runtime/text.ts";
import { refusal } from "./refusal.ts";

const atoms = ["a", "b", "A", ".", "\\d", "\\w", "\\W", "\\s", "[ab]", "[^a]", "😀", "\\/", "\\u017f", "(?:)"];
const { pattern } = fc.letrec((tie) => ({
  pattern: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...atoms, "^", "$", "\\b", "\\B"),
    fc.array(tie("pattern"), { minLength: 2, maxLength: 3 }).map((parts) => parts.join("")),
    fc.tuple(tie("pattern"), tie("pattern")).map(([one, other]) => `(${one}|${other})`),
    fc
      .tuple(tie("pattern"), fc.constantFrom("*", "+", "?", "*?", "{2}", "{0,2}", "{2,}"))
      .map(([inner, times]) => `(?:${inner})${times}`),
    fc.tuple(fc.constantFrom("=", "!", "<=", "<!"), tie("pattern")).map(([kind, inner]) => `(?${kind}${inner})`),
  ),
}));
const texts = fc.array(fc.constantFrom("a", "b", "A", "1", " ", "/", "s", "😀"), { maxLength: 6 });

test("a pattern gives the answers that JavaScript's own engine gives", () => {
  fc.assert(
    fc.property(pattern, fc.constantFrom("", "i", "u", "iu"), fc.array(texts), (source, flags, samples) => {
      const [ours, theirs] = [patternTest(source, flags), new RegExp(source, `${flags}y`)];
      for (const text of samples.map((characters) => characters.join(""))) {
        // V8 also tries an empty match inside a surrogate pair, which the standard doesn't, so each start is tried here.
        const starts = [
          0,
          ...Array.from(text.matchAll(flags.includes("u") ? /./gu : /./g), (m) => m.index + m[0].length),
        ];
        expect(ours(text), text).toBe(starts.some((start) => ((theirs.lastIndex = start), theirs.test(text))));
      }
    }),
    { seed: 18, numRuns: 1500 },
  );
});

test.each(["^(a+)+$", "(a|a)*b", "^(.*a){20}$", "(?=(a*)*b)", "a*a*a*a*a*a*b"])("/%s/ can't hang a run", (source) => {
  expect(patternTest(source, "")(`${"a".repeat(3000)}!`)).toBe(false);
});

test.each([
  [/^Order \d+$/, " Order \n\u00a0 12 ", true],
  [/^order/, "Order", false],
  [/^order/i, "Order", true],
  [/it's/, "it’s", false],
  [/^$/, undefined, true],
])("%s on %j is %s", (regexp, text, want) => {
  expect(textTest(label(regexp).check.match)(text)).toBe(want);
});

test("a global pattern keeps no state between texts", () => {
  const matches = textTest(label(/a/g).check.match);
  expect([matches("a"), matches("a")]).toEqual([true, true]);
});

test.each([
  [String.raw`/(a)\1/`, "backreference"],
  ["/(a{100}){100}/", "more than 1000 parts"],
  ["/(?:){999999999}/", "more than 1000 parts"],
  ["/a/y", "flag y"],
])("%s is refused", (source, words) => {
  expect(refusal(() => parseHeist(`waitFor(exists(label(${source})))`)).message).toContain(words);
});

test("a pattern from JSON prints as source that can do nothing else", () => {
  const match = { mode: "pattern", source: "a/\n\u202e[/]", flags: "" };
  const json = JSON.parse(JSON.stringify(heist("a", waitFor(exists(label(/a/))))));
  json.body[0].wait.predicate.target.checks[0].match = match;
  expect(printHeist(json)).toContain(String.raw`label(/a\/\u000a\u202e[\/]/)`);
  expect(parseHeist(printHeist(json))).toEqual(admit(json));
  match.source = "(";
  expect(refusal(() => admit(json)).reason).toContain("not a regular expression");
});
