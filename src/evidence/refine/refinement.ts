import { admitBuilt } from "../../plan/admit.ts";
import type { Plan } from "../../plan/model.ts";
import { printHeist } from "../../plan/print.ts";
import { liftSecrets } from "./parameters.ts";

/** How long after an action its timers still count as its outcome, in a run that is made for refining. */
export const LINGER_MS = 2000;

export interface Refinement {
  /** The steps with their expectations. `parseHeist` reads it, and so does TypeScript. */
  readonly source: string;
  readonly plan: Plan;
  /** The parameters that stand for masked text. Pass them as `args`. */
  readonly secrets: readonly string[];
  /** What to check by eye. */
  readonly notes: readonly string[];
}

export function refinementOf(refined: { plan: Plan; notes: readonly string[] }): Refinement {
  const { plan: lifted, secrets } = liftSecrets(refined.plan);
  const plan = admitBuilt(secrets.length > 0 ? { name: "steps", ...lifted } : lifted);
  return { source: printHeist(plan), plan, secrets, notes: refined.notes };
}
