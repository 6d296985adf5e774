import { printCommand, printExpected, printPredicate } from "../plan/print.ts";
import { everyStep, type Receipt, type StepReceipt } from "../runtime/receipt.ts";
import { failedStep } from "../runtime/reducer.ts";
import { samePlan } from "../receipts/fingerprint.ts";
import { Problem } from "../runtime/problem.ts";
import { type Repaired, repairAction } from "./action.ts";
import { Comparison, ComparedRun } from "./comparison.ts";
import { type Diagnosis, type NoRepair, noRepair } from "./diagnosis.ts";
import { repairExpectation } from "./expectation.ts";

function check(pass: Receipt, fail: Receipt): StepReceipt {
  const failed = failedStep(fail);
  if (pass.status !== "passed") {
    throw new Problem("doctor.not_a_pass", "The last pass is a run that failed.", "Check the order of the two.");
  }
  if (!failed) throw new Problem("doctor.nothing_failed", "No step of the new run failed.", "Give a failed run.");
  if (!samePlan(pass.job.plan, fail.job.plan)) {
    const next = "Give a pass of the same steps: store passes with BUTTONHEIST_RESULTS_MODE=all.";
    throw new Problem("doctor.different_plans", "The two receipts are of different heists.", next);
  }
  return failed;
}

function repair(comparison: Comparison): Repaired | NoRepair {
  const { command, predicate, failure, type } = comparison.fail.step;
  const { kind, message = "" } = failure ?? {};
  if (!samePlan([command, predicate], [comparison.pass.step.command, comparison.pass.step.predicate])) {
    return noRepair("notComparable", "The step had other arguments in the passing run.");
  }
  if (kind === "connectionLost" || kind === "appError" || kind === "explicitFailure")
    return noRepair("notComparable", `No target is at fault: ${message}`);
  // The two commands are the same, but the failed run masks text whose field it never found.
  const unmasked = comparison.pass.step.command;
  const action = unmasked && repairAction(comparison, unmasked);
  if (action) return action;
  const judged = kind === "expectationUnmet" || (kind === "timedOut" && type === "wait");
  return predicate && judged
    ? repairExpectation(comparison, predicate)
    : noRepair("behaviourChanged", `The target is not at fault: ${message}`);
}

/** The source of a step without its options and body, which a repair never changes. */
function sourceOf({ type, source }: StepReceipt, { command, predicate }: Omit<Repaired, "suggestions">): string {
  if (type === "wait") return predicate ? `waitFor(${printPredicate(predicate)})` : source;
  return `${command ? printCommand(command) : source}${predicate ? `.expect(${printExpected(predicate)})` : ""}`;
}

/** Compares a failed run with a passing run of the same plan. It runs nothing. */
export function diagnose(pass: Receipt, fail: Receipt): Diagnosis {
  const failed = check(pass, fail);
  const { path, failure } = failed;
  const step = { path, source: sourceOf(failed, failed), failure: failure?.kind ?? "" };
  const twin = everyStep(pass.steps).find((each) => each.path === path);
  if (!twin) {
    const refused = noRepair("notComparable", "The passing run took another branch, and never ran this step.");
    return { step, changes: [], suggestions: [], refusal: refused };
  }
  const comparison = new Comparison(new ComparedRun(pass, twin), new ComparedRun(fail, failed), pass);
  const result = repair(comparison);
  const changes = comparison.changes();
  if (!("suggestions" in result)) return { step, changes, suggestions: [], refusal: result };
  return { step, changes, suggestions: result.suggestions, repaired: sourceOf(failed, result) };
}
