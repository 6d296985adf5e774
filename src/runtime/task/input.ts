import type { Command } from "../../plan/model.ts";
import type { Operands } from "../../plan/vocabulary/action-word.ts";
import { actionFor, operandsOf } from "../../plan/vocabulary/commands.ts";
import type { Input } from "../../protocol/input.ts";

export { predicatesIn } from "../../plan/vocabulary/predicates.ts";

/** A command as an agent performs it: the input, and the elements that it needs. */
export interface Action extends Operands {
  readonly input: Input;
}

export function actionOf(command: Command): Action {
  return { input: actionFor(command.type).input(command), ...operandsOf(command) };
}
