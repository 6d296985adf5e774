import type { Bindings, Command, Plan, Predicate, StepType } from "../plan/model.ts";
import type { AppError, Hello, Report, Wait } from "../protocol/messages.ts";
import type { NodeId, Semantics, TreeNode } from "../protocol/node.ts";
import type { Announcement, Overlay, Place } from "../protocol/patch.ts";
import type { Lost } from "./link.ts";

export const RECEIPT_VERSION = 1;

/** The manual prints these comments. Run `npm run docs` after you change one. */
export const failureKinds = [
  /** Nothing matched the action's target. */
  "elementNotFound",
  /** Several controls matched the action's target, or a `forEach` had more matches than its limit. */
  "ambiguousTarget",
  /** The element was there, but it was disabled or read-only. */
  "elementDisabled",
  /** The element was there, but something covered it or cut it off, so a user couldn't have reached it. */
  "elementCovered",
  /** The device can't do this action, or can't prove this predicate. */
  "unsupported",
  /** The action was done, and a predicate didn't hold. */
  "expectationUnmet",
  /** A `waitFor`, loop or heist ran out of time, the app stopped answering, or open work left an absence unproved. */
  "timedOut",
  /** The heist reached `fail(...)`, the function of a `step` threw, or a signal stopped the run. */
  "explicitFailure",
  /** The app closed, crashed or can't be reached. */
  "connectionLost",
  /** The step made the app throw, or led to a page that failed to load. This wins over any other kind. */
  "appError",
] as const;

export type FailureKind = (typeof failureKinds)[number];

/** An element that a failure points to, with the target (as source) that selects it alone. */
export interface Candidate {
  readonly element: Semantics;
  readonly target?: string;
  /** Set when the element is there but outside the interface. */
  readonly hiddenBy?: string;
}

export interface Failure {
  readonly kind: FailureKind;
  /** What was needed: a target or the unmet predicates as source, or a phrase. */
  readonly expected?: string;
  /** What happened instead. */
  readonly message: string;
  readonly nearMisses?: readonly Candidate[];
  /** The matches of an ambiguous target. */
  readonly candidates?: readonly Candidate[];
  /** Source that would have matched. */
  readonly suggestion?: string;
}

export type Change = {
  /** It met the step's expectation. */
  readonly outcome?: true;
  /** The step undid it again: the element came and went, or went and came back. */
  readonly undone?: true;
} & (
  | { readonly kind: "added" | "removed"; readonly element: TreeNode }
  | { readonly kind: "updated"; readonly element: TreeNode; readonly before: TreeNode }
  | {
      readonly kind: "moved";
      readonly element: TreeNode;
      readonly before: TreeNode;
      /** The named containers that it left and entered, if those differ. */
      readonly from?: TreeNode;
      readonly to?: TreeNode;
      /** The element that it now follows. Without one, it is the first in its container. */
      readonly after?: TreeNode;
    }
);

/** The net effect of a step, without passing states, background work or what an overlay hides. */
export interface Effects {
  /** Removals first, then the rest in reading order. */
  readonly changes?: readonly Change[];
  readonly screen?: { readonly from: string; readonly to: string };
  readonly announcements?: readonly Announcement[];
  /** The names of the files whose download began. */
  readonly downloads?: readonly string[];
  /** An absent side means that nothing had focus. */
  readonly focus?: { readonly from?: TreeNode; readonly to?: TreeNode };
}

/** Something that went wrong in the app and fails no step. */
export interface Diagnostic {
  readonly source: NonNullable<AppError["source"]>;
  /** Whether it happened in the step's own work, before the step began to act or watch, or in the background. */
  readonly origin: "step" | "before" | "background";
  readonly message: string;
  /** How many times it happened, if more than once. */
  readonly count?: number;
}

/** A part of an error's message, or a regular expression that matches it. */
export type AllowedError = string | { readonly pattern: string; readonly flags: string };

export const findingKinds = [
  "focusLost",
  "focusBehindModal",
  "notAnnounced",
  "unnamedControl",
  "identifierOnly",
  "cssOnly",
  "keyboardUnreachable",
] as const;

export type FindingKind = (typeof findingKinds)[number];

/** An accessibility fault that a step brought to light. */
export interface Finding {
  readonly kind: FindingKind;
  readonly message: string;
  readonly element: TreeNode;
}

/** How smoothly the app drew, from a step's input until it settled. */
export interface FrameStats {
  readonly count: number;
  /** Absent when the step was over within a frame or two. */
  readonly fps?: number;
  /** Gaps of more than 33 ms between frames, and their share of all gaps. */
  readonly dropped: number;
  readonly droppedRatio: number;
  /** The milliseconds of each task over 50 ms. Absent where the browser doesn't report them. */
  readonly longTasks?: readonly number[];
}

/** How a step spent its time waiting for the app. */
export interface Settling {
  readonly waited: readonly Wait[];
  /** The app's idle time that was skipped. `durationMs` and the other times of a receipt include it. */
  readonly skippedMs: number;
  /** The action's work that was still open and wasn't waited for, such as a toast's timer. */
  readonly left?: readonly string[];
}

