// Key names, spelled as in Playwright.
import type { Admission } from "./admit/admission.ts";
import { printString } from "./print/syntax.ts";
import { didYouMean, words } from "./spelling.ts";

const modifierKeys = words(`Shift Control Alt Meta ControlOrMeta ShiftLeft ShiftRight ControlLeft ControlRight
  AltLeft AltRight AltGraph MetaLeft MetaRight`);

const namedKeys = [
  ...modifierKeys,
  ...words(`Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft
    ArrowRight CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu Backquote Minus Equal Backslash BracketLeft
    BracketRight Semicolon Quote Comma Period Slash NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal
    NumpadEnter AudioVolumeMute AudioVolumeDown AudioVolumeUp MediaTrackNext MediaTrackPrevious MediaPlayPause`),
];

function isKey(key: string): boolean {
  return /^(?:.|Key[A-Z]|(?:Digit|Numpad)\d|F(?:[1-9]|1[0-2]))$/su.test(key) || namedKeys.includes(key);
}

function refuseKey(key: string, isModifier: boolean, admission: Admission): never {
  const spelling = 'Keys are spelled "Enter", "a" or "Shift+Tab". To enter text, use typeText.';
  const reason = `${printString(key.slice(0, 64))} is not a ${isModifier ? "modifier key" : "key"}.`;
  admission.refuse("unknown_name", reason, didYouMean(key, isModifier ? modifierKeys : namedKeys, spelling));
}

/** The keys of a chord. A plus separates keys only when something comes before it, so "Shift++" is Shift and plus. */
export const keysOf = (chord: string): string[] => chord.split(/(?<=(?:^|\+)[^+]+)\+/u);

/** Admits the keys that stay down during a click or a drag. */
export function admitHeldKeys(keys: readonly string[] | undefined, admission: Admission): void {
  if (!keys) return;
  admission.extend('"holding"', 2);
  for (const key of keys) if (!isKey(key)) refuseKey(key, false, admission);
}

export function printHeldKeys(keys: readonly string[] | undefined): string | undefined {
  const printed = keys?.map(printString).join(", ");
  return keys && keys.length > 1 ? `[${printed}]` : printed;
}

/** Admits any number of modifiers and then one key, such as "Shift+Tab". */
export function admitChord(chord: string, admission: Admission): void {
  admission.string(chord);
  const keys = keysOf(chord);
  const last = keys.pop() ?? "";
  for (const key of keys) if (!modifierKeys.includes(key)) refuseKey(key, true, admission);
  if (!isKey(last)) refuseKey(last, false, admission);
}
