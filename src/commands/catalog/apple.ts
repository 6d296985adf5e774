// The commands that ControlKit's own client has and that no other command covers.
import * as z from "zod";
import { connectionTimeoutMs } from "../../settings/environment.ts";
import type { Runner } from "../../devices/apple/controlkit/runner.ts";
import { inert } from "../../reporters/inert.ts";
import { command, type Context, type Model } from "../descriptor.ts";
import { invalid } from "../execute.ts";
import { Problem } from "../../runtime/problem.ts";

const text = z.string().min(1);

async function connected({ connection, caller }: Context): Promise<URL | undefined> {
  await connection.device(caller);
  const url = connection.live?.destination.url;
  return url?.protocol === "controlkit:" ? url : undefined;
}

/** Runs `work` against the ControlKit runner itself, which answers even while the app isn't running. */
async function withRunner<Result>(
  context: Context,
  work: (runner: Runner) => Result | Promise<Result>,
): Promise<Result> {
  const url = await connected(context);
  if (!url) {
    throw new Problem("request.unsupported", "Only a ControlKit device can do this.", "Choose one with device_select.");
  }
  const [{ openRunner }, { StepRefused, Unreachable }] = await Promise.all([
    import("../../devices/apple/index.ts"),
    import("../../devices/apple/errors.ts"),
  ]);
  try {
    return await work(
      await openRunner(url, { timeoutMs: connectionTimeoutMs(context.caller), signal: context.signal }),
    );
  } catch (error) {
    if (error instanceof Unreachable) throw new Problem(error.code, error.message, error.next);
    if (error instanceof StepRefused)
      throw new Problem("request.action_failed", error.message, "See device_capabilities.");
    throw error;
  }
}

interface Abilities extends Model {
  readonly platform: string;
  readonly address: string | undefined;
  readonly capabilities: readonly string[];
  /** It is read by polling, so it can't prove `never`. */
  readonly sampled: boolean;
  readonly buttons: readonly string[];
}

async function abilitiesOf(context: Context): Promise<Abilities> {
  const { platform, capabilities, sampled = false } = (await context.connection.device(context.caller)).hello;
  const buttons = (await connected(context)) ? await withRunner(context, (runner) => runner.buttons) : [];
  return {
    status: "ok",
    platform,
    address: context.connection.live?.destination.shown,
    capabilities,
    sampled,
    buttons,
  };
}

function formatAbilities({ platform, address, capabilities, sampled, buttons }: Abilities): string {
  return [
    inert(`${platform} at ${address}`),
    inert(`can: ${capabilities.join(", ") || "only be read"}`),
    ...(buttons.length > 0 ? [`buttons: ${buttons.join(", ")}`] : []),
    ...(sampled ? ["read by polling, so `never` is unsupported"] : []),
  ].join("\n");
}

const deviceSelect = command({
  name: "device_select",
  description: "Connect to a ControlKit runner, on a simulator or a device. The app need not be running.",
  exposure: "both",
  needs: "connection",
  parameters: z.strictObject({
    host: text.describe("A host, or a simulator's or device's name or UDID.").default("127.0.0.1"),
    port: z.int().min(1).max(65_535).default(12_004),
    bundleId: text.describe("The app to drive.").optional(),
  }),
  cli: { positional: "host" },
  run: ({ host, port, bundleId = "" }, context) =>
    context.connection.enqueue(async () => {
      const name = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(host) ? `[${host}]` : encodeURIComponent(host);
      const device = `controlkit://${name}:${port}/${encodeURIComponent(bundleId)}`;
      await context.connection.connect({ device }, context.caller, context.signal);
      return abilitiesOf(context);
    }),
  format: formatAbilities,
});

const deviceCapabilities = command({
  name: "device_capabilities",
  description: "Say what the connected device can do and prove.",
  exposure: "both",
  needs: "device",
  readOnly: true,
  parameters: z.strictObject({}),
  run: (_, context) => abilitiesOf(context),
  format: formatAbilities,
});

const app = z.strictObject({ bundleId: text.describe("Default: the connected app.").optional() });

function tellApp(method: string, given: string | undefined, context: Context): Promise<string> {
  return withRunner(context, async (runner) => {
    const bundleId = given ?? runner.bundleId;
    if (!bundleId) throw invalid("No app is named.", "Give its bundleId.");
    await runner.perform(method, { bundleId });
    return bundleId;
  });
}

const appLaunch = command({
  name: "app_launch",
  description: "Launch an app afresh through ControlKit. Later commands drive it.",
  exposure: "both",
  needs: "device",
  parameters: app,
  cli: { positional: "bundleId" },
  async run(args, context) {
    const bundleId = await tellApp("apps.launch", args.bundleId, context);
    const device = new URL(`/${encodeURIComponent(bundleId)}`, await connected(context));
    device.search = context.connection.live?.destination.url.search ?? "";
    await context.connection.connect({ device: device.href }, context.caller, context.signal);
    return { status: "ok", bundleId };
  },
  format: ({ bundleId }) => inert(`Launched ${bundleId}.`),
});

const appTerminate = command({
  name: "app_terminate",
  description: "Stop an app through ControlKit.",
  exposure: "both",
  needs: "device",
  parameters: app,
  cli: { positional: "bundleId" },
  run: async (args, context) => ({ status: "ok", bundleId: await tellApp("apps.terminate", args.bundleId, context) }),
  format: ({ bundleId }) => inert(`Stopped ${bundleId}.`),
});

const inputButton = command({
  name: "input_button",
  description: "Press Home on iOS, or a button of the tvOS remote, through ControlKit.",
  exposure: "both",
  needs: "device",
  parameters: z.strictObject({
    button: z.enum(["home", "up", "down", "left", "right", "select", "menu", "playPause"]),
  }),
  cli: { positional: "button" },
  run: ({ button }, context) =>
    withRunner(context, async (runner) => {
      if (!runner.buttons.includes(button)) {
        const next = runner.buttons.length > 0 ? `Use one of: ${runner.buttons.join(", ")}.` : "It has no buttons.";
        throw new Problem("request.unsupported", `This ${runner.platform} device has no ${button} button.`, next);
      }
      await runner.perform("io.button", { button });
      return { status: "ok", button } as const;
    }),
  format: ({ button }) => `Pressed ${button}.`,
});

export const appleCommands = [deviceSelect, deviceCapabilities, appLaunch, appTerminate, inputButton];
