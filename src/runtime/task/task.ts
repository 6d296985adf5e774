// A task is the part of a step that talks to the app: it finds the element, acts, waits for the app
// to settle, and judges the predicate. This file holds its state.
import type { Command, Predicate, Target } from "../../plan/model.ts";
import type { Ask, Timing } from "../../protocol/messages.ts";
import type { NodeId, TreeNode } from "../../protocol/node.ts";
import type { Scene } from "../effects.ts";
import type { HeardError } from "../errors.ts";
import type { List } from "../list.ts";
import type { Delta, Mirror } from "../mirror.ts";
import type { Failure, Finding, Job, Settling } from "../receipt.ts";
import type { Unrendered, Watch } from "../watch/watch.ts";
import type { WatchedList } from "./loading-lists.ts";

/** All that the reducer knows of the present while it handles one event. */
export interface EventContext {
  /** Milliseconds from the start of the run. */
  readonly at: number;
  /** The event's place in the history. A request that the event leads to gets this as its id. */
  readonly index: number;
  readonly mirror: Mirror;
  readonly job: Job;
}

/** What a step asks of its task. */
export interface Goal {
  readonly command?: Command;
  readonly predicate?: Predicate;
  /** For an expectation on a call or a loop: the predicate as it has been watched since the body began. */
  readonly watch?: Watch;
  /** Whether that predicate was already true before the body. */
  readonly held?: boolean;
  /** The task only asks whether the predicate is true of the settled interface, and doesn't wait for it to be. */
  readonly probe?: boolean;
  /** The probe first waits for the interface to change. */
  readonly afterChange?: boolean;
  /** The step passes as soon as its predicate holds. */
  readonly settle?: false;
  readonly deadline: number;
  /** The deadline of the loop or heist around the step. The task's own is never extended past it. */
  readonly latest: number;
  /** The deadline in words, for the message when it passes: "The step's 5 s". */
  readonly limit: string;
}

/** How far `choose` has got. */
export interface Choice {
  /** The control that owns the list. */
  readonly from: NodeId;
  /** Options that were showing before the list opened, and so belong to another control. */
  readonly others: ReadonlySet<NodeId> | "all";
  readonly picked?: NodeId;
  readonly closed?: boolean;
}

/** A pass through virtualised lists, so that a predicate is judged on all their rows. */
export interface ListSearch {
  readonly targets: readonly Target[];
  /** The elements whose lists are searched. Without any, all lists are. */
  readonly scopes?: readonly NodeId[];
  /** Those of `targets` that have to be absent, and so must not be behind an overlay either. */
  readonly absent: readonly Target[];
  /** The search only checks that what `disappeared` saw go wasn't scrolled away. */
  readonly onlyScrolled: boolean;
  /** The overlay's layers when the search began. */
  readonly layers: readonly NodeId[];
  /** For each target of a `count`, the number of matches that were rendered when the search began. */
  readonly rendered: ReadonlyMap<Target, number>;
  readonly found: Unrendered;
  /** Set once the search is over. It is `bounded` if the agent gave up before a list's end. */
  readonly end?: "complete" | "bounded";
  /** There was a list to search, and it has to be scrolled back. */
  readonly scrolled?: boolean;
}

/** A phase in which the agent owes an answer to the request with this id. */
interface Asking<Name extends string> {
  readonly name: Name;
  readonly request: number;
}

/** A phase after the deadline. The agent has until `until` to say why the step didn't finish. */
interface Overdue<Name extends string> extends Asking<Name> {
  readonly until: number;
  /** Whether the agent had answered every request when the deadline passed. */
  readonly wasIdle: boolean;
}

/** What a task is waiting for, roughly in the order in which a step goes through them. */
export type Phase =
  /** The task has only just been made. */
  | { readonly name: "starting" }
  /** The agent is bringing the mirror up to date. */
  | Asking<"syncing">
  /** Earlier work may finish before the action is sent, but only up to `until`. */
  | (Asking<"preparing"> & { readonly until: number })
  /** The element is absent or disabled, and only a change in the interface can help. */
  | { readonly name: "awaitingElement" }
  /** The agent is scrolling through virtualised lists for the element. */
  | Asking<"scrollingToElement">
  /** That scrolling is over, and the agent is ending it. */
  | Asking<"endingScroll">
  /** An input has been sent, and the app has yet to settle after it. */
  | Asking<"acting">
  | Asking<"settling">
  /** The app has settled. The predicate is unmet, or a `never` has to hold up to `until`. */
  | { readonly name: "watching"; readonly until?: number }
  /** The agent is scrolling through virtualised lists for the matches of the predicate. */
  | (Asking<"searchingLists"> & { readonly search: ListSearch })
  /** The agent has been asked what work is still open. */
  | Overdue<"askingOpenWork">
  /** The agent has been asked for one screen of a list search, which shows whether there is a list at all. */
  | (Overdue<"askingForLists"> & { readonly search: ListSearch })
  /** The agent has been asked which elements are hidden. */
  | Overdue<"askingHidden">;

