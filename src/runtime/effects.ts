import type { Predicate } from "../plan/model.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";
import { merge, netChanges } from "./changes.ts";
import type { Delta, Mirror, NodeChange } from "./mirror.ts";
import { movesOf } from "./moves.ts";
import { expectsAnnouncement, type Matches, matchesOf, outcomeOf } from "./outcome.ts";
import type { Change, Effects } from "./receipt.ts";
import { isNewScreen, type Screen, screenOf } from "./screen.ts";
import { MAX_DEPTH } from "./tree.ts";

/** What a step's effects are measured from: the screen, the focus, and what its expectation matches. */
export interface Scene {
  readonly screen: Screen;
  readonly focus?: TreeNode;
  readonly matches: Matches;
}

export function sceneOf(mirror: Mirror, expected?: Predicate): Scene {
  return { screen: screenOf(mirror), focus: mirror.get(mirror.focus), matches: matchesOf(expected, mirror) };
}

/** Replaces the text that differs from run to run. It applies before changes are compared, so that such text makes none. */
export interface Masking {
  text(text: string): string;
  node(node: TreeNode): TreeNode;
  /** Takes changes whose nodes are masked, and evens out the ways in which masked text divides a sentence. */
  rejoin(changes: readonly NodeChange[]): readonly NodeChange[];
}

export interface EffectOptions {
  /** The expectation, if it was met. */
  readonly met?: Predicate;
  /** The element that the step acted on. */
  readonly subject?: NodeId;
  readonly masking?: Masking;
}

const NO_MASKING: Masking = { text: (text) => text, node: (node) => node, rejoin: (changes) => changes };

function maskScreen(screen: Screen, masking: Masking): Screen {
  const [heading = "", title = "", ...dialogs] = [screen.heading, screen.title, ...screen.dialogs].map((text) =>
    masking.text(text),
  );
  return { ...screen, heading, title, dialogs };
}

/** Whether the user is now somewhere else. A reload, or a new route under the same title, leaves them where they were. */
function leftScreen(from: Screen, to: Screen): boolean {
  const titleOf = ({ heading, title }: Screen): string => heading || title;
  // While a dialog is open, the title is the dialog's, so only the heading says what is under it.
  const sameTitle =
    from.dialogs.length + to.dialogs.length > 0 ? from.heading === to.heading : titleOf(from) === titleOf(to);
  return isNewScreen({ ...from, dialogs: to.dialogs }, to) && !sameTitle;
}

/** A screen or dialog that was left is named once, and what it held isn't listed. */
function removalsOf(net: readonly Change[], all: readonly NodeChange[], from: Screen, to: Screen): Change[] {
  if (leftScreen(from, to)) return [];
  const removed = net.filter((change) => change.kind === "removed");
  if (from.dialogs.length === 0) return removed;
  const gone = new Map(all.map(({ id, before, after }) => [id, after ? undefined : before]));
  const inDialog = (node: TreeNode | undefined, depth: number): boolean =>
    node !== undefined &&
    depth < MAX_DEPTH &&
    (node.role.endsWith("dialog") || inDialog(gone.get(node.parent), depth + 1));
  return removed.filter(({ element }) => !inDialog(gone.get(element.parent), 0));
}

/** An app may replace the focused element by one just like it, which a user doesn't notice. */
function sameFocus(from: TreeNode | undefined, to: TreeNode | undefined): boolean {
  return from?.id === to?.id || (from?.role === to?.role && from?.label === to?.label && from?.parent === to?.parent);
}

/** The moves among some patches. Masked text that turns up in another element, as a time may, hasn't moved. */
function maskedMoves(deltas: readonly Delta[], mirror: Mirror, masking: Masking, subject?: NodeId): Change[] {
  return movesOf(deltas, mirror, subject).flatMap((move): Change[] => {
    const [element, before] = [masking.node(move.element), masking.node(move.before)];
    const isMasked = element.label !== move.element.label || element.value !== move.element.value;
    const isTwin = ({ id, after }: NodeChange): boolean =>
      id !== element.id && !!after && masking.node(after).label === element.label;
    if (isMasked && element.id !== before.id && deltas.some(({ changes }) => changes.some(isTwin))) return [];
    const [from, to, after] = [move.from, move.to, move.after].map((node) => node && masking.node(node));
    return [{ kind: "moved", element, before, ...(from && { from }), ...(to && { to }), ...(after && { after }) }];
  });
}

