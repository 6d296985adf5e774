import type { Bindings, Plan, Step } from "../../plan/model.ts";
import type { NodeId } from "../../protocol/node.ts";
import type { List } from "../list.ts";
import type { Failure, StepReceipt } from "../receipt.ts";
import type { Goal, Verdict } from "../task/task.ts";
import type { Watch } from "../watch/watch.ts";

/** What the steps of one body share: where names resolve, and when time runs out. */
export interface Scope {
  readonly root: Plan;
  readonly plan: Plan;
  readonly bindings: Bindings;
  readonly deadline: number;
  /** The deadline in words: "The heist's 60 s". */
  readonly limit: string;
}

export interface Body {
  readonly steps: readonly Step[];
  readonly path: string;
  readonly scope: Scope;
}

/** A step that has started and not ended. */
export interface Frame {
  /** With the refs in its own fields filled in. Those in its bodies are filled in when they run. */
  readonly step: Step;
  readonly scope: Scope;
  readonly receipt: Omit<StepReceipt, "status" | "durationMs" | "steps">;
  readonly done: List<StepReceipt>;
  /** The body that is running, and the index of its next step. */
  readonly body?: Body;
  readonly next: number;
  /** The case or iteration that is under way. */
  readonly iteration: number;
  /** For the receipt, once the step ends. */
  readonly warning?: string;
  /** What the step is waiting to hear from its task. */
  readonly awaits?: "interface" | "probe" | "change" | "expectation";
  /**
   * The loop's `until` and the step's expectation, watched over the whole body. `held` says that the expectation
   * was true before it.
   */
  readonly until?: Watch;
  readonly expect?: Watch;
  readonly held?: boolean;
  /** The elements that a `forEach` began with. */
  readonly items?: readonly NodeId[];
  /** How many actions the run had sent when this iteration began. */
  readonly actionsBefore?: number;
}

export type Signal =
  | { readonly kind: "enter" | "ran" }
  | { readonly kind: "judged"; readonly verdict: Verdict }
  /** A step of the body failed. */
  | { readonly kind: "failed"; readonly step: StepReceipt; readonly failure: Failure };

/** What a step does next, with the changes to its frame. */
export type Transition = { readonly frame?: Partial<Frame> } & (
  | { readonly run: Body }
  | { readonly task: Goal }
  | { readonly end: "passed" | "failed"; readonly failure?: Failure; readonly warning?: string }
);
