// The actions on the focus, the screen or the device, which name no element.
import * as z from "zod/mini";
import { literal, strictObject as object } from "zod/mini";
import { editActions } from "../../protocol/input.ts";
import { attachmentOf } from "../attachments.ts";
import { printString } from "../print/syntax.ts";
import { string } from "../schema-parts.ts";
import { defineAction } from "./action-word.ts";
import { admitNonEmpty, printText, textOf, textSchema } from "./text.ts";
import type { PrintCall } from "./word.ts";

/** What the actions that take no argument have in common. */
export const withoutArguments = { usage: "", print: (_: unknown, call: PrintCall) => call() };

export const deviceActions = [
  defineAction({
    ...withoutArguments,
    name: "dismiss",
    schema: object({ type: literal("dismiss") }),
    lint: "ambient",
    help: "Close the dialog or menu that is on top.",
    input: () => ({ kind: "dismiss" }),
  }),
  defineAction({
    name: "open",
    schema: object({ type: literal("open"), payload: object({ url: textSchema }) }),
    extensions: 1,
    lint: "ambient",
    usage: "url",
    help: "Go to a URL.",
    print: ({ payload }, call) => call(printText(payload.url)),
    admit: ({ payload }, admission) => admitNonEmpty(payload.url, admission, "open"),
    input: ({ payload }) => ({ kind: "open", url: textOf(payload.url) }),
  }),
  defineAction({
    ...withoutArguments,
    name: "back",
    schema: object({ type: literal("back") }),
    extensions: 2,
    lint: "ambient",
    help: "Go back in the browser's history.",
    input: () => ({ kind: "back" }),
  }),
  defineAction({
    ...withoutArguments,
    name: "forward",
    schema: object({ type: literal("forward") }),
    extensions: 2,
    lint: "ambient",
    help: "Go forward in the browser's history.",
    rare: true,
    input: () => ({ kind: "forward" }),
  }),
  defineAction({
    ...withoutArguments,
    name: "reload",
    schema: object({ type: literal("reload") }),
    extensions: 2,
    lint: "ambient",
    help: "Load the page again.",
    input: () => ({ kind: "reload" }),
  }),
  defineAction({
    ...withoutArguments,
    name: "closeTab",
    schema: object({ type: literal("closeTab") }),
    extensions: 2,
    lint: "ambient",
    help: "Close the tab, and return to the one before it.",
    input: () => ({ kind: "closeTab" }),
  }),
  defineAction({
    name: "step",
    schema: object({ type: literal("step"), payload: object({ title: string }) }),
    extensions: 2,
    lint: "semantic",
    usage: "title, fn",
    help: "Run the test's own code as the action. It can't be written in source text.",
    rare: true,
    print: ({ payload }, call) => call(printString(payload.title)),
    admit(command, admission) {
      admission.nonBlank(command.payload.title, "The title of a step");
      if (attachmentOf(command)?.code) return;
      const reason = "A step(...) runs the test's own code, which JSON can't hold.";
      admission.refuse("live_only", reason, "Run the steps as they were built, or use the language's own actions.");
    },
    input: () => ({ kind: "code" }),
  }),
  defineAction({
    name: "edit",
    schema: object({ type: literal("editAction"), payload: object({ action: z.enum(editActions) }) }),
    lint: "ambient",
    usage: '"paste"',
    help: "Run an edit command on the field that has focus.",
    rare: true,
    print: ({ payload }, call) => call(printString(payload.action)),
    input: ({ payload }) => ({ kind: "edit", action: payload.action }),
  }),
  defineAction({
    name: "setPasteboard",
    schema: object({ type: literal("setPasteboard"), payload: object({ text: textSchema }) }),
    lint: "ambient",
    usage: "text",
    help: "Put text on the app's pasteboard.",
    rare: true,
    print: ({ payload }, call) => call(printText(payload.text)),
    admit({ payload }, admission) {
      if (typeof payload.text !== "string") admission.extend("A ref or secret on the pasteboard");
      admitNonEmpty(payload.text, admission, "setPasteboard");
    },
    input: ({ payload }) => ({ kind: "setPasteboard", text: textOf(payload.text) }),
  }),
  defineAction({
    ...withoutArguments,
    name: "dismissKeyboard",
    schema: object({ type: literal("dismissKeyboard") }),
    lint: "ambient",
    help: "Leave the field that has focus.",
    rare: true,
    input: () => ({ kind: "dismissKeyboard" }),
  }),
  defineAction({
    ...withoutArguments,
    name: "magicTap",
    schema: object({ type: literal("magicTap") }),
    lint: "ambient",
    help: "Make the two-finger double tap of Apple's platforms.",
    rare: true,
    input: () => ({ kind: "magicTap" }),
  }),
  defineAction({
    ...withoutArguments,
    name: "takeScreenshot",
    schema: object({ type: literal("takeScreenshot") }),
    lint: "observation",
    help: "Put a screenshot in the receipt.",
    rare: true,
    input: () => ({ kind: "takeScreenshot" }),
  }),
] as const;
