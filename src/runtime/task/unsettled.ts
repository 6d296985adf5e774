// `{ settle: false }`: a step that passes as soon as its predicate holds, while the app is still working.
import { isChoosing, isMet, pass } from "./judge.ts";
import { neededListSearch, searchLists } from "./list-search.ts";
import { isOverdue } from "./phases.ts";
import type { EventContext, Progress } from "./task.ts";

/** Gives the verdict in place of whatever the task was going to wait for, if its step allows that. */
export function passWithoutSettling(progress: Progress, now: EventContext): Progress {
  const { task } = progress;
  const { goal, baseline, action } = task;
  if (goal.settle !== false || progress.verdict || !baseline) return progress;
  // A step that is overdue, or whose app has broken, ends in the usual way.
  if (isOverdue(task.phase) || task.fatalError) return progress;
  // A loading state may be over before the last event of the input has been sent.
  const cameTrue = task.cameTrue === true || (!baseline.held && isMet(task, now));
  if (goal.command && (!action.input?.acted || isChoosing(task))) return { ...progress, task: { ...task, cameTrue } };
  const isSearching = task.phase.name === "searchingLists" || progress.ask?.type === "endScan";
  if (isSearching || !(cameTrue || isMet(task, now))) return progress;
  const search = neededListSearch(task, now.mirror);
  return search ? searchLists(task, search, now) : pass(task, now);
}
