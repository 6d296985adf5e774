import type { Check, Updated } from "../../plan/model.ts";
import { sideChecks } from "../../plan/vocabulary/updates.ts";
import type { NodeId, TreeNode } from "../../protocol/node.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { findAll, nodeTest } from "../resolve.ts";

/** One match as `updated` sees it. `group` stands in for identity when an app replaces its nodes. */
interface Reading {
  readonly group: string;
  readonly state: string;
  readonly isBefore: boolean;
  readonly isAfter: boolean;
}

interface Armed extends Reading {
  /** It came to be in the `before` state only after the baseline. */
  readonly isLate: boolean;
}

/** How many matches of one group are in one state. */
interface Tally extends Reading {
  readonly base: number;
  readonly peak: number;
  readonly now: number;
}

export interface UpdateWatch {
  readonly type: "updated";
  readonly assertion: Updated;
  /** Matches that have been in the `before` state, as they were then. */
  readonly armed: ReadonlyMap<NodeId, Armed>;
  /** It follows another change of the same elements in an `inOrder`, so a return to the baseline counts. */
  readonly countsReturn: boolean;
  /** Those of them that went on to the `after` state, and have not left it. */
  readonly hits: ReadonlyMap<NodeId, Reading>;
  readonly tallies: ReadonlyMap<string, Tally>;
  /** A match in the `before` state gave way to a new one in the `after` state. */
  readonly replaced: boolean;
  readonly fired: boolean;
  readonly seen: boolean;
}

function mentionsLabel(check: Check): boolean {
  return check.kind === "exclude" ? mentionsLabel(check.check) : check.kind === "label";
}

function reader(assertion: Updated, mirror: Mirror): (node: TreeNode) => Reading {
  const [before, after] = [sideChecks(assertion, "before"), sideChecks(assertion, "after")];
  const [isBefore, isAfter] = [before && nodeTest(mirror, before), after && nodeTest(mirror, after)];
  const { property } = assertion;
  const relabels = property === "label" || [...(before ?? []), ...(after ?? [])].some(mentionsLabel);
  return (node) => {
    const arrived = isAfter?.(node) ?? true;
    const whole = property === "checks" ? { ...node, id: 0, parent: 0, after: 0 } : node[property];
    return {
      group: relabels ? node.role : `${node.role} ${node.label}`,
      // With only `after`, all that matters is on which side of it a match is.
      state: isAfter && !isBefore ? String(arrived) : JSON.stringify([whole]),
      isBefore: isBefore?.(node) ?? !(isAfter && arrived),
      isAfter: arrived,
    };
  };
}

const keyOf = ({ group, state }: Reading): string => `${group}\n${state}`;

/** With `rebase`, the change since `earlier` is our own scrolling, and moves the baseline with it. */
function tally(earlier: UpdateWatch["tallies"], readings: Iterable<Reading>, rebase: boolean): Map<string, Tally> {
  const counts = new Map([...earlier].map(([key, entry]) => [key, { ...entry, now: 0 }]));
  for (const reading of readings) {
    const key = keyOf(reading);
    const entry = counts.get(key) ?? { ...reading, base: 0, peak: 0, now: 0 };
    entry.now++;
    counts.set(key, entry);
  }
  for (const [key, entry] of counts) {
    const shift = rebase ? entry.now - (earlier.get(key)?.now ?? 0) : 0;
    entry.base += shift;
    entry.peak = Math.max(entry.peak + shift, entry.now);
  }
  return counts;
}

function isReplaced(tallies: UpdateWatch["tallies"]): boolean {
  const fallen = new Map<string, string[]>();
  for (const { isBefore, now, peak, group, state } of tallies.values()) {
    if (isBefore && now < peak && !fallen.get(group)?.push(state)) fallen.set(group, [state]);
  }
  const risen = [...tallies.values()].filter((entry) => entry.isAfter && entry.now > entry.base);
  return risen.some((to) => fallen.get(to.group)?.some((state) => state !== to.state));
}

function readMatches(watch: UpdateWatch, mirror: Mirror, rebase: boolean): UpdateWatch {
  const read = reader(watch.assertion, mirror);
  const matches = new Map(findAll(mirror, watch.assertion.target, "known").map((node) => [node.id, read(node)]));
  const groups = new Set([...matches.values()].map(({ group }) => group));
  const armed = new Map<NodeId, Armed>();
  const tallies = tally(watch.tallies, matches.values(), rebase);
  // An element that was updated and then removed still counts, unless another has taken its place.
  const hits = new Map([...watch.hits].filter(([id, { group }]) => !mirror.get(id) && (rebase || !groups.has(group))));
  let fired = false;
  for (const [id, was] of watch.armed) {
    const node = mirror.get(id);
    // The change itself may take an element out of the target.
    const now = matches.get(id) ?? (node && read(node));
    if (!now || (now.group !== was.group && !matches.has(id))) continue;
    // A value that is cleared and then put back has not been updated: no more matches have it than at the baseline.
    const { base = 0, now: count = 0 } = tallies.get(keyOf(now)) ?? {};
    const isReturn = was.isLate && !watch.countsReturn && count + (matches.has(id) ? 0 : 1) <= base;
    const hit = now.isAfter && now.state !== was.state && !isReturn;
    if (hit && rebase && !watch.hits.has(id)) continue;
    armed.set(id, was);
    if (hit) hits.set(id, now);
    fired ||= hit && !watch.hits.has(id);
  }
  for (const [id, now] of matches) if (now.isBefore && !armed.has(id)) armed.set(id, { ...now, isLate: !rebase });
  const replaced = isReplaced(tallies);
  fired ||= replaced && !watch.replaced && hits.size === 0;
  return { ...watch, armed, hits, tallies, replaced, fired, seen: watch.seen || fired };
}

export function startUpdate(assertion: Updated, mirror: Mirror, countsReturn: boolean): UpdateWatch {
  const empty = { armed: new Map(), hits: new Map(), tallies: new Map(), replaced: false, fired: false, seen: false };
  return readMatches({ type: "updated", assertion, countsReturn, ...empty }, mirror, true);
}

export function observeUpdate(watch: UpdateWatch, delta: Delta, mirror: Mirror): UpdateWatch {
  return delta.affectsMatches ? readMatches(watch, mirror, delta.cause === "scroll") : { ...watch, fired: false };
}

export function updateHolds(watch: UpdateWatch): boolean {
  return watch.hits.size > 0 || watch.replaced;
}
