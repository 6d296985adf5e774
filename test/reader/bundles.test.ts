import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { root } from "../support/browser.ts";

// One other character doubles the string that a page must take in, and depends on the page's encoding.
test.each(["agent.js", "injected.js"])("%s is ASCII", (name) => {
  expect(readFileSync(`${root}dist/${name}`, "utf8").match(/.{0,30}\P{ASCII}/gu)).toBeNull();
});
