// Picks each step's expectations: proposed from its first run, and kept if they replay on every run.
import { bindPredicate } from "../plan/bind.ts";
import { combine } from "../plan/vocabulary/predicates.ts";
import { defaultTimeouts, limits } from "../plan/limits.ts";
import type { Bindings, Expectation, Plan, Predicate, Step } from "../plan/model.ts";
import { printStepHead } from "../plan/print.ts";
import { Mirror } from "../runtime/mirror.ts";
import type { History } from "../runtime/receipt.ts";
import { forward, heldOver } from "../runtime/history.ts";
import { fold } from "../runtime/text.ts";
import { rewrite, sameJson, textsIn } from "../plan/rewrite.ts";
import { isBusy, type Proposal, proposalsFor, type Setting } from "./proposals.ts";
import { stabiliser } from "./stable.ts";
import { outcomeOf, restlessIn, type Stretch } from "./stretch.ts";

const MOST = 3;
/** What a second expectation of one kind is worth less, and the least that any but the first must be worth. */
const REPEAT = 30;
const LEAST = 30;
/** A deadline leaves this many times the time that the step was seen to take. */
const MARGIN = 4;

/** A step of the plan, and one run of it. */
export interface Turn extends Stretch {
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
    REPEAT * picked.filter(({ kind }) => kind === proposal.kind).length * (proposal.kind === "removed" ? 2 : 1);
  while (picked.length < MOST) {
    const [best] = proposals
      .filter(({ predicate }) => !picked.some((each) => sameJson(each.predicate, predicate)))
      .sort((one, other) => worth(other) - worth(one));
    if (!best || (picked.length > 0 && worth(best) < LEAST)) break;
    picked.push(best);
  }
  return picked.map(({ predicate }) => predicate);
}

function draftsOf(turns: readonly Turn[], history: History, setting: Setting): Map<Step, Draft> {
  const drafts = new Map<Step, Draft>();
  // One mirror reads what a turn did, and the other follows it to replay the proposals.
  const [ahead, behind] = [Mirror.from(history.baseline), Mirror.from(history.baseline)];
  let at = 0;
  for (const turn of turns) {
    const outcome = outcomeOf(turn, history, forward(ahead, history, at, turn.begin));
    const draft = drafts.get(turn.step) ?? {
      proposals: proposalsFor(turn, outcome, ahead, setting).map((proposal) => ({
        ...proposal,
        predicate: withRefs(proposal.predicate, turn.bindings),
      })),
      tookMs: 0,
      busy: false,
    };
    const bound = draft.proposals.map(({ predicate }) => bindPredicate(predicate, turn.bindings));
    const held = heldOver(turn, bound, history, forward(behind, history, at, turn.begin));
    draft.proposals = draft.proposals.filter((_, index) => held[index]);
    draft.tookMs = Math.max(draft.tookMs, outcome.tookMs);
    draft.busy ||= outcome.changes?.some(({ kind, element }) => kind !== "removed" && isBusy(element)) ?? false;
    drafts.set(turn.step, draft);
    at = turn.end;
  }
  return drafts;
}

function expecting(step: Step, expectation: Expectation): Step {
  if (step.type === "action") return { ...step, action: { command: step.action.command, expectation } };
  if (step.type === "invoke") return { ...step, invoke: { ...step.invoke, expectation } };
  return step.type === "repeat_until" ? { ...step, repeat_until: { ...step.repeat_until, expectation } } : step;
}

/** Gives the steps of `turns`, which are in order and don't overlap, the expectations that the history supports. */
export function addExpectations(
  plan: Plan,
  turns: readonly Turn[],
  history: History,
  ignored?: ReadonlySet<string>,
): { plan: Plan; notes: string[] } {
  const given = [
    ...new Set(textsIn([plan, turns.map(({ bindings }) => Object.values(bindings.texts).map((text) => ({ text })))])),
  ];
  const setting = { stable: stabiliser(given), restless: restlessIn(history), given: given.map(fold), ignored };
  const refined = new Map<object, Step>();
  const notes: string[] = [];
  for (const [step, { proposals, tookMs, busy }] of draftsOf(turns, history, setting)) {
    const predicates = pick(proposals);
    if (busy) notes.push(`${printStepHead(step)} ended while the app was still busy, so its outcome may be missing.`);
    else if (predicates.length === 0)
      notes.push(`${printStepHead(step)} changed nothing stable, so it proves nothing.`);
    if (predicates.length === 0) continue;
    const seconds = Math.min(Math.ceil((MARGIN * tookMs) / 5000) * 5, limits.timeout);
    const timeout = step.type === "action" && seconds > defaultTimeouts.step ? { timeout: seconds } : {};
    refined.set(step, expecting(step, { predicate: combine(predicates), ...timeout }));
  }
  return { plan: rewrite(plan, (part) => refined.get(part)), notes };
}
