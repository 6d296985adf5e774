import { relative, resolve } from "node:path";
import type { Report } from "./model.ts";
import { causeOf, testTitle } from "./summary.ts";

function encode(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}

/** Workflow commands that pin each failure to the line of its step. Paths are from `workspace`. */
export function githubAnnotations({ root, tests }: Report, workspace: string): string {
  return tests
    .filter((test) => test.status !== "passed")
    .map((test) => {
      const { detail, run } = causeOf(test);
      const { file, line, column } = { file: test.file, line: test.line, column: undefined, ...run?.failure?.location };
      const path = relative(workspace, resolve(root, file)).replaceAll("\\", "/");
      const properties = Object.entries({ file: path, line, col: column, title: testTitle(test) })
        .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encode(String(value), /[%\r\n:,]/g)}`))
        .join(",");
      return `::${test.status === "flaky" ? "warning" : "error"} ${properties}::${encode(detail, /[%\r\n]/g)}\n`;
    })
    .join("");
}
