import type { TreeNode } from "../protocol/node.ts";
import { merge, netChanges } from "./changes.ts";
import type { Delta, Mirror, NodeChange } from "./mirror.ts";
import type { Change, Effects } from "./receipt.ts";
import { isNewScreen, type Screen, screenOf } from "./screen.ts";
import { MAX_DEPTH } from "./tree.ts";

/** Where the user is. */
export interface Scene {
  readonly screen: Screen;
  readonly focus?: TreeNode;
}

export function sceneOf(mirror: Mirror): Scene {
  return { screen: screenOf(mirror), focus: mirror.get(mirror.focus) };
}

/** A screen or dialog that was left is named once; what it held isn't listed. */
function removalsOf(changes: readonly Change[], from: Screen, to: Screen): Change[] {
  if (isNewScreen({ ...from, dialogs: to.dialogs }, to)) return [];
  const removed = changes.filter((change) => change.kind === "removed");
  const gone = new Map(removed.map(({ element }) => [element.id, element]));
  const inDialog = (node: TreeNode | undefined, depth: number): boolean =>
    node !== undefined &&
    depth < MAX_DEPTH &&
    (node.role.endsWith("dialog") || inDialog(gone.get(node.parent), depth + 1));
  return from.dialogs.length === 0 ? removed : removed.filter(({ element }) => !inDialog(gone.get(element.parent), 0));
}

function sameFocus(from: TreeNode | undefined, to: TreeNode | undefined): boolean {
  return from?.id === to?.id || (from?.role === to?.role && from?.label === to?.label && from?.parent === to?.parent);
}

/**
 * A step's net effects. Changes that ended up behind an overlay come back as `carried`, and count
 * toward the step in which they return. What scrolling and background work did meanwhile is left out.
 */
export function effectsOf(
  all: readonly Delta[],
  before: Scene | undefined,
  mirror: Mirror,
  earlier: readonly NodeChange[],
): { effects: Effects; carried: readonly NodeChange[] } {
  if (!before) return { effects: {}, carried: earlier };

  const deltas = all.filter((delta) => !delta.cause);
  const aside = all.filter((delta) => delta.cause);
  const arrivals = aside.flatMap((delta) => delta.changes.filter((change) => !change.before));
  const latecomers = new Set(arrivals.map(({ id }) => id));
  // Background work may since have taken a node away. One that it brought and the step removed is no net change.
  const merged = merge([...earlier, ...deltas.flatMap((delta) => delta.changes)]).filter(
    ({ id, after }) =>
      (after === undefined) === (mirror.get(id) === undefined) && (after !== undefined || !latecomers.has(id)),
  );
  const isBehind = ({ id, after }: NodeChange): boolean => after !== undefined && !mirror.isExposed(id);
  const net = netChanges(merged.filter((change) => !isBehind(change))).filter(({ element }) => !element.closed);
  const present = new Map(
    net.filter((change) => change.kind !== "removed").map((change) => [change.element.id, change]),
  );
  const now = sceneOf(mirror);
  const changes = [
    ...removalsOf(net, before.screen, now.screen),
    ...mirror.inReadingOrder(mirror.resolve(present.keys())).flatMap(({ id }) => present.get(id) ?? []),
  ];
  const announcements = deltas.flatMap((delta) => delta.announcements);
  const effects: Effects = {
    ...(changes.length > 0 && { changes }),
    ...(isNewScreen(before.screen, now.screen) && { screen: { from: before.screen.title, to: now.screen.title } }),
    ...(announcements.length > 0 && { announcements }),
    ...(!sameFocus(before.focus, now.focus) && {
      focus: { ...(before.focus && { from: before.focus }), ...(now.focus && { to: now.focus }) },
    }),
  };
  return { effects, carried: merged.filter(isBehind) };
}
