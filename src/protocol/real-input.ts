import type { Point } from "./input.ts";

/** A key, with the members that its events carry. One that a US keyboard lacks has no `code`. */
export interface Key {
  readonly key: string;
  readonly code: string;
  readonly keyCode: number;
  /** It is typed with Shift held. */
  readonly shifted?: boolean;
}

export type MouseButton = "left" | "right";

/** One use of the browser's own mouse, touch screen or keyboard. Points are in the viewport of the agent that asks. */
export type RealInput =
  | ({ readonly kind: "move" | "tap" | "touchStart" | "touchMove" } & Point)
  /** `count` is 2 for the second click of a double click. */
  | { readonly kind: "down" | "up"; readonly button: MouseButton; readonly count: number }
  /** `leave` takes the mouse off the page. */
  | { readonly kind: "leave" | "touchEnd" }
  /** `name` is spelled as for `press`. */
  | { readonly kind: "keyDown" | "keyUp"; readonly name: string; readonly key: Key }
  /** Presses and releases each key, with no pause between them. */
  | { readonly kind: "type"; readonly keys: readonly Key[] }
  /** Inserts text at the caret with no key events, as an input method does. */
  | { readonly kind: "insert"; readonly text: string }
  /** Lets the page read the clipboard, as its user would when asked. */
  | { readonly kind: "allowClipboard" }
  /** Answered with what covers the point in the documents around the agent's frame, if anything does. */
  | ({ readonly kind: "cover" } & Point);

/** What an agent uses to send real input, where its link can. */
export interface InputDriver {
  /** Sends the inputs in order, and resolves when the page has handled them all. */
  send(inputs: readonly RealInput[]): Promise<string | undefined>;
  /** Whether it takes `touchStart`, `touchMove` and `touchEnd`. Every driver takes `tap`. */
  readonly holdsTouch: boolean;
  /** Whether moving its mouse with a button down starts HTML drag and drop. */
  readonly dragsAndDrops: boolean;
}
