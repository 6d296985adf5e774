import type { Cause } from "./cause.ts";

/** Something that the app has begun and that will run more of its code: a timer, a request, an animation. */
export interface Work {
  /** For a person: `request GET /api/cart`. */
  readonly name: string;
  cause: Cause;
  /** Only the passing of time stands between now and its end, so the app's clock may jump to it. */
  onClock?: boolean;
  /** When it should end, on the app's clock. */
  due?: number;
  /** For a timer, the delay that it was set with. */
  delay?: number;
  /** It is a callback for the next animation frame. */
  isFrame?: boolean;
  /** A step doesn't wait for it, unless the step proves only absences or its expectation is unmet. */
  long?: boolean;
  /** If the step that started this interval proves an absence or a lasting change, it waits for the next tick, though ticks are background. */
  followed?: boolean;
  /** A socket, stream, worker or channel. It has no end, and may deliver a message at any time. */
  pushes?: boolean;
  /** The real time after which its answer, which may never come, is no longer waited for. */
  answerBy?: number;
  /** The real time after which it counts as lost, and is dropped. */
  expires?: number;
  /** Returns false while it can't end by itself, as when its frame has gone. */
  holds?: () => boolean;
  /** For a timer of the test's own clock: whether the test has stopped that clock. */
  isStopped?: () => boolean;
  /** It holds up only the steps that prove an absence. */
  onlyForAbsence?: boolean;
  /** An HTTP request. In Node, a mock may be answering it. */
  isRequest?: boolean;
  /** No timer stands for it, but a jump must stop when it is due, as at an animation's next event. */
  isMilestone?: boolean;
  /** It repeats for ever, so no step waits for it. */
  isEndless?: boolean;
  /** It is a scheduler's task, which also runs whatever is queued after it was posted. */
  shared?: boolean;
  /** Its callback never adds to a scheduler's task. */
  apart?: boolean;
  /** It has outlived a step's deadline. */
  overdue?: boolean;
  /** The test that was running when it began, where the platform can tell. */
  test?: unknown;
}

export interface WorkOptions extends Partial<Omit<Work, "name">> {
  /** Its nominal length, which tells a loop from a short chain. A task with no delay has none. */
  readonly ms?: number;
  /** A name to use for its call site, in place of a stack trace. */
  readonly site?: string;
}
