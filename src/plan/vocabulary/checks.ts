// The checks of one element's own properties. Those that hold another check or a target are in
// targets.ts. What each one means is in runtime/checks.ts.
import * as z from "zod/mini";
import { literal, strictObject as object } from "zod/mini";
import { actionNames, type NodeAction } from "../../protocol/node.ts";
import { stateTraits, type Trait, traitNames } from "../../protocol/traits.ts";
import type { Admission } from "../admit/admission.ts";
import { call as printCall, fields, printString } from "../print/syntax.ts";
import { knownRoles } from "../roles.ts";
import { listOf, type Schema, string, whole } from "../schema-parts.ts";
import { admitMatch, type Match, matchSchema, printMatch } from "./matchers.ts";
import type { PrintCall, Word } from "./word.ts";

/** What a check is asked of. */
export type CheckSubject = "element" | "container";

export interface CheckWord<Node, Name extends string = string> extends Omit<Word<Node, Name>, "admit"> {
  /** What version 3 allows this check on. Any other use is an extension. */
  readonly version3?: readonly CheckSubject[];
  /** `mayBeEmpty` is set inside `updated`, where version 3 takes an exact "". */
  admit?(node: NoInfer<Node>, admission: Admission, mayBeEmpty?: boolean): void;
}

export const defineCheck = <Node, const Name extends string = never>(
  word: CheckWord<Node, Name>,
): CheckWord<Node, Name> => word;

export const containerTypes = ["none", "semanticGroup", "list", "landmark", "dataTable", "tabBar", "series"] as const;
export type ContainerType = (typeof containerTypes)[number];

function sortActions(actions: readonly NodeAction[]): NodeAction[] {
  const custom = new Set(actions.flatMap((action) => (typeof action === "string" ? [] : action.custom)));
  return [
    ...actionNames.filter((name) => actions.includes(name)),
    ...[...custom].sort().map((name) => ({ custom: name })),
  ];
}

export const traitsSchema: Schema<readonly Trait[]> = listOf(z.enum(traitNames)).check(
  z.overwrite((names: readonly Trait[]): readonly Trait[] => [...new Set(names)].sort()),
);
export const actionsSchema: Schema<readonly NodeAction[]> = listOf(
  z.union([z.enum(actionNames), object({ custom: string })]),
).check(z.overwrite<readonly NodeAction[]>(sortActions));
export const rotorsSchema = listOf(matchSchema);
export const contentSchema = z.partial(object({ label: matchSchema, value: matchSchema, isImportant: z.boolean() }));
export type Content = Readonly<z.output<typeof contentSchema>>;

/** What the checks that match one text have in common. */
const ofText = {
  usage: "s",
  print: ({ match }: { match: Match }, call: PrintCall) => call(printMatch(match)),
  admit: ({ match }: { match: Match }, admission: Admission, mayBeEmpty?: boolean) =>
    admitMatch(match, admission, mayBeEmpty),
};
const ofNumber = { usage: "n", print: ({ value }: { value: number }, call: PrintCall) => call(`${value}`) };
const ofBoolean = {
  usage: "is?",
  print: ({ value }: { value: boolean }, call: PrintCall) => call(value ? undefined : "false"),
};

const printAction = (action: NodeAction): string =>
  typeof action === "string" ? printString(action) : `{ custom: ${printString(action.custom)} }`;

