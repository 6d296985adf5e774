import { relative, resolve } from "node:path";
import type { SourceLocation } from "../runtime/receipt.ts";
import { type Cause, causeOf, lineInTest } from "./cause.ts";
import type { Report } from "./model.ts";
import { formatLocation, formatRuns, testTitle } from "./summary.ts";
import { formatStepTexts } from "./text.ts";

/** GitHub cuts an annotation's message at 4,096 characters. */
const LONGEST_MESSAGE = 4000;

function encode(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}

const encodeMessage = (text: string): string => encode(text, /[%\r\n]/g);

/** As much of the text's start as fits in `room` once it is encoded, in whole lines if possible. */
function startOf(text: string, room: number): string {
  if (encodeMessage(text).length <= room) return text;
  let left = room - 4;
  const chars = Array.from(text.slice(0, room));
  const end = chars.findIndex((char) => (left -= encodeMessage(char).length) < 0);
  return `${chars
    .slice(0, end)
    .join("")
    .replace(/\n.{0,200}$/, "")}\n…`;
}

/** The failure comes first, and then as many of the steps just before it as there is room for. */
function messageOf({ run, step, others, locations }: Cause, root: string): string {
  const trace = locations.length > 1 ? [locations.map((each) => `at ${formatLocation(each, root)}`).join("\n")] : [];
  const failure = startOf(
    [...(step ? [formatStepTexts([{ ...step, steps: [] }])] : []), ...others, ...trace].join("\n\n"),
    LONGEST_MESSAGE,
  );
  const lines = run ? formatRuns([run]).split("\n") : [];
  const failedAt = step ? lines.findLastIndex((line) => line.trimStart().startsWith(`✗ ${step.title}`)) : lines.length;
  const heading = "\n\nBefore that:\n";
  let room = LONGEST_MESSAGE - encodeMessage(`${failure}${heading}…\n`).length;
  const earlier = lines.slice(0, Math.max(0, failedAt));
  const cut = earlier.findLastIndex((line) => (room -= encodeMessage(`${line}\n`).length) < 0);
  const shown = earlier.slice(cut + 1);
  return shown.length > 0 ? `${failure}${heading}${cut >= 0 ? "…\n" : ""}${shown.join("\n")}` : failure;
}

/** Workflow commands that pin each failure to its line. Paths are from `workspace`. */
export function githubAnnotations({ root, tests, errors }: Report, workspace: string): string {
  const command = (
    level: string,
    title: string,
    message: string,
    { file, line, column }: Partial<SourceLocation> = {},
  ): string => {
    const path = file && relative(workspace, resolve(root, file)).replaceAll("\\", "/");
    const properties = Object.entries({ file: path, line, col: column, title })
      .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encode(String(value), /[%\r\n:,]/g)}`))
      .join(",");
    return `::${level} ${properties}::${encodeMessage(message)}\n`;
  };
  const failures = tests
    .filter((test) => test.status !== "passed")
    .map((test) => {
      const cause = causeOf(test);
      const level = test.status === "flaky" ? "warning" : "error";
      return command(level, testTitle(test), messageOf(cause, root), lineInTest(cause, test) ?? test);
    });
  const outside = errors.map(({ message, locations }) =>
    command("error", "Outside tests", startOf(message, LONGEST_MESSAGE), locations[0]),
  );
  return [...outside, ...failures].join("");
}
