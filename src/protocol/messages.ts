import type { Gesture } from "./gesture.ts";
import type { Capability, Input } from "./input.ts";
import type { HiddenNode, NodeId, Tracked } from "./node.ts";
import type { Patch } from "./patch.ts";

export const PROTOCOL_VERSION = 1;

/** How an agent describes itself when it connects. */
export interface Hello {
  readonly protocol: number;
  /** `web`, `jsdom`, `ios`, `android`, ... */
  readonly platform: string;
  /** The app's name, shown to a person who chooses among devices. */
  readonly name: string;
  readonly capabilities: readonly Capability[];
  /** The device only samples the interface, so it can miss a passing state and can't prove `never`. */
  readonly sampled?: true;
  /**
   * A server in the app observes it for us, one request at a time. Such a device can prove `never`
   * only across a single action, and doesn't report the priority of announcements.
   */
  readonly relayed?: true;
}

/** Whether the device is a native app on a phone or tablet. */
export function isPhone({ platform }: Pick<Hello, "platform">): boolean {
  return platform === "ios" || platform === "android";
}

/**
 * Which open work holds up settling.
 * - `outcome`: the last action's, and page-load work that hasn't yet outlived a deadline.
 * - `lasting`: also the last action's intervals for their first second, since a tick may undo the outcome.
 * - `absence`: also page-load work that has outlived a deadline.
 * - `exhaustive`: also the last action's long timers, loops, streams and workers, for up to `withinMs`.
 */
export type Strictness = "outcome" | "lasting" | "absence" | "exhaustive";

/**
 * Lets an agent skip the app's idle time. When only timers and animations are left, it answers `settled`
 * with `idle`, and jumps once it has been asked again with `upToMs`.
 */
export interface Skip {
  /** How far the app's clock may jump. */
  readonly upToMs?: number;
  /** Whether what the step expects holds now. It is absent if the step expects nothing. */
  readonly expectation?: "met" | "unmet";
  /** The step has settled and still waits for a change. Long timers count too, and the only answer is `idle`. */
  readonly watching?: true;
}

/** Something that a step waited for. */
export interface Wait {
  /** The work, for a person: `request GET /api/cart`, `timer of 300 ms`. */
  readonly for: string;
  /** The real time that the wait took, and the app's time that was skipped besides. */
  readonly ms: number;
  readonly skippedMs?: number;
}

/** The waits since the last account, and the last action's work that is open but not waited for. */
export interface WaitAccount {
  readonly waits: readonly Wait[];
  readonly left?: readonly string[];
}

/** Sent once to each agent, which answers with a `reset` patch when its app has a tree. */
export interface Start {
  readonly type: "start";
  /** The agent numbers its nodes from here, so ids stay distinct across documents and frames. */
  readonly firstId: NodeId;
  /** Requests whose URL contains one of these never hold up a step. */
  readonly backgroundRequests: readonly string[];
  /** The idle time that earlier documents have skipped. The app's clock starts that far ahead. */
  readonly skippedMs?: number;
  readonly tracked?: Tracked;
}

/**
 * What a run asks of an agent. Only the newest request is live: it cancels the one before,
 * which gets no further reply and sends no further input.
 */
export type Request = { readonly id: number } & Ask;

export type Ask =
  /** Answered by `settled` at once, after every change so far, with no wait for open work. */
  | { readonly type: "sync" }
  /** Answered by `settled`, after every change so far has been reported. */
  | {
      readonly type: "settle";
      readonly strictness: Strictness;
      readonly withinMs: number;
      readonly realTime?: true;
      readonly skip?: Skip;
    }
  /**
   * Answered by `begin`, `acted` and then `settled`; or, with nothing sent to the app, by
   * `stale`, by `refused`, or by `covered` and later `stale`. No input starts after `withinMs`.
   */
  | {
      readonly type: "act";
      readonly input: Input;
      readonly node?: NodeId;
      readonly onto?: NodeId;
      /** The node's label as the runtime saw it. If it differs now, a list has reused the node, and the reply is `stale`. */
      readonly label?: string;
      /** Asks the agent to record frames and long tasks from `begin` until the next action or `rest`. */
      readonly measure?: true;
      /** The agent must not skip idle time. A run sets it on every `act` and `settle`, or on none. */
      readonly realTime?: true;
      readonly skip?: Skip;
      /** The runtime sent no `settle` first. The reply is `stale` unless the app is quiet and the runtime had every patch. */
      readonly eager?: true;
      /** How many patches the link had received from this agent. The link adds it to an eager action. */
      readonly heard?: number;
      readonly strictness: Strictness;
      readonly withinMs: number;
    }
  /**
   * Scrolls the virtualised lists in or around `scopes` (all exposed ones, if absent) on by one
   * screen, starting a search if none is under way. With `obscured`, lists behind an overlay are searched too.
   * With `onlyScrolled`, only the virtualised lists that have scrolled since the last action began need be.
   * Answered by `scanned`.
   */
  | {
      readonly type: "scan";
      readonly scopes?: readonly NodeId[];
      readonly obscured?: boolean;
      readonly onlyScrolled?: boolean;
    }
  /** Ends a search. With `restore`, the lists scroll back to where it began. Answered by `settled`. */
  | { readonly type: "endScan"; readonly restore: boolean }
  /** A deadline has passed. Answered at once by `pending`, after every change so far. */
  | { readonly type: "pending" }
  /** Asks for the elements that the app hides, to explain why a target wasn't found. Answered by `hidden`. */
  | { readonly type: "hidden" }
  /** The run is over: stop waiting and searching. Not answered. */
  | { readonly type: "rest" };

