// The builders of the actions. Whatever this file exports is a function of the language.
import { isRef } from "../plan/bind.ts";
import type * as IR from "../plan/model.ts";
import { editActions, type EditAction } from "../protocol/input.ts";
import { action } from "./action-builder.ts";
import { booleanOf, kindOf, nameOf, optionsOf, stringOf, wrong } from "./given.ts";
import type { Action } from "./steps.ts";
import { toTarget, type Check, type Target } from "./targets.ts";
import { toMatch, toText, type Text, type TextMatch } from "./text.ts";

function onTarget(type: "activate" | "increment" | "decrement" | "hover" | "reveal"): (target: Target) => Action {
  return action(type, 1, (target: Target) => ({ type, payload: { target: toTarget(target, type) } }));
}

function ambient(type: "dismiss" | "magicTap" | "takeScreenshot" | "dismissKeyboard"): () => Action {
  return action(type, 0, () => ({ type }));
}

function maybeTarget(target: Target | undefined, user: string): { target?: IR.Target } {
  return target === undefined ? {} : { target: toTarget(target, user) };
}

/** Presses a button, follows a link, toggles a checkbox: the element's default action. */
export const activate = onTarget("activate");
/** Raises a slider or stepper by one step. */
export const increment = onTarget("increment");
/** Lowers a slider or stepper by one step. */
export const decrement = onTarget("decrement");
/** Moves the pointer onto an element. */
export const hover = onTarget("hover");
/** Scrolls an element into view. */
export const reveal = onTarget("reveal");

/** Closes the dialog or menu that is on top, as Escape does. */
export const dismiss = ambient("dismiss");
export const dismissKeyboard = ambient("dismissKeyboard");
/** The two-finger double tap of Apple's platforms. */
export const magicTap = ambient("magicTap");
export const takeScreenshot = ambient("takeScreenshot");

/** Types into a field, or into whatever has the focus. `replace` clears the field first. */
export const typeText = action(
  "typeText",
  2,
  (text: Text, options?: { readonly into?: Target; readonly replace?: boolean }) => {
    const typed = toText(text, "typeText");
    const { into, replace = false } = optionsOf("typeText", options, "into", "replace");
    const mode = booleanOf("replace", replace) ? "replace" : "append";
    const what = isRef(typed) ? { text_ref: typed.ref } : { text: typed };
    return { type: "typeText", payload: { mode, ...what, ...maybeTarget(into, '"into"') } };
  },
);

/** Opens a list, picks an option, and leaves the list closed. */
export const choose = action("choose", 2, (option: TextMatch | Check, options: { readonly from: Target }) => {
  const check = kindOf(option) === "check" ? (option as Check).check : undefined;
  const match = check?.kind === "label" ? check.match : toMatch(option, "choose");
  const target = toTarget(optionsOf("choose", options, "from").from, 'The option "from" of choose');
  return { type: "choose", payload: { option: match, target } };
});

export const customAction = action("customAction", 2, (name: string, target: Target) => ({
  type: "performCustomAction",
  payload: { actionName: stringOf("customAction", name), target: toTarget(target, "customAction") },
}));

/** Moves to the next or previous item of one of an element's rotors. */
export const rotor = action(
  "rotor",
  3,
  (name: string, target: Target, options?: { readonly direction?: "next" | "previous" }) => {
    const { direction = "next" } = optionsOf("rotor", options, "direction");
    const payload = {
      rotor: stringOf("rotor", name),
      target: toTarget(target, "rotor"),
      direction: nameOf("direction", direction, ["next", "previous"] as const),
    };
    return { type: "rotor", payload };
  },
);

/** Presses a key or chord, spelled as in Playwright: `Enter`, `a`, `Shift+Tab`, `ControlOrMeta+K`. */
export const press = action("press", 2, (key: string, options?: { readonly on?: Target }) => ({
  type: "press",
  payload: { key: stringOf("press", key), ...maybeTarget(optionsOf("press", options, "on").on, '"on"') },
}));

/** Gives files, by path, to a file input. */
export const upload = action("upload", 2, (files: Text | readonly Text[], options: { readonly into: Target }) => {
  const paths = [files].flat().map((file) => {
    if (typeof file === "object" && !kindOf(file)) wrong("upload", "paths", file, "Write the file, and give its path.");
    return toText(file, "upload");
  });
  const target = toTarget(optionsOf("upload", options, "into").into, 'The option "into" of upload');
  return { type: "upload", payload: { files: paths, target } };
});

/** Copies, pastes, cuts, selects or deletes in whatever has the focus. */
export const edit = action("edit", 1, (name: EditAction) => ({
  type: "editAction",
  payload: { action: nameOf("kind of edit", name, editActions) },
}));

export const setPasteboard = action("setPasteboard", 1, (text: Text) => ({
  type: "setPasteboard",
  payload: { text: toText(text, "setPasteboard") },
}));

/** Goes to a URL. */
export const open = action("open", 1, (url: Text) => ({ type: "open", payload: { url: toText(url, "open") } }));
