// The predicates about the interface as it is.
import type { StatePredicate, Target } from "../../plan/model.ts";
import type { Mirror } from "../mirror.ts";
import { findAll } from "../resolve.ts";
import { visibilityOf } from "../tracked.ts";
import { presentMatches } from "./absence.ts";
import { firstMisfit } from "./listed.ts";

/** For each target, the matches that a search found in rows of a virtualised list that aren't rendered. */
export type Unrendered = ReadonlyMap<Target, number>;

export function stateHolds(state: StatePredicate, mirror: Mirror, unrendered?: Unrendered): boolean {
  const matches = findAll(mirror, state.target);
  const count = matches.length + (unrendered?.get(state.target) ?? 0);
  // What is behind an overlay isn't in the interface, but it isn't gone either.
  const isNone = (): boolean => count === 0 && (!mirror.overlay || presentMatches(mirror, state.target).length === 0);
  switch (state.type) {
    case "exists":
      return count > 0;
    case "missing":
      return isNone();
    case "count":
      return state.count === 0 ? isNone() : count === state.count;
    case "focused":
      return matches.some(({ id }) => id === mirror.focus || id === mirror.active);
    case "obscured":
      return mirror.overlay !== null && presentMatches(mirror, state.target).some(({ id }) => !mirror.isExposed(id));
    case "visible":
      return matches.some((node) => visibilityOf(mirror, node) !== "invisible");
    case "inView":
      return matches.some((node) => visibilityOf(mirror, node) === "inView");
    case "listed":
      if (state.labels.length === 0) return isNone();
      return count === state.labels.length && firstMisfit(state, mirror.inReadingOrder(matches)) === undefined;
  }
}
