// What an action defines about itself, beyond what every word does.
import type { Input } from "../../protocol/input.ts";
import type { Target } from "./targets.ts";
import type { Word } from "./word.ts";

/** The elements that an action needs: the one it acts on, and the one that a drag ends on. */
export interface Operands {
  readonly target?: Target;
  readonly onto?: Target;
}

/** Why a command is only for a live session. */
export interface LiveOnly {
  readonly what: string;
  readonly hint: string;
}

export interface ActionWord<Node, Name extends string = string> extends Omit<Word<Node, Name>, "needs"> {
  /**
   * How lint treats it. A `semantic` action needs an expectation, an `ambient` one should have one,
   * a `gesture` bypasses the accessibility interface, an `observation` changes nothing to expect,
   * and a `selfProving` one checks its own outcome.
   */
  readonly lint: "semantic" | "ambient" | "gesture" | "observation" | "selfProving";
  /** Set if a person can do it to a disabled element, as they can look at one or scroll it. */
  readonly takesDisabled?: true;
  /** What the device is sent. A device needs the capability that has the name of this input's kind. */
  input(node: NoInfer<Node>): Input;
  /** Needed only if the elements are not simply the payload's `target`. */
  operands?(node: NoInfer<Node>): Operands;
  /** Gives the reason if a plan can't hold this command. */
  liveOnly?(node: NoInfer<Node>): LiveOnly | undefined;
}

export const defineAction = <Node, const Name extends string>(word: ActionWord<Node, Name>): ActionWord<Node, Name> =>
  word;
