import type { MouseButton } from "../../../src/protocol/real-input.ts";
import type { Aim } from "./geometry.ts";

export interface PressOptions {
  readonly button: MouseButton;
  /** 2 for the second press of a double click, which stays where the first was. */
  readonly count: number;
  /** Says whether a press on `hit` is one on the element that was meant. A press that isn't never reaches the app. */
  readonly accepts: (hit: Element) => boolean;
}

/** Where a press landed, if that is known, and whether the app got it. */
export interface Landing {
  readonly hit: Element | undefined;
  readonly delivered: boolean;
}

/** A mouse or a finger, real or emulated, for the length of one action. */
export interface Pointer {
  /** Brings the pointer to `aim`, lets the page react to that, and presses. */
  down(aim: Aim, options: PressOptions): Promise<Landing>;
  /** Moves the pointer, pressed or not. */
  move(aim: Aim): Promise<void>;
  /** Releases where the pointer is, and says whether the app got that. `allowed` is asked as the release lands. */
  up(allowed?: (hit: Element | undefined) => boolean): Promise<boolean>;
  /** Call when the action ends, however it does. */
  dispose(): void;
}
