// A run's steps as a receipt file shows them. Their effects are worked out again from the history, on masked
// text: if masked text that happens to repeat were compared first, it would hide a line on some runs.
import type { Predicate } from "../plan/model.ts";
import type { NodeId } from "../protocol/node.ts";
import { type EffectOptions, effectsOf, type Scene, sceneOf } from "../runtime/effects.ts";
import type { Delta, Mirror, NodeChange } from "../runtime/mirror.ts";
import {
  type Change,
  type Effects,
  everyStep,
  type Finding,
  type HistoryEvent,
  type Receipt,
  type StepReceipt,
} from "../runtime/receipt.ts";
import { predicatesIn } from "../plan/vocabulary/predicates.ts";
import type { RunMasking } from "./mask.ts";
import { TooDeepError } from "../runtime/tree.ts";
import { Playhead } from "./playhead.ts";
import { MASKED } from "./volatile.ts";

const NO_EFFECTS = {
  changes: undefined,
  screen: undefined,
  announcements: undefined,
  downloads: undefined,
  focus: undefined,
} as const;

const keyOf = ({ kind, element }: Change): string => `${kind} ${element.id}`;

/** Marks the changes that met the expectation of a call or loop, in the steps inside it that made them. */
function withOutcome(step: StepReceipt, outcome: ReadonlySet<string>): StepReceipt {
  return {
    ...step,
    changes: step.changes?.map((change) => (outcome.has(keyOf(change)) ? { ...change, outcome: true } : change)),
    steps: step.steps?.map((inner) => withOutcome(inner, outcome)),
  };
}

/** The places in reading order of the nodes that some events are about to change or remove. */
function placesBefore(events: readonly HistoryEvent[], mirror: Mirror): Map<NodeId, number> {
  const patches = events.filter((event) => event.type === "patch");
  const ids = patches.some(({ reset }) => reset)
    ? mirror.ids()
    : new Set(patches.flatMap(({ put = [], remove = [] }) => [...remove, ...put.map(({ id }) => id)]));
  try {
    return new Map(mirror.inReadingOrder(mirror.resolve(ids)).map(({ id }, place) => [id, place]));
  } catch (error) {
    // A tree that is too deep has no reading order, so its changes keep the order in which they came.
    if (error instanceof TooDeepError) return new Map();
    throw error;
  }
}

/** Whether a step waits for a state, which may as well have come just before the wait as during it. */
function waitsForState({ type, predicate, status, steps }: StepReceipt): boolean {
  const isChange = ({ type: part }: { readonly type: string }): boolean =>
    /^(changed|notification|downloaded|inOrder|never)$/.test(part);
  return type === "wait" && status === "passed" && !steps && !predicatesIn(predicate).some(isChange);
}

