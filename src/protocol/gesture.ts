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
  /** The primary button went down. Its texts are the keys that were held, and a selector for the element. */
  "down",
  /** The same, for the secondary button. */
  "rightClick",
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
  /** Its texts are the URL and, if the person used that button, `back`, `forward` or `reload`. */
  "arrive",
  /** The app has settled after the last gesture. */
  "rest",
] as const;
