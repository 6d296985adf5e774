// A task is the part of a step that talks to the app: find the element, act, settle, judge.
import type { Command, Predicate, Target } from "../../plan/model.ts";
import type { Ask, Strictness, Timing } from "../../protocol/messages.ts";
import type { NodeId, TreeNode } from "../../protocol/node.ts";
import type { Entry, Scene } from "../effects.ts";
import type { List } from "../list.ts";
import type { Delta, Mirror } from "../mirror.ts";
import type { Failure, Finding, Job } from "../receipt.ts";
import type { Unrendered, Watch } from "../watch/watch.ts";
import { predicatesIn } from "./input.ts";

/** The present, as the reducer sees it. `index` is the event's place in the history. */
export interface EventContext {
  readonly at: number;
  readonly index: number;
  readonly mirror: Mirror;
  readonly job: Job;
}

export interface Goal {
  readonly command?: Command;
  readonly predicate?: Predicate;
  /** The predicate part-way through, when it covers a body that has already run. */
  readonly watch?: Watch;
  /** Whether that predicate was true before the body. */
  readonly held?: boolean;
  /** Answer on the settled interface, without waiting for the predicate to come true. */
  readonly probe?: boolean;
  /** For a probe: first wait for the interface to change. */
  readonly afterChange?: boolean;
  readonly deadline: number;
  /** The deadline of the loop or heist around the step. */
  readonly latest: number;
  /** How the deadline is described when it passes. */
  readonly limit: string;
}

export type Phase =
  /** Getting the mirror up to date, or letting earlier work finish. */
  | "syncing"
  | "preparing"
  /** The element isn't ready: waiting for a change, or scrolling through lists for it. */
  | "seeking"
  | "searching"
  | "returning"
  | "acting"
  | "settling"
  /** Settled with the expectation unmet, or inside a `never` window: waiting for a change. */
  | "watching"
  /** Scrolling through lists to check a predicate on all their rows. */
  | "surveying"
  /** Past the deadline: asking what is open, then what is hidden. */
  | "closing"
  | "explaining";

/** Where `choose` has got to. */
export interface Choice {
  readonly from: NodeId;
  /** Options that were showing before the list opened, and so belong to another. */
  readonly others: ReadonlySet<NodeId> | "all";
  readonly picked?: NodeId;
  readonly closed?: boolean;
}

export interface Survey {
  readonly targets: readonly Target[];
  readonly scopes?: readonly NodeId[];
  /** For each target of a `count`, the matches that were rendered when the survey began. */
  readonly rendered: ReadonlyMap<Target, number>;
  readonly found: Unrendered;
  readonly end?: "complete" | "bounded";
  /** There was a list to search, which has to be put back. */
  readonly scrolled?: boolean;
}

export interface Task {
  readonly goal: Goal;
  readonly phase: Phase;
  readonly deadline: number;
  /** The next alarm, when that isn't the deadline. */
  readonly wake?: number;
  /** The ids of the live request and of the latest `act`. */
  readonly request?: number;
  readonly action?: number;
  readonly subject?: TreeNode;
  readonly coveredBy?: string;
  /** Why the agent last found the element disabled, where the mirror doesn't show that. */
  readonly disabled?: string;
  readonly searches: number;
  readonly choice?: Choice;
  /** What `choice` becomes if the live `act` begins. */
  readonly offered?: Choice;
  /** The baseline. `held` says that the whole predicate was already true. */
  readonly began?: { readonly at: number; readonly index: number; readonly scene: Scene; readonly held: boolean };
  readonly acted?: boolean;
  readonly result?: string;
  /** What was wrong with the subject as the action began. */
  readonly noted?: readonly Finding[];
  readonly pointerOnly?: boolean;
  /** The keys of keyboard mode, and the time that was left at the first. */
  readonly travel?: { readonly keys: readonly string[]; readonly leftMs: number };
  /** The latest measurement of each `act`, by its id. */
  readonly timings?: Readonly<Record<number, Timing>>;
  readonly watch?: Watch;
  readonly metAt?: number;
  readonly exhaustive?: boolean;
  readonly lingered?: boolean;
  readonly survey?: Survey;
  readonly log: List<Entry>;
  /** What our scrolling and background work have changed since the baseline. */
  readonly aside?: List<Delta>;
  /** The phase in which the deadline passed. */
  readonly expiredIn?: Phase;
  readonly pending?: readonly string[];
}

/** `met` is false for a probe that found its predicate untrue, and for any failure. */
export interface Verdict {
  readonly met: boolean;
  readonly failure?: Failure;
  /** The app answered and the predicate simply isn't true. */
  readonly unmet?: boolean;
  /** For a probe: it may be true of rows that no search reached. */
  readonly unsearched?: boolean;
  /** The limit that ran out, if one did. */
  readonly expired?: string;
}

export interface Progress {
  readonly task: Task;
  readonly ask?: Ask;
  readonly verdict?: Verdict;
}

export function ask(task: Task, now: EventContext, phase: Phase, request: Ask, wake?: number): Progress {
  const action = request.type === "act" ? now.index : task.action;
  return { task: { ...task, phase, request: now.index, action, wake }, ask: request };
}

export function idle(task: Task, phase: Phase, wake?: number): Progress {
  return { task: { ...task, phase, request: undefined, wake } };
}

export function fail(task: Task, failure: Failure): Progress {
  return { task, verdict: { met: false, failure } };
}

export function provesAbsence({ goal }: Task): boolean {
  return predicatesIn(goal.predicate).some(({ type }) => type === "missing" || type === "never");
}

export function strictnessOf(task: Task): Strictness {
  return task.exhaustive ? "exhaustive" : provesAbsence(task) ? "absence" : "outcome";
}

/** The settling terms that `act` and `settle` both carry. */
export function terms(
  task: Task,
  now: EventContext,
  strictness: Strictness,
): { strictness: Strictness; withinMs: number } {
  return { strictness, withinMs: Math.max(0, task.deadline - now.at) };
}

export function settle(task: Task, now: EventContext): Progress {
  return ask(task, now, "settling", { type: "settle", ...terms(task, now, strictnessOf(task)) });
}
