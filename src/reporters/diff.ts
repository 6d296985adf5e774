import { diffArrays } from "diff/lib/diff/array.js";
import { inert } from "./inert.ts";

const STEP_LINE = /^ *[✓✗] /;
const MOST_LINES = 200;

function linesOf(text: string): string[] {
  return text === "" ? [] : text.trimEnd().split("\n");
}

/** The lines that differ, each under the steps that it belongs to. Steps that agree are left out. */
export function diffBySteps(kept: string, actual: string): string[] {
  const result: string[] = [];
  let enclosing: { readonly indent: number; readonly line: string; shown: boolean }[] = [];
  for (const part of diffArrays(linesOf(kept), linesOf(actual))) {
    const sign = part.added ? "+" : part.removed ? "-" : undefined;
    for (const line of part.value) {
      const indent = line.search(/\S|$/);
      enclosing = enclosing.filter((step) => step.indent < indent);
      if (sign) {
        for (const step of enclosing) {
          if (!step.shown) result.push(`  ${step.line}`);
          step.shown = true;
        }
        result.push(`${sign} ${line}`);
      }
      if (STEP_LINE.test(line)) enclosing.push({ indent, line, shown: sign !== undefined });
    }
  }
  const more = result.length > MOST_LINES ? [`  … ${result.length - MOST_LINES} more lines`] : [];
  return [...result.slice(0, MOST_LINES).map(inert), ...more];
}
