// The predicates about what happened during a step, and those that join others. What each one means
// is in runtime/watch/.
import * as z from "zod/mini";
import { literal, optional, strictObject as object } from "zod/mini";
import type { Admission } from "../admit/admission.ts";
import { limits, toMilliseconds } from "../limits.ts";
import { fields, printString } from "../print/syntax.ts";
import { listOf, type Schema, some, timeout as timeoutSchema } from "../schema-parts.ts";
import { admitMatch, matchSchema, printMatch } from "./matchers.ts";
import {
  definePredicate,
  ofTarget,
  type PredicateWord,
  presencePredicates,
  type StatePredicate,
  statePredicates,
  stateSchema,
} from "./states.ts";
import { admitChecks, checksSchema, printTarget, targetSchema } from "./targets.ts";
import { updated } from "./updates.ts";
import { indexBy, type NodeOf, type PrintCall, printWord, unionOf } from "./word.ts";

/** In a plan, these stand only among the assertions of `elementsChanged`. */
const elementChanges = [
  definePredicate({
    ...ofTarget,
    name: "appeared",
    schema: object({ type: literal("appeared"), target: targetSchema }),
    help: "The number of matches rose.",
  }),
  definePredicate({
    ...ofTarget,
    name: "disappeared",
    schema: object({ type: literal("disappeared"), target: targetSchema }),
    help: "The number of matches fell.",
  }),
  updated,
] as const;

const assertionWords = [...presencePredicates, ...elementChanges] as const;

export type Assertion = NodeOf<typeof assertionWords>;

const assertionFor = indexBy<PredicateWord<Assertion>>("type", assertionWords);

export const printAssertion = (assertion: Assertion): string => printWord(assertionFor(assertion.type), assertion);

/** The change that a list of assertions describes, if it is just one. It is printed without `elementsChanged`. */
function onlyChange([first, ...others]: readonly Assertion[]): Assertion | undefined {
  return others.length === 0 && first?.type !== "exists" && first?.type !== "missing" ? first : undefined;
}

const screenChanged = definePredicate({
  name: "screenChanged",
  schema: object({ type: literal("changed"), scope: literal("screen"), match: optional(matchSchema) }),
  usage: "title?",
  help: "There is a new document, route or main heading, or a modal dialog opened or closed.",
  print: ({ match }, call) => call(match && printMatch(match)),
  admit: ({ match }, admission) => admitMatch(match, admission, true),
});

const elementsChanged = definePredicate({
  name: "elementsChanged",
  schema: object({
    type: literal("changed"),
    scope: literal("elements"),
    assertions: listOf(unionOf<Assertion>("type", assertionWords)).check(z.maxLength(limits.assertions)),
  }),
  usage: "",
  help: "The step changed something in the interface.",
  print({ assertions }, call) {
    const only = onlyChange(assertions);
    return only ? printAssertion(only) : call(...assertions.map(printAssertion));
  },
  admit({ assertions }, admission) {
    for (const assertion of assertions) assertionFor(assertion.type).admit?.(assertion, admission);
  },
});

/** These share the type "changed", and `scope` tells them apart. */
const scopedChanges = [screenChanged, elementsChanged] as const;

const events = [
  definePredicate({
    name: "notification",
    schema: object({
      type: literal("notification"),
      text: optional(matchSchema),
      element: optional(checksSchema),
      priority: optional(z.enum(["polite", "assertive"])),
    }),
    needs: "notifications",
    usage: "text?",
    help: "A screen reader would have been told this.",
    print: ({ text, priority, element }, call) =>
      call(
        text && printMatch(text),
        fields({ priority: priority && printString(priority), element: element && printTarget(element) }),
      ),
    admit({ text, priority, element }, admission) {
      if (priority) admission.extend("A notification's priority");
      admitMatch(text, admission, true);
      admitChecks(element?.checks ?? [], "element", admission);
    },
  }),
  definePredicate({
    name: "downloaded",
    schema: object({ type: literal("downloaded"), name: optional(matchSchema) }),
    extensions: 2,
    needs: "downloads",
    usage: "name?",
    help: "A download began, of a file with this name.",
    print: ({ name }, call) => call(name && printMatch(name)),
    admit: ({ name }, admission) => admitMatch(name, admission),
  }),
] as const;

// The predicates that hold others are recursive, so their types are written out.
export interface Joined<Type> {
  readonly type: Type;
  readonly predicates: readonly Predicate[];
}

export interface Never {
  readonly type: "never";
  readonly predicate: Predicate;
  readonly for?: number;
}

export type Predicate =
  | StatePredicate
  | NodeOf<typeof scopedChanges>
  | NodeOf<typeof events>
  | Joined<"all">
  | Joined<"inOrder">
  | Never;

