// The tables of failure kinds and refusal codes, from the comments on their definitions.
import { readFileSync } from "node:fs";
import { refusalCodes } from "../../src/plan/error.ts";
import { failureKinds } from "../../src/runtime/receipt.ts";
import { code, table } from "./markdown.ts";

/** Pairs each name with the one-line doc comment that stands above it in a source file. */
function withComments(names: readonly string[], path: string): string[][] {
  const source = readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  return names.map((name) => {
    const comment = new RegExp(String.raw`/\*\* (.*) \*/\s+"${name}",`).exec(source)?.[1];
    if (!comment) throw new Error(`"${name}" in ${path} needs a one-line doc comment, which the manual prints.`);
    return [code(name), comment];
  });
}

export const errorTables = {
  failures: table(["Kind", "Meaning"], withComments(failureKinds, "src/runtime/receipt.ts")),
  refusals: table(["Code", "Cause"], withComments(refusalCodes, "src/plan/error.ts")),
};