/** Takes the outcome out of the changes, so that it isn't listed twice. Of a renamed element, it may be only one side. */
function withoutOutcome(changes: readonly NodeChange[], outcome: readonly Change[]): readonly NodeChange[] {
  if (outcome.length === 0) return changes;
  const [went, came] = [new Set<NodeId>(), new Set<NodeId>()];
  for (const change of outcome) {
    if (change.undone || change.kind === "moved") continue;
    (change.kind === "removed" ? went : came).add(change.element.id);
    if (change.kind === "updated") went.add(change.before.id);
  }
  return changes.map(({ id, before, after }) => ({
    id,
    before: went.has(id) ? undefined : before,
    after: came.has(id) ? undefined : after,
  }));
}

/** Removals first, then the rest in reading order. What came and went has no place in that order, and is last. */
function inOrder(changes: readonly Change[], mirror: Mirror): Change[] {
  const present = new Map<NodeId, Change[]>();
  const [removed, gone]: [Change[], Change[]] = [[], []];
  for (const change of changes) {
    const { id } = change.element;
    if (change.kind === "removed") removed.push(change);
    else if (mirror.get(id)) present.set(id, [...(present.get(id) ?? []), change]);
    else gone.push(change);
  }
  const placed = mirror.inReadingOrder(mirror.resolve(present.keys())).flatMap(({ id }) => present.get(id) ?? []);
  return [...removed, ...placed, ...gone];
}

/**
 * A step's net effects. Changes that ended up behind an overlay come back as `carried`, and count toward the step in
 * which they return. What scrolling and background work did is left out, unless it met the step's expectation.
 */
export function effectsOf(
  all: readonly Delta[],
  before: Scene | undefined,
  mirror: Mirror,
  earlier: readonly NodeChange[],
  { met, subject, masking = NO_MASKING }: EffectOptions = {},
): { effects: Effects; carried: readonly NodeChange[] } {
  if (!before) return { effects: {}, carried: earlier };
  const shown = (change: NodeChange): NodeChange =>
    masking === NO_MASKING
      ? change
      : {
          ...change,
          before: change.before && masking.node(change.before),
          after: change.after && masking.node(change.after),
        };

  const own = all.filter((delta) => !delta.cause);
  const arrivals = all.flatMap((delta) => (delta.cause ? delta.changes.filter((change) => !change.before) : []));
  const broughtByOthers = new Set(arrivals.map(({ id }) => id));
  // Background work may since have taken a node away. One that it brought and the step removed is no net change.
  const merged = merge([...earlier, ...own.flatMap((delta) => delta.changes)]).filter(
    ({ id, after }) =>
      (after === undefined) === (mirror.get(id) === undefined) && (after !== undefined || !broughtByOthers.has(id)),
  );
  const isBehind = ({ id, after }: NodeChange): boolean => after !== undefined && !mirror.isExposed(id);
  const [from, to] = [maskScreen(before.screen, masking), maskScreen(screenOf(mirror), masking)];

  const ownMoves = maskedMoves(own, mirror, masking, subject);
  const unscrolled = all.filter(({ cause }) => cause !== "scroll");
  const outcome = outcomeOf({
    moves: met && unscrolled.length > own.length ? maskedMoves(unscrolled, mirror, masking, subject) : ownMoves,
    predicate: met,
    matchedBefore: before.matches,
    deltas: unscrolled,
    mirror,
    isNewScreen: leftScreen(from, to),
    shown,
  });
  const others = withoutOutcome(
    merged.filter((change) => !isBehind(change)),
    outcome,
  );
  const net = netChanges(masking.rejoin(others.map(shown))).filter(({ element }) => !element.closed);
  const rest = [...removalsOf(net, merged, from, to), ...net.filter(({ kind }) => kind !== "removed")];
  const otherMoves = ownMoves.filter(
    ({ element }) => !outcome.some((change) => change.kind === "moved" && change.element.id === element.id),
  );
  const changes = inOrder([...rest, ...otherMoves, ...outcome], mirror);

  const announcements = all.flatMap(({ cause, announcements: heard }) =>
    cause ? heard.filter((each) => cause === "background" && expectsAnnouncement(met, each)) : heard,
  );
  const downloads = all.flatMap((delta) => delta.downloads ?? []);
  const [focusFrom, focusTo] = [before.focus, mirror.get(mirror.focus)].map((node) => node && masking.node(node));
  const effects: Effects = {
    ...(changes.length > 0 && { changes }),
    ...(isNewScreen(from, to) && { screen: { from: from.title, to: to.title } }),
    ...(announcements.length > 0 && { announcements }),
    ...(downloads.length > 0 && { downloads }),
    ...(!sameFocus(focusFrom, focusTo) && {
      focus: { ...(focusFrom && { from: focusFrom }), ...(focusTo && { to: focusTo }) },
    }),
  };
  return { effects, carried: merged.filter(isBehind) };
}
