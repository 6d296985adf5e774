import type { Predicate } from "../../plan/model.ts";
import type { Failure, Job } from "../receipt.ts";
import { actionOf, predicatesIn } from "../task/input.ts";
import type { Frame } from "./frame.ts";

function predicatesOf({ step, receipt }: Frame): (Predicate | undefined)[] {
  if (step.type === "conditional") return step.conditional.cases.map(({ predicate }) => predicate);
  return step.type === "repeat_until" ? [step.repeat_until.predicate, receipt.predicate] : [receipt.predicate];
}

/** Why the device can't do or prove this step. It is known before anything is sent. */
export function lackFor(frame: Frame, { platform, capabilities, sampled, measure }: Job): Failure | undefined {
  const { command } = frame.receipt;
  if (command && measure && !capabilities.includes("measure")) {
    return { kind: "unsupported", message: `This ${platform} device can't measure frames.` };
  }
  const unprovable = predicatesOf(frame)
    .flatMap(predicatesIn)
    .find(
      ({ type }) =>
        (type === "notification" && !capabilities.includes("notifications")) ||
        (type === "focused" && !capabilities.includes("focus")) ||
        (type === "never" && sampled),
    );
  const lack = command && !capabilities.includes(actionOf(command).input.kind) ? command : unprovable;
  return lack && { kind: "unsupported", message: `This ${platform} device doesn't support ${lack.type}.` };
}
