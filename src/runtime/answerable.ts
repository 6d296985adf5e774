// Whether a finished run's history can answer a question that its plan never asked. What the history
// can't show must not pass for something that didn't happen.
import type { Predicate, Target } from "../plan/model.ts";
import { printString, printTarget } from "../plan/print.ts";
import { describe } from "./explain/describe.ts";
import { evidenceLack, checkLack } from "./flow/needs.ts";
import { Mirror } from "./mirror.ts";
import type { Job, Receipt } from "./receipt.ts";
import { trackedBy } from "./tracked.ts";
import { scopesToMatch, stillUnmatched, unreadWithin } from "./watch/absence.ts";

/** An agent reports the matches of only those selectors that the plan uses. */
export function whyUntracked(part: Predicate | readonly Target[], { plan, args }: Job): string | undefined {
  const { selectors } = trackedBy([plan, args]);
  const untracked = trackedBy(part).selectors.find((selector) => !selectors.includes(selector));
  return untracked && `no step of the run uses css(${printString(untracked)}), so its matches weren't recorded`;
}

/** Why the history can't show that a change happened, if it can't. */
export function whyUnrecorded({ job }: Receipt, change: Predicate): string | undefined {
  const lack = evidenceLack(change, false, job) ?? checkLack(change, job);
  return lack ? `this ${job.platform} device ${lack}` : whyUntracked(change, job);
}

/** Why it proves nothing that a change is in no step. The rules are those for `never` in a step. */
export function whyAbsenceIsUnproved({ job, history }: Receipt, change: Predicate): string | undefined {
  const never = { type: "never", predicate: change } as const;
  const lack = evidenceLack(never, false, job);
  if (lack) return `this ${job.platform} device ${lack}`;
  const mirror = Mirror.from(history.baseline);
  let scopes = stillUnmatched(scopesToMatch(never), mirror);
  for (const event of history.events) {
    if (event.type !== "patch") continue;
    mirror.apply(event);
    scopes = stillUnmatched(scopes, mirror);
  }
  if (scopes[0]) return `its scope ${printTarget(scopes[0])} matched nothing during the run`;
  const unread = unreadWithin(never, mirror);
  return (
    unread && `the agent can't read the content of ${describe(unread)}, so the target needs a scope that leaves it out`
  );
}