export const propertyChecks = [
  defineCheck({
    ...ofText,
    name: "label",
    schema: object({ kind: literal("label"), match: matchSchema }),
    version3: ["element"],
    help: "Has this accessible name.",
  }),
  defineCheck({
    ...ofText,
    name: "identifier",
    schema: object({ kind: literal("identifier"), match: matchSchema }),
    version3: ["element", "container"],
    help: "Has this data-testid, else this id.",
  }),
  defineCheck({
    ...ofText,
    name: "value",
    schema: object({ kind: literal("value"), match: matchSchema }),
    version3: ["element"],
    help: "Has this value, as it is spoken.",
  }),
  defineCheck({
    ...ofText,
    name: "hint",
    schema: object({ kind: literal("hint"), match: matchSchema }),
    version3: ["element"],
    help: "Has this accessible description.",
    rare: true,
  }),
  defineCheck({
    ...ofText,
    name: "placeholder",
    schema: object({ kind: literal("placeholder"), match: matchSchema }),
    extensions: 2,
    needs: "placeholder",
    help: "Is a field with this placeholder.",
  }),
  defineCheck({
    ...ofText,
    name: "url",
    schema: object({ kind: literal("url"), match: matchSchema }),
    extensions: 2,
    needs: "url",
    help: "Is a link or an image with this address, as the markup spells it.",
  }),
  defineCheck({
    ...ofNumber,
    name: "level",
    schema: object({ kind: literal("level"), value: z.int().check(z.gte(1)) }),
    extensions: 2,
    needs: "level",
    help: "Is a heading or a tree item of this level.",
    rare: true,
  }),
  defineCheck({
    name: "css",
    schema: object({ kind: literal("css"), selector: string }),
    extensions: 2,
    needs: "css",
    usage: "selector",
    help: "Matches this selector. It is the last resort, and also reaches what the interface leaves out.",
    print: ({ selector }, call) => call(printString(selector)),
    admit: ({ selector }, admission) => admission.nonBlank(selector, "The selector"),
  }),
  defineCheck({
    name: "role",
    schema: object({ kind: literal("role"), value: z.enum(knownRoles) }),
    extensions: 1,
    usage: '"button"',
    help: "Has this ARIA role.",
    print: ({ value }, call) => call(printString(value)),
  }),
  defineCheck({
    name: "traits",
    schema: object({ kind: literal("traits"), values: traitsSchema.check(z.minLength(1)) }),
    version3: ["element"],
    usage: '"selected"',
    help: "Has all of these traits.",
    print: ({ values }, call) => call(...values.map(printString)),
    admit({ values }, admission) {
      const state = values.find((trait) => stateTraits.some((name) => name === trait));
      if (state) admission.extend(`The trait "${state}"`);
    },
  }),
  defineCheck({
    name: "actions",
    schema: object({ kind: literal("actions"), values: actionsSchema.check(z.minLength(1)) }),
    version3: ["element", "container"],
    usage: '"activate"',
    help: "Takes all of these actions.",
    rare: true,
    print: ({ values }, call) => call(...values.map(printAction)),
    admit({ values }, admission) {
      for (const each of values)
        if (typeof each !== "string") admission.nonBlank(each.custom, "A custom action's name");
    },
  }),
  defineCheck({
    name: "rotors",
    schema: object({ kind: literal("rotors"), values: rotorsSchema.check(z.minLength(1)) }),
    version3: ["element"],
    usage: "...names",
    help: "Has all of these rotors.",
    rare: true,
    print: ({ values }, call) => call(...values.map(printMatch)),
    admit: ({ values }, admission, mayBeEmpty) => values.forEach((match) => admitMatch(match, admission, mayBeEmpty)),
  }),
  defineCheck({
    name: "customContent",
    schema: object({ kind: literal("customContent"), match: contentSchema }),
    version3: ["element"],
    usage: "{label, value}",
    help: "Has one entry of custom content that meets all of this.",
    rare: true,
    print: ({ match: { label, value, isImportant } }, call) =>
      call(fields({ label: label && printMatch(label), value: value && printMatch(value), isImportant })),
    admit({ match }, admission, mayBeEmpty) {
      if (Object.keys(match).length === 0) {
        admission.refuse("invalid_shape", "customContent checks nothing.", "Give a label, value or isImportant.");
      }
      admitMatch(match.label, admission, mayBeEmpty);
      admitMatch(match.value, admission, mayBeEmpty);
    },
  }),
  defineCheck({
    name: "containerType",
    schema: object({ kind: literal("type"), type: z.enum(containerTypes) }),
    version3: ["container"],
    usage: '"list"',
    help: "Is this kind of container, as Apple's platforms name them.",
    rare: true,
    print: ({ type }, call) => call(printString(type)),
  }),
  // Version 3 stores a container's own label and value under this kind. The language writes label(...) and value(...).
  defineCheck({
    schema: object({
      kind: literal("semantic"),
      semantic: object({ kind: z.enum(["label", "value"]), match: matchSchema }),
    }),
    version3: ["container"],
    usage: "",
    help: "",
    print: ({ semantic }) => printCall(semantic.kind, printMatch(semantic.match)),
    admit: ({ semantic }, admission) => admitMatch(semantic.match, admission),
  }),
  defineCheck({
    ...ofNumber,
    name: "rowCount",
    schema: object({ kind: literal("rowCount"), value: whole }),
    version3: ["container"],
    help: "Is a table with this many rows.",
    rare: true,
  }),
  defineCheck({
    ...ofNumber,
    name: "columnCount",
    schema: object({ kind: literal("columnCount"), value: whole }),
    version3: ["container"],
    help: "Is a table with this many columns.",
    rare: true,
  }),
  defineCheck({
    ...ofBoolean,
    name: "modalBoundary",
    schema: object({ kind: literal("modalBoundary"), value: z.boolean() }),
    version3: ["container"],
    help: "Is an open modal.",
    rare: true,
  }),
  defineCheck({
    ...ofBoolean,
    name: "scrollable",
    schema: object({ kind: literal("scrollable"), value: z.boolean() }),
    version3: ["container"],
    help: "Scrolls.",
    rare: true,
  }),
] as const;
