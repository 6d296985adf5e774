// The part of a link that is particular to one server.
import { clock } from "../../clock/real.ts";
import type { Intent } from "../../runtime/link.ts";
import { predicatesIn } from "../../runtime/task/input.ts";
import type { Input } from "../../protocol/input.ts";
import type { Hello, Reply } from "../../protocol/messages.ts";
import type { Item, Moment, Rect } from "./capture.ts";
import type { Projection } from "./projection.ts";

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
export interface Stage<Source> {
  readonly tree: Projection<Source>;
  show(moments: readonly Moment<Source>[], cause?: "scroll"): void;
  /** Captures and shows, after watching for `ms`. */
  look(cause?: "scroll", ms?: number): Promise<void>;
}

export interface Turn<Source> extends Stage<Source> {
  readonly input: Input;
  readonly intent: Intent;
  /** The element as it is now. Throws `NotYet` if it has gone. */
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
  /** One request has watched the whole step, and a second would leave a gap. */
  readonly whole?: boolean;
  /** The tree after the action has been shown, and two captures of it agreed. */
  readonly still?: boolean;
}

export type Page = Pick<Extract<Reply, { type: "scanned" }>, "rows" | "end">;

export interface Search {
  next(): Promise<Page>;
  restore(): Promise<void>;
}

export interface Driver<Source> {
  readonly hello: Hello;
  /** The time to give one `observe`, which the next request has to wait out. */
  readonly paceMs: number;
  /** A longer one for settling, where `observe` watches throughout and ends early at a change. */
  readonly watchMs?: number;
  /** What was seen in the next `ms`, ending with the tree as it is then. */
  observe(ms: number): Promise<Moment<Source>[]>;
  act(turn: Turn<Source>): Promise<Outcome | void>;
  search?(stage: Stage<Source>, scopes: readonly Item<Source>[] | undefined, intent: Intent): Search;
  /** `area` is the part of the screen that the image shows, in the units of frames. */
  screenshot?: () => Promise<{ png: Buffer; area?: Rect }>;
  /** For a server that holds a connection: told when that ends. */
  onLost?(listener: (error: Error) => void): void;
  close(): Promise<void> | void;
}

export const expects = ({ predicate }: Intent, type: "never" | "count"): boolean =>
  predicatesIn(predicate).some((part) => part.type === type);
