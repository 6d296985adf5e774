import * as z from "zod";
import { parseHeist } from "../../dsl/parse.ts";
import { defaultTimeouts } from "../../plan/limits.ts";
import type { Step } from "../../plan/model.ts";
import { actionFor } from "../../plan/vocabulary/commands.ts";
import { describeVocabulary } from "../../plan/vocabulary/help.ts";
import { editActions } from "../../protocol/input.ts";
import { command, type Flags } from "../descriptor.ts";
import { invalid } from "../execute.ts";
import {
  gatherTarget,
  oneOf,
  predicateArgument,
  readOptionalTarget,
  readPredicate,
  readTarget,
  type SourceOrJson,
  targetArgument,
  targetFlags,
  timeoutArgument,
} from "../shared/arguments.ts";
import { runParameters } from "../shared/run-options.ts";
import { actionCommand, runStep, stepForms } from "../shared/step.ts";

export const withTarget = { flags: targetFlags, toArguments: (flags: Flags) => gatherTarget(flags) };

const activate = actionCommand({
  name: "activate",
  description: "Activate an element, as a click or a tap does, or run one of its named actions.",
  parameters: {
    target: targetArgument,
    action: z.string().min(1).describe("increment, decrement, or a custom action's name.").optional(),
  },
  cli: withTarget,
  build({ target: given, action = "activate" }) {
    const target = readTarget(given);
    return action === "activate" || action === "increment" || action === "decrement"
      ? { type: action, payload: { target } }
      : { type: "performCustomAction", payload: { actionName: action, target } };
  },
});

const typeText = actionCommand({
  name: "type_text",
  description: actionFor("typeText").help,
  parameters: {
    text: z.string().describe("What to type."),
    target: targetArgument.optional(),
    mode: z.enum(["append", "replace"]).default("append"),
    secret: z.boolean().describe("Mask the text in all output. A password field needs no flag.").optional(),
  },
  cli: { ...withTarget, positional: "text" },
  build({ text, target: given, mode, secret }) {
    const target = readOptionalTarget(given);
    return { type: "typeText", payload: { mode, text: secret ? { secret: text } : text, ...(target && { target }) } };
  },
});

const rotor = actionCommand({
  name: "rotor",
  description: "Move through one of an element's rotors, by default its first.",
  parameters: {
    target: targetArgument,
    rotor: z.string().min(1).describe("The rotor's name.").optional(),
    rotorIndex: z.int().min(0).describe("Or its index, from 0.").optional(),
    direction: z.enum(["next", "previous"]).default("next"),
  },
  cli: withTarget,
  build(args) {
    if (args.rotor !== undefined) oneOf(args, "rotor", "rotorIndex");
    const which = args.rotor ?? args.rotorIndex ?? 0;
    return { type: "rotor", payload: { rotor: which, target: readTarget(args.target), direction: args.direction } };
  },
});

const editAction = actionCommand({
  name: "edit_action",
  description: actionFor("editAction").help,
  parameters: { action: z.enum(editActions) },
  cli: { positional: "action" },
  build: ({ action }) => ({ type: "editAction", payload: { action } }),
});

const setPasteboard = actionCommand({
  name: "set_pasteboard",
  description: actionFor("setPasteboard").help,
  parameters: { text: z.string().min(1).describe("The text.") },
  cli: { positional: "text" },
  build: ({ text }) => ({ type: "setPasteboard", payload: { text } }),
});

const dismissKeyboard = actionCommand({
  name: "dismiss_keyboard",
  description: actionFor("dismissKeyboard").help,
  parameters: {},
  build: () => ({ type: "dismissKeyboard" }),
});

/** `--exists`, `--missing` and `--change` with a target's flags, as a predicate. */
function gatherPredicate(flags: Flags): Flags {
  const { target, exists, missing, change, predicate, ...rest } = gatherTarget(flags);
  const way = oneOf({ target, change, predicate }, "target", "change", "predicate");
  if (way !== "target" && (exists || missing)) throw invalid("There is no element to wait for.", "Add --label.");
  if (exists) oneOf({ exists, missing }, "exists", "missing");
  if (way === "predicate") return { ...rest, predicate };
  if (way === "change") {
    return { ...rest, predicate: { type: "changed", scope: change, ...(change === "elements" && { assertions: [] }) } };
  }
  return { ...rest, predicate: { type: missing ? "missing" : "exists", target: readTarget(target as SourceOrJson) } };
}

const wait = command({
  name: "wait",
  description: "Wait until a predicate holds.",
  exposure: "cli",
  needs: "device",
  readOnly: true,
  parameters: z.strictObject({
    predicate: predicateArgument,
    timeout: timeoutArgument.default(defaultTimeouts.wait),
    ...runParameters,
  }),
  cli: {
    flags: [
      ...targetFlags,
      { usage: "--exists", description: "Wait for the element to be there. This is the default." },
      { usage: "--missing", description: "Wait for it to be gone." },
      { usage: "--change <scope>", description: "Or wait for a change.", choices: ["screen", "elements"] },
    ],
    positional: "predicate",
    toArguments: gatherPredicate,
  },
  run: async ({ predicate, timeout, ...options }, context) =>
    runStep({ type: "wait", wait: { predicate: readPredicate(predicate), timeout } }, context, options),
  ...stepForms,
});

function isOneStep(step: Step): boolean {
  if (step.type === "repeat_until") return step.repeat_until.body.map(({ type }) => type).join() === "action";
  return step.type === "action" || (step.type === "wait" && !step.wait.else_body);
}

const perform = command({
  name: "perform",
  description: "Run one action with its expectation, or one waitFor, and return what changed.",
  exposure: "both",
  needs: "device",
  parameters: z.strictObject({
    step: z.string().min(1).describe('Source, such as activate(label("Pay")).expect(appeared(label("Paid"))).'),
    ...runParameters,
  }),
  cli: { positional: "step", moreHelp: describeVocabulary },
  async run({ step: source, ...options }, context) {
    const [step, another] = parseHeist(source).body;
    if (step && !another && isOneStep(step)) return runStep(step, context, options);
    throw invalid("perform takes one action, or one waitFor with no else.", "Use run_heist for anything more.");
  },
  ...stepForms,
});

export const actionCommands = [perform, activate, typeText, wait, rotor, editAction, setPasteboard, dismissKeyboard];
