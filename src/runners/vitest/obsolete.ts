// Receipt files that no test uses any more, treated as vitest treats obsolete snapshots.
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { TestCase, TestModule, TestSuite, Vitest } from "vitest/node";
import { inert, plural } from "../../reporters/inert.ts";
import { numbered, receiptPath } from "../receipt-path.ts";

/** A receipt file starts with a heading and then a step. Any other file in the folder is the user's, and is left alone. */
const RECEIPT = /^\s*# .*\s+[✓✗] /;

/** How many files each test may own, by the stem of their names. */
function claimsOf(parent: TestModule | TestSuite, titles: readonly string[] = []): [stem: string, files: number][] {
  const seen = new Map<string, number>();
  return parent.children.array().flatMap((item) => {
    const place = seen.get(item.type + item.name) ?? 0;
    seen.set(item.type + item.name, place + 1);
    const own = [...titles, numbered(item.name, place)];
    if (item.type === "suite") return claimsOf(item, own);
    return [[basename(receiptPath({ file: item.module.moduleId, titles: own }, 1), ".txt"), filesOf(item)]];
  });
}

/** A test that was skipped, filtered out or cut short might have used any number. */
function filesOf(test: TestCase): number {
  if (test.result().state !== "passed" || test.options.fails) return Infinity;
  return (test.meta() as { buttonHeistFiles?: number }).buttonHeistFiles ?? 0;
}

/** `runs` are those of one test file, one for each project. */
function obsoleteFiles(file: string, runs: readonly TestModule[]): string[] {
  const folder = join(dirname(file), dirname(receiptPath({ file, titles: [] }, 1)));
  if (!existsSync(folder) || runs.some((run) => run.errors().length > 0 || run.children.size === 0)) return [];
  const claims = runs.flatMap((run) => claimsOf(run));
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [, stem, call = "1"] = /^([^.]+)(?:\.(\d+))?\.txt$/.exec(entry.name.normalize().toLowerCase()) ?? [];
    const isUsed = claims.some(([name, files]) => name.normalize() === stem && Number(call) <= files);
    const path = join(folder, entry.name);
    return stem && !isUsed && entry.isFile() && RECEIPT.test(readFileSync(path, "utf8")) ? path : [];
  });
}

/** Projects share a test file's receipts, so a test file is checked only if it ran in every project that includes it. */
function findObsolete(vitest: Vitest, modules: readonly TestModule[]): string[] {
  if (vitest.config.project.length > 0) return [];
  const byFile = new Map<string, TestModule[]>();
  for (const module of modules) byFile.set(module.moduleId, [...(byFile.get(module.moduleId) ?? []), module]);
  return [...byFile].flatMap(([file, runs]) => {
    const isWhole = runs.length >= vitest.getModuleSpecifications(file).length;
    const ranCode = runs.some((run) => !(run.meta() as { typecheck?: boolean }).typecheck);
    return isWhole && ranCode ? obsoleteFiles(file, runs) : [];
  });
}

/** Lists the obsolete files, removes them under `--update`, and fails the run where snapshots may not be written, as in CI. */
export function handleObsoleteFiles(vitest: Vitest, modules: readonly TestModule[]): { text: string; failed: boolean } {
  const files = findObsolete(vitest, modules).sort();
  if (files.length === 0) return { text: "", failed: false };
  const mode = vitest.snapshot.options.updateSnapshot;
  for (const file of mode === "all" ? files : []) {
    rmSync(file);
    if (readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
  }
  const count = plural(files.length, "obsolete receipt file");
  const heading = mode === "all" ? `Removed ${count}:` : `${count}, which \`vitest --update\` removes:`;
  const lines = files.map((file) => `  ${inert(relative(vitest.config.root, file))}\n`);
  return { text: `\n${heading}\n${lines.join("")}`, failed: mode === "none" };
}
