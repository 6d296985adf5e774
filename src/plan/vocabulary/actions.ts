// The actions on an element. To add one, follow "Adding an action" in docs/architecture.md.
import * as z from "zod/mini";
import { literal, optional, strictObject as object } from "zod/mini";
import type { Admission } from "../admit/admission.ts";
import { admitChord, admitHeldKeys, printHeldKeys } from "../keys.ts";
import { fields, printPoint, printString } from "../print/syntax.ts";
import { forms, some, string, whole } from "../schema-parts.ts";
import { defineAction } from "./action-word.ts";
import { admitFile, fileSchema, printFile, sourceOf } from "./files.ts";
import { admitMatch, matchSchema, printMatch } from "./matchers.ts";
import { printTarget, type Target, targetSchema as target } from "./targets.ts";
import { admitNonEmpty, admitText, printText, secretSchema, type Text, textOf } from "./text.ts";
import type { PrintCall } from "./word.ts";

/** What the actions that take just a target have in common. */
const onTarget = {
  usage: "t",
  print: ({ payload }: { payload: { target: Target } }, call: PrintCall) => call(printTarget(payload.target)),
};

const fraction = z.number().check(z.gte(0), z.lte(1));
const at = optional(object({ x: fraction, y: fraction }));
const clickPayload = object({ target, holding: optional(some(string)), at });

interface Click {
  readonly payload: z.output<typeof clickPayload>;
}

/** What the actions that aim the pointer at a target have in common. */
const withPointer = {
  usage: "t",
  print: ({ payload }: Click, call: PrintCall) =>
    call(printTarget(payload.target), fields({ holding: printHeldKeys(payload.holding), at: printPoint(payload.at) })),
  admit({ payload }: Click, admission: Admission): void {
    admitHeldKeys(payload.holding, admission);
    if (payload.at) admission.extend('"at"', 2);
  },
};

function pointerOptions({ holding, at: point }: Click["payload"]): Pick<Click["payload"], "holding" | "at"> {
  return { ...(holding && { holding }), ...(point && { at: point }) };
}

const typeTextPayload = forms(
  { mode: z.enum(["append", "replace"]), text: z.union([string, secretSchema]), text_ref: string, target },
  "mode text target?",
  "mode text_ref target?",
);

const typedText = (payload: z.output<typeof typeTextPayload>): Text =>
  "text" in payload ? payload.text : { ref: payload.text_ref };

