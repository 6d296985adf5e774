import type { Command, Predicate } from "../plan/model.ts";
import type { Hello, Report, Request } from "../protocol/messages.ts";
import type { NodeId, Tracked } from "../protocol/node.ts";

/** The step that a request belongs to, with its refs filled in. Some servers observe only what they are told to. */
export interface Intent {
  readonly command?: Command;
  readonly predicate?: Predicate;
}

/** The app can no longer be reached. Nothing follows this. */
export interface Lost {
  readonly type: "lost";
  readonly reason: string;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A part of a screenshot, in its pixels. */
export interface Box extends Size {
  readonly x: number;
  readonly y: number;
}

/**
 * One way to reach an app. A link hides documents, frames and reconnections: the runtime sees
 * one tree and one ordered stream, in which a live request is still answered after a navigation.
 */
export interface Link {
  readonly hello: Hello;
  /** The link accepts an `act` that is marked `eager`. */
  readonly eager?: true;
  /** Called once. The stream starts with a `reset` patch, no later than the first `settled`. */
  listen(receive: (report: Report | Lost) => void): void;
  /** Never throws. Replies may be delivered before it returns. */
  send(request: Request, intent: Intent): void;
  /**
   * Replaces what is tracked, in every frame and in every later document. It doesn't cancel the live
   * request. The patch that results comes unasked, and before the `settled` of any later request.
   */
  track?(tracked: Tracked): void;
  /** A PNG of the screen, with the elements in `cover` painted over. `still` stops animations and hides the caret. */
  screenshot?(cover: readonly NodeId[], still?: boolean): Promise<Uint8Array>;
  /** Where elements are in the latest screenshot. One that takes no room is left out. */
  boxes?(ids: readonly NodeId[]): Promise<Map<NodeId, Box>>;
  /** Changes the viewport, and resolves to a function that restores it. */
  resize?(size: Size): Promise<() => Promise<void>>;
  /** Leaves the app as it was, and nothing that keeps the process alive. */
  close(): Promise<void>;
}
