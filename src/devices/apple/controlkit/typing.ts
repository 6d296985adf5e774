// Typing through ControlKit. Text goes in at the caret, which it can't place, and the field's value
// may be missing from the dump or cut short. So a replacement is always read back.
import { isBullets, type Item } from "../capture.ts";
import { StepRefused } from "../errors.ts";
import { isCutShort, type Source } from "./tree.ts";

const BACKSPACE = "\b";
/** A value that is cut short has an unknown length, so it is deleted in rounds of this many characters. */
const BACKSPACES_A_ROUND = 200;
const MAX_ROUNDS = 25;

/** A text field that has the keyboard. */
export interface Field {
  /** The field in the latest capture, unless it has gone. */
  item(): Item<Source> | undefined;
  /** Types the keys, and captures the tree again. */
  type(keys: string): Promise<void>;
  /** Taps the field again, which moves the caret. */
  tap(): Promise<void>;
  /** Present where the runner can press Command-A. */
  selectAll?(): Promise<void>;
}

const valueOf = (field: Field): string => field.item()?.semantics.value ?? "";

/** Deletes backwards from the caret. A tap in a long text puts the caret inside it, so the rest needs another tap. */
async function deleteText(field: Field): Promise<void> {
  for (let round = 0, stuck = false; valueOf(field) !== ""; round++) {
    if (stuck) await field.tap();
    const before = valueOf(field);
    await field.type(BACKSPACE.repeat(isCutShort(before) ? BACKSPACES_A_ROUND : before.length));
    const unchanged = valueOf(field) === before;
    if (round === MAX_ROUNDS || (unchanged && stuck && !isCutShort(before))) {
      throw new StepRefused("Deleting did not empty the field, so nothing was typed.");
    }
    stuck = unchanged;
  }
}

/** A field may format its text, so only letters and digits are compared. */
const essence = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

/** Whether the value is the text, or the start of it that the dump or a length limit has kept. */
function shows(value: string, text: string): boolean {
  if (value === "") return text === "";
  const kept = isCutShort(value) ? value.slice(0, -"...".length) : value;
  if (isBullets(kept)) return kept.length <= text.length;
  return text.startsWith(kept) || (essence(kept) !== "" && essence(text).startsWith(essence(kept)));
}

export async function replaceText(field: Field, text: string): Promise<void> {
  // Where nothing is shown, the field may be empty, or the runner may have lost its value.
  const emptied = field.selectAll !== undefined || valueOf(field) !== "";
  if (field.selectAll) {
    await field.selectAll();
    await field.type(BACKSPACE);
  }
  await deleteText(field);
  if (text === "") return;
  await field.type(text);
  const submitted = !field.item() || (text.includes("\n") && valueOf(field) === "");
  if (submitted ? emptied : shows(valueOf(field), text)) return;
  throw new StepRefused(
    "The text was typed, but the field doesn't read back as that text alone. Its old text may be left.",
  );
}

export async function appendText(field: Field, text: string): Promise<void> {
  const before = valueOf(field);
  await field.type(text);
  const after = valueOf(field);
  const at = after.indexOf(text);
  if (at < 0 || after === before + text || after.slice(0, at) + after.slice(at + text.length) !== before) return;
  throw new StepRefused(
    "The tap left the caret inside the field's text, and the new text went in there. Use `replace`.",
  );
}