export const elementActions = [
  defineAction({
    ...withPointer,
    name: "activate",
    schema: object({ type: literal("activate"), payload: clickPayload }),
    lint: "semantic",
    usage: "t, {holding, at}",
    help: "Activate an element, as a click or a tap does.",
    input: ({ payload }) => ({ kind: "activate", ...pointerOptions(payload) }),
  }),
  defineAction({
    ...withPointer,
    name: "doubleClick",
    schema: object({ type: literal("doubleClick"), payload: clickPayload }),
    extensions: 2,
    lint: "semantic",
    help: "Click an element twice.",
    input: ({ payload }) => ({ kind: "doubleClick", ...pointerOptions(payload) }),
  }),
  defineAction({
    ...withPointer,
    name: "rightClick",
    schema: object({ type: literal("rightClick"), payload: clickPayload }),
    extensions: 2,
    lint: "semantic",
    help: "Click an element with the secondary button, which opens its context menu.",
    input: ({ payload }) => ({ kind: "rightClick", ...pointerOptions(payload) }),
  }),
  defineAction({
    name: "setChecked",
    schema: object({ type: literal("setChecked"), payload: object({ target, checked: z.boolean() }) }),
    extensions: 2,
    lint: "selfProving",
    usage: "t, true",
    help: "Leave a checkbox, switch or radio button in this state, and prove it.",
    print: ({ payload }, call) => call(printTarget(payload.target), `${payload.checked}`),
    input: () => ({ kind: "activate" }),
  }),
  defineAction({
    name: "typeText",
    schema: object({ type: literal("typeText"), payload: typeTextPayload }),
    lint: "semantic",
    usage: "text, {into, replace}",
    help: "Type into a field, or into the one that has focus.",
    print: ({ payload }, call) =>
      call(
        printText(typedText(payload)),
        fields({
          into: payload.target && printTarget(payload.target),
          replace: payload.mode === "replace" || undefined,
        }),
      ),
    admit({ payload }, admission) {
      if (payload.mode === "replace") return void admitText(typedText(payload), admission);
      const hint = 'To clear a field, use typeText("", { into, replace: true }).';
      admitNonEmpty(typedText(payload), admission, "typeText", hint);
    },
    input: ({ payload }) => ({
      kind: "typeText",
      text: textOf(typedText(payload)),
      replace: payload.mode === "replace",
    }),
  }),
  defineAction({
    name: "choose",
    schema: object({ type: literal("choose"), payload: object({ option: matchSchema, target }) }),
    extensions: 1,
    lint: "semantic",
    usage: "option, {from}",
    help: "Open a list, pick an option, and leave the list closed.",
    print: ({ payload }, call) => call(printMatch(payload.option), fields({ from: printTarget(payload.target) })),
    admit: ({ payload }, admission) => admitMatch(payload.option, admission),
    input: () => ({ kind: "pick" }),
  }),
  defineAction({
    ...onTarget,
    name: "increment",
    schema: object({ type: literal("increment"), payload: object({ target }) }),
    lint: "semantic",
    help: "Raise a slider or stepper by one step.",
    input: () => ({ kind: "increment" }),
  }),
  defineAction({
    ...onTarget,
    name: "decrement",
    schema: object({ type: literal("decrement"), payload: object({ target }) }),
    lint: "semantic",
    help: "Lower a slider or stepper by one step.",
    input: () => ({ kind: "decrement" }),
  }),
  defineAction({
    name: "press",
    schema: object({ type: literal("press"), payload: object({ key: string, target: optional(target) }) }),
    extensions: 1,
    lint: "ambient",
    usage: '"Enter", {on}',
    help: "Press a key or a chord, spelled as in Playwright.",
    print: ({ payload }, call) =>
      call(printString(payload.key), fields({ on: payload.target && printTarget(payload.target) })),
    admit: ({ payload }, admission) => admitChord(payload.key, admission),
    input: ({ payload }) => ({ kind: "press", key: payload.key }),
  }),
  defineAction({
    ...withPointer,
    name: "hover",
    schema: object({ type: literal("hover"), payload: object({ target, at }) }),
    extensions: 1,
    lint: "ambient",
    takesDisabled: true,
    help: "Move the pointer onto an element.",
    input: ({ payload }) => ({ kind: "hover", ...pointerOptions(payload) }),
  }),
  defineAction({
    ...onTarget,
    name: "reveal",
    schema: object({ type: literal("reveal"), payload: object({ target }) }),
    extensions: 1,
    lint: "observation",
    takesDisabled: true,
    help: "Bring an element into view, searching a virtualised list if need be.",
    input: () => ({ kind: "reveal" }),
  }),
  defineAction({
    name: "upload",
    schema: object({ type: literal("upload"), payload: object({ files: some(fileSchema), target }) }),
    extensions: 1,
    lint: "semantic",
    usage: "[path], {into}",
    help: "Give files to a file input.",
    print({ payload }, call) {
      const files = payload.files.map(printFile).join(", ");
      return call(payload.files.length === 1 ? files : `[${files}]`, fields({ into: printTarget(payload.target) }));
    },
    admit: ({ payload }, admission) => payload.files.forEach((file) => admitFile(file, admission)),
    input: ({ payload }) => ({ kind: "upload", sources: payload.files.map(sourceOf) }),
  }),
  defineAction({
    name: "customAction",
    schema: object({ type: literal("performCustomAction"), payload: object({ actionName: string, target }) }),
    lint: "semantic",
    usage: "name, t",
    help: "Run one of an element's named actions.",
    print: ({ payload }, call) => call(printString(payload.actionName), printTarget(payload.target)),
    admit: ({ payload }, admission) => admission.nonBlank(payload.actionName, "A custom action's name"),
    input: ({ payload }) => ({ kind: "customAction", name: payload.actionName }),
  }),
  defineAction({
    name: "rotor",
    schema: object({
      type: literal("rotor"),
      payload: object({
        rotor: z.union([string, whole]),
        target,
        direction: z._default(z.enum(["next", "previous"]), "next"),
      }),
    }),
    lint: "semantic",
    takesDisabled: true,
    usage: "name, t, {direction}",
    help: "Move through one of an element's rotors.",
    rare: true,
    print: ({ payload: { rotor, direction, ...on } }, call) =>
      call(
        typeof rotor === "number" ? `${rotor}` : printString(rotor),
        printTarget(on.target),
        direction === "previous" ? '{ direction: "previous" }' : undefined,
      ),
    liveOnly: ({ payload }) =>
      typeof payload.rotor === "number" ? { what: "A rotor's index", hint: "Name the rotor." } : undefined,
    admit: ({ payload }, admission) => admission.nonBlank(`${payload.rotor}`, "A rotor's name"),
    input: ({ payload: { rotor, direction } }) => ({ kind: "rotor", rotor, direction }),
  }),
] as const;
