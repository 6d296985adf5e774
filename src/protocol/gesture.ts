import type { NodeId } from "./node.ts";

/** One input of a person's, which the recorder reports before the app has handled it. */
export interface Gesture {
  readonly kind: (typeof gestureKinds)[number];
  /** The node that the input landed on, followed by its ancestors. */
  readonly path: readonly NodeId[];
  /** A key, a field's value, an option, a file's name, a URL or a dialog's answer. */
  readonly texts: readonly string[];
}

export const gestureKinds = [
  "over",
  "scroll",
  "down",
  /** A click with no pointer or key behind it, as assistive technology sends. */
  "click",
  /** The pointer was let go far from where it went down. */
  "drop",
  /** The last two clicks were close together. */
  "doubleClick",
  /** A click that no action sends. Its text says what kind. */
  "otherClick",
  "key",
  "type",
  "select",
  "upload",
  /** A browser dialog was answered. */
  "accept",
  "cancel",
  /** The page itself asked for another document. */
  "leave",
  "arrive",
  /** The app has settled after the last gesture. */
  "rest",
] as const;
