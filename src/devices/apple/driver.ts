// A driver is the part of an Apple link that knows one kind of server: how to read its tree, and how to send it input.
import { clock } from "../../clock/real.ts";
import type { Intent } from "../../runtime/link.ts";
import { predicatesIn } from "../../runtime/task/input.ts";
import type { Input } from "../../protocol/input.ts";
import type { Hello, Reply } from "../../protocol/messages.ts";
import type { Item, Sample, Rect } from "./capture.ts";
import type { Projection } from "./projection.ts";
import type { UnknownFacts } from "./unknown.ts";

export interface Dialling {
  readonly token: string | undefined;
  readonly timeoutMs: number;
  readonly driverId: string;
  readonly signal: AbortSignal | undefined;
}

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

export const shown = ({ host, port }: Endpoint): string => `${host.includes(":") ? `[${host}]` : host}:${port}`;

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => void clock.after(ms, resolve));

/** How a driver reads and reports the tree while it acts or searches. */
export interface TreeContext<Source> {
  readonly tree: Projection<Source>;
  show(samples: readonly Sample<Source>[], cause?: "scroll"): void;
  /** Observes the app for `ms`, and reports what was seen to the runtime. */
  look(cause?: "scroll", ms?: number): Promise<void>;
}

export interface ActionContext<Source> extends TreeContext<Source> {
  readonly input: Input;
  readonly intent: Intent;
  /** The element as it is now. Throws `ElementNotReady` if it has gone. */
  subject(): Item<Source> | undefined;
  onto(): Item<Source> | undefined;
  /** Milliseconds to the step's deadline. Throws if the step is over, so call it before any input. */
  left(): number;
  /** Call just before the action's own input goes out. From then on it may have happened. */
  commit(): void;
  /** The input has gone out, and all that was seen before it has been shown. */
  begin(): void;
}

export interface Outcome {
  readonly result?: string;
  /**
   * The action's own request observed the app until the step's deadline, so no further observation is needed or
   * allowed: `never` can't be proved across two requests.
   */
  readonly whole?: boolean;
  /** The tree after the action has been reported, and the server saw it stay the same for two captures. */
  readonly still?: boolean;
}

export type ScanResult = Pick<Extract<Reply, { type: "scanned" }>, "rows" | "end">;

export interface Search {
  next(): Promise<ScanResult>;
  restore(): Promise<void>;
}

export interface Driver<Source> {
  readonly hello: Hello;
  /**
   * How long one `observe` lasts while the link is watching. It is short, because the next request has to wait for
   * it to end.
   */
  readonly paceMs: number;
  /**
   * How long one `observe` may last while settling, for a server that observes continuously and so loses nothing
   * by a longer one.
   */
  readonly watchMs?: number;
  /** What was seen in the next `ms`, ending with the tree as it is then. */
  observe(ms: number): Promise<Sample<Source>[]>;
  act(action: ActionContext<Source>): Promise<Outcome | void>;
  search?(context: TreeContext<Source>, scopes: readonly Item<Source>[] | undefined, intent: Intent): Search;
  /** Takes rows that only a search put in the tree out of it again, when the run ends. */
  dropSearchResults?(context: TreeContext<Source>): void;
  readonly unknownFacts?: UnknownFacts<Source>;
  /** `area` is the part of the screen that the image shows, in the units of frames. */
  screenshot?: () => Promise<{ png: Buffer; area?: Rect }>;
  /** Registers a listener for the end of the connection, if the server keeps one open. */
  onLost?(listener: (error: Error) => void): void;
  close(): Promise<void> | void;
}

export const expects = ({ predicate }: Intent, type: "never" | "count"): boolean =>
  predicatesIn(predicate).some((part) => part.type === type);
