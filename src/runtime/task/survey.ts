// A survey scrolls through virtualised lists, so that a predicate is judged on all their rows.
import type { Target } from "../../plan/model.ts";
import type { Reply } from "../../protocol/messages.ts";
import type { Mirror } from "../mirror.ts";
import { findAll, shapeOf } from "../resolve.ts";
import { conjuncts, holds, type Watch } from "../watch/watch.ts";
import { ask, type EventContext, type Progress, type Survey, type Task } from "./task.ts";

/** Whether the step has only `missing` and `never`, all true before it acted. */
export function provesOnlyAbsence({ goal, began, watch }: Task): boolean {
  if (goal.probe || !began?.held || !watch) return false;
  return conjuncts(watch).every((part) => part.type === "never" || part.source.type === "missing");
}

function forbiddenTargets(watch: Watch): Target[] {
  if (watch.type !== "never") return watch.type === "state" ? [watch.state.target] : [];
  return conjuncts(watch.part).flatMap(({ source }) =>
    source.type === "appeared" || source.type === "exists" ? [source.target] : [],
  );
}

/** Whether rows that aren't rendered could change this part's verdict. */
function reachesUnrendered(part: Watch, mirror: Mirror): boolean {
  if (part.type !== "state" || part.state.type === "focused") return false;
  const { scopes, ordinal } = shapeOf(part.state.target);
  if (scopes.length === 0 || ordinal !== undefined) return false;
  return part.state.type === "count" || findAll(mirror, part.state.target).length === 0;
}

/** The survey that the verdict still needs, once all else holds. */
export function surveyFor(task: Task, mirror: Mirror): Survey | undefined {
  if (task.survey?.end || !task.watch) return undefined;
  const parts = conjuncts(task.watch);
  const scoped = parts.filter((part) => reachesUnrendered(part, mirror));
  if (!parts.every((part) => scoped.includes(part) || holds(part, mirror))) return undefined;
  const targets = (provesOnlyAbsence(task) ? parts : scoped).flatMap(forbiddenTargets);
  const outermost = targets.map((target) => shapeOf(target).scopes[0]);
  const roots = outermost.map((scope) => (scope ? findAll(mirror, scope).map(({ id }) => id) : []));
  if (targets.length === 0) return undefined;
  const counted = scoped.flatMap(({ source }) => (source.type === "count" ? [source.target] : []));
  const rendered = new Map(counted.map((target) => [target, findAll(mirror, target).length]));
  // A scope that isn't rendered may itself be a row, of any list.
  return {
    targets,
    scopes: roots.some((ids) => ids.length === 0) ? undefined : roots.flat(),
    rendered,
    found: new Map(),
  };
}

export function scan(task: Task, survey: Survey, now: EventContext): Progress {
  return ask({ ...task, survey }, now, "surveying", { type: "scan", scopes: survey.scopes });
}

/** Adds the matches in a screen of fresh rows. One match of each target is enough, except to count. */
export function tally(survey: Survey, reply: Extract<Reply, { type: "scanned" }>, mirror: Mirror): Survey {
  const rows = new Set(reply.rows);
  const found = new Map(survey.found);
  for (const target of new Set(survey.targets)) {
    const fresh = findAll(mirror, target).filter((node) =>
      [node, ...mirror.ancestorsOf(node)].some(({ id }) => rows.has(id)),
    );
    found.set(target, (found.get(target) ?? 0) + fresh.length);
  }
  const decided = survey.rendered.size === 0 && [...found.values()].every((count) => count > 0);
  return {
    ...survey,
    found,
    end: decided ? "complete" : reply.end,
    scrolled: survey.scrolled || !reply.end || rows.size > 0,
  };
}

/** A list that is put back may not render the same rows as before, and a count must not move with that. */
export function recount(survey: Survey, mirror: Mirror): Survey {
  const found = new Map(survey.found);
  for (const [target, rendered] of survey.rendered) {
    found.set(target, (found.get(target) ?? 0) + rendered - findAll(mirror, target).length);
  }
  return { ...survey, found, rendered: new Map() };
}