/** The frames and long tasks since an action began, in milliseconds. */
export interface Timing {
  /** When each frame came. */
  readonly frames: readonly number[];
  readonly spanMs: number;
  /** How long each long task ran. Absent where the browser doesn't report them. */
  readonly longTasks?: readonly number[];
}

export type Reply = { readonly id: number } &
  /** With `idle`, the app has not settled yet: see `Skip`. */
  (
    | { readonly type: "settled"; readonly timing?: Timing; readonly idle?: true }
    /** The element is in view and the input comes next. Change predicates take their baseline here. */
    | { readonly type: "begin" }
    /** `result` is the pasteboard's text, where a rotor landed, or a PNG in base64. */
    | {
        readonly type: "acted";
        readonly result?: string;
        /** The element that was activated can't take the keyboard's focus. */
        readonly pointerOnly?: true;
        /** A sentence on why the input may have had no effect, for a failure's message. */
        readonly note?: string;
      }
    /**
     * The node has gone, changed or been uncovered, so the runtime should resolve its target again. The app got no
     * input, or after `begin` no click: the pointer moved, but the page changed so that its press would have missed.
     */
    | { readonly type: "stale" }
    | { readonly type: "covered"; readonly by: string }
    /** The action can't be done, which fails the step unless the element is disabled. After `begin`, it means that the action broke off. */
    | {
        readonly type: "refused";
        /** `connectionLost` says that the app is away for now, and the device stays open. */
        readonly kind: "unsupported" | "elementDisabled" | "elementNotFound" | "elementCovered" | "connectionLost";
        readonly reason: string;
      }
    /**
     * `rows` are the roots of rows that this search hasn't shown before, nor found rendered when
     * it began. `end` is `complete` after the last screen (at once, with no such list), or
     * `bounded` when the search gave up.
     */
    | { readonly type: "scanned"; readonly rows: readonly NodeId[]; readonly end?: "complete" | "bounded" }
    /** The app's open work in words, such as `request GET /api/cart`. URLs carry no query or credentials. */
    | { readonly type: "pending"; readonly work: readonly string[] }
    | { readonly type: "hidden"; readonly nodes: readonly HiddenNode[] }
  );

export const errorSources = ["exception", "document", "request", "console"] as const;

/** Something that went wrong in the app. The runtime decides whether it fails the step. */
export interface AppError {
  /**
   * - `exception` (the default): an uncaught exception or an unhandled rejection.
   * - `document`: the main document failed to load, or came with a status of 500 or more.
   * - `request`: any other request failed, or came with a status of 400 or more.
   * - `console`: the app called `console.error`.
   */
  readonly source?: (typeof errorSources)[number];
  /** For a person: `TypeError: cart is undefined`, `GET /api/cart: 500`. URLs carry no query or credentials. */
  readonly message: string;
  /** It happened in work that the latest action began, including the loading of a document that the action led to. */
  readonly own?: true;
  /** With `own`: the background ran at the same moment, or may have, and the error could be its. */
  readonly unsure?: true;
}

/** Everything that an agent tells the runtime. Reports arrive in the order that they happened. */
export type Report =
  | Reply
  | ({ readonly type: "patch" } & Patch)
  /** The app's selector engine doesn't accept a tracked selector. */
  | { readonly type: "invalidSelector"; readonly selector: string }
  | ({ readonly type: "error" } & AppError)
  /** The app's clock is about to jump by `ms`, and will then be `totalMs` ahead of real time. */
  | { readonly type: "skipped"; readonly ms: number; readonly totalMs: number }
  | ({ readonly type: "waited" } & WaitAccount)
  /** A person's input, sent only while it is being recorded. Runs ignore it. */
  | ({ readonly type: "gesture" } & Gesture);
