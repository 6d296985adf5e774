// The builders of the actions. Whatever this file exports is a function of the language.
import { withAttachment } from "../plan/attachments.ts";
import { isRef } from "../plan/bind.ts";
import type * as IR from "../plan/model.ts";
import { editActions, type EditAction } from "../protocol/input.ts";
import { action, pointerAction, type PointerAction } from "./action-builder.ts";
import { toFile, type Upload } from "./files.ts";
import { booleanOf, kindOf, nameOf, optionsOf, stringOf, refuseArgument } from "./arguments.ts";
import { type ClickOptions, type HoverOptions, toAt, toHolding } from "./pointer.ts";
import type { Action } from "./steps.ts";
import { toTarget, type Check, type Target } from "./targets.ts";
import { toMatch, toText, type Text, type TextMatch } from "./text.ts";

function onTarget(type: "increment" | "decrement" | "reveal"): (target: Target) => Action {
  return action(type, 1, (target: Target) => ({ type, payload: { target: toTarget(target, type) } }));
}

function click(type: "activate" | "doubleClick" | "rightClick"): PointerAction<ClickOptions> {
  return pointerAction(type, (target, options) => {
    const { holding, at } = optionsOf(type, options, "holding", "at");
    return { type, payload: { target, ...toHolding(holding), ...toAt(at) } };
  });
}

function withoutArguments(
  type: Exclude<IR.Command, { payload: unknown } | { type: "getPasteboard" }>["type"],
): () => Action {
  return action(type, 0, () => ({ type }));
}

function maybeTarget(target: Target | undefined, recipient: string): { target?: IR.Target } {
  return target === undefined ? {} : { target: toTarget(target, recipient) };
}

/** Presses a button, follows a link, toggles a checkbox: the element's default action. */
export const activate = click("activate");
/** Clicks an element twice. */
export const doubleClick = click("doubleClick");
/** Clicks an element with the secondary button, which opens its context menu. */
export const rightClick = click("rightClick");
/** Raises a slider or stepper by one step. */
export const increment = onTarget("increment");
/** Lowers a slider or stepper by one step. */
export const decrement = onTarget("decrement");
/** Moves the pointer onto an element. */
export const hover = pointerAction<HoverOptions>("hover", (target, options) => ({
  type: "hover",
  payload: { target, ...toAt(optionsOf("hover", options, "at").at) },
}));
/** Scrolls an element into view. */
export const reveal = onTarget("reveal");

/** Leaves a checkbox, switch or radio button in this state, whatever it was in, and proves it. */
export const setChecked = action("setChecked", 2, (target: Target, checked: boolean) => ({
  type: "setChecked",
  payload: { target: toTarget(target, "setChecked"), checked: booleanOf("setChecked", checked) },
}));

/** Runs the test's own code as the action. The app then settles, and the step has a receipt like any other. */
export const step = action("step", 2, (title: string, code: () => unknown): IR.Command => {
  const payload = { title: stringOf("The title of a step", title) };
  if (typeof code !== "function" || kindOf(code)) {
    refuseArgument(
      "step",
      "a function",
      code,
      'Write step("Save", () => page.click("#save")), so that it runs in its turn.',
    );
  }
  return withAttachment({ type: "step", payload }, { code });
});

/** Goes back in the browser's history. */
export const back = withoutArguments("back");
/** Goes forward in the browser's history. */
export const forward = withoutArguments("forward");
/** Loads the page again. */
export const reload = withoutArguments("reload");
/** Closes the tab, and returns to the one before it. */
export const closeTab = withoutArguments("closeTab");

/** Closes the dialog or menu that is on top, as Escape does. */
export const dismiss = withoutArguments("dismiss");
export const dismissKeyboard = withoutArguments("dismissKeyboard");
/** The two-finger double tap of Apple's platforms. */
export const magicTap = withoutArguments("magicTap");
export const takeScreenshot = withoutArguments("takeScreenshot");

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

/** Gives files to a file input: by path, as a `File`, or as `{ name, mimeType, buffer }`. */
export const upload = action("upload", 2, (files: Upload | readonly Upload[], options: { readonly into: Target }) => {
  const given = [files].flat().map(toFile);
  const target = toTarget(optionsOf("upload", options, "into").into, 'The option "into" of upload');
  return { type: "upload", payload: { files: given, target } };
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
