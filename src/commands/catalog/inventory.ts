// The commands that list and describe a plan's entry point and definitions.
import * as z from "zod";
import { bodiesOf, parametersOf } from "../../plan/definitions.ts";
import { didYouMean } from "../../plan/spelling.ts";
import type { Parameter, Plan, Step } from "../../plan/model.ts";
import { printPredicate, printStepHead } from "../../plan/print.ts";
import { inert } from "../../reporters/inert.ts";
import { command, type Flags } from "../descriptor.ts";
import { Problem } from "../../runtime/problem.ts";
import { loadPlan, planCli, planParameters } from "../shared/plan-input.ts";

interface Entry {
  readonly name: string;
  /** The root, or a definition. */
  readonly role: "entry" | "capability";
  readonly parameters: readonly Parameter[];
  readonly stepCount?: number;
  readonly actions?: readonly string[];
  readonly waits?: readonly string[];
  readonly expectations?: readonly string[];
  readonly calls?: readonly string[];
}

const stepsIn = (steps: readonly Step[]): Step[] =>
  steps.flatMap((step) => [
    step,
    ...stepsIn(step.type === "heist" ? step.heist.body : bodiesOf(step).flatMap((body) => body.steps)),
  ]);

function expectationOf(step: Step): string[] {
  const payload = step.type === "action" ? step.action : step.type === "invoke" ? step.invoke : undefined;
  const expectation = step.type === "repeat_until" ? step.repeat_until.expectation : payload?.expectation;
  return expectation ? [printPredicate(expectation.predicate)] : [];
}

function entryOf(plan: Plan, name: string, role: Entry["role"], detailed: boolean): Entry {
  const summary = { name, role, parameters: parametersOf(plan) };
  if (!detailed) return summary;
  const steps = stepsIn(plan.body);
  const heads = (type: Step["type"]): string[] => steps.filter((step) => step.type === type).map(printStepHead);
  const calls = [...new Set(steps.flatMap((step) => (step.type === "invoke" ? step.invoke.path : [])))];
  const expectations = steps.flatMap(expectationOf);
  return { ...summary, stepCount: steps.length, actions: heads("action"), waits: heads("wait"), expectations, calls };
}

/** A definition with no body is only a namespace. */
function entriesOf(root: Plan, detailed: boolean): Entry[] {
  const under = (plan: Plan, prefix: string): Entry[] =>
    (plan.definitions ?? []).flatMap((definition) => {
      const name = `${prefix}${definition.name}`;
      const own = definition.body.length > 0 ? [entryOf(definition, name, "capability", detailed)] : [];
      return [...own, ...under(definition, `${name}.`)];
    });
  return [entryOf(root, root.name ?? "entry", "entry", detailed), ...under(root, "")];
}

function entryLines({
  name,
  role,
  parameters,
  actions = [],
  waits = [],
  expectations = [],
  calls = [],
}: Entry): string {
  const list = parameters.map((parameter) => `${parameter.name}: ${parameter.type === "string" ? "text" : "target"}`);
  const groups = { does: actions, waits, expects: expectations, calls };
  const details = Object.entries(groups).flatMap(([verb, items]) => items.map((item) => `  ${verb} ${item}`));
  return [`${name}(${list.join(", ")})${role === "entry" ? " entry" : ""}`, ...details].map(inert).join("\n");
}

const listHeists = command({
  name: "list_heists",
  description: "List a plan's entry and definitions, with their parameters. Offline.",
  exposure: "both",
  needs: "nothing",
  readOnly: true,
  parameters: z.strictObject({ ...planParameters, detail: z.enum(["summary", "detailed"]).default("summary") }),
  notInMcp: ["entry"],
  cli: {
    ...planCli,
    flags: [{ usage: "--detail", description: "Also list what each does, expects and calls." }],
    toArguments: ({ detail, ...flags }): Flags => ({ ...flags, detail: detail ? "detailed" : "summary" }),
  },
  run: async (args, context) => ({
    status: "ok",
    heists: entriesOf(await loadPlan(args, context), args.detail === "detailed"),
  }),
  format: ({ heists }) => heists.map(entryLines).join("\n"),
});

const describeHeist = command({
  name: "describe_heist",
  description: "Say what one entry or definition takes, does, expects and calls. Offline.",
  exposure: "both",
  needs: "nothing",
  readOnly: true,
  parameters: z.strictObject({
    heist: z.string().min(1).describe("Its name, such as Cart.addItem."),
    ...planParameters,
  }),
  notInMcp: ["entry"],
  cli: { ...planCli, positional: "heist" },
  async run(args, context) {
    const entries = entriesOf(await loadPlan(args, context), true);
    const heist = entries.find(({ name }) => name === args.heist);
    if (heist) return { status: "ok", heist };
    const next = didYouMean(
      args.heist,
      entries.map(({ name }) => name),
      "list_heists gives the names.",
    );
    throw new Problem("heist.unknown_name", `The plan has no heist ${JSON.stringify(args.heist)}.`, next);
  },
  format: ({ heist }) => entryLines(heist),
});

export const inventoryCommands = [listHeists, describeHeist];
