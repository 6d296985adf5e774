import type { Command, Predicate } from "../plan/model.ts";
import type { Hello, Report, Request } from "../tree/messages.ts";
import type { NodeId } from "../tree/node.ts";

/** The step behind a request, refs filled in: for servers that only observe what they are told to. */
export interface Intent {
  readonly command?: Command;
  readonly predicate?: Predicate;
}

/** The app can no longer be reached. Nothing follows this. */
export interface Lost {
  readonly type: "lost";
  readonly reason: string;
}

/**
 * One way to reach an app. A link hides documents, frames and reconnections: the runtime sees
 * one tree and one ordered stream, in which a live request is still answered after a navigation.
 */
export interface Link {
  readonly hello: Hello;
  /** Called once. The stream starts with a `reset` patch, no later than the first `settled`. */
  listen(receive: (report: Report | Lost) => void): void;
  /** Never throws. Replies may be delivered before it returns. */
  send(request: Request, intent: Intent): void;
  /** A PNG of the screen, with the elements in `cover` painted over. */
  screenshot?(cover: readonly NodeId[]): Promise<Uint8Array>;
  /** Leaves the app as it was, and nothing that keeps the process alive. */
  close(): Promise<void>;
}
