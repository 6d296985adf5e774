// Fills the generated parts of the manual's reference. A page marks one with `<!-- generated: name -->` and `<!-- end -->`.
import { readdirSync, readFileSync } from "node:fs";
import { commandReference } from "./commands.ts";
import { errorTables } from "./errors.ts";
import { languageTables } from "./language.ts";
import { limitTables } from "./limits.ts";

const FOLDER = new URL("../../docs/reference/", import.meta.url);
const MARKED = /^<!-- generated: (.*) -->\n[^]*?^<!-- end -->$/gm;

const parts: Record<string, string> = {
  ...languageTables,
  ...errorTables,
  ...limitTables,
  commands: commandReference(),
};

export interface Page {
  readonly file: URL;
  readonly stored: string;
  /** The page with its generated parts up to date. */
  readonly current: string;
}

/** Every page of the reference. It throws if a page asks for an unknown part, or if no page asks for a known one. */
export function referencePages(): Page[] {
  const unused = new Set(Object.keys(parts));
  const pages = readdirSync(FOLDER).map((name) => {
    const file = new URL(name, FOLDER);
    const stored = readFileSync(file, "utf8");
    const current = stored.replace(MARKED, (_, part: string) => {
      if (!(part in parts)) throw new Error(`${name} asks for "${part}", which nothing generates.`);
      unused.delete(part);
      return `<!-- generated: ${part} -->\n\n${parts[part]}\n\n<!-- end -->`;
    });
    return { file, stored, current };
  });
  if (unused.size > 0) throw new Error(`No page of the reference has a place for: ${[...unused].join(", ")}.`);
  return pages;
}
