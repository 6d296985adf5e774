import { PlanError } from "../../src/dsl/index.ts";

/** The `PlanError` that `work` throws. Anything else, or nothing, fails the test. */
export function refusal(work: () => unknown): PlanError {
  try {
    work();
  } catch (error) {
    if (error instanceof PlanError) return error;
    throw error;
  }
  throw new Error("Nothing was refused.");
}
