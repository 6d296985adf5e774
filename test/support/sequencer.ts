import { BaseSequencer, type TestSpecification } from "vitest/node";

/** The files that take longest, in that order. Most are a few lines that play a list of cases. */
const LONGEST = [
  "act/chromium",
  "trials/verdicts",
  "devices/cases-",
  "settle/browser",
  "runners/playwright",
  "runners/vitest",
  "devices/faults",
  "faults/secrets",
  "faults/limits",
  "devices/page",
  "audit/keyboard",
  "audit/surfaces",
  "verdicts/broken-apps",
  "trials/",
  "devices/renamed",
  "evidence/kits",
  "act/simulated",
  "time/races",
  "runners/",
];

function rankOf({ moduleId }: TestSpecification): number {
  const rank = LONGEST.findIndex((name) => moduleId.includes(`/test/${name}`));
  return rank < 0 ? LONGEST.length : rank;
}

/** On a fresh clone vitest orders files by their size, which would leave the longest to run last and alone. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((one, other) => rankOf(one) - rankOf(other));
  }
}
