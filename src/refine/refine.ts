import { isRef } from "../plan/bind.ts";
import { bodiesOf } from "../plan/definitions.ts";
import type { Bindings, Step } from "../plan/model.ts";
import type { History, Receipt, StepReceipt } from "../runtime/receipt.ts";
import { spansOf } from "../runtime/history.ts";
import { withoutBareDeadlines } from "../plan/rewrite.ts";
import { Problem } from "../runtime/problem.ts";
import { addExpectations, provesItself, type StepRun } from "./expectations.ts";
import { type Refinement, refinementOf } from "./refinement.ts";

/** Whether a step, or the last one inside it, already says what it should do. */
function isProved(step: StepReceipt): boolean {
  const last = step.steps?.at(-1);
  return step.expected !== undefined || step.type === "wait" || (last !== undefined && isProved(last));
}

function runOf(step: Step, ran: StepReceipt, outer: Bindings): StepRun[] {
  const spans = spansOf([ran]);
  const [first, last] = [spans[0], spans.at(-1)];
  const waived = step.type === "action" && step.action.without_expectation !== undefined;
  // What `setChecked` changes depends on the state that it finds, so no change can be expected of every run.
  if (!first || !last || waived || provesItself(step) || isProved(ran)) return [];
  const command = step.type === "action" ? step.action.command : undefined;
  const [written, bound] = [command, ran.command].map((each) =>
    each && "payload" in each && "target" in each.payload ? each.payload.target : undefined,
  );
  const bindings = isRef(written) && bound ? { ...outer, targets: { [written.ref]: bound } } : outer;
  const subject = last.step.subject?.id;
  return [{ step, command, bindings, subject, begin: first.begin, end: last.end, startMs: ran.startMs }];
}

/** The steps that can take an expectation, as they ran. A call takes one for its whole body. */
function runsOf(step: Step, ran: StepReceipt, bindings: Bindings): StepRun[] {
  if (step.type === "action" || step.type === "invoke" || step.type === "repeat_until") {
    return runOf(step, ran, bindings);
  }
  const bodies = step.type === "heist" ? [{ path: ".body", steps: step.heist.body }] : bodiesOf(step);
  return (ran.steps ?? []).flatMap((inner) => {
    const [, where = "", index] = /^(.*)\[(\d+)\]$/.exec(inner.path.slice(ran.path.length)) ?? [];
    const [iteration = "", count] = /\.iterations\[(\d+)\]/.exec(where) ?? [];
    const written = bodies.find(({ path }) => where.replace(iteration, "").endsWith(path))?.steps[Number(index)];
    if (!written) return [];
    if (step.type !== "for_each_string") return runsOf(written, inner, bindings);
    const item = step.for_each_string.values[Number(count)] ?? "";
    const text = isRef(item) ? (bindings.texts[item.ref] ?? "") : item;
    return runsOf(written, inner, {
      ...bindings,
      texts: { ...bindings.texts, [step.for_each_string.parameter]: text },
    });
  });
}

/** Extends a run over the changes that came while the next step was still looking for its element. */
function withLateChanges(run: StepRun, next: number | undefined, { events }: History): StepRun {
  const waited = events.slice(run.end, next ?? run.end);
  return { ...run, end: run.end + 1 + waited.findLastIndex((event) => event.type === "patch" && !event.cause) };
}

/** The steps of a passing run, with the expectations that its history supports. */
export function refineReceipt({ failure, steps, job, history }: Receipt): Refinement {
  if (failure) {
    const reason = `The run failed at ${failure.source} (${failure.kind}): ${failure.message}`;
    throw new Problem("refine.run_failed", reason, "Only steps that pass can be refined.");
  }
  const plan = withoutBareDeadlines(job.plan);
  const spans = spansOf(steps);
  const runs = runsOf({ type: "heist", heist: plan }, { path: "$", steps } as StepReceipt, job.args).map((run) =>
    withLateChanges(run, spans.find(({ begin }) => begin >= run.end)?.begin, history),
  );
  const refined = addExpectations(plan, runs, history);
  const hasCode = spans.some(({ step }) => step.command?.type === "step");
  const notes = hasCode ? ["The source has only the title of each step(...): put its function back."] : [];
  return refinementOf({ ...refined, notes: [...notes, ...refined.notes] });
}
