import { isRef } from "../plan/bind.ts";
import { bodiesOf } from "../plan/definitions.ts";
import type { Bindings, Step } from "../plan/model.ts";
import type { History, Receipt, StepReceipt } from "../runtime/receipt.ts";
import { spansOf } from "../runtime/history.ts";
import { withoutBareDeadlines } from "../plan/rewrite.ts";
import { Problem } from "../runtime/problem.ts";
import { addExpectations, type Turn } from "./expectations.ts";
import { type Refinement, refinementOf } from "./refinement.ts";

/** Whether a step, or the last one inside it, already says what it should do. */
function isProved(step: StepReceipt): boolean {
  const last = step.steps?.at(-1);
  return step.expected !== undefined || step.type === "wait" || (last !== undefined && isProved(last));
}

function turnOf(step: Step, ran: StepReceipt, outer: Bindings): Turn[] {
  const spans = spansOf([ran]);
  const [first, last] = [spans[0], spans.at(-1)];
  const waived = step.type === "action" && step.action.without_expectation !== undefined;
  if (!first || !last || waived || isProved(ran)) return [];
  const command = step.type === "action" ? step.action.command : undefined;
  const [written, bound] = [command, ran.command].map((each) =>
    each && "payload" in each && "target" in each.payload ? each.payload.target : undefined,
  );
  const bindings = isRef(written) && bound ? { ...outer, targets: { [written.ref]: bound } } : outer;
  const subject = last.step.subject?.id;
  return [{ step, command, bindings, subject, begin: first.begin, end: last.end, startMs: ran.startMs }];
}

/** The steps that can take an expectation, as they ran. A call takes one for its whole body. */
function turnsOf(step: Step, ran: StepReceipt, bindings: Bindings): Turn[] {
  if (step.type === "action" || step.type === "invoke" || step.type === "repeat_until") {
    return turnOf(step, ran, bindings);
  }
  const bodies = step.type === "heist" ? [{ path: ".body", steps: step.heist.body }] : bodiesOf(step);
  return (ran.steps ?? []).flatMap((inner) => {
    const [, where = "", index] = /^(.*)\[(\d+)\]$/.exec(inner.path.slice(ran.path.length)) ?? [];
    const [iteration = "", turn] = /\.iterations\[(\d+)\]/.exec(where) ?? [];
    const written = bodies.find(({ path }) => where.replace(iteration, "").endsWith(path))?.steps[Number(index)];
    if (!written) return [];
    if (step.type !== "for_each_string") return turnsOf(written, inner, bindings);
    const item = step.for_each_string.values[Number(turn)] ?? "";
    const text = isRef(item) ? (bindings.texts[item.ref] ?? "") : item;
    return turnsOf(written, inner, {
      ...bindings,
      texts: { ...bindings.texts, [step.for_each_string.parameter]: text },
    });
  });
}

/** What lands while the next step is still looking for its element belongs to the step before. */
function withLateChanges(turn: Turn, next: number | undefined, { events }: History): Turn {
  const waited = events.slice(turn.end, next ?? turn.end);
  return { ...turn, end: turn.end + 1 + waited.findLastIndex((event) => event.type === "patch" && !event.cause) };
}

/** The steps of a passing run, with the expectations that its history supports. */
export function refineReceipt({ failure, steps, job, history }: Receipt): Refinement {
  if (failure) {
    const reason = `The run failed at ${failure.source} (${failure.kind}): ${failure.message}`;
    throw new Problem("refine.run_failed", reason, "Only steps that pass can be refined.");
  }
  const plan = withoutBareDeadlines(job.plan);
  const spans = spansOf(steps);
  const turns = turnsOf({ type: "heist", heist: plan }, { path: "$", steps } as StepReceipt, job.args).map((turn) =>
    withLateChanges(turn, spans.find(({ begin }) => begin >= turn.end)?.begin, history),
  );
  return refinementOf(addExpectations(plan, turns, history));
}