/** Where a step was written. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface StepReceipt extends Effects {
  readonly type: StepType;
  /** The step's place in the plan, such as `$.body[0].invoke.body[1]`. */
  readonly path: string;
  /** The step as source, on one line: refs filled in, with no body and no `.expect`. */
  readonly source: string;
  /** What it expected, as source. */
  readonly expected?: string;
  readonly status: "passed" | "failed";
  /** Only on the step that failed, not on those around it. */
  readonly failure?: Failure;
  readonly warnings?: readonly string[];
  /** Uncaught errors in the step's own work, and pages that failed to load. They fail it unless they are allowed. */
  readonly errors?: readonly string[];
  /** Failed requests, `console.error`, and errors from before the step or from the background. */
  readonly diagnostics?: readonly Diagnostic[];
  readonly findings?: readonly Finding[];
  /** In keyboard mode: each key that reached and operated the element. Typed text isn't among them. */
  readonly keys?: readonly string[];
  /** In a run that measures. */
  readonly frames?: FrameStats;
  readonly settling?: Settling;
  /** Work that was still open at the deadline. */
  readonly pending?: readonly string[];
  /** The command and predicate, refs filled in. */
  readonly command?: Command;
  readonly predicate?: Predicate;
  /** The element acted on. */
  readonly subject?: TreeNode;
  /** What the action gave back: see the `acted` reply. */
  readonly result?: string;
  /** Milliseconds from the start of the run. */
  readonly startMs: number;
  readonly durationMs: number;
  /** From the action to the change that met its expectation. */
  readonly outcomeMs?: number;
  /** Indexes into `history.events`: the step's first, the first after its action began, one past its last. */
  readonly events: { readonly start: number; readonly begin: number; readonly end: number };
  /** The steps inside a definition, branch or loop, in the order that they ran. */
  readonly steps?: readonly StepReceipt[];
}

/** The mirror at one moment. */
export interface Snapshot {
  readonly nodes: readonly TreeNode[];
  /** Changes held back behind an overlay. */
  readonly heldPut?: readonly TreeNode[];
  readonly heldRemove?: readonly NodeId[];
  readonly focus: NodeId;
  readonly active: NodeId;
  readonly overlay: Overlay | null;
  readonly place: Place;
}

/** Everything that the reducer is told. `at` is in milliseconds from the start of the run. */
export type HistoryEvent = { readonly at: number } & (
  | Exclude<Report, { type: "gesture" | "invalidSelector" | "skipped" }>
  | Lost
  /** `errors` are those that the app reported since the last run on its device. */
  | { readonly type: "start"; readonly errors?: readonly AppError[] }
  | { readonly type: "alarm" }
  | { readonly type: "key"; readonly key: string }
  | { readonly type: "abort"; readonly kind: FailureKind; readonly reason: string }
);

export interface History {
  readonly baseline: Snapshot;
  readonly events: readonly HistoryEvent[];
}

/** What a run was asked to do. With the history, it is enough to replay the run. */
export interface Job extends Pick<Hello, "platform" | "capabilities" | "sampled" | "relayed"> {
  readonly plan: Plan;
  readonly args: Bindings;
  readonly timeoutMs: number;
  /** The first action may go out with no `settle` before it. */
  readonly eager?: true;
  /** The findings that fail their step. */
  readonly failOn?: readonly FindingKind[];
  /** The errors of the app that fail no step. */
  readonly allowErrors?: true | readonly AllowedError[];
  readonly keyboard?: true;
  readonly measure?: true;
  /** The app's idle time is waited out, and not skipped. */
  readonly realTime?: true;
  /** Each action also waits for its timers that fall due within this, so that late outcomes are its own. */
  readonly lateOutcomeMs?: number;
}

/** The evidence of one run: plain JSON, with secrets masked. */
export interface Receipt {
  readonly version: typeof RECEIPT_VERSION;
  readonly name?: string;
  readonly status: "passed" | "failed";
  /** The failure, with the `path` and `source` of its step. */
  readonly failure?: Failure & { readonly path: string; readonly source: string };
  /** The steps that ran. Those after a failure are left out. */
  readonly steps: readonly StepReceipt[];
  readonly durationMs: number;
  readonly job: Job;
  readonly history: History;
}

/** The steps and all those inside them, each before its own inner steps. */
export function everyStep(steps: readonly StepReceipt[]): StepReceipt[] {
  return steps.flatMap((step) => [step, ...everyStep(step.steps ?? [])]);
}

interface Nested<Inner> {
  readonly status: string;
  readonly failure?: unknown;
  readonly steps?: readonly Inner[];
}

/** The step that failed and the steps around it, innermost first. */
export function failedSteps<Step extends Nested<Step>>(steps: readonly Step[] | undefined): Step[] {
  const last = steps?.at(-1);
  return last?.status === "failed" ? [...(last.failure ? [] : failedSteps(last.steps)), last] : [];
}
