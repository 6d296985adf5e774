import type { Hello, Report, Request, Start } from "./messages.ts";
import type { NodeId, Tracked } from "./node.ts";

/** Every message that a link sends to an agent. The runtime makes only the requests; the link adds the rest. */
export type ToAgent =
  | Start
  | Request
  /** Replaces what is tracked. It doesn't cancel the live request. */
  | { readonly type: "track"; readonly tracked: Tracked }
  /**
   * An action is starting in another frame, so the work that follows in this frame belongs to that action too.
   * With `standAside`, it is meant for an element there, and a press that lands here must not reach the app.
   */
  | { readonly type: "join"; readonly standAside?: boolean }
  /** The navigations to these URLs ended in a download or with no content, so no document will come of them. */
  | { readonly type: "stayed"; readonly urls: readonly string[] }
  /** The link has seen `interrupted`, so the agent may perform the actions that arrive after this. */
  | { readonly type: "resume" }
  /** Tells the agent to stop reading the app until the next `start`. */
  | { readonly type: "pause" };

/** Whether another document will take the place of one that is leaving. */
export const nextDocumentStates = ["coming", "possible", "unlikely"] as const;
export type NextDocument = (typeof nextDocumentStates)[number];

/** Every message that an agent sends to its link. They travel in JSON arrays. */
export type FromAgent =
  | Report
  /**
   * The document is about to block or unload, and may not be heard from again. An action that
   * hasn't begun is dropped, and so is any that comes before `resume`. Firefox closes a page's
   * sockets before `leaving` can be sent, so `next` says here what would follow an unload.
   */
  | { readonly type: "interrupted"; readonly next?: NextDocument | undefined }
  /** The last message of a document that is unloading. An action that hasn't begun by now never will. */
  | { readonly type: "leaving"; readonly next: NextDocument }
  /** The agent has thrown, so the tree that it reported may no longer match the app. */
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

/** The messages of the agent that Playwright injects: every agent's, and some of its own. */
export type FromPage =
  | FromAgent
  | ({ readonly type: "hello" } & Hello)
  /** The app has asked for a new tab or a download, or has closed its own tab. */
  | { readonly type: "tabs" }
  /** The app is opening one of the browser's dialogs. These are the first rendered rows of its virtualised lists. */
  | { readonly type: "blockedLists"; readonly rows: readonly NodeId[] }
  /** Asks for real input, and is answered by `performed`. */
  | { readonly type: "trusted"; readonly call: number; readonly input: unknown };

export type ToPage =
  | ToAgent
  /** The HTML of this document, or of a frame in it, declares a closed shadow root. No script can see that. */
  | { readonly type: "closedRoots" }
  | { readonly type: "performed"; readonly call: number; readonly result?: string; readonly error?: string };
