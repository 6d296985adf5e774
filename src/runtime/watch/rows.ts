// Tells a row of data from a toast or a loading state. Those may go again once they have appeared, and a row may not.
import type { Target } from "../../plan/model.ts";
import type { TreeNode } from "../../protocol/node.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { findAll } from "../resolve.ts";

const rowRoles = new Set(["listitem", "row", "treeitem", "article"]);
const passingRoles = new Set(["status", "alert", "progressbar"]);

const isRow = (node: TreeNode | undefined): boolean => node !== undefined && rowRoles.has(node.role) && !node.cssOnly;

/** Whether the element is a message, or says that something is under way: by its role, its state or an ellipsis. */
function isPassing({ role, traits = [], label = "" }: TreeNode): boolean {
  return passingRoles.has(role) || traits.includes("busy") || /(…|\.\.\.)$/.test(label.slice(-3));
}

/** The number of rows that a patch added, less the number that it removed. */
export function rowsGainedBy({ changes }: Delta): number {
  return changes.reduce((sum, { before, after }) => sum + Number(isRow(after)) - Number(isRow(before)), 0);
}

/** Whether the patch added a row of data that matches the target, or that holds a match. */
export function addsMatchingRow({ changes, announcements }: Delta, target: Target, mirror: Mirror): boolean {
  const added = new Set(changes.flatMap(({ id, before, after }) => (!before && isRow(after) ? [id] : [])));
  if (added.size === 0) return false;
  // Toasts are often the items of a list, inside a live region.
  const isSpoken = (path: readonly TreeNode[], label = ""): boolean =>
    announcements.some(({ node, text }) => (node ? path.some(({ id }) => id === node) : text.includes(label)));
  return findAll(mirror, target, "known").some((match) => {
    const path = [match, ...mirror.ancestorsOf(match)];
    return path.some(({ id }) => added.has(id)) && !path.some(isPassing) && !isSpoken(path, match.label);
  });
}
