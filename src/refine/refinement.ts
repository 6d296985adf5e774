import { admitBuilt } from "../plan/admit.ts";
import { PlanError } from "../plan/error.ts";
import type { Plan, Step } from "../plan/model.ts";
import { printHeist, SECRET_MASK } from "../plan/print.ts";
import { rawSiteOf, withSite } from "../plan/sites.ts";
import { rewrite } from "../plan/rewrite.ts";
import { extractSecrets } from "./parameters.ts";

/** How long after an action its timers still count as its outcome, in a run that is made for refining. */
export const LATE_OUTCOME_MS = 2000;

/**
 * The timeout in seconds for an action with no expectation, which has no way to ask for the time that a long
 * search needs.
 */
const DEADLINE = 20;

/** Gives each action that has no expectation the longer timeout. Refining removes those timeouts again. */
export function withLongDeadlines(plan: Plan): Plan {
  const expectation = { predicate: { type: "all", predicates: [] }, timeout: DEADLINE } as const;
  return rewrite(plan, (part) => {
    const step = part as Step;
    if (step.type !== "action") return undefined;
    if (step.action.expectation || step.action.without_expectation !== undefined) return step;
    return withSite({ ...step, action: { ...step.action, expectation } }, rawSiteOf(step));
  });
}

export interface Refinement {
  /** The steps with their expectations. `parseHeist` reads it, and so does TypeScript. */
  readonly source: string;
  readonly plan: Plan;
  /** The parameters that stand for masked text. Pass them as `args`. */
  readonly secrets: readonly string[];
  /** What to check by eye. */
  readonly notes: readonly string[];
}

/** A pattern or a selector can't hold a parameter, and a masked one matches nothing, which would meet any `missing`. */
const MASK_IS_LEFT = `The source has ${SECRET_MASK} where a parameter can't stand, as in a pattern. Write that text again.`;

export function refinementOf(refined: { plan: Plan; notes: readonly string[] }): Refinement {
  const { plan: extracted, secrets } = extractSecrets(refined.plan);
  const named = secrets.length > 0 ? { name: "steps", ...extracted } : extracted;
  try {
    const plan = admitBuilt(named);
    const source = printHeist(plan);
    return {
      source,
      plan,
      secrets,
      notes: [...(source.includes(SECRET_MASK) ? [MASK_IS_LEFT] : []), ...refined.notes],
    };
  } catch (error) {
    if (!(error instanceof PlanError)) throw error;
    // The source is still given, since cutting a long recording down by hand is easier than recording it again.
    const notes = [`This won't run as it is. ${error.message}`, ...refined.notes];
    return { source: printHeist(named), plan: named, secrets, notes };
  }
}