export const predicateSchema: Schema<Predicate> = z.lazy(() =>
  z.discriminatedUnion("type", [
    stateSchema,
    unionOf<Predicate>("scope", scopedChanges),
    unionOf<Predicate>("type", [...events, ...combinators]),
  ]),
);

const predicatesSchema = some(predicateSchema).check(z.maxLength(limits.assertions));

const ofPredicates = {
  extensions: 1,
  usage: "...p",
  print: ({ predicates }: Joined<string>, call: PrintCall): string => call(...predicates.map(printPredicate)),
  admit({ predicates }: Joined<string>, admission: Admission, timeout?: number): void {
    for (const predicate of predicates) admitPredicate(predicate, admission, timeout);
  },
} as const;

const combinators = [
  definePredicate<Joined<"all">, "allOf">({
    ...ofPredicates,
    name: "allOf",
    schema: object({ type: literal("all"), predicates: predicatesSchema }),
    help: "All of these hold, in any order.",
    rare: true,
  }),
  definePredicate<Joined<"inOrder">, "inOrder">({
    ...ofPredicates,
    name: "inOrder",
    schema: object({ type: literal("inOrder"), predicates: predicatesSchema }),
    help: "These were met one after another.",
  }),
  definePredicate<Never, "never">({
    name: "never",
    schema: object({ type: literal("never"), predicate: predicateSchema, for: optional(timeoutSchema) }),
    extensions: 1,
    usage: "p",
    help: "This was not met at any moment of the step.",
    print: (never, call) =>
      call(printPredicate(never.predicate), fields({ for: never.for && toMilliseconds(never.for) })),
    admit(never, admission, timeout) {
      if (timeout !== undefined && (never.for ?? 0) > timeout) {
        const reason = `never watches for ${never.for} s, but its step times out after ${timeout} s.`;
        admission.refuse("out_of_range", reason, "Give the step a longer timeout, or watch for less.");
      }
      admitPredicate(never.predicate, admission, timeout);
    },
  }),
] as const;

export const changePredicates = [...elementChanges, ...scopedChanges, ...events, ...combinators] as const;

const byType = indexBy<PredicateWord<Predicate | Assertion>>("type", [...statePredicates, ...changePredicates]);
const byScope = indexBy<PredicateWord<Predicate | Assertion>>("scope", scopedChanges);

export function predicateFor(predicate: Predicate | Assertion): PredicateWord<Predicate | Assertion> {
  return predicate.type === "changed" ? byScope(predicate.scope) : byType(predicate.type);
}

export function isStatePredicate(predicate: Predicate | Assertion): predicate is StatePredicate {
  const word: unknown = predicateFor(predicate);
  return statePredicates.some((state) => state === word);
}

export function printPredicate(predicate: Predicate): string {
  return printWord(predicateFor(predicate), predicate);
}

export function admitPredicate(predicate: Predicate, admission: Admission, timeout?: number): void {
  const word = predicateFor(predicate);
  admission.addParts(1);
  if (word.extensions) admission.extend(`"${predicate.type}"`, word.extensions);
  word.admit?.(predicate, admission, timeout);
}

/** The predicate and all those inside it. */
export function predicatesIn(predicate: Predicate | Assertion | undefined): (Predicate | Assertion)[] {
  if (!predicate) return [];
  if ("predicate" in predicate) return [predicate, ...predicatesIn(predicate.predicate)];
  const inner =
    "predicates" in predicate ? predicate.predicates : "assertions" in predicate ? predicate.assertions : [];
  return [predicate, ...inner.flatMap(predicatesIn)];
}

/** The assertion that a predicate is, if it is just one. */
export function asAssertion(predicate: Predicate): Assertion | undefined {
  if (predicate.type === "exists" || predicate.type === "missing") return predicate;
  return predicate.type === "changed" && predicate.scope === "elements" ? onlyChange(predicate.assertions) : undefined;
}

/** The one predicate that the arguments of `.expect` stand for. */
export function combine(predicates: readonly Predicate[]): Predicate {
  if (predicates.length === 1 && predicates[0]) return predicates[0];
  const assertions = predicates.map(asAssertion);
  return assertions.every((assertion) => assertion !== undefined)
    ? { type: "changed", scope: "elements", assertions }
    : { type: "all", predicates };
}

/** The arguments of the `.expect` that gives this predicate. */
export function printExpected(predicate: Predicate): string {
  if (predicate.type === "changed" && predicate.scope === "elements" && predicate.assertions.length > 1) {
    return predicate.assertions.map(printAssertion).join(", ");
  }
  if (predicate.type === "all" && predicate.predicates.length > 1 && combine(predicate.predicates).type === "all") {
    return predicate.predicates.map(printPredicate).join(", ");
  }
  return printPredicate(predicate);
}
