import type { Hello, Report, Request, Start } from "./messages.ts";

/** All that a carrier sends to an agent. The runtime sees none of it but its own requests. */
export type ToAgent =
  | Start
  | Request
  /** An action starts in another frame: the work that follows here is its own too. */
  | { readonly type: "join" }
  /** Answers `interrupted`. */
  | { readonly type: "resume" }
  /** Stop reading, until the next `start`. */
  | { readonly type: "pause" };

/** Whether another document will take the place of one that is leaving. */
export const sequels = ["coming", "possible", "unlikely"] as const;
export type Sequel = (typeof sequels)[number];

/** All that an agent sends to its carrier, as JSON arrays. */
export type FromAgent =
  | Report
  /**
   * The document is about to block or unload, and may not be heard from again. An action that
   * hasn't begun is dropped, and so is any that comes before `resume`.
   */
  | { readonly type: "interrupted" }
  /** The document's last word: an action that hasn't begun by now never will. */
  | { readonly type: "leaving"; readonly next: Sequel }
  /** The agent can no longer vouch for the tree. */
  | { readonly type: "broken"; readonly reason: string };

/** The first message on a socket. */
export interface Greeting extends Hello {
  /** The same for each connection from one tab, or one run of a native app. */
  readonly tab: string;
}

/** WebSocket close codes. */
export const closeCodes = {
  /** The run is over. The agent dials again, for the next. */
  released: 4000,
  /** A wrong token, origin or version: dialling again won't help. */
  refused: 4001,
  malformed: 4002,
} as const;

/** What the agent that Playwright injects says besides. */
export type FromPage =
  | FromAgent
  | ({ readonly type: "hello" } & Hello)
  /** The app has asked for a new tab, or closed its own. */
  | { readonly type: "tabs" }
  /** Asks for real input, and is answered by `performed`. */
  | { readonly type: "trusted"; readonly call: number; readonly input: unknown };

export type ToPage =
  | ToAgent
  | { readonly type: "performed"; readonly call: number; readonly result?: string; readonly error?: string };
