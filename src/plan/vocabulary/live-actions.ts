// The commands that only a live session can send. No plan may hold one, so they have no builders.
import * as z from "zod/mini";
import { literal, optional, strictObject as object } from "zod/mini";
import { directions, edges } from "../../protocol/input.ts";
import { fields, printString } from "../print/syntax.ts";
import { defineAction } from "./action-word.ts";
import { withoutArguments } from "./device-actions.ts";
import { printTarget, targetSchema } from "./targets.ts";

const target = optional(targetSchema);

const scrolling = {
  lint: "observation",
  takesDisabled: true,
  liveOnly: ({ type }: { type: string }) => ({ what: type, hint: "Actions scroll to their target: see reveal." }),
} as const;

export const liveActions = [
  defineAction({
    ...scrolling,
    name: "scroll",
    schema: object({ type: literal("scroll"), payload: object({ direction: z.enum(directions), target }) }),
    usage: '"down", {in}',
    help: "Scroll by one screen. Actions scroll to their element without this.",
    print: ({ payload }, call) =>
      call(printString(payload.direction), fields({ in: payload.target && printTarget(payload.target) })),
    input: ({ payload }) => ({ kind: "scroll", direction: payload.direction }),
  }),
  defineAction({
    ...scrolling,
    name: "scrollToEdge",
    schema: object({ type: literal("scrollToEdge"), payload: object({ edge: z.enum(edges), target }) }),
    usage: '"top", {in}',
    help: "Scroll to one end.",
    print: ({ payload }, call) =>
      call(printString(payload.edge), fields({ in: payload.target && printTarget(payload.target) })),
    input: ({ payload }) => ({ kind: "scrollToEdge", edge: payload.edge }),
  }),
  defineAction({
    ...withoutArguments,
    name: "getPasteboard",
    schema: object({ type: literal("getPasteboard") }),
    lint: "observation",
    help: "Read the app's pasteboard.",
    liveOnly: () => ({ what: "getPasteboard", hint: "Paste into a field, and check its value." }),
    input: () => ({ kind: "getPasteboard" }),
  }),
] as const;
