import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseHeist } from "../../src/dsl/index.ts";
import { refusalCodes } from "../../src/plan/error.ts";
import { builderNames } from "../../src/plan/names.ts";

const page = (name) => readFileSync(new URL(`../../docs/reference/${name}.md`, import.meta.url), "utf8");

test("every function of the language is in its page", () => {
  expect(builderNames.filter((name) => !page("language").includes(`\`${name}(`))).toEqual([]);
});

test("every refusal code is in the page on plans", () => {
  expect(refusalCodes.filter((code) => !page("plans").includes(`| \`${code}\` |`))).toEqual([]);
});

test("the example of source text parses", () => {
  const [, source] = /```js\n(.*?)```/s.exec(page("language"));
  expect(parseHeist(source).name).toBe("shop");
});
