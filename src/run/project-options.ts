// The options that a project sets for all its runs, in its test runner's config.
import { providedByVitest } from "../../device-agent/core/vitest-worker.ts";
import type { RunOptions } from "./options.ts";

export type ProjectOptions = Pick<RunOptions, "allowErrors" | "realTime">;

/** Asked in order. The values come from a config file, and are checked with the run's own. */
const sources: (() => ProjectOptions | undefined)[] = [providedByVitest];

/** Adds a runner's options. `current` gives those of the test under way, or undefined outside its tests. */
export function addProjectOptions(current: () => ProjectOptions | undefined): void {
  sources.unshift(current);
}

/** A run's own options win over its project's, except that two lists of allowed errors are joined. */
export function withProjectOptions(options: RunOptions): RunOptions {
  const project = sources.map((source) => source()).find(Boolean) ?? {};
  const realTime = options.realTime ?? project.realTime;
  const { allowErrors: shared = false } = project;
  if (typeof options.allowErrors === "boolean" || shared === false) return { ...options, realTime };
  return { ...options, realTime, allowErrors: shared === true || [shared, options.allowErrors ?? []].flat() };
}
