// What it takes for an absence to be about something.
import type { Assertion, Predicate, StatePredicate, Target } from "../../plan/model.ts";
import { predicatesIn } from "../../plan/vocabulary/predicates.ts";
import type { TreeNode } from "../../protocol/node.ts";
import type { Mirror } from "../mirror.ts";
import { findAll, matchShape, nth, scopeOf, shapeOf } from "../resolve.ts";

/** Whether a state says that nothing matches: `missing`, or a `count` or `listed` of none. */
export function isAbsentState(source: Predicate | Assertion): source is StatePredicate {
  if (source.type === "count") return source.count === 0;
  return source.type === "listed" ? source.labels.length === 0 : source.type === "missing";
}

export function isAbsence(source: Predicate | Assertion): boolean {
  return source.type === "never" || isAbsentState(source);
}

/** The targets that an absence is about. Any other predicate has none. */
export function absentTargets(source: Predicate | Assertion): Target[] {
  return isAbsence(source) ? predicatesIn(source).flatMap((part) => ("target" in part ? [part.target] : [])) : [];
}

/** The matches that the app has now, in the interface or behind an overlay. */
export function presentMatches(mirror: Mirror, target: Target): TreeNode[] {
  const actual = mirror.actual();
  const found = findAll(actual, target, "known");
  const shape = shapeOf(target);
  // An ordinal normally counts behind an overlay only if nothing in the interface matches.
  if (found.length > 0 || shape.ordinal === undefined || !actual.overlay) return found;
  return nth(actual, matchShape(actual, shape, "known"), shape.ordinal);
}

/** The scopes of an absence's targets. Each must match at some moment of the step. */
export function scopesToMatch(source: Predicate | Assertion): Target[] {
  return absentTargets(source).flatMap((target) => scopeOf(shapeOf(target)) ?? []);
}

export function stillUnmatched(scopes: readonly Target[], mirror: Mirror): readonly Target[] {
  return scopes.length === 0 ? scopes : scopes.filter((scope) => presentMatches(mirror, scope).length === 0);
}

/** An element whose content the agent can't read, where a match of the absence could be. */
export function unreadWithin(source: Predicate | Assertion, mirror: Mirror): TreeNode | undefined {
  const actual = mirror.actual();
  const unread = actual.resolve(actual.lookUp("unreadable", (node) => (node.unreadable ? 1 : undefined), 1));
  if (unread.length === 0) return undefined;
  // These happen to the page as a whole, so they would be seen wherever they began.
  const isPageWide = (part: Predicate | Assertion): boolean =>
    part.type === "downloaded" || (part.type === "changed" && part.scope === "screen");
  const leaves = predicatesIn(source).filter((part) => predicatesIn(part).length === 1 && !isPageWide(part));
  return unread.find((node) =>
    leaves.some((part) => {
      const scope = "target" in part ? scopeOf(shapeOf(part.target)) : undefined;
      const around = [node, ...actual.ancestorsOf(node)];
      return !scope || presentMatches(mirror, scope).some((root) => around.includes(root));
    }),
  );
}
