// All the actions together. In a plan, the node of an action is called a command.
import type { Admission } from "../admit/admission.ts";
import type { Schema } from "../schema-parts.ts";
import type { ActionWord, Operands } from "./action-word.ts";
import { elementActions } from "./actions.ts";
import { deviceActions } from "./device-actions.ts";
import { gestures } from "./gestures.ts";
import { liveActions } from "./live-actions.ts";
import { admitElement } from "./targets.ts";
import { indexBy, type NodeOf, printWord, unionOf } from "./word.ts";

/** The actions that the language has a function for. */
export const actions = [...elementActions, ...deviceActions, ...gestures] as const;

const commands = [...actions, ...liveActions] as const;

export type Command = NodeOf<typeof commands>;

/** Takes the commands of a live session too. Admission refuses those in a plan. */
export const commandSchema: Schema<Command> = unionOf<Command>("type", commands);

export const actionFor: (type: Command["type"]) => ActionWord<Command> = indexBy<ActionWord<Command>>("type", commands);

/** The action's call alone, with no `.expect`. */
export const printCommand = (command: Command): string => printWord(actionFor(command.type), command);

export function operandsOf(command: Command): Operands {
  const target = "payload" in command && "target" in command.payload ? command.payload.target : undefined;
  return actionFor(command.type).operands?.(command) ?? { target };
}

export function admitCommand(command: Command, admission: Admission): void {
  const { type } = command;
  const action = actionFor(type);
  if (action.extensions) admission.extend(`"${type}"`, action.extensions);
  const live = action.liveOnly?.(command);
  if (live)
    admission.refuse("live_only", `${live.what} is for a live session, and can't be part of a plan.`, live.hint);
  const { target, onto } = operandsOf(command);
  admitElement(target, admission, type);
  admitElement(onto, admission, type);
  action.admit?.(command, admission);
}
