// The commands that judge the screen: against a stored image, or by a model.
import { join, resolve } from "node:path";
import * as z from "zod";
import { judgeScreen } from "../../api/screen.ts";
import { storageDir, variable } from "../../api/settings/environment.ts";
import { devicePresets } from "../../evidence/pixels/presets.ts";
import { verdictLines } from "../../api/format.ts";
import { toExpectations, type VisionResult } from "../../evidence/vision/verdicts.ts";
import { inert } from "../../reporters/inert.ts";
import type { Device } from "../../runtime/device.ts";
import { command, type Context, type Model } from "../descriptor.ts";
import { explain, invalid } from "../execute.ts";
import { Capture } from "../interface/capture.ts";
import { saveFile } from "../shared/save-file.ts";
import { lookAgain } from "../shared/look.ts";

const share = z.number().min(0).max(1);
const model = z.string().min(1).describe("The Claude model.").optional();
// The key is the caller's, and a session has an environment of its own.
const ownProcess = (): boolean => true;

const compareScreen = command({
  name: "compare_screen",
  description: "Compare the screen with a stored PNG, and write a diff image beside it if they differ.",
  exposure: "both",
  needs: "device",
  parameters: z.strictObject({
    baseline: z
      .string()
      .regex(/\.png$/i, "It must end in .png")
      .describe("The stored .png."),
    preset: z
      .string()
      .describe(`${Object.keys(devicePresets).join(", ")} or WIDTHxHEIGHT.`)
      .optional(),
    tolerance: share.describe("The share of pixels that may differ.").default(0),
    threshold: share.describe("How far apart two colours may be and count as one.").default(0.1),
    update: z.boolean().describe("Store the screen as the baseline.").optional(),
  }),
  notInMcp: ["threshold"],
  cli: { positional: "baseline" },
  async run({ baseline, update, ...options }, { connection, caller }) {
    const { compareWithStored } = await import("../../api/screen/stored.ts");
    const device = await connection.device(caller);
    const path = resolve(caller.cwd, baseline);
    const result = await compareWithStored(device, path, { ...options, update: update ? "all" : "none" });
    if (result.state === "missing") throw invalid(`There is no image at ${path}.`, "Store one with update.");
    return { status: result.state === "differs" ? "failed" : "ok", ...result };
  },
  format: ({ status, path, summary, diffPath }) =>
    [`${status === "ok" ? "✓" : "✗"} ${path}: ${summary}`, ...(diffPath ? [`diff ${diffPath}`] : [])]
      .map(inert)
      .join("\n"),
});

const visionOptions = (given: string | undefined, { caller, signal }: Context): Parameters<typeof judgeScreen>[2] => ({
  model: given ?? variable(caller, "VISION_MODEL"),
  signal,
});

const visionEval = command({
  name: "vision_eval",
  description: "Send a screenshot to Anthropic's API, for Claude to judge plain-language expectations on it.",
  exposure: "both",
  needs: "device",
  parameters: z.strictObject({
    expectations: z.array(z.string()).min(1).describe("Sentences about the screen."),
    model,
  }),
  cli: {
    ownProcess,
    flags: [{ usage: "--expectations <json>", description: "A JSON array of sentences.", kind: "json" }],
  },
  async run({ expectations, model: given }, context) {
    const device = await context.connection.device(context.caller);
    const report = await judgeScreen(device, expectations, visionOptions(given, context));
    return { status: report.passed ? "ok" : "failed", ...report };
  },
  format: ({ results }) => verdictLines(results).join("\n"),
});

interface Inspection {
  axTree?: readonly unknown[];
  bridgeReachable: boolean;
  bundleId: string;
  errors: string[];
  evalReport?: { results: readonly VisionResult[]; sceneName: string };
  screenshot: { captured: boolean; path?: string };
}

const inspectParameters = z.strictObject({
  screenshot: z.boolean().describe("Take a screenshot. Expectations imply it.").optional(),
  expectations: z.array(z.string()).describe("Sentences for Claude to judge on the screenshot.").optional(),
  output: z.string().min(1).describe("Also write the report to this file.").optional(),
  model,
  bundleId: z.string().describe("The app's name in the report.").optional(),
  host: z
    .string()
    .regex(/^[\w.-]+$/)
    .describe("The host of a UITestingBridge. Default: localhost.")
    .optional(),
  port: z.int().min(1).max(65_535).describe("Its port. Default: 7979.").optional(),
});

type InspectArguments = z.output<typeof inspectParameters>;

async function deviceFor({ host, port }: InspectArguments, { connection, caller, signal }: Context): Promise<Device> {
  if (host === undefined && port === undefined) return connection.device(caller);
  const device = `uitesting://${host ?? "localhost"}:${port ?? 7979}`;
  return (await connection.connect({ ...connection.wanted, device }, caller, signal)).device;
}

/** Fills in the report as far as it gets. */
async function fill(report: Inspection, args: InspectArguments, context: Context): Promise<void> {
  const { caller, signal } = context;
  const device = await deviceFor(args, context);
  await lookAgain(device, signal);
  const capture = new Capture(device, () => true);
  capture.add(device.mirror.roots(), { uncapped: false });
  Object.assign(report, {
    bridgeReachable: true,
    bundleId: args.bundleId ?? ((device.hello.platform === "web" && device.mirror.place.title) || device.hello.name),
    axTree: capture.elements,
  });
  if (!args.screenshot && !args.expectations) return;

  const { captureScreen } = await import("../../api/screen/capture.ts");
  const png = await captureScreen(device, undefined);
  const path = join(storageDir(caller), "screenshots", `inspect-${Date.now()}-${process.pid}.png`);
  report.screenshot = { captured: true, path: await saveFile(caller, path, Buffer.from(png), true) };
  if (!args.expectations) return;
  const { results } = await judgeScreen(png, device.redact(args.expectations), visionOptions(args.model, context));
  report.evalReport = { results, sceneName: report.bundleId };
}

const inspect = command({
  name: "inspect",
  description: "Report the accessibility tree, a screenshot, and Claude's verdicts on plain-language expectations.",
  exposure: "cli",
  needs: "device",
  parameters: inspectParameters,
  cli: {
    ownProcess,
    flags: [
      { usage: "--expectations <json>", description: "A JSON array of sentences for Claude to judge.", kind: "json" },
    ],
  },
  async run(args, context): Promise<Model & Inspection> {
    if (args.expectations) toExpectations(args.expectations);
    const report: Inspection = {
      axTree: undefined,
      bridgeReachable: false,
      bundleId: args.bundleId ?? "",
      errors: [],
      evalReport: undefined,
      screenshot: { captured: false },
    };
    await fill(report, args, context).catch((error: unknown) => {
      const { reason, next } = explain(error);
      report.errors.push(`${reason} ${next}`);
    });
    if (args.output)
      await saveFile(context.caller, args.output, `${JSON.stringify(context.connection.redact(report), null, 2)}\n`);
    const failed = report.evalReport?.results.some(({ passed }) => !passed);
    return { ...report, status: report.errors.length > 0 ? "error" : failed ? "failed" : "ok" };
  },
  format: ({ bundleId, axTree, screenshot, evalReport, errors }) =>
    [
      ...(axTree ? [inert(`${bundleId}: ${axTree.length} elements`)] : []),
      ...(screenshot.path ? [inert(`screenshot ${screenshot.path}`)] : []),
      ...verdictLines(evalReport?.results ?? []),
      ...errors.map((error) => `error: ${inert(error)}`),
    ].join("\n"),
});

export const pixelCommands = [compareScreen, visionEval, inspect];
