import fc from "fast-check";
import { expect, test } from "vitest";
import { LongTexts } from "../../src/protocol/long-texts.ts";

const patchOf = (text) => ({
  put: [{ id: 1, parent: 0, after: 0, role: "status", label: text, value: text }],
  announcements: [{ text, priority: "polite", node: 1 }],
});

test("a text that only grew is sent as its new end", () => {
  const agent = new LongTexts();
  const start = "word ".repeat(1000);
  agent.shorten(patchOf(start));
  expect(JSON.stringify(agent.shorten(patchOf(`${start}more`))).length).toBeLessThan(200);
});

test("the link gets back every text as it was", () => {
  const piece = fc.constantFrom("a", "\x7f", "12:", "long ".repeat(60));
  const edits = fc.array(fc.tuple(fc.constantFrom("append", "append", "replace", "remove", "reset"), piece));
  const property = fc.property(edits, (list) => {
    const [agent, link] = [new LongTexts(), new LongTexts()];
    let text = "";
    for (const [edit, part] of list) {
      text = edit === "replace" ? part : text + part;
      const patch =
        edit === "remove" ? { remove: [1] } : { ...patchOf(text), ...(edit === "reset" && { reset: true }) };
      expect(link.expand(agent.shorten(patch))).toEqual(patch);
    }
  });
  fc.assert(property, { seed: 1 });
});
