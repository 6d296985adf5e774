import { codegenNativeCommands, type HostInstance } from "../native.ts";
import { fieldText, noteFieldText } from "../read/fields.ts";
import type { View } from "../read/view.ts";
import { bubble, send } from "./events.ts";

const commands = codegenNativeCommands<{
  setTextAndSelection(field: HostInstance, eventCount: number, text: string, start: number, end: number): void;
}>({ supportedCommands: ["setTextAndSelection"] });

export function setText(field: View, text: string): void {
  // iOS drops an update whose count isn't its own, and no native edit has raised that.
  const eventCount = field.props.mostRecentEventCount ?? 0;
  const instance = field.canonical?.publicInstance;
  const selection = { start: text.length, end: text.length };
  if (instance) commands.setTextAndSelection(instance, eventCount, text, selection.start, selection.end);
  noteFieldText(field, text);
  bubble(field, "onChange", { text, eventCount, selection });
  send(field, "onSelectionChange", { selection });
}

/** Presses one key of the on-screen keyboard: a character, `Enter` or `Backspace`. The caret is at the end. */
export function pressKey(field: View, key: string): void {
  const { maxLength, submitBehavior } = field.props;
  const text = fieldText(field);
  if (key === "Enter" && submitBehavior !== "newline") {
    bubble(field, "onSubmitEditing", { text });
    if (submitBehavior !== "submit") field.canonical?.publicInstance?.blur();
    return;
  }
  bubble(field, "onKeyPress", { key });
  const next = key === "Backspace" ? Array.from(text).slice(0, -1).join("") : text + (key === "Enter" ? "\n" : key);
  if (next !== text && (next.length < text.length || next.length <= (maxLength ?? Infinity))) setText(field, next);
}

export function keysOf(text: string): string[] {
  return Array.from(text.replace(/\r\n?/g, "\n"), (key) => (key === "\n" ? "Enter" : key));
}
