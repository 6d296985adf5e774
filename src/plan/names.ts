// The names of the language's functions, gathered from the vocabulary.
import { words } from "./spelling.ts";
import { actions } from "./vocabulary/commands.ts";
import { matchers } from "./vocabulary/matchers.ts";
import { changePredicates } from "./vocabulary/predicates.ts";
import { statePredicates } from "./vocabulary/states.ts";
import { checks } from "./vocabulary/targets.ts";

/** The functions that give a plan its structure, and so have no entry in the vocabulary. */
const structureNames = [
  "secret",
  "element",
  "container",
  "within",
  "waitFor",
  "when",
  "forEach",
  "repeatUntil",
  "warn",
  "fail",
  "heist",
  "define",
  "invoke",
  "param",
  "targetParam",
] as const;

const vocabulary = [...matchers, ...checks, ...statePredicates, ...changePredicates, ...actions];

export type BuilderName = NonNullable<(typeof vocabulary)[number]["name"]> | (typeof structureNames)[number];

/** Every function of the language. */
export const builderNames: readonly BuilderName[] = [
  ...vocabulary.flatMap(({ name }) => name ?? []),
  ...structureNames,
];

/** Words that printed source can't use for a variable. */
export const takenWords: ReadonlySet<string> = new Set([
  ...builderNames,
  ...words(`arguments await break case catch class const continue debugger default delete do else enum eval export
    extends false finally for function if implements import in instanceof interface let new null package private
    protected public return static super switch this throw true try typeof undefined var void while with yield`),
]);
