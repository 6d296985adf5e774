// Scrolls through virtualised lists, so that a predicate is judged on all their rows.
import type { Target } from "../../plan/model.ts";
import type { Ask, Reply } from "../../protocol/messages.ts";
import type { Mirror } from "../mirror.ts";
import { findAll, shapeOf } from "../resolve.ts";
import { isAbsence, presentMatches } from "../watch/absence.ts";
import { conjuncts, holds, type Watch } from "../watch/watch.ts";
import { ask } from "./phases.ts";
import { listThatMayHold } from "./replaced-rows.ts";
import type { EventContext, ListSearch, Progress, Task } from "./task.ts";

/**
 * Whether the step saw nothing happen for this part: it is a `never`, or says that nothing matches where
 * nothing did at the baseline either. Such a part is only as good as what was read and waited for.
 */
export function isBareAbsence(part: Watch): boolean {
  return part.type === "never" || (part.type === "state" && part.wasAbsent);
}

/** Whether the step's whole predicate consists of such absences. */
export function provesOnlyAbsence({ goal, watch }: Task): boolean {
  const parts = watch && !goal.probe ? conjuncts(watch) : [];
  return parts.length > 0 && parts.every(isBareAbsence);
}

function searchedTargets(watch: Watch): Target[] {
  if (watch.type === "disappeared") return [watch.target];
  if (watch.type !== "never") return watch.type === "state" ? [watch.state.target] : [];
  return conjuncts(watch.part).flatMap(({ source }) =>
    source.type === "appeared" || source.type === "exists" ? [source.target] : [],
  );
}

export const isCounting = ({ source }: Watch): boolean => source.type === "count" || source.type === "listed";

/** Whether rows that aren't rendered could change this part's verdict. */
function reachesUnrendered(part: Watch, mirror: Mirror): boolean {
  // The scope of an absence may itself be a row that isn't rendered.
  if (part.type === "never") return part.unmatchedScopes.length > 0;
  if (part.type !== "state" || !(part.state.type === "exists" || part.state.type === "missing" || isCounting(part)))
    return false;
  const { scopes, ordinal } = shapeOf(part.state.target);
  if (scopes.length === 0 || ordinal !== undefined) return false;
  return isCounting(part) || findAll(mirror, part.state.target).length === 0;
}

/** The search that the verdict still needs. There is none until every other part of the predicate holds. */
export function neededListSearch(task: Task, mirror: Mirror): ListSearch | undefined {
  if (task.listSearch?.end || !task.watch) return undefined;
  const parts = conjuncts(task.watch);
  const scoped = parts.filter((part) => reachesUnrendered(part, mirror));
  if (!parts.every((part) => scoped.includes(part) || holds(part, mirror))) return undefined;
  // A row that isn't rendered can't have appeared, so a `never` is searched for only where it is all that the step proves.
  const isSearched = (part: Watch): boolean =>
    scoped.includes(part) || (part.type === "never" ? provesOnlyAbsence(task) : isBareAbsence(part));
  const searched = parts.filter(isSearched);
  const roots = searched.flatMap(searchedTargets).map((target) => {
    const [scope] = shapeOf(target).scopes;
    return scope ? presentMatches(mirror, scope).map(({ id }) => id) : [];
  });
  // A match that the step saw go may only have been scrolled or sorted out of the rows that are rendered.
  for (const part of parts.filter((each) => !searched.includes(each))) {
    const list = listThatMayHold(part, task, mirror);
    if (!list) continue;
    searched.push(part);
    roots.push([list]);
  }
  const targets = searched.flatMap(searchedTargets);
  if (targets.length === 0) return undefined;
  const counted = scoped.filter(isCounting).flatMap(searchedTargets);
  const rendered = new Map(counted.map((target) => [target, findAll(mirror, target).length]));
  // A scope with no match may itself be a row that isn't rendered, so every list is searched then.
  return {
    targets,
    scopes: roots.some((ids) => ids.length === 0) ? undefined : roots.flat(),
    absent: searched.filter(({ source }) => isAbsence(source)).flatMap(searchedTargets),
    onlyScrolled: searched.every(({ type }) => type === "disappeared"),
    layers: mirror.overlay?.layers ?? [],
    rendered,
    found: new Map(),
  };
}

/** The request for the next screen of a search. */
export function scanOf({ scopes, absent, onlyScrolled }: ListSearch, mirror: Mirror): Ask {
  return {
    type: "scan",
    scopes,
    ...(mirror.overlay && absent.length > 0 && { obscured: true }),
    ...(onlyScrolled && { onlyScrolled }),
  };
}

/** A dialog that a row renders goes when the search scrolls that row away. */
export function closedOverlay({ scrolled, layers }: ListSearch, mirror: Mirror): boolean {
  return scrolled === true && layers.length > (mirror.overlay?.layers.length ?? 0);
}

export function searchLists(task: Task, search: ListSearch, now: EventContext): Progress {
  return ask({ ...task, listSearch: search }, now, { name: "searchingLists", search }, scanOf(search, now.mirror));
}

/** Adds the matches among newly rendered rows. One match of each target ends the search, unless it is counting. */
export function addScannedRows(
  search: ListSearch,
  reply: Extract<Reply, { type: "scanned" }>,
  mirror: Mirror,
): ListSearch {
  const rows = new Set(reply.rows);
  const found = new Map(search.found);
  for (const target of new Set(search.targets)) {
    const matches = search.absent.includes(target) ? presentMatches(mirror, target) : findAll(mirror, target);
    const fresh = matches.filter((node) => [node, ...mirror.actual().ancestorsOf(node)].some(({ id }) => rows.has(id)));
    found.set(target, (found.get(target) ?? 0) + fresh.length);
  }
  const decided = search.rendered.size === 0 && [...found.values()].every((count) => count > 0);
  return {
    ...search,
    found,
    end: decided ? "complete" : reply.end,
    scrolled: search.scrolled || !reply.end || rows.size > 0,
  };
}

/** A list that was scrolled back may render other rows than before. This keeps each count's total the same. */
export function recount(search: ListSearch, mirror: Mirror): ListSearch {
  const found = new Map(search.found);
  for (const [target, rendered] of search.rendered) {
    found.set(target, (found.get(target) ?? 0) + rendered - findAll(mirror, target).length);
  }
  return { ...search, found, rendered: new Map() };
}
