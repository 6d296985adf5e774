import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import { focusOf, hasLayout, ancestryOf, type View, viewOf } from "./elements.ts";
import { runMicrotasks, fire } from "./events.ts";
import { afterKeyDown, afterKeyPress, afterKeyUp } from "./key-defaults.ts";
import { type HeldModifiers, type Key, MODIFIERS, parseChord } from "./keys.ts";
import type { ActorState } from "./actor-state.ts";

export function chordOf(window: View, chord: string): Key[] {
  return parseChord(chord, /Mac|iP/.test(window.navigator.platform));
}

function keyEvent(target: Element, type: string, { key, code, keyCode }: Key, held: HeldModifiers): boolean {
  const charCode = type === "keypress" ? (key === "Enter" ? 13 : (key.codePointAt(0) ?? 0)) : 0;
  const legacy = { keyCode: charCode || keyCode, which: charCode || keyCode, charCode };
  const send = (): boolean => fire(target, "KeyboardEvent", type, { key, code, ...held, ...legacy }, legacy);
  const view = viewOf(target);
  if (!hasLayout(view) || !view.navigator.vendor.startsWith("Apple")) return send();

  // WebKit acts on some keys from script, and we would act again. So we cancel each after its last listener.
  const hooks = new Hooks();
  let passed: boolean | undefined;
  const cancel = (event: Event): void => {
    if (!event.cancelBubble && (event.currentTarget !== view || event.eventPhase < 2)) return;
    passed ??= !event.defaultPrevented;
    event.preventDefault();
  };
  for (const stop of [...ancestryOf(target), view.document, view]) {
    for (const capture of [true, false]) hooks.listen(stop, type, cancel, capture);
  }
  const through = send();
  hooks.undo();
  return passed ?? through;
}

/**
 * Presses keys in order and lets them go, doing what the browser would unless `defaults` is off.
 * Says whether the page left the last key to the browser.
 */
export async function emulateKeys(state: ActorState, keys: readonly Key[], defaults = true): Promise<boolean> {
  const held: HeldModifiers = { shiftKey: keys.length === 1 && !!keys[0]?.shifted };
  const hold = (key: Key, down: boolean): void => {
    if (Object.hasOwn(MODIFIERS, key.key)) held[MODIFIERS[key.key as keyof typeof MODIFIERS]] = down;
  };
  let passed = true;
  let pressed: Element | undefined;
  for (const key of keys) {
    hold(key, true);
    pressed = focusOf(state.window);
    passed = keyEvent(pressed, "keydown", key, held);
    await runMicrotasks();
    if (!passed || !defaults) continue;
    // A handler may have moved the focus, and the character then goes to the new place.
    const target = focusOf(state.window);
    const prints = !/^[A-Z]\w/.test(key.key) || key.key === "Enter";
    if (!prints || held.ctrlKey || held.metaKey || held.altKey) await afterKeyDown(state, target, key.key, held);
    else if (keyEvent(target, "keypress", key, held)) await afterKeyPress(state, target, key.key, held);
  }
  await clock.yieldTask();
  for (const key of keys.toReversed()) {
    hold(key, false);
    const target = focusOf(state.window);
    const through = keyEvent(target, "keyup", key, held);
    await runMicrotasks();
    if (through && passed && defaults && target === pressed) afterKeyUp(target, key.key);
  }
  return passed;
}

/** Presses a chord on the focus: for real where there is a driver. */
export async function press(state: ActorState, chord: string): Promise<void> {
  const keys = chordOf(state.window, chord);
  // The driver's keyboard is a US one.
  if (state.trusted && keys.every((key) => key.code)) await state.trusted({ kind: "key", key: chord });
  else await emulateKeys(state, keys);
}