/** Gives each step with new effects. It has to be called in the order that the steps ran. */
function effectsReplayer({ history }: Receipt, masking: RunMasking): (step: StepReceipt) => StepReceipt {
  const playhead = new Playhead(history);
  const deltas: Delta[] = [];
  let carried: readonly NodeChange[] = [];
  let hasActed = false;

  const playTo = (end: number): number => {
    playhead.seek(end, (delta) => deltas.push(delta));
    return deltas.length;
  };
  const begin = (at: number, expected?: Predicate): { first: number; scene: Scene } => ({
    first: playTo(at),
    scene: sceneOf(playhead.mirror, expected),
  });
  const effectsUntil = (
    end: number,
    start: ReturnType<typeof begin>,
    options: EffectOptions,
    earlier = carried,
  ): ReturnType<typeof effectsOf> =>
    effectsOf(deltas.slice(start.first, playTo(end)), start.scene, playhead.mirror, earlier, { ...options, masking });
  const ownEffects = (start: number, end: number, options: EffectOptions = {}): Effects => {
    if (start >= end) return {};
    const baseline = begin(start, options.met);
    const places = placesBefore(history.events.slice(start, end), playhead.mirror);
    const result = effectsUntil(end, baseline, options);
    carried = result.carried;
    // Removals are recorded in the order that the agent noticed them, which depends on timing.
    const placeOf = ({ kind, element }: Change): number =>
      kind === "removed" ? (places.get(element.id) ?? places.size) : Infinity;
    const changes = result.effects.changes?.toSorted((one, other) =>
      placeOf(one) === placeOf(other) ? 0 : placeOf(one) - placeOf(other),
    );
    return { ...result.effects, changes };
  };

  return function replay(step): StepReceipt {
    const { type, events, predicate, status } = step;
    hasActed ||= type === "action";
    // Until the run acts, what changes was begun before it, and only part of that falls inside it by chance.
    if (!hasActed && waitsForState(step)) return { ...step, ...NO_EFFECTS, findings: undefined };
    if (type === "action" || type === "wait") {
      // The steps inside a wait are its `else`, which runs when the predicate wasn't met.
      const met = status === "passed" && !step.steps ? predicate : undefined;
      const effects = ownEffects(events.begin, step.steps?.[0]?.events.start ?? events.end, {
        met,
        subject: step.subject?.id,
      });
      return { ...step, ...NO_EFFECTS, ...effects, steps: step.steps?.map(replay) };
    }
    if (!step.expected) return { ...step, ...NO_EFFECTS, steps: step.steps?.map(replay) };

    // The expectation of a call or loop reads from the start of its body, and goes on waiting after it.
    const start = begin(step.steps?.[0]?.events.start ?? events.start, predicate);
    const steps = step.steps?.map(replay) ?? [];
    const effects = ownEffects(steps.at(-1)?.events.end ?? events.start, events.end);
    const whole = effectsUntil(events.end, start, { met: status === "passed" ? predicate : undefined }, []).effects;
    const outcome = whole.changes?.filter((change) => change.outcome) ?? [];
    const replayed = withOutcome({ ...step, ...NO_EFFECTS, ...effects, steps }, new Set(outcome.map(keyOf)));
    const told = everyStep([replayed]);
    const listed = new Set(told.flatMap(({ changes = [] }) => changes.map(keyOf)));
    const heard = new Set(told.flatMap(({ announcements = [] }) => announcements));
    return {
      ...replayed,
      changes: [...outcome.filter((change) => !listed.has(keyOf(change))), ...(replayed.changes ?? [])],
      announcements: [
        ...(replayed.announcements ?? []),
        ...(whole.announcements?.filter((each) => !heard.has(each)) ?? []),
      ],
    };
  };
}

/** What makes two findings the same. Unnamed controls can't be told apart, so there is one finding for each role. */
function findingKey({ kind, message, element }: Finding): string {
  return `${kind} ${kind === "unnamedControl" ? element.role : message}`;
}

export function maskedSteps(receipt: Receipt, masking: RunMasking): StepReceipt[] {
  const found = new Set<string>();
  const isNew = (finding: Finding): boolean => found.size < found.add(findingKey(finding)).size;
  const maskAll = (texts: readonly string[] | undefined): string[] | undefined =>
    texts?.map((text) => masking.text(text));

  const added = new Set<NodeId>();
  // Of many removals only the first are listed. A panel that the test opened and closed again is the least news.
  const newsFirst = (changes: readonly Change[]): Change[] => {
    const isExpected = ({ kind, element, outcome }: Change): boolean =>
      kind === "removed" && !outcome && added.has(element.id);
    const sorted = changes.toSorted((one, other) => Number(isExpected(one)) - Number(isExpected(other)));
    for (const { kind, element } of changes) if (kind === "added") added.add(element.id);
    return sorted;
  };

  const maskStep = ({ failure, ...step }: StepReceipt): StepReceipt => ({
    ...step,
    source: masking.source(step.source),
    steps: step.steps?.map(maskStep),
    changes:
      step.changes && newsFirst(step.changes.filter(({ element, outcome }) => outcome ?? !masking.hides(element))),
    announcements: step.announcements?.map((said) => ({
      ...said,
      text: masking.covers(said.node) ? MASKED : masking.text(said.text),
    })),
    downloads: maskAll(step.downloads),
    failure: failure && {
      ...failure,
      message: masking.text(failure.message),
      expected: failure.expected && masking.source(failure.expected),
    },
    findings: step.findings
      ?.map((finding) => ({ ...finding, message: masking.text(finding.message) }))
      // A step that failed on a finding has to show it.
      .filter((finding) => isNew(finding) || failure),
    warnings: maskAll(step.warnings),
    errors: maskAll(step.errors),
    pending: maskAll(step.pending),
  });
  return receipt.steps.map(effectsReplayer(receipt, masking)).map(maskStep);
}
