// Translates the keys of `press`, which are spelled as in Playwright, to ControlKit's keys and remote buttons.
import { StepRefused } from "../errors.ts";
import type { Runner } from "./runner.ts";

const arrows = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
const buttons = new Map(
  Object.entries({ ...arrows, Enter: "select", Escape: "menu", MediaPlayPause: "playPause", Home: "home" }),
);
const keys = new Map(
  Object.entries({
    ...arrows,
    Enter: "return",
    Escape: "escape",
    Tab: "tab",
    Space: "space",
    Backspace: "backspace",
    Delete: "forwardDelete",
    Home: "home",
    End: "end",
    PageUp: "pageUp",
    PageDown: "pageDown",
  }),
);
const modifiers = new Map(
  Object.entries({ Meta: "command", ControlOrMeta: "command", Control: "control", Alt: "option", Shift: "shift" }),
);

/** The method and parameters that press a key or a button. */
export function lowerKey(runner: Runner, spelled: string): [method: string, params: object] {
  const button = buttons.get(spelled);
  if (button && runner.buttons.includes(button)) return ["io.button", { button }];
  const parts = spelled.split(/\+(?=.)/);
  const last = parts.pop() ?? "";
  const held = parts.map((name) => modifiers.get(name));
  // A capital after a modifier names the key, and doesn't add Shift.
  const key = keys.get(last) ?? (last.length === 1 && (held.length > 0 ? last.toLowerCase() : last));
  if (runner.has("io.key") && key && !held.includes(undefined)) return ["io.key", { key, modifiers: held }];
  throw new StepRefused(`This ${runner.platform} runner can't press ${spelled}.`);
}
