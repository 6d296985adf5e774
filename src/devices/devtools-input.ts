// Real input through Chromium's DevTools protocol.
import type { Point } from "../protocol/input.ts";
import type { Key, RealInput } from "../protocol/real-input.ts";

export type SendCommand = (method: string, params: Record<string, unknown>) => Promise<unknown>;

const MODIFIER_BITS: Readonly<Record<string, number>> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const SHIFT = 8;
const BUTTON_BITS = { left: 1, right: 2 } as const;
/** The protocol refuses a key whose text is longer than this, as that of a joined emoji is. */
const LONGEST_KEY_TEXT = 2;

/** Chromium on macOS leaves these shortcuts to the system, so they have to be named as editing commands. */
const MAC_COMMANDS: Readonly<Record<string, string>> = {
  a: "selectAll",
  c: "copy",
  v: "paste",
  x: "cut",
  z: "undo",
  ArrowDown: "moveToEndOfDocument",
  ArrowUp: "moveToBeginningOfDocument",
};

export type DevToolsCapable = Exclude<RealInput, { kind: "allowClipboard" | "cover" }>;

/** A mouse, touch screen and keyboard on one page. Commands are sent at once, and the browser handles them in order. */
export class DevToolsInput {
  private modifiers = 0;
  private position: Point = { x: 0, y: 0 };
  private button: keyof typeof BUTTON_BITS | undefined;

  constructor(private readonly send: SendCommand) {}

  /** Points are in the page's viewport. */
  perform(input: DevToolsCapable): Promise<unknown> {
    switch (input.kind) {
      case "move":
      case "leave":
        this.position = input.kind === "move" ? { x: input.x, y: input.y } : { x: -1, y: -1 };
        return this.mouse("mouseMoved", this.button ?? "none");
      case "down":
      case "up":
        this.button = input.kind === "down" ? input.button : undefined;
        return this.mouse(input.kind === "down" ? "mousePressed" : "mouseReleased", input.button, input.count);
      case "tap":
        return Promise.all([this.touch("touchStart", input), this.touch("touchEnd")]);
      case "touchStart":
      case "touchMove":
        return this.touch(input.kind, input);
      case "touchEnd":
        return this.touch("touchEnd");
      case "keyDown":
      case "keyUp":
        return this.key(input.kind, input.key);
      case "type":
        return Promise.all(input.keys.map((key) => this.type(key)));
      case "insert":
        return this.send("Input.insertText", { text: input.text });
    }
  }

  private mouse(type: string, button: string, clickCount = 0): Promise<unknown> {
    const buttons = this.button ? BUTTON_BITS[this.button] : 0;
    const { modifiers, position } = this;
    const force = buttons && 0.5;
    return this.send("Input.dispatchMouseEvent", { type, ...position, button, buttons, clickCount, modifiers, force });
  }

  private touch(type: string, point?: Point): Promise<unknown> {
    const touchPoints = point ? [{ x: point.x, y: point.y }] : [];
    return this.send("Input.dispatchTouchEvent", { type, touchPoints, modifiers: this.modifiers });
  }

  private type(key: Key): Promise<unknown> {
    if (key.key.length > LONGEST_KEY_TEXT) return this.send("Input.insertText", { text: key.key });
    return Promise.all([this.key("keyDown", key), this.key("keyUp", key)]);
  }

  private key(kind: "keyDown" | "keyUp", { key, code, keyCode, shifted }: Key): Promise<unknown> {
    const bit = Object.hasOwn(MODIFIER_BITS, key) ? (MODIFIER_BITS[key] ?? 0) : 0;
    this.modifiers = kind === "keyDown" ? this.modifiers | bit : this.modifiers & ~bit;
    const modifiers = this.modifiers | (shifted ? SHIFT : 0);
    const event = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
    if (kind === "keyUp") return this.send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
    const printed = key === "Enter" ? "\r" : /^[A-Z]\w/.test(key) ? "" : key;
    const text = modifiers & ~SHIFT ? "" : printed;
    const command = modifiers === MODIFIER_BITS["Meta"] ? MAC_COMMANDS[key] : undefined;
    const commands = command ? [command] : [];
    return this.send("Input.dispatchKeyEvent", { type: text ? "keyDown" : "rawKeyDown", ...event, text, commands });
  }
}
