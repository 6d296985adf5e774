// A row that a virtualised list stops rendering goes from the interface just as a deleted one does. The two differ in
// what happens around the row: a deletion leaves its neighbours, and scrolling or sorting replaces most of them.
import type { Target } from "../../plan/model.ts";
import type { NodeId, TreeNode } from "../../protocol/node.ts";
import { merge, netChanges } from "../changes.ts";
import { checksTest } from "../checks.ts";
import { type List, toArray } from "../list.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { shapeOf } from "../resolve.ts";
import { isAbsentState } from "../watch/absence.ts";
import type { Watch } from "../watch/watch.ts";
import type { Task } from "./task.ts";

const listRoles = new Set(["list", "listbox", "table", "grid", "treegrid", "tree", "feed"]);

const scrollingCommands = new Set(["scroll", "scrollToEdge", "swipe"]);

const isList = ({ role, scrollable }: TreeNode): boolean => listRoles.has(role) || (role === "generic" && !!scrollable);

/** The list that a match of the target has left, if most of what that list now shows is new. It is given as it was before. */
function listWithReplacedRows(target: Target, deltas: List<Delta>, mirror: Mirror): TreeNode | undefined {
  const changes = merge(toArray(deltas).flatMap(({ cause, changes: each }) => (cause === "scroll" ? [] : each)));
  const earlier = new Map(changes.map(({ id, before }) => [id, before]));
  const isMatch = checksTest(shapeOf(target).checks);
  let list = changes.find(({ before }) => before && isMatch(before))?.before;
  do list = list && (earlier.get(list.parent) ?? mirror.get(list.parent));
  while (list && !isList(list));
  if (!list) return undefined;

  const added = netChanges(changes).flatMap(({ kind, element }) =>
    kind === "added" && element.label ? element.id : [],
  );
  // A list that shows far more than was added can't have been replaced, and isn't read.
  const inside = mirror.descendantsOf([list.id], 10 * added.length);
  const shown = mirror.resolve(inside ?? []).filter(({ label }) => label);
  // A column may say the same in every row, so well under all of the texts are new.
  const fresh = added.filter((id) => inside?.has(id)).length;
  return fresh > 2 && fresh > shown.length / 4 ? list : undefined;
}

/** Whether a table says that it has lost rows. One that declares no size has as many as it renders, which says nothing. */
function declaresFewerRows({ id, rowCount: before = 0 }: TreeNode, mirror: Mirror): boolean {
  const now = mirror.get(id)?.rowCount ?? Infinity;
  return (
    now < before &&
    now > mirror.resolve(mirror.descendantsOf([id], Infinity) ?? []).filter(({ role }) => role === "row").length
  );
}

/** The list that may have only stopped rendering what this part saw go. */
export function listThatMayHold(part: Watch, { goal, deltas }: Task, mirror: Mirror): NodeId | undefined {
  if (isAbsentState(part.source)) return listWithReplacedRows(part.source.target, deltas, mirror)?.id;
  // If other matches remain, one that a search finds may always have been there.
  if (part.type !== "disappeared" || part.last > 0 || part.pinned) return undefined;
  // A step that scrolls means no more than that the row left the screen.
  if (scrollingCommands.has(goal.command?.type ?? "")) return undefined;
  const list = listWithReplacedRows(part.target, deltas, mirror);
  return !list || list.role === "feed" || declaresFewerRows(list, mirror) ? undefined : list.id;
}
