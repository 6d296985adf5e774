import { basename, dirname, resolve } from "node:path";
import type { TestInfo } from "@playwright/test";
import { readIfExists, writeWhole } from "../files.ts";
import type { ReceiptStore } from "../receipt-file.ts";
import type { ScreenRules } from "../screen-matchers.ts";

/** Before Playwright 1.64, the mode now called `default` (write the file, and fail the test) was called `missing`. */
function modeOf({ config }: TestInfo): TestInfo["config"]["updateSnapshots"] {
  return config.updateSnapshots === "missing" && Number(config.version.split(".")[1]) < 64
    ? "default"
    : config.updateSnapshots;
}

/** Playwright's rules for snapshots, on stored screenshots. Its HTML report shows attachments with these names as an image diff. */
export function screenRulesOf(info: TestInfo): ScreenRules {
  const mode = modeOf(info);
  return {
    update: mode === "default" ? (process.env.CI ? "none" : "missing") : mode,
    passesWhenNew: mode !== "default",
    outputPath: (name) => info.outputPath(name),
    async attach({ path: expected, actualPath: actual, diffPath: diff }) {
      if (!diff) return;
      for (const [side, path] of Object.entries({ expected, actual, diff })) {
        await info.attach(basename(diff).replace(".diff.", `-${side}.`), { path, contentType: "image/png" });
      }
    },
  };
}

/** Playwright's rules for snapshots, on files under `__receipts__/`. */
export function storeOf(info: TestInfo): ReceiptStore {
  // `info.file` is where `test()` was called, which may be a helper that several files share.
  const [fromRoot = "", ...titles] = info.titlePath;
  const file = resolve(info.config.rootDir, fromRoot);
  const locate = (path: string): string => resolve(dirname(file), path);
  const mode = modeOf(info);
  return {
    test: { file, titles, project: info.project.name },
    updateCommand: "playwright test --update-snapshots",
    ignored: info.project.ignoreSnapshots,
    read: (path) => readIfExists(locate(path)),
    offer(path, text, kept) {
      if (kept === text) return { pass: true, written: false };
      const pass = mode === "all" || mode === "changed" || (mode === "missing" && kept === undefined);
      // No new file is written in CI, since the next shard or run on that machine would pass on a file that nobody reviewed.
      const written = pass || (mode === "default" && kept === undefined && !process.env.CI);
      if (written) writeWhole(locate(path), text);
      return { pass, written };
    },
  };
}
