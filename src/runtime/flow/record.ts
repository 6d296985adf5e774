// Builds the receipt of a step as it goes.
import type { Expectation, Step } from "../../plan/model.ts";
import { printExpected, printStepHead } from "../../plan/print.ts";
import { effectsOf } from "../effects.ts";
import { errorFields } from "../errors.ts";
import { describe } from "../explain/describe.ts";
import { failureFor, findingsFor } from "../findings/index.ts";
import { frameStats } from "../frame-stats.ts";
import { toArray } from "../list.ts";
import type { NodeChange } from "../mirror.ts";
import type { StepReceipt } from "../receipt.ts";
import { addWaits } from "../settling.ts";
import type { EventContext, Task } from "../task/task.ts";
import { bindStep } from "./bind.ts";
import type { Frame, Transition, Scope } from "./frame.ts";
import { predicateOf } from "./goals.ts";

const PROVED_NOTHING = "The expectation already held and nothing changed, so this step proved nothing.";

export const tenths = (ms: number): number => Math.round(ms * 10) / 10;

function expectationOf(step: Step): Expectation | undefined {
  if (step.type === "action") return step.action.expectation;
  return step.type === "invoke"
    ? step.invoke.expectation
    : step.type === "repeat_until"
      ? step.repeat_until.expectation
      : undefined;
}

export function openFrame(written: Step, path: string, scope: Scope, now: EventContext): Frame {
  const step = bindStep(written, scope.bindings);
  const expected = predicateOf(expectationOf(step));
  const predicate = step.type === "wait" ? step.wait.predicate : expected;
  const start = now.index + 1;
  const receipt = {
    type: step.type,
    path,
    source: printStepHead(step),
    ...(expected && { expected: printExpected(expected) }),
    ...(step.type === "action" && { command: step.action.command }),
    ...(predicate && { predicate }),
    startMs: now.at,
    events: { start, begin: start, end: start },
  };
  return { step, scope, receipt, done: undefined, next: 0, iteration: 0 };
}

/** Adds what a finished task saw to its step's receipt. A probe only reads the interface, so it has no effects. */
export function recordTask(
  frame: Frame,
  task: Task,
  now: EventContext,
  earlier: readonly NodeChange[],
): [Frame, readonly NodeChange[]] {
  const { baseline, openWork: pending, metAt, goal, settling } = task;
  const { subject, keyboard, timings, input } = task.action;
  const result = input?.acted?.result;
  const scene = goal.probe ? undefined : baseline?.scene;
  const { effects, carried } = effectsOf(toArray(task.deltas), scene, now.mirror, earlier, {
    met: metAt === undefined ? undefined : goal.predicate,
    subject: subject?.id,
  });
  const acted = goal.command && baseline;
  const findings = findingsFor(task, effects, now);
  const receipt = {
    ...frame.receipt,
    ...effects,
    ...errorFields(toArray(task.errors), frame.receipt),
    ...(findings.length > 0 && { findings }),
    ...(keyboard && { keys: keyboard.keys }),
    ...(timings && { frames: frameStats(Object.values(timings)) }),
    ...(subject && { subject }),
    ...(result !== undefined && { result }),
    ...(settling?.waited.length || settling?.left
      ? { settling: addWaits(frame.receipt.settling, { waits: settling.waited, left: settling.left }) }
      : undefined),
    ...(pending?.length && { pending }),
    ...(baseline &&
      goal.predicate &&
      !goal.probe &&
      metAt !== undefined && { outcomeMs: tenths(Math.max(0, metAt - baseline.at)) }),
    // An action that was never sent has no history of its own.
    ...(!goal.probe && !goal.watch && { events: { ...frame.receipt.events, begin: baseline?.index ?? now.index + 1 } }),
  };
  return [{ ...frame, receipt, held: acted ? baseline.held : frame.held }, carried];
}

function changedAnything(step: Partial<StepReceipt>): boolean {
  return !!(step.changes ?? step.screen ?? step.announcements) || (step.steps?.some(changedAnything) ?? false);
}

const staticRoles = new Set(["text", "paragraph", "heading"]);

/** A click on text that does nothing was most likely meant for a control of nearly the same name. */
function plainTextWarning(step: StepReceipt): string | undefined {
  const { command, subject, events } = step;
  const wasSent = command?.type === "activate" && events.begin < events.end;
  if (!wasSent || !subject || subject.actions || !staticRoles.has(subject.role)) return undefined;
  return changedAnything(step) || step.focus?.to
    ? undefined
    : `${describe(subject)} is not a control, and activating it changed nothing.`;
}

export function closeFrame(frame: Frame, end: Extract<Transition, { end: unknown }>, now: EventContext): StepReceipt {
  const failure = end.end === "passed" ? failureFor(frame.receipt.findings, now.job) : end.failure;
  const receipt: StepReceipt = {
    ...frame.receipt,
    status: failure ? "failed" : end.end,
    ...(failure && { failure }),
    durationMs: tenths(now.at - frame.receipt.startMs),
    events: { ...frame.receipt.events, end: now.index + 1 },
    ...(frame.done && { steps: toArray(frame.done) }),
  };
  const idle = end.end === "passed" && frame.held && !changedAnything(receipt);
  const warnings = [end.warning, frame.warning, plainTextWarning(receipt), idle && PROVED_NOTHING].filter(
    (text) => typeof text === "string",
  );
  return warnings.length > 0 ? { ...receipt, warnings } : receipt;
}
