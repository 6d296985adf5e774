export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A point on the screen, or a fraction of the frame of the element acted on. */
export type Spot = { readonly point: Point } | { readonly unit: Point };

export const directions = ["up", "down", "left", "right"] as const;
export type Direction = (typeof directions)[number];

export const edges = ["top", "bottom", "left", "right"] as const;
export type Edge = (typeof edges)[number];

export const editActions = ["copy", "paste", "cut", "select", "selectAll", "delete"] as const;
export type EditAction = (typeof editActions)[number];

export interface FileData {
  readonly name: string;
  readonly type: string;
  readonly base64: string;
}

/** What an agent can do. With no node, an input goes to the focus or the screen. */
export type Input =
  /** `holding` names keys that stay down meanwhile, spelled as for `press`. `at` is a fraction of the element's frame. */
  | {
      readonly kind: "activate" | "doubleClick" | "rightClick";
      readonly holding?: readonly string[];
      readonly at?: Point;
    }
  | { readonly kind: "hover"; readonly at?: Point }
  | { readonly kind: "increment" | "decrement" | "reveal" }
  | { readonly kind: "back" | "forward" | "reload" | "closeTab" }
  /**
   * The test's own code is the action. The agent answers `begin` and then nothing: all that the
   * app does from there belongs to the step, and the runtime sends `settle` when the code has run.
   */
  | { readonly kind: "code" }
  /** The parts of `choose`: open a control's list, pick an option, close the list. */
  | { readonly kind: "expand" | "pick" | "collapse" }
  | { readonly kind: "dismiss" | "dismissKeyboard" | "magicTap" }
  | { readonly kind: "takeScreenshot" | "getPasteboard" }
  | { readonly kind: "typeText"; readonly text: string; readonly replace: boolean }
  | { readonly kind: "customAction"; readonly name: string }
  | {
      readonly kind: "rotor";
      /** A name, or an index into the node's rotors. */
      readonly rotor: string | number;
      readonly direction: "next" | "previous";
    }
  /** `key` is spelled as in Playwright: `Enter`, `a`, `Shift+Tab`, `ControlOrMeta+K`. */
  | { readonly kind: "press"; readonly key: string }
  /** Each of `sources` is a path, or a file made in memory. The device turns them into `files` for the agent. */
  | { readonly kind: "upload"; readonly sources: readonly (string | FileData)[]; readonly files?: readonly FileData[] }
  | { readonly kind: "edit"; readonly action: EditAction }
  | { readonly kind: "setPasteboard"; readonly text: string }
  | { readonly kind: "open"; readonly url: string }
  /** In gestures, an absent spot is the element's centre. */
  | { readonly kind: "tap"; readonly at?: Spot }
  | { readonly kind: "longPress"; readonly at?: Spot; readonly durationMs: number }
  | {
      readonly kind: "swipe";
      readonly from?: Spot;
      readonly to: Spot | { readonly direction: Direction };
      readonly durationMs?: number;
    }
  /** With no `to`, the drag ends on the node that the request names as `onto`. */
  | {
      readonly kind: "drag";
      readonly from?: Spot;
      readonly to?: Spot;
      readonly durationMs?: number;
      readonly holding?: readonly string[];
    }
  | { readonly kind: "scroll"; readonly direction: Direction }
  | { readonly kind: "scrollToEdge"; readonly edge: Edge };

/** An input that a device can perform, or a kind of evidence that it can give. */
export type Capability =
  | Input["kind"]
  | "notifications"
  | "focus"
  | "measure"
  /** The agent understands `Skip`. */
  | "skipping"
  /** The options of pointer inputs that have these names. */
  | "holding"
  | "at"
  /** The node fields that have these names. */
  | "url"
  | "placeholder"
  | "level"
  /** The parts of `Tracked`: `css` for its selectors, and `visibility`. */
  | "css"
  | "visibility"
  | "downloads";

/** A page may need a frame for each key. */
const MS_PER_KEY = 25;

/** The most time that sending an input may add to a step's deadline. Only the time that it really takes is added. */
export function sendingAllowanceMs(input: Input): number {
  return input.kind === "typeText" ? input.text.length * MS_PER_KEY : 0;
}
