import * as z from "zod";
import { annotateScreen } from "../../screenshots/index.ts";
import { unsupported } from "../../screenshots/unsupported.ts";
import { printTarget } from "../../plan/print.ts";
import { inert, quote } from "../../reporters/inert.ts";
import type { Device } from "../../runtime/device.ts";
import { findSettled } from "../../run/interface/read.ts";
import { screenOf } from "../../runtime/screen.ts";
import type { TreeNode } from "../../protocol/node.ts";
import { command, type Context, type Flags } from "../descriptor.ts";
import { invalid, LONGEST_REPEATED_TREE } from "../execute.ts";
import { Capture } from "../../run/interface/capture.ts";
import { outline } from "../../run/interface/outline.ts";
import { storeScreenshot, saveFile } from "../shared/save-file.ts";
import { Problem } from "../../runtime/problem.ts";
import { gatherTarget, readOptionalTarget, targetArgument, targetFlags } from "../shared/arguments.ts";
import { waitUntilSettled } from "../../run/interface/query.ts";
import { runStep } from "../shared/step.ts";

async function settled({ connection, caller, signal }: Context): Promise<Device> {
  const device = await connection.device(caller);
  await waitUntilSettled(device, signal);
  return device;
}

const scrolls = z.int().min(1).max(2000).optional();

const getInterface = command({
  name: "get_interface",
  description: "Read the accessibility tree, with a target for each control. It is bounded, and says what it left out.",
  exposure: "both",
  needs: "device",
  readOnly: true,
  parameters: z.strictObject({
    subtree: targetArgument.describe('Only what is in this target, such as label("Cart").').optional(),
    detail: z.enum(["summary", "full"]).describe("full spells every element's target.").default("summary"),
    maxScrollsPerContainer: scrolls.describe("Also scroll each virtualised list by this many screens."),
    maxScrollsPerDiscovery: scrolls.describe("Or by this many in all."),
  }),
  cli: { flags: targetFlags, toArguments: (flags) => gatherTarget(flags, "subtree") },
  async run({ subtree, detail, ...limits }, context) {
    const target = readOptionalTarget(subtree);
    const device = await (target ? context.connection.device(context.caller) : settled(context));
    const { mirror } = device;
    const found = target ? await findSettled(device, target, context.signal) : mirror.roots();
    // An element that only css reaches stands for the part of the interface that is inside it.
    const matches = new Set(found.flatMap((node) => (node.holds?.length ? mirror.resolve(node.holds) : node)));
    if (target && matches.size === 0) {
      const reason = `Nothing matches ${printTarget(target)}.`;
      throw new Problem("request.element_not_found", reason, "Leave out the subtree to see what there is.");
    }
    const outermost = [...matches].filter((node) => !mirror.ancestorsOf(node).some((up) => matches.has(up)));
    // MCP's summary shows only the targets of controls.
    const all = detail === "full" || context.surface !== "mcp";
    const capture = new Capture(device, (node: TreeNode) => all || Boolean(node.actions ?? node.scrollable));
    capture.add(target ? mirror.inReadingOrder(outermost) : outermost, { uncapped: target !== undefined });
    if (limits.maxScrollsPerContainer ?? limits.maxScrollsPerDiscovery) await capture.discover(limits, context.signal);
    return {
      status: "ok",
      screen: screenOf(mirror).title,
      detail,
      elements: capture.elements,
      omitted: capture.omitted,
    };
  },
  format: (result, style) => outline(result, style === "human" ? "  " : " "),
  structured({ status, screen, elements, omitted, detail }) {
    const tree = outline({ screen, detail, elements, omitted }, " ");
    return tree.length <= LONGEST_REPEATED_TREE
      ? { status, screen, elements: elements.length, omitted, tree }
      : undefined;
  },
});

const getScreen = command({
  name: "get_screen",
  description: "Save a screenshot, with secret fields covered, and give its path.",
  exposure: "both",
  needs: "device",
  parameters: z.strictObject({
    output: z
      .string()
      .regex(/\.png$/i, "It must end in .png")
      .describe("A .png path.")
      .optional(),
    inlineData: z.boolean().describe("Return the image itself.").optional(),
    mode: z.enum(["raw", "accessibility"]).describe("accessibility numbers each element.").default("raw"),
  }),
  cli: {
    flags: [
      { usage: "--inline", description: "Write the PNG to standard output." },
      { usage: "--accessibility", description: "The same as --mode accessibility." },
    ],
    without: ["inlineData"],
    toArguments: ({ inline, accessibility, ...flags }): Flags => ({
      ...flags,
      inlineData: inline,
      ...(accessibility === true && { mode: "accessibility" }),
    }),
  },
  async run({ output, inlineData, mode }, context) {
    if (inlineData && output !== undefined)
      throw invalid("The image is asked for inline and as a file.", "Ask for one.");
    const device = await settled(context);
    if (!device.link.screenshot) throw unsupported(device, "take screenshots");
    const { png: bytes, marks } =
      mode === "raw" ? { png: await device.screenshot(), marks: undefined } : await annotateScreen(device);
    const png = Buffer.from(bytes);
    const size = { status: "ok", width: png.readUInt32BE(16), height: png.readUInt32BE(20), marks } as const;
    if (inlineData) return { ...size, path: undefined, pngData: png.toString("base64") };
    const { caller } = context;
    return { ...size, path: output ? saveFile(caller, output, png) : storeScreenshot(caller, png) };
  },
  format: ({ path, width, height, marks = [] }) =>
    [`${path ?? "Screenshot"} (${width}x${height})`, ...marks.map(({ number, element }) => `${number} ${element}`)]
      .map(inert)
      .join("\n"),
});

const getNotifications = command({
  name: "get_notifications",
  description: "List what a screen reader was told, oldest first: the last 256 announcements.",
  exposure: "both",
  needs: "device",
  readOnly: true,
  parameters: z.strictObject({}),
  async run(_, context) {
    const device = await settled(context);
    if (!device.hello.capabilities.includes("notifications")) {
      const reason = `This ${device.hello.platform} device doesn't report announcements.`;
      throw new Problem("request.unsupported", reason, "Read the interface instead.");
    }
    const notifications = device.redact(device.announcements).map(({ text, priority }) => ({ text, priority }));
    return { status: "ok", notifications };
  },
  format: ({ notifications }) =>
    notifications.map(({ text, priority }) => `${quote(text)} ${priority}`).join("\n") || "No announcements.",
});

const getPasteboard = command({
  name: "get_pasteboard",
  description: "Read the app's pasteboard.",
  exposure: "both",
  needs: "device",
  readOnly: true,
  parameters: z.strictObject({}),
  async run(_, context) {
    const { failure, steps } = await runStep(
      { type: "action", action: { command: { type: "getPasteboard" } } },
      context,
    );
    if (!failure) return { status: "ok", text: steps[0]?.result ?? "" };
    const code = failure.kind === "unsupported" ? "request.unsupported" : "request.action_failed";
    throw new Problem(code, failure.message, "Paste into a field with edit_action, and read that.");
  },
  format: ({ text }) => text.split("\n").map(inert).join("\n"),
});

export const observeCommands = [getInterface, getScreen, getNotifications, getPasteboard];
