// Accessibility faults that a step's own history shows. Nothing here reads more than the step touched.
import { isPhone } from "../../protocol/messages.ts";
import { sceneOf } from "../effects.ts";
import { toArray } from "../list.ts";
import type { Effects, Failure, Finding, Job } from "../receipt.ts";
import { isNewScreen } from "../screen.ts";
import type { EventContext, Task } from "../task/task.ts";
import { arrivalFindings, pointerFindings } from "./controls.ts";
import { focusFindings } from "./focus.ts";
import { messageFindings } from "./messages.ts";

/** The commands that put the focus on their element. */
const focusing = new Set(["activate", "typeText", "press", "choose", "increment", "decrement", "oneFingerTap"]);

export function findingsFor(task: Task, effects: Effects, { mirror, job }: EventContext): Finding[] {
  const { baseline, goal } = task;
  const { subject, input } = task.action;
  if (!baseline || goal.probe) return [];
  const findings = [...baseline.findings, ...arrivalFindings(effects)];
  if (subject && input?.acted?.pointerOnly) findings.push(...pointerFindings(subject, effects));
  // An app that hadn't settled when the step ended may have been about to move the focus, or to announce.
  const settled = !task.openWork?.length && (!goal.command || input?.acted) && task.phase.name !== "scrollingToElement";
  if (!settled || job.sampled || (!effects.changes && !effects.screen && !effects.focus)) return findings;

  const [before, after] = [baseline.scene, sceneOf(mirror)];
  const focusHolder = subject?.actions && focusing.has(goal.command?.type ?? "") ? subject : before.focus;
  // On a phone, the focus is the keyboard's, and is nowhere most of the time.
  // Apart from tvOS, an Apple server reports only which field has the keyboard, and not where the focus is.
  const isKeyboardOnly = (job.sampled ?? job.relayed) && job.platform !== "tvOS";
  if (job.capabilities.includes("focus") && !isPhone(job) && !isKeyboardOnly) {
    // Whether a ticker redraws the holder during this step or just after it is chance, and would make receipts differ.
    const wasRedrawn = toArray(task.deltas).some(
      ({ cause, changes }) =>
        cause === "background" && changes.some(({ id, after: node }) => !node && id === focusHolder?.id),
    );
    findings.push(...focusFindings(mirror, before, after, wasRedrawn ? undefined : focusHolder));
  }
  const sameView = !isNewScreen({ ...before.screen, dialogs: after.screen.dialogs }, after.screen);
  if (job.capabilities.includes("notifications") && sameView) {
    const deltas = toArray(task.deltas).filter((delta) => !delta.cause);
    findings.push(...messageFindings(mirror, effects.changes ?? [], deltas, after.focus?.id !== focusHolder?.id));
  }
  return findings;
}

/** The failure that a step's findings earn, in a run that was asked to fail on them. */
export function failureFor(findings: readonly Finding[] = [], { failOn = [] }: Job): Failure | undefined {
  const fatal = findings.filter(({ kind }) => failOn.includes(kind));
  if (fatal.length === 0) return undefined;
  const message = `The step caused ${[...new Set(fatal.map(({ kind }) => kind))].join(", ")}.`;
  return { kind: "expectationUnmet", expected: "no accessibility findings", message };
}
