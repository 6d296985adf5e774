// The commands that judge the screen: against a stored image, or by a model.
import { resolve } from "node:path";
import * as z from "zod";
import { captureScreen, judgeScreen } from "../../screenshots/index.ts";
import { variable } from "../../settings/environment.ts";
import { devicePresets } from "../../screenshots/presets.ts";
import { verdictLines } from "../../run/format.ts";
import { toExpectations, type VisionResult } from "../../vision/verdicts.ts";
import { inert } from "../../reporters/inert.ts";
import type { Device } from "../../runtime/device.ts";
import { command, type Context, type Model } from "../descriptor.ts";
import { explain, invalid } from "../execute.ts";
import { Capture, type Omission } from "../../run/interface/capture.ts";
import { storeScreenshot, prepareFile, saveFile } from "../shared/save-file.ts";
import { waitUntilSettled } from "../../run/interface/query.ts";

const share = z.number().min(0).max(1);
const model = z.string().min(1).describe("The Claude model.").optional();
// The API key is in the caller's environment, which a session doesn't share.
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
    const { compareWithStored } = await import("../../screenshots/stored.ts");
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
  /** What the limits on a tree left out of `axTree`. */
  omitted?: readonly Omission[];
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
  await waitUntilSettled(device, signal);
  const capture = new Capture(device, () => true);
  capture.add(device.mirror.roots());
  Object.assign(report, {
    bridgeReachable: true,
    bundleId: args.bundleId ?? ((device.hello.platform === "web" && device.mirror.place.title) || device.hello.name),
    axTree: capture.elements,
    ...(capture.omitted.length > 0 && { omitted: capture.omitted }),
  });
  if (!args.screenshot && !args.expectations) return;

  const png = await captureScreen(device);
  report.screenshot = { captured: true, path: storeScreenshot(caller, png) };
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
  async run(args, context): Promise<Model & Inspection & { code?: string; next?: string }> {
    if (args.expectations) toExpectations(args.expectations);
    if (args.output) prepareFile(context.caller, args.output);
    const report: Inspection = {
      axTree: undefined,
      bridgeReachable: false,
      bundleId: args.bundleId ?? "",
      errors: [],
      evalReport: undefined,
      screenshot: { captured: false },
    };
    const problem = await fill(report, args, context).then(() => undefined, explain);
    if (problem) report.errors.push(`${problem.reason} ${problem.next}`);
    if (args.output)
      saveFile(context.caller, args.output, `${JSON.stringify(context.connection.redact(report), null, 2)}\n`);
    if (problem) return { ...report, status: "error", code: problem.code, next: problem.next };
    return { ...report, status: report.evalReport?.results.some(({ passed }) => !passed) ? "failed" : "ok" };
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
