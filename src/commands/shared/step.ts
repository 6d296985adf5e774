// What every command that runs steps shares: running them on the connected app, and formatting the result.
import * as z from "zod";
import type { ProjectOptions } from "../../run/project-options.ts";
import { receiptStoreFor } from "../../run/results.ts";
import { type RunOptions, runPlan } from "../../run/run.ts";
import { admit } from "../../plan/admit.ts";
import type { Command, Expectation, Plan, Predicate, Step, Target } from "../../plan/model.ts";
import { limits, toMilliseconds } from "../../plan/limits.ts";
import { printStep } from "../../plan/print.ts";
import { actionFor } from "../../plan/vocabulary/commands.ts";
import { combine } from "../../plan/vocabulary/predicates.ts";
import { inert } from "../../reporters/inert.ts";
import { describeStep } from "../../reporters/lines.ts";
import { formatStep } from "../../reporters/text.ts";
import type { Receipt } from "../../runtime/receipt.ts";
import { findAll } from "../../runtime/resolve.ts";
import { compactDetails, flatten, treeAfter } from "./compact.ts";
import { waitUntilSettled } from "../../run/interface/query.ts";
import { runOptionsOf, runParameters } from "./run-options.ts";
import {
  type CliShape,
  command,
  type Context,
  type Descriptor,
  type Flag,
  type Model,
  type Style,
} from "../descriptor.ts";
import { predicateArgument, readPredicate, type SourceOrJson, timeoutArgument } from "./arguments.ts";

/** The timeout of a one-step run. It is longer than any step's deadline, so that the step's own deadline ends the run. */
const ONE_STEP_MS = 3 * toMilliseconds(limits.timeout);
const ANYTHING: Predicate = { type: "all", predicates: [] };

export interface StepResult extends Model, Pick<Receipt, "failure" | "steps" | "durationMs"> {
  /** The whole step, ready to paste into a test. */
  readonly source: string;
  readonly code?: string;
  readonly next?: string;
}

export async function runOnDevice(
  plan: Plan,
  { connection, caller, signal, progress }: Context,
  options: Omit<RunOptions, "device" | "signal" | "onStep"> = {},
  lateOutcomeMs?: number,
): Promise<Receipt> {
  const store = receiptStoreFor(caller);
  const device = await connection.device(caller);
  const onStep = ({ title }: { title: string }): void => {
    connection.running = title;
    progress(inert(title));
  };
  return runPlan(plan, { ...options, device, signal, onStep }, { store, lateOutcomeMs }).finally(() => {
    connection.running = undefined;
  });
}

/** A run's status for a command. A lost connection says nothing about the app, so it is an error and not a failure. */
export function statusOf({ failure }: Receipt): Pick<StepResult, "status" | "failure" | "code" | "next"> {
  if (!failure) return { status: "ok" };
  if (failure.kind !== "connectionLost") return { status: "failed", failure };
  return { status: "error", failure, code: "connection.lost", next: "Connect again, and check whether the step ran." };
}

/** `seconds` is a deadline for an action with no expectation, which the language has no way to spell. */
export async function runStep(
  step: Step,
  context: Context,
  options: ProjectOptions = {},
  seconds?: number,
): Promise<StepResult> {
  const expecting = (expectation: Expectation | undefined, each: Step): Step =>
    seconds !== undefined && each.type === "action" ? { ...each, action: { ...each.action, expectation } } : each;
  const body = [expecting({ predicate: ANYTHING, timeout: seconds }, step)];
  const receipt = await runOnDevice({ version: 3, extensions: 2, body }, context, {
    ...runOptionsOf(options),
    timeout: ONE_STEP_MS,
  });
  // The receipt's copy of the step has its secrets masked.
  const source = receipt.job.plan.body.map((masked) => printStep(expecting(undefined, masked))).join("\n");
  return {
    ...statusOf(receipt),
    source,
    steps: receipt.steps,
    durationMs: receipt.durationMs,
    ...treeAfter(receipt.steps, context),
  };
}

function compactLines(result: StepResult): string[] {
  const { steps, failure } = result;
  const all = flatten(steps);
  const notes = all.map((step) => describeStep(step).note).filter(Boolean);
  const why = failure && !all.some((step) => step.failure) ? [`${failure.kind}: ${inert(failure.message)}`] : [];
  return [...notes, ...why, ...all.flatMap(compactDetails(steps, result))];
}

export const stepForms = {
  format(result: StepResult, style: Style): string {
    const { source, steps, status, next } = result;
    const [step] = steps;
    const text =
      style === "human" && step
        ? formatStep({ ...step, source })
        : [`${status === "ok" ? "✓" : "✗"} ${inert(source)}`, ...compactLines(result)].join("\n");
    return next ? `${text}\nnext: ${next}` : text;
  },
  structured(result: StepResult): object {
    const { status, source, failure, code, next } = result;
    return { status, source, failure: failure && { kind: failure.kind }, code, next, lines: compactLines(result) };
  },
};

const expectFlag: Flag = {
  usage: "--expect <source|json>",
  description: 'A predicate, such as appeared(label("Paid")). Repeat the flag for several.',
  kind: "json",
  repeats: true,
};

interface ActionSpec<Shape extends z.ZodRawShape> {
  readonly name: string;
  readonly description: string;
  /** `expect` and `timeout` are added to these. */
  readonly parameters: Shape;
  readonly cli?: CliShape;
  /** `has` says whether a target matches anything now. */
  build(args: z.output<z.ZodObject<Shape>>, has: (target: Target) => boolean): Command;
}

/** A command that is one action. */
export function actionCommand<Shape extends z.ZodRawShape>({ parameters, ...spec }: ActionSpec<Shape>): Descriptor {
  return command({
    ...spec,
    ...stepForms,
    cli: { ...spec.cli, flags: [...(spec.cli?.flags ?? []), expectFlag] },
    exposure: "cli",
    needs: "device",
    parameters: z.strictObject({
      ...(parameters as z.ZodRawShape),
      expect: z
        .union([predicateArgument, z.array(predicateArgument).min(1)], {
          error: "Expected predicates, as source or JSON",
        })
        .optional(),
      timeout: timeoutArgument.optional(),
      ...runParameters,
    }),
    async run(args, context) {
      const { expect, timeout } = args as { expect?: SourceOrJson | SourceOrJson[]; timeout?: number };
      const has = (target: Target): boolean => {
        const mirror = context.connection.live?.device.mirror;
        return mirror !== undefined && findAll(mirror, target).length > 0;
      };
      if ("containerName" in args)
        await waitUntilSettled(await context.connection.device(context.caller), context.signal);
      const action = spec.build(args as z.output<z.ZodObject<Shape>>, has);
      const expectation = expect && {
        predicate: combine([expect].flat().map(readPredicate)),
        ...(timeout && { timeout }),
      };
      const step: Step = { type: "action", action: { command: action, ...(expectation && { expectation }) } };
      // Admission would refuse a command that is only for a live session.
      const isLiveOnly = actionFor(action.type).liveOnly?.(action);
      const [admitted = step] = isLiveOnly ? [] : admit({ version: 3, extensions: 2, body: [step] }).body;
      return runStep(admitted, context, args as ProjectOptions, expectation ? undefined : timeout);
    },
  });
}
