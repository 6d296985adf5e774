// Tells a row of data from a toast or a loading state. Those may go again once they have appeared, and a row may not.
import type { Target } from "../../plan/model.ts";
import type { NodeId, TreeNode } from "../../protocol/node.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { findAll } from "../resolve.ts";

const rowRoles = new Set(["listitem", "row", "treeitem", "article"]);
const passingRoles = new Set(["status", "alert", "progressbar"]);

export const isRow = (node: TreeNode | undefined): boolean =>
  node !== undefined && rowRoles.has(node.role) && !node.cssOnly;

/** Whether the element is a message, or says that something is under way: by its role, its state or an ellipsis. */
function isPassing({ role, traits = [], label = "" }: TreeNode): boolean {
  return passingRoles.has(role) || traits.includes("busy") || /(…|\.\.\.)$/.test(label.slice(-3));
}

/** The rows that lists and tables have gained since the baseline, less those that they have lost. */
export interface RowGains {
  readonly total: number;
  /** By the id of the rows' parent. */
  readonly byList: ReadonlyMap<NodeId, number>;
  /** The row that was being typed in at the baseline. It is a draft of a row to come, so its going is no loss. */
  readonly draft?: NodeId;
}

export function startRowGains(mirror: Mirror): RowGains {
  const field = mirror.get(mirror.focus);
  const draft = field?.traits?.includes("textEntry") ? mirror.ancestorsOf(field).find(isRow)?.id : undefined;
  return { total: 0, byList: new Map(), draft };
}

export function observeRowGains(gains: RowGains, { changes }: Delta): RowGains {
  if (!changes.some(({ before, after }) => isRow(before) || isRow(after))) return gains;
  let { total, draft } = gains;
  const byList = new Map(gains.byList);
  const count = (node: TreeNode | undefined, gain: number): void => {
    if (!node || !isRow(node)) return;
    total += gain;
    byList.set(node.parent, (byList.get(node.parent) ?? 0) + gain);
  };
  for (const { id, before, after } of changes) {
    if (id === draft && !after) draft = undefined;
    else count(before, -1);
    count(after, 1);
  }
  return { total, byList, draft };
}

/**
 * The lists to which the patch added a row, and in which a row of data matches the target or holds a match.
 * That needn't be the added row: a list that reuses its rows adds one at the end, and rewrites the others.
 */
export function listsWithNewMatch({ changes, announcements }: Delta, target: Target, mirror: Mirror): NodeId[] {
  const grown = new Set(changes.flatMap(({ before, after }) => (!before && after && isRow(after) ? after.parent : [])));
  if (grown.size === 0) return [];
  const changed = new Set(changes.map(({ id }) => id));
  // Toasts are often the items of a list, inside a live region.
  const isSpoken = (path: readonly TreeNode[], label = ""): boolean =>
    announcements.some(({ node, text }) => (node ? path.some(({ id }) => id === node) : text.includes(label)));
  return findAll(mirror, target, "known").flatMap((match) => {
    if (!changed.has(match.id)) return [];
    const path = [match, ...mirror.ancestorsOf(match)];
    const row = path.find((node) => isRow(node) && grown.has(node.parent));
    return row && !path.some(isPassing) && !isSpoken(path, match.label) ? row.parent : [];
  });
}

/** Whether the page has as many rows as it began with, or else these lists do, as when a row elsewhere tells of an error. */
export function gainedNothing({ total, byList }: RowGains, lists: readonly NodeId[], mirror: Mirror): boolean {
  return total === 0 || lists.every((id) => mirror.get(id) && byList.get(id) === 0);
}
