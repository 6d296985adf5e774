// Sends the characters of a text to whatever has the focus.
import { clock } from "../../../src/clock/real.ts";
import { describeTag, flatContains } from "../read/flat-tree.ts";
import { type Acting, ActionRefused, type RealInputTools } from "./actor-state.ts";
import { edit, graphemes, isWritable } from "./editing.ts";
import { focusOf, isTextField } from "./elements.ts";
import { nextFrame, runImmediateWork } from "./events.ts";
import { emulateKeys, press } from "./keyboard.ts";
import { keyOfCharacter } from "./keys.ts";
import { enforceMinLength } from "./native-controls.ts";

/** A text of more characters than this is inserted a line at a time, as a person would paste it. */
const LONGEST_TYPED = 100;
/** About the least time that a fast typist leaves between two keys. */
const BETWEEN_KEYS_MS = 30;

const isControlKey = (character: string | undefined): boolean => /^[\r\n\t]/.test(character ?? "");

/** Lets the page answer, as it can before a person's next key. With no work open, that takes no time. */
export async function letPageAnswer({ state, context }: Acting): Promise<void> {
  if (state.real && !context.immediateWork(BETWEEN_KEYS_MS)) return;
  const frame = nextFrame(state.window);
  if (!(await context.quiet("outcome", BETWEEN_KEYS_MS))) await frame;
}

function isFull(field: Element): boolean {
  return isTextField(field) && field.hasAttribute("maxlength") && field.value.length >= field.maxLength;
}

/** Inserts text at the caret in one edit, with no key events. */
export async function insertText({ state }: Acting, text: string): Promise<void> {
  if (state.real) await state.real.driver.send([{ kind: "insert", text }]);
  else edit(state, focusOf(state.window), "insertText", text);
}

/**
 * Sends real keys all at once, which is several times quicker than one by one, and returns how many got through.
 * As soon as the page shows that it needs time between keys, the rest are kept from it.
 */
async function typeAtOnce(
  { state, context }: Acting,
  { gate, driver }: RealInputTools,
  characters: readonly string[],
): Promise<number> {
  const field = focusOf(state.window);
  const valueOf = (): string | undefined => (isTextField(field) ? field.value : undefined);
  let delivered = 0;
  let stopped = false;
  let valueBefore = valueOf();
  const needsTime = (): boolean => {
    if (focusOf(state.window) !== field || isFull(field)) return true;
    const work = context.immediateWork();
    // A controlled field whose state arrives in a later task is put back to its old value until then.
    return work === "timer" || (work !== undefined && valueBefore !== undefined && valueOf() === valueBefore);
  };
  const filter = ({ type }: Event): boolean => {
    if (type === "keydown" && !stopped) {
      stopped = !context.live() || (delivered > 0 && needsTime());
      valueBefore = valueOf();
      if (!stopped) delivered++;
    }
    // A person holds a key for long enough that the timers with no delay which it began run before its release.
    if (type === "keyup" && !stopped) void context.runDueTimers();
    return !stopped;
  };
  await gate.during(field, filter, () => driver.send([{ kind: "type", keys: characters.map(keyOfCharacter) }]));
  return stopped ? delivered : characters.length;
}

/** Types a text. `\n` is Enter and `\t` is Tab. The keys follow the focus, for as long as that takes text. */
export async function enterText(acting: Acting, text: string): Promise<void> {
  const { state, context } = acting;
  const characters = graphemes(text);
  const countFrom = (start: number, belongs: (character: string) => boolean): number => {
    let end = start;
    while (end < characters.length && belongs(characters[end] as string)) end++;
    return end - start;
  };
  let oneByOne = false;
  let field: Element = focusOf(state.window);
  let full: Element | undefined;

  for (let index = 0; index < characters.length;) {
    const character = characters[index] as string;
    // A box that has just been filled may be about to pass the focus on.
    if (index > 0 && field !== full && isFull(field)) {
      full = field;
      await letPageAnswer(acting);
    }
    if (!context.live()) throw new ActionRefused("time ran out before all of the text was typed");
    const focus = focusOf(state.window);
    const wasLost = isWritable(field) && !isWritable(focus) && !flatContains(field, focus) && !focus.matches("iframe");
    if (wasLost && index > 0 && !isControlKey(characters[index - 1]) && !isControlKey(character)) {
      const place = `${describeTag(field)} lost the focus to ${describeTag(focus)}`;
      throw new ActionRefused(`${place} before all of the text was typed`, "elementNotFound");
    }
    field = focus;

    const restOfLine = characters.length > LONGEST_TYPED ? countFrom(index, (each) => !isControlKey(each)) : 0;
    let sent = 1;
    if (isControlKey(character)) {
      await press(state, keyOfCharacter(character).key);
    } else if (restOfLine > 2 && isWritable(field)) {
      // The line's last character is still a key, for a page that listens only to keys.
      sent = restOfLine - 1;
      await insertText(acting, characters.slice(index, index + sent).join(""));
    } else if (state.real) {
      // Only the keys of a US keyboard give a `keydown` in every browser, by which the gate counts them.
      const isPlain = (each: string): boolean => !isControlKey(each) && keyOfCharacter(each).code !== "";
      const wanted: number = oneByOne ? 1 : Math.max(1, countFrom(index, isPlain));
      sent = await typeAtOnce(acting, state.real, characters.slice(index, index + wanted));
      oneByOne ||= sent < wanted;
    } else {
      await emulateKeys(state, [keyOfCharacter(character)]);
    }
    index += sent;
    if (!state.real && (index === characters.length || isControlKey(characters[index]))) enforceMinLength(state, field);
    if (!state.real) await clock.yieldTask();
    else if (index < characters.length) await runImmediateWork(acting, { frames: false });
  }
}
