import type { Assertion, Command, Predicate } from "../../plan/model.ts";
import type { Operands } from "../../plan/vocabulary/action-word.ts";
import { actionFor, operandsOf } from "../../plan/vocabulary/commands.ts";
import type { Input } from "../../protocol/input.ts";

/** A command as an agent performs it: the input, and the elements that it needs. */
export interface Action extends Operands {
  readonly input: Input;
}

export function actionOf(command: Command): Action {
  return { input: actionFor(command.type).input(command), ...operandsOf(command) };
}

/** The predicate and all those inside it. */
export function predicatesIn(predicate: Predicate | Assertion | undefined): (Predicate | Assertion)[] {
  if (!predicate) return [];
  if ("predicate" in predicate) return [predicate, ...predicatesIn(predicate.predicate)];
  const inner =
    "predicates" in predicate ? predicate.predicates : "assertions" in predicate ? predicate.assertions : [];
  return [predicate, ...inner.flatMap(predicatesIn)];
}
