import type { Key, RealInput } from "../../../src/protocol/real-input.ts";
import { ActionRefused } from "./actor-state.ts";

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
};

/** A US keyboard's other keys: the plain and shifted character, the code and the key code. */
const PRINTED: [string, string, number][] = [
  ["  ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];
for (let digit = 0; digit < 10; digit++) PRINTED.push([`${digit}${")!@#$%^&*("[digit]}`, `Digit${digit}`, 48 + digit]);
for (let code = 65; code < 91; code++) {
  PRINTED.push([String.fromCharCode(code + 32, code), `Key${String.fromCharCode(code)}`, code]);
}

export const MODIFIERS = { Shift: "shiftKey", Control: "ctrlKey", Alt: "altKey", Meta: "metaKey" } as const;

export type HeldModifiers = Partial<Record<(typeof MODIFIERS)[keyof typeof MODIFIERS], boolean>>;

/** The key that types one character. One that a US keyboard lacks has no code. */
export function keyOfCharacter(character: string): Key {
  if (/^[\r\n\t]/.test(character)) return keyOfName(character === "\t" ? "Tab" : "Enter", false);
  const [pair, code = "", keyCode = 0] = PRINTED.find(([both]) => both[0] === character || both[1] === character) ?? [];
  return { key: character, code, keyCode, shifted: !!pair && pair[0] !== character };
}

/** `name` is a key or a code, as Playwright spells them. */
function keyOfName(name: string, shift: boolean): Key {
  const key = name.replace(/^(Shift|Control|Alt|Meta)(Left|Right)$|^Numpad(Enter)$/, "$1$3");
  const keyCode = Object.hasOwn(NAMED, key) ? NAMED[key] : /^F([1-9]|1[0-2])$/.test(key) && 111 + +key.slice(1);
  if (keyCode) return { key, code: name in MODIFIERS ? `${name}Left` : name, keyCode };
  const printed = PRINTED.find(([, code]) => code === name)?.[0][+shift];
  if (printed || Array.from(name).length === 1) return keyOfCharacter(printed ?? name);
  throw new ActionRefused(`there is no key ${JSON.stringify(name)}`);
}

export function isApple({ navigator }: Window): boolean {
  return /Mac|iP/.test(navigator.platform);
}

/** A key, and its name as the chord spells it. */
export interface NamedKey extends Key {
  readonly name: string;
}

/** The keys of a chord such as `Shift+Tab`, in the order that they go down. */
export function chordOf(window: Window, chord: string): NamedKey[] {
  const mac = isApple(window);
  const names = chord.split(/\+(?!$)/).map((name) => (name === "ControlOrMeta" ? (mac ? "Meta" : "Control") : name));
  return names.map((name) => ({ ...keyOfName(name, names.includes("Shift")), name }));
}

/** The real inputs that press a chord's keys in order, and then release them. */
export function chordInputs(keys: readonly NamedKey[]): RealInput[] {
  return [...keys.map((key) => keyInput("keyDown", key)), ...keys.toReversed().map((key) => keyInput("keyUp", key))];
}

export function keyInput(kind: "keyDown" | "keyUp", { name, ...key }: NamedKey): RealInput {
  return { kind, name, key };
}

/** The modifiers among keys that are down. */
export function modifiersOf(keys: readonly Key[]): HeldModifiers {
  const held = Object.entries(MODIFIERS).filter(([name]) => keys.some(({ key }) => key === name));
  return Object.fromEntries(held.map(([, member]) => [member, true]));
}
