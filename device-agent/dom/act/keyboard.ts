import type { Key } from "../../../src/protocol/real-input.ts";
import { clock } from "../../../src/clock/real.ts";
import type { ActorState } from "./actor-state.ts";
import { focusOf, hasLayout, viewOf } from "./elements.ts";
import { fire, runMicrotasks, suppressDefault } from "./events.ts";
import { afterKeyDown, afterKeyPress, afterKeyUp } from "./key-defaults.ts";
import { chordInputs, chordOf, type HeldModifiers, keyInput, MODIFIERS, modifiersOf } from "./keys.ts";

function keyEvent(target: Element, type: string, { key, code, keyCode }: Key, held: HeldModifiers): boolean {
  const charCode = type === "keypress" ? (key === "Enter" ? 13 : (key.codePointAt(0) ?? 0)) : 0;
  const legacy = { keyCode: charCode || keyCode, which: charCode || keyCode, charCode };
  const send = (): boolean => fire(target, "KeyboardEvent", type, { key, code, ...held, ...legacy }, legacy);
  const view = viewOf(target);
  if (!hasLayout(view) || !view.navigator.vendor.startsWith("Apple")) return send();

  // WebKit performs the default action of some emulated keys, which we would then perform a second time.
  const stop = suppressDefault(target, type);
  send();
  return stop();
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
    if (through && passed && defaults && target === pressed) afterKeyUp(target, key.key, held);
  }
  return passed;
}

/** Presses a chord, with real keys where there are some. */
export async function press(state: ActorState, chord: string): Promise<void> {
  const keys = chordOf(state.window, chord);
  if (state.real) await state.real.driver.send(chordInputs(keys));
  else await emulateKeys(state, keys);
}

/** Presses a key for the page's listeners alone: the browser does nothing with it. It returns false if the page cancelled it. */
export async function pressWithoutDefault(state: ActorState, key: string): Promise<boolean> {
  if (!state.real) return emulateKeys(state, chordOf(state.window, key), false);
  const stop = suppressDefault(focusOf(state.window), "keydown");
  try {
    await press(state, key);
    return stop();
  } finally {
    stop();
  }
}

/** Holds keys down while `act` runs. Emulated pointer events need the modifiers that `act` is given. */
export async function whileHolding(
  state: ActorState,
  names: readonly string[] = [],
  act: (held: HeldModifiers) => Promise<void>,
): Promise<void> {
  const keys = names.flatMap((name) => chordOf(state.window, name));
  const driver = keys.length > 0 ? state.real?.driver : undefined;
  const emulate = (type: string, key: Key, down: readonly Key[]): boolean =>
    keyEvent(focusOf(state.window), type, key, modifiersOf(down));
  if (driver) await driver.send(keys.map((key) => keyInput("keyDown", key)));
  else keys.forEach((key, index) => emulate("keydown", key, keys.slice(0, index + 1)));
  try {
    await act(modifiersOf(keys));
  } finally {
    if (driver) await driver.send(keys.toReversed().map((key) => keyInput("keyUp", key)));
    else for (const [index, key] of [...keys.entries()].reverse()) emulate("keyup", key, keys.slice(0, index));
  }
}
