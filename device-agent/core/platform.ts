import type { Capability } from "../../src/protocol/input.ts";
import type { Reply, Report, Request, Skip, Strictness, Timing, WaitAccount } from "../../src/protocol/messages.ts";
import type { HiddenNode, NodeId, Tracked } from "../../src/protocol/node.ts";
import type { Patch } from "../../src/protocol/patch.ts";
import type { Cause } from "./work/cause.ts";

/** Reads the app's interface. `Handle` is the platform's own object behind a node. */
export interface Reader<Handle> {
  /** Returns the change since the last call, reading only what changed. The first patch is a `reset`. */
  flush(): Patch | undefined;
  /** Returns undefined if the node has gone. */
  handleOf(id: NodeId): Handle | undefined;
  /** The node's label as last flushed. */
  labelOf(id: NodeId): string | undefined;
  hidden(): HiddenNode[];
  /** Called before a flush that a verdict will rest on, so that the reader also looks for changes that nothing reports. */
  conclude?(): void;
  /** Replaces what is tracked, as of the next flush. */
  track?(tracked: Tracked): void;
  /** The run is over, so nothing need be kept current until the next `conclude`. */
  rest?(): void;
  stop(): void;
}

export interface SettleTerms {
  readonly strictness: Strictness;
  readonly withinMs: number;
  readonly skip?: Skip;
}

/** Knows what work the app has open, and who began it. It outlives a connection, as that work does. */
export interface Settler {
  /** An action starts, or our scrolling to its element: the work that follows is its own. */
  begin(scrolling?: boolean): void;
  /**
   * Resolves when the work that `terms` names has finished, or `live` turns false. It resolves
   * to `idle` when only time is left, and the runtime has to be asked before that is skipped.
   */
  settled(terms: SettleTerms, live: () => boolean): Promise<"idle" | undefined>;
  /** Whether `settled` would have nothing to wait for before an action. */
  isQuiet(live: () => boolean): Promise<boolean>;
  /** Names the open work, and marks it as having outlived a deadline. */
  pending(): string[];
  /** Returns what has been waited for since the last call, if there is anything to tell. */
  account(): WaitAccount | undefined;
  /** Called for each patch that is sent. */
  patched(): void;
  /** Sets the app's clock ahead by the time that earlier documents have skipped. */
  inheritTime(skippedMs: number): void;
  /** Whether background work made the changes that are being flushed. */
  inBackground(): boolean;
  /** Set if they come of work from before the last action: our scrolling to its element, or the app's load. */
  earlierCause(): Patch["cause"];
  /** Set if they may as well be the background's. */
  uncertainty(): Cause["uncertainty"];
  /** The first of these that the last action's own work has open: a timer of at most `withinMs`, a frame callback, a task. */
  immediateWork?(withinMs: number): ImmediateWork | undefined;
  /** Fires the app's timers that have no delay, without waiting for the browser to. It returns undefined if it can't. */
  runDueTimers?(): Promise<void> | undefined;
  /** Stops waiting for the page, or a frame, to load one of these URLs. */
  stayed?(urls: readonly string[]): void;
  /** Keeps the app's other timers from firing until the result is called. */
  holdTimers?(): () => void;
  /** The run is over. */
  rest(): void;
  stop(): void;
}

export type ImmediateWork = "timer" | "frame" | "task";

export type ActRequest = Extract<Request, { type: "act" }>;
export type ScanRequest = Extract<Request, { type: "scan" }>;

/** The agent's services that an actor uses while it serves one request. */
export interface RequestContext {
  /** Turns false once the request is cancelled or out of time. The actor must then send no more input. */
  live(): boolean;
  /** Reports the changes so far. */
  flush(): void;
  /** Call after scrolling to an element, so that the work which the app starts in response isn't credited to the action. */
  scrolled(): void;
  /** Waits for the app's open work, for at most `ms` and half of the time left. False if some is still open. */
  quiet(strictness: Strictness, ms?: number): Promise<boolean>;
  /** Call once, with the element in view, just before the first input. */
  begin(): void;
  /** Tells the runtime what covers the element, while the actor waits for the cover to go. */
  covered(by: string): void;
  /** Gives a reason why the input may have had no effect, which a failure of the step will show. */
  explain(note: string): void;
  /** Whether the running code is known to be work that this action began. */
  isOwnWork(): boolean;
  /** These three are the settler's. By default a timer is immediate if it has at most 1 ms. */
  immediateWork(withinMs?: number): ImmediateWork | undefined;
  runDueTimers(): Promise<void> | undefined;
  holdTimers(): () => void;
}

type Answer<Type> = Omit<Extract<Reply, { type: Type }>, "id">;

export type Outcome = Answer<"acted"> | Answer<"stale"> | Answer<"refused">;

/** Performs inputs on the app as a person would, and searches its virtualised lists. */
export interface Actor {
  act(request: ActRequest, context: RequestContext): Promise<Outcome>;
  scan(request: ScanRequest, context: RequestContext): Promise<Answer<"scanned">>;
  endScan(restore: boolean): Promise<void>;
  /** Whether a search is scrolling, in which case the app's changes come from that scrolling and not from an action. */
  scanning?(): boolean;
  /** Keeps real presses from the app, while they are meant for another frame, until the result is called. */
  standAside?(): () => void;
  stop?(): void;
}

/** What a platform tells the runtime besides patches. */
export type HostReport = Extract<Report, { type: "invalidSelector" | "error" | "skipped" }>;

/** The settings and callbacks that the agent gives a platform when it starts it. */
export interface Host {
  readonly firstId: NodeId;
  readonly backgroundRequests: readonly string[];
  /** Whether Playwright drives the page, in which case the link waits for the page's navigations itself. */
  readonly driven?: boolean;
  /** Something may have changed. The agent flushes before the next task, and sends the patch. */
  changed(): void;
  /** Flushes at once, so that changes from background work and from a step never share a patch. */
  flush(): void;
  report(report: HostReport): void;
}

export interface Meter {
  /** Returns the frames and long tasks since the meter started. */
  read(): Timing;
  stop(): void;
}

/** All that the shared agent needs from the web or React Native. */
export interface Platform<Handle> {
  readonly platform: string;
  readonly capabilities: readonly Capability[];
  name(): string;
  startMeter?(): Meter;
  /** Resolves when the app has a tree to read. Called for each connection, after the last one's parts are stopped. */
  start(host: Host): Promise<{ reader: Reader<Handle>; settler: Settler; actor: Actor }>;
}
