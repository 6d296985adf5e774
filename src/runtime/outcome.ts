// Finds the changes that met a step's expectation. A receipt always lists these, whatever caused them.
import type { Assertion, Predicate, Target } from "../plan/model.ts";
import { sideChecks } from "../plan/vocabulary/updates.ts";
import { NONE, type NodeId, type TreeNode } from "../protocol/node.ts";
import type { Announcement } from "../protocol/patch.ts";
import { merge, netChanges } from "./changes.ts";
import type { Delta, Mirror, NodeChange } from "./mirror.ts";
import type { Change } from "./receipt.ts";
import { findAll, nodeTest, shapeOf } from "./resolve.ts";
import { textTest } from "./text.ts";

type Part = Predicate | Assertion;

const UNWANTED: Partial<Record<Part["type"], Change["kind"]>> = {
  appeared: "removed",
  exists: "removed",
  disappeared: "added",
  missing: "added",
};

/** The elements that each target of a predicate matched when the step began. */
export type Matches = ReadonlyMap<Target, ReadonlySet<NodeId>>;

/** The parts of a predicate that something has to meet, which those inside `never` are not. */
function positiveParts(predicate: Part | undefined): Part[] {
  if (!predicate || predicate.type === "never") return [];
  if ("predicates" in predicate) return predicate.predicates.flatMap(positiveParts);
  return "assertions" in predicate ? predicate.assertions.flatMap(positiveParts) : [predicate];
}

function idsMatching(mirror: Mirror, target: Target): Set<NodeId> {
  return new Set(findAll(mirror, target, "known").map(({ id }) => id));
}

export function matchesOf(predicate: Predicate | undefined, mirror: Mirror): Matches {
  const targets = positiveParts(predicate).flatMap((part) => ("target" in part ? part.target : []));
  return new Map(targets.map((target) => [target, idsMatching(mirror, target)]));
}

export interface Evidence {
  readonly predicate: Predicate | undefined;
  readonly matchedBefore: Matches;
  /** All that the step or the background changed since the baseline, and the moves in that. */
  readonly deltas: readonly Delta[];
  readonly moves: readonly Change[];
  /** The interface at the end of the step. */
  readonly mirror: Mirror;
  readonly isNewScreen: boolean;
  /** Gives a change as it will be shown, so that a difference in masked text counts as none. */
  readonly shown: (change: NodeChange) => NodeChange;
}

/** A row or card often has no name of its own, so what it holds is listed with it. */
function withContents(picked: readonly NodeChange[], all: readonly NodeChange[]): NodeChange[] {
  const isUnnamed = (node: TreeNode | undefined): boolean => node !== undefined && !node.label && !node.value;
  const holders = picked.filter(({ before, after }) => isUnnamed(after ?? before));
  if (holders.length === 0) return [...picked];
  const children = new Map<NodeId, NodeChange[]>();
  for (const change of all) {
    const parent = (change.after ?? change.before)?.parent ?? NONE;
    if (!children.get(parent)?.push(change)) children.set(parent, [change]);
  }
  const found = new Set(holders);
  // A set's iterator also visits what is added during the loop.
  for (const { id } of found) for (const child of children.get(id) ?? []) found.add(child);
  return [...new Set([...picked, ...found])];
}

/** The first arrival or departure of a match, for one that left no net change. Its scope can't be checked any more. */
function passingChange(target: Target, { deltas, mirror, shown }: Evidence): Change[] {
  const test = nodeTest(mirror, shapeOf(target).checks);
  const matches = (node: TreeNode | undefined): boolean => node !== undefined && test(node);
  const first = deltas
    .flatMap(({ changes }) => changes)
    .find(({ before, after }) => matches(before) !== matches(after));
  const kind = matches(first?.after) ? "added" : "removed";
  const element = first && shown(first)[kind === "added" ? "after" : "before"];
  if (!element) return [];
  // Whether the background's timer has taken a toast away by the end of the step depends on the machine.
  const undoneLater = deltas.some(
    ({ cause, changes }) => cause && changes.some((change) => change !== first && change.id === first.id),
  );
  // An element that only came to match a CSS selector says what it said before, and is still there.
  const lasts = matches(mirror.get(element.id)) && kind === "added";
  return [{ kind, element, ...(!undoneLater && !lasts && { undone: true }) }];
}

function changesMeeting(
  part: Extract<Part, { target: Target }>,
  merged: readonly NodeChange[],
  evidence: Evidence,
): Change[] {
  const { mirror, shown } = evidence;
  const [before, after] = [evidence.matchedBefore.get(part.target), idsMatching(mirror, part.target)];
  const checks = part.type === "updated" ? sideChecks(part, "after") : undefined;
  const isUpdated = checks && nodeTest(mirror, checks);
  const picked = merged.filter((change) => {
    if (part.type === "disappeared" || part.type === "missing") {
      if (before?.has(change.id) && !after.has(change.id)) return true;
      return !change.before && after.has(change.id);
    }
    // A state that holds on a new screen is about what is there now, though the last screen had it too.
    if (evidence.isNewScreen && part.type !== "appeared" && part.type !== "updated") return after.has(change.id);
    if (isUpdated && change.before && change.after && !isUpdated(change.after)) return false;
    return after.has(change.id) || before?.has(change.id);
  });
  const moves = evidence.moves.filter(
    (move) => after.has(move.element.id) || ("before" in move && before?.has(move.before.id)),
  );
  // An app may move an element by removing it and adding another.
  const moved = new Set(moves.flatMap((move) => [move.element.id, "before" in move ? move.before.id : NONE]));
  const unmoved = withContents(picked, merged).filter(({ id }) => !moved.has(id));
  const net = [...netChanges(unmoved.map(shown)), ...moves];
  // An element that is renamed both goes and comes. Only one of those is what the step was after.
  const kept = net.filter(({ kind }) => kind !== UNWANTED[part.type]);
  if (kept.length > 0 || (part.type !== "appeared" && part.type !== "disappeared")) return kept;
  return passingChange(part.target, evidence);
}

/** The changes that met the predicate, each once. */
export function outcomeOf(evidence: Evidence): Change[] {
  const parts = positiveParts(evidence.predicate).filter((part) => "target" in part);
  if (parts.length === 0) return [];
  const merged = merge(evidence.deltas.flatMap(({ changes }) => changes)).filter(
    ({ before, after }) => before ?? after,
  );
  const changes = parts.flatMap((part) => changesMeeting(part, merged, evidence));
  const distinct = new Map(changes.map((change) => [`${change.kind} ${change.element.id}`, change]));
  return Array.from(distinct.values(), (change) => ({ ...change, outcome: true }));
}

/** Whether the predicate asks for an announcement like this one. */
export function expectsAnnouncement(predicate: Predicate | undefined, { text }: Announcement): boolean {
  return positiveParts(predicate).some(
    (part) => part.type === "notification" && (!part.text || textTest(part.text)(text)),
  );
}
