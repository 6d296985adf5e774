// The predicates about the interface as it is. What each one means is in runtime/watch/.
import { literal, strictObject as object } from "zod/mini";
import type { Admission } from "../admit/admission.ts";
import { listOf, whole } from "../schema-parts.ts";
import { admitMatch, matchSchema, printMatch } from "./matchers.ts";
import { admitTarget, printTarget, type Target, targetSchema } from "./targets.ts";
import { type Branch, type NodeOf, type PrintCall, unionOf, type Word } from "./word.ts";

export interface PredicateWord<Node, Name extends string = string> extends Omit<Word<Node, Name>, "admit"> {
  /** `timeout` is that of the step, if it gives one. */
  admit?(node: NoInfer<Node>, admission: Admission, timeout?: number): void;
}

export const definePredicate = <Node, const Name extends string>(
  word: PredicateWord<Node, Name>,
): PredicateWord<Node, Name> => word;

/** What the predicates that take one target have in common. */
export const ofTarget = {
  usage: "t",
  print: ({ target }: { target: Target }, call: PrintCall) => call(printTarget(target)),
  admit: ({ target }: { target: Target }, admission: Admission) => void admitTarget(target, admission),
};

/** The two states that version 3 also allows among the assertions of `elementsChanged`. */
export const presencePredicates = [
  definePredicate({
    ...ofTarget,
    name: "exists",
    schema: object({ type: literal("exists"), target: targetSchema }),
    help: "There is at least one match.",
  }),
  definePredicate({
    ...ofTarget,
    name: "missing",
    schema: object({ type: literal("missing"), target: targetSchema }),
    help: "There is no match, not even behind an overlay.",
  }),
] as const;

export const statePredicates = [
  ...presencePredicates,
  definePredicate({
    ...ofTarget,
    name: "focused",
    schema: object({ type: literal("focused"), target: targetSchema }),
    extensions: 1,
    needs: "focus",
    help: "A match has the focus.",
  }),
  definePredicate({
    ...ofTarget,
    name: "count",
    schema: object({ type: literal("count"), target: targetSchema, count: whole }),
    extensions: 1,
    usage: "t, n",
    help: "There are exactly this many matches.",
    print: ({ target, count }, call) => call(printTarget(target), `${count}`),
  }),
  definePredicate({
    ...ofTarget,
    name: "obscured",
    schema: object({ type: literal("obscured"), target: targetSchema }),
    extensions: 2,
    help: "A match is behind an overlay.",
  }),
  definePredicate({
    ...ofTarget,
    name: "visible",
    schema: object({ type: literal("visible"), target: targetSchema }),
    extensions: 2,
    needs: "visibility",
    help: "A match has size, and is neither transparent nor clipped away.",
  }),
  definePredicate({
    ...ofTarget,
    name: "inView",
    schema: object({ type: literal("inView"), target: targetSchema }),
    extensions: 2,
    needs: "visibility",
    help: "A match is visible, and in the viewport.",
  }),
  definePredicate({
    name: "listed",
    schema: object({ type: literal("listed"), target: targetSchema, labels: listOf(matchSchema) }),
    extensions: 2,
    usage: "t, [s]",
    help: "The labels of the matches, in reading order, are these and no more.",
    print: ({ target, labels }, call) => call(printTarget(target), `[${labels.map(printMatch).join(", ")}]`),
    admit({ target, labels }, admission) {
      admitTarget(target, admission);
      admission.addParts(labels.length);
      for (const label of labels) admitMatch(label, admission, true);
    },
  }),
] as const;

export type StatePredicate = NodeOf<typeof statePredicates>;

export const stateSchema: Branch<StatePredicate> = unionOf<StatePredicate>("type", statePredicates);
