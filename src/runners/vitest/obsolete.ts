// Receipt files that no test uses any more, treated as vitest treats obsolete snapshots.
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { RunnerTask, RunnerTestFile } from "vitest";
import type { Vitest } from "vitest/node";
import { inert, plural } from "../../reporters/inert.ts";
import { receiptPath } from "../receipt-path.ts";
import { allTasks, receiptTitles } from "./tasks.ts";

/** A receipt file starts with a heading and then a step. Any other file in the folder is the user's, and is left alone. */
const RECEIPT = /^\s*# .*\s+[✓✗] /;

/** How many files each test may own, by the stem of their names. */
function claimsOf(file: RunnerTestFile): [stem: string, files: number][] {
  return allTasks(file)
    .filter(({ type }) => type === "test")
    .map((test) => [
      basename(receiptPath({ file: file.filepath, titles: receiptTitles(test) }, 1), ".txt"),
      filesOf(test),
    ]);
}

/** A test that was skipped, filtered out or cut short might have used any number. */
function filesOf(test: RunnerTask): number {
  if (test.result?.state !== "pass" || ("fails" in test && test.fails)) return Infinity;
  return test.meta.buttonHeistFiles ?? 0;
}

/** `runs` are those of one test file, one for each project. */
function obsoleteFiles(file: string, runs: readonly RunnerTestFile[]): string[] {
  const folder = join(dirname(file), dirname(receiptPath({ file, titles: [] }, 1)));
  if (!existsSync(folder) || runs.some((run) => run.result?.errors?.length || run.tasks.length === 0)) return [];
  const claims = runs.flatMap((run) => claimsOf(run));
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [, stem, call = "1"] = /^([^.]+)(?:\.(\d+))?\.txt$/.exec(entry.name.normalize().toLowerCase()) ?? [];
    const isUsed = claims.some(([name, files]) => name.normalize() === stem && Number(call) <= files);
    const path = join(folder, entry.name);
    return stem && !isUsed && entry.isFile() && RECEIPT.test(readFileSync(path, "utf8")) ? path : [];
  });
}

function projectCount(vitest: Vitest, file: string): number {
  // This is the method's name in vitest 2.
  const { getProjectsByTestFile } = vitest as { getProjectsByTestFile?: Vitest["getModuleSpecifications"] };
  return (vitest.getModuleSpecifications ?? getProjectsByTestFile).call(vitest, file).length;
}

/** Projects share a test file's receipts, so a test file is checked only if it ran in every project that includes it. */
function findObsolete(vitest: Vitest, modules: readonly RunnerTestFile[]): string[] {
  // In vitest 2 this is a string, or not set.
  if (vitest.config.project?.length > 0) return [];
  const byFile = new Map<string, RunnerTestFile[]>();
  for (const module of modules) byFile.set(module.filepath, [...(byFile.get(module.filepath) ?? []), module]);
  return [...byFile].flatMap(([file, runs]) => {
    const isWhole = runs.length >= projectCount(vitest, file);
    const ranCode = runs.some((run) => !(run.meta as { typecheck?: boolean }).typecheck);
    return isWhole && ranCode ? obsoleteFiles(file, runs) : [];
  });
}

/** Lists the obsolete files, removes them under `--update`, and fails the run where snapshots may not be written, as in CI. */
export function handleObsoleteFiles(
  vitest: Vitest,
  modules: readonly RunnerTestFile[],
): { text: string; failed: boolean } {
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
