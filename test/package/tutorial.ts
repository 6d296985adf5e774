// Follows the tutorial as its reader does, by the words after each code block's language:
// `file=NAME` saves or patches that file, `sh` runs (and has to fail if it says `fails`),
// and `output` has to be among what the last commands printed.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { root } from "../support/browser.ts";
import { locked, QUIET, scratch, shell } from "./install.ts";

const READER = {
  GIT_AUTHOR_NAME: "Reader",
  GIT_AUTHOR_EMAIL: "reader@example.com",
  GIT_COMMITTER_NAME: "Reader",
  GIT_COMMITTER_EMAIL: "reader@example.com",
};

function applyDiff(text: string, diff: string): string {
  const without = (sign: string) => diff.replace(new RegExp(`^[${sign}].*\n`, "gm"), "").replace(/^./gm, "");
  const parts = text.split(without("+"));
  expect(parts, `This has to match one place:\n${diff}`).toHaveLength(2);
  return parts.join(without("-"));
}

/** Runners indent what they print, by different amounts. */
const unindented = (text: string) => text.replace(/^ +/gm, "");

/** Gives what the last commands printed. */
export async function followTutorial(tarball: string) {
  const { cwd, env, attempt } = shell(mkdtempSync(join(scratch, "tutorial-")));
  Object.assign(env, QUIET, READER);
  const blocks = readFileSync(join(root, "docs/tutorial.md"), "utf8").matchAll(/^```(\w+) ?(.*)\n([^]*?)^```/gm);
  let printed = "";

  for (const [block, language, role, text] of blocks) {
    if (role.startsWith("file=")) {
      const path = join(cwd, role.slice("file=".length));
      writeFileSync(path, language === "diff" ? applyDiff(readFileSync(path, "utf8"), text) : text);
    } else if (role === "output") {
      expect(unindented(printed)).toContain(unindented(text));
    } else {
      expect(language, `Nothing checks this block:\n${block}`).toBe("sh");
      const commands = text.replace(/path\/to\/\S+/, tarball).replace("@playwright/test", locked("@playwright/test"));
      const { code, output } = await attempt("sh", "-ec", commands);
      expect(code, `${commands}\n${output}`).toBe(role === "fails" ? 1 : 0);
      printed = output;
    }
  }
  return printed;
}