export type OverduePhase = Extract<Phase, { readonly wasIdle: boolean }>;

/** Why the agent didn't send an input to an element that the mirror shows as ready. */
export type Obstacle =
  | { readonly kind: "covered"; readonly by: string }
  | { readonly kind: "disabled"; readonly reason: string };

/** The latest `act` request. Its `begin` and `acted` count even after a newer request has cancelled it. */
export interface SentInput {
  readonly request: number;
  /** How far `choose` will have got if this input begins. */
  readonly choice?: Choice;
  /** How much the time that it takes to send may add to the deadline. */
  readonly allowanceMs?: number;
  /** Set at `begin`: when that was, and the task's choice before it. */
  readonly begun?: { readonly at: number; readonly choice: Choice | undefined };
  /** The agent's answer, once it has sent the whole input. */
  readonly acted?: { readonly result?: string; readonly pointerOnly?: boolean; readonly note?: string };
}

/** How far the task's command has got. It stays empty in a task that has none. */
export interface ActionState {
  /** How many times lists have been scrolled through for the element. */
  readonly searches: number;
  /** The last search stopped short of a list's end, so the element may be in the rows that it didn't reach. */
  readonly searchUnfinished?: boolean;
  readonly subject?: TreeNode;
  readonly obstacle?: Obstacle;
  readonly input?: SentInput;
  /** An input began, but its press would have missed and was kept from the app. No other has been sent since. */
  readonly missed?: boolean;
  readonly choice?: Choice;
  /** `setChecked` has activated a mixed checkbox for the second time. */
  readonly repeated?: true;
  /** In keyboard mode: the keys so far, and the time that the step had left at the first. */
  readonly keyboard?: { readonly keys: readonly string[]; readonly leftMs: number };
  /** In a run that measures: the latest measurement of each input, by its request's id. */
  readonly timings?: Readonly<Record<number, Timing>>;
}

/** The moment from which change predicates and the step's effects are read. */
export interface Baseline {
  readonly at: number;
  /** The index in the history of the first event after it. */
  readonly index: number;
  readonly scene: Scene;
  /** Whether the whole predicate was already true. */
  readonly held: boolean;
  /** What was wrong with the element as the action began. */
  readonly findings: readonly Finding[];
  /** The lists that hold what is expected to go. */
  readonly lists: readonly WatchedList[];
}

export interface Task {
  readonly goal: Goal;
  readonly phase: Phase;
  /** It starts as the goal's, and is extended for a `never` window and for keyboard mode. */
  readonly deadline: number;
  readonly action: ActionState;
  readonly baseline?: Baseline;
  readonly watch?: Watch;
  /** When the predicate came true, while it still is. */
  readonly metAt?: number;
  /** With `settle: false`: the predicate came true while the input was still being sent. */
  readonly cameTrue?: boolean;
  /** The longer waits that the task has asked for after the app first settled. Each is asked for once. */
  readonly waitedFor: { readonly allOwnWork?: true; readonly lateOutcomes?: true };
  /** What a search of virtualised lists has found. A change in the interface makes it out of date. */
  readonly listSearch?: ListSearch;
  /** What each patch since the baseline did. One with a `cause` isn't the step's own. */
  readonly deltas: List<Delta>;
  readonly errors: List<HeardError>;
  /** The step before didn't wait for the app to settle, so this one answers for the errors of that step's work. */
  readonly inheritsWork?: boolean;
  /** The first error that fails the step. One that is sure to be the step's goes before any that is `unsure`. */
  readonly fatalError?: HeardError;
  /** The app has settled after an `unsure` error. The background has until this time to throw it again. */
  readonly recurrenceBy?: number;
  /** The messages of `unsure` errors that it did throw again. */
  readonly recurring?: readonly string[];
  readonly settling?: Settling;
  /** The work that was still open at the deadline. */
  readonly openWork?: readonly string[];
}

export interface Verdict {
  /** False for any failure, and for a probe that found its predicate untrue. */
  readonly met: boolean;
  readonly failure?: Failure;
  /** Nothing went wrong but that the predicate isn't true, so a `waitFor` may take its `else`. */
  readonly unmet?: boolean;
  /** A probe's predicate may be true of rows that the search didn't reach. */
  readonly unsearched?: boolean;
  /** A probe's absence is about nothing, because this scope has no match. */
  readonly unmatchedScope?: Target;
  /** The limit that ran out, if one did. */
  readonly expired?: string;
}

/** A task after one event, with the request to send or the verdict that ends it. With neither, it waits. */
export interface Progress {
  readonly task: Task;
  readonly ask?: Ask;
  readonly verdict?: Verdict;
}
