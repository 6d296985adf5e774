// Picks each step's expectations. They are proposed from the step's first run, and kept only if they hold in all its
// runs.
import { bindPredicate } from "../plan/bind.ts";
import { actionFor } from "../plan/vocabulary/commands.ts";
import { combine } from "../plan/vocabulary/predicates.ts";
import { defaultTimeouts, limits } from "../plan/limits.ts";
import type { Bindings, Expectation, Plan, Predicate, Step } from "../plan/model.ts";
import { printStepHead } from "../plan/print.ts";
import { Mirror } from "../runtime/mirror.ts";
import type { History } from "../runtime/receipt.ts";
import { forward, heldOver } from "../runtime/history.ts";
import { fold } from "../runtime/text.ts";
import { rewrite, sameJson, textsIn } from "../plan/rewrite.ts";
import { isBusy, type Proposal, proposalsFor, type RunFacts } from "./proposals.ts";
import { stabiliser } from "./stable.ts";
import { outcomeOf, backgroundNodesIn, type HistorySlice } from "./outcome.ts";

const MAX_EXPECTATIONS = 3;
/** A second expectation of one kind loses `REPEAT_PENALTY` of its worth. Any but the best must be worth `MIN_WORTH`. */
const REPEAT_PENALTY = 30;
const MIN_WORTH = 30;
/** A slow step gets a timeout of this many times the time that it took. */
const MARGIN = 4;

/** A step of the plan, and one run of it. */
export interface StepRun extends HistorySlice {
  readonly step: Step;
}

interface Draft {
  proposals: readonly Proposal[];
  tookMs: number;
  busy: boolean;
}

/** Text that came from a parameter is looked for as that parameter. */
function withRefs(predicate: Predicate, { texts }: Bindings): Predicate {
  return rewrite(predicate, ({ mode, value }) => {
    if (typeof mode !== "string" || typeof value !== "string") return undefined;
    const given = Object.entries(texts).flatMap(([ref, text]) => (typeof text === "string" ? { ref, text } : []));
    const same = given.find(({ text }) => fold(text) === fold(value));
    const part = given.find(({ text }) => text.length > 1 && fold(value).includes(fold(text)));
    return same ? { mode, value: { ref: same.ref } } : part && { mode: "contains", value: { ref: part.ref } };
  });
}

function pick(proposals: readonly Proposal[]): Predicate[] {
  const picked: Proposal[] = [];
  const worth = (proposal: Proposal): number =>
    proposal.worth -
    REPEAT_PENALTY * picked.filter(({ kind }) => kind === proposal.kind).length * (proposal.kind === "removed" ? 2 : 1);
  while (picked.length < MAX_EXPECTATIONS) {
    const [best] = proposals
      .filter(({ predicate }) => !picked.some((each) => sameJson(each.predicate, predicate)))
      .sort((one, other) => worth(other) - worth(one));
    if (!best || (picked.length > 0 && worth(best) < MIN_WORTH)) break;
    picked.push(best);
  }
  return picked.map(({ predicate }) => predicate);
}

/** Whether a step proves the state of its own element, as `setChecked` does. */
export function provesItself(step: Step): boolean {
  return step.type === "action" && actionFor(step.action.command.type).lint === "selfProving";
}

function draftsOf(runs: readonly StepRun[], history: History, facts: RunFacts): Map<Step, Draft> {
  const drafts = new Map<Step, Draft>();
  // `ahead` moves to the end of each run to read its outcome, while `behind` replays the proposals from its start.
  const [ahead, behind] = [Mirror.from(history.baseline), Mirror.from(history.baseline)];
  let at = 0;
  for (const run of runs) {
    const outcome = outcomeOf(run, history, forward(ahead, history, at, run.begin));
    const draft = drafts.get(run.step) ?? {
      proposals: proposalsFor(run, outcome, ahead, facts)
        .filter(({ kind }) => kind !== "subject" || !provesItself(run.step))
        .map((proposal) => ({ ...proposal, predicate: withRefs(proposal.predicate, run.bindings) })),
      tookMs: 0,
      busy: false,
    };
    const bound = draft.proposals.map(({ predicate }) => bindPredicate(predicate, run.bindings));
    const held = heldOver(run, bound, history, forward(behind, history, at, run.begin));
    draft.proposals = draft.proposals.filter((_, index) => held[index]);
    draft.tookMs = Math.max(draft.tookMs, outcome.tookMs);
    draft.busy ||= outcome.changes?.some(({ kind, element }) => kind !== "removed" && isBusy(element)) ?? false;
    drafts.set(run.step, draft);
    at = run.end;
  }
  return drafts;
}

function expecting(step: Step, expectation: Expectation): Step {
  if (step.type === "action") return { ...step, action: { command: step.action.command, expectation } };
  if (step.type === "invoke") return { ...step, invoke: { ...step.invoke, expectation } };
  return step.type === "repeat_until" ? { ...step, repeat_until: { ...step.repeat_until, expectation } } : step;
}

/** Gives the steps of `runs`, which are in order and don't overlap, the expectations that the history supports. */
export function addExpectations(
  plan: Plan,
  runs: readonly StepRun[],
  history: History,
  ignored?: ReadonlySet<string>,
): { plan: Plan; notes: string[] } {
  const given = [
    ...new Set(textsIn([plan, runs.map(({ bindings }) => Object.values(bindings.texts).map((text) => ({ text })))])),
  ];
  const facts = {
    stable: stabiliser(given),
    backgroundNodes: backgroundNodesIn(history),
    given: given.map(fold),
    ignored,
  };
  const refined = new Map<object, Step>();
  const notes: string[] = [];
  for (const [step, { proposals, tookMs, busy }] of draftsOf(runs, history, facts)) {
    const predicates = pick(proposals);
    if (busy) notes.push(`${printStepHead(step)} ended while the app was still busy, so its outcome may be missing.`);
    else if (predicates.length === 0 && !provesItself(step))
      notes.push(`${printStepHead(step)} changed nothing stable, so it proves nothing.`);
    if (predicates.length === 0) continue;
    const seconds = Math.min(Math.ceil((MARGIN * tookMs) / 5000) * 5, limits.timeout);
    const timeout = step.type === "action" && seconds > defaultTimeouts.step ? { timeout: seconds } : {};
    refined.set(step, expecting(step, { predicate: combine(predicates), ...timeout }));
  }
  return { plan: rewrite(plan, (part) => refined.get(part)), notes };
}
