import type { Assertion, Command, Predicate } from "../../plan/model.ts";
import { predicateFor } from "../../plan/vocabulary/predicates.ts";
import { checkFor, checksIn } from "../../plan/vocabulary/targets.ts";
import type { Failure, Job } from "../receipt.ts";
import { actionOf, predicatesIn } from "../task/input.ts";
import type { Frame } from "./frame.ts";

function predicatesOf({ step, receipt }: Frame): (Predicate | undefined)[] {
  if (step.type === "conditional") return step.conditional.cases.map(({ predicate }) => predicate);
  return step.type === "repeat_until" ? [step.repeat_until.predicate, receipt.predicate] : [receipt.predicate];
}

/** What the device lacks to prove `predicate`, if anything. */
export function evidenceLack(predicate: Predicate | Assertion, onAction: boolean, job: Job): string | undefined {
  const { capabilities, sampled, relayed } = job;
  const unsupported = `doesn't support ${predicate.type}`;
  const { needs } = predicateFor(predicate);
  if (needs && !capabilities.includes(needs)) return unsupported;
  switch (predicate.type) {
    case "notification":
      return relayed && predicate.priority ? "doesn't report the priority of a notification" : undefined;
    case "never":
      if (sampled) return unsupported;
      return relayed && !onAction ? "observes one request at a time, so it proves never only on one action" : undefined;
    default:
      return undefined;
  }
}

function commandLack(command: Command, { capabilities, measure }: Job): string | undefined {
  if (measure && !capabilities.includes("measure")) return "can't measure frames";
  const { input } = actionOf(command);
  if (!capabilities.includes(input.kind)) return `doesn't support ${command.type}`;
  const options = [
    ...("holding" in input && input.holding ? (["holding"] as const) : []),
    ...("payload" in command && "at" in command.payload ? (["at"] as const) : []),
  ];
  const option = options.find((name) => !capabilities.includes(name));
  return option && `doesn't support the option ${option}`;
}

/** Without this, `missing(url(...))` would pass on a device that reports no addresses. */
export function checkLack(part: unknown, { capabilities }: Job): string | undefined {
  const lacking = checksIn(part).find(({ kind }) => {
    const { needs } = checkFor(kind);
    return needs && !capabilities.includes(needs);
  });
  return lacking && `doesn't support ${lacking.kind}`;
}

/** Why the device can't do or prove this step. It is known before anything is sent. */
export function whyUnsupported(frame: Frame, job: Job): Failure | undefined {
  const { command } = frame.receipt;
  const predicates = predicatesOf(frame).flatMap(predicatesIn);
  const lacks = predicates.map((predicate) => evidenceLack(predicate, command !== undefined, job));
  const matching = frame.step.type === "for_each_element" ? frame.step.for_each_element.matching : undefined;
  const lack =
    (command && commandLack(command, job)) ??
    lacks.find(Boolean) ??
    checkLack([command, predicatesOf(frame), matching], job);
  return lack ? { kind: "unsupported", message: `This ${job.platform} device ${lack}.` } : undefined;
}
