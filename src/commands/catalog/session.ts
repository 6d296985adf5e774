import * as z from "zod";
import { driverId } from "../../settings/environment.ts";
import { loadConfig } from "../../settings/config.ts";
import { findDevices, sessionsHere } from "../../connect/find.ts";
import type { Found } from "../../devices/address.ts";
import { shownAddress } from "../../connect/resolve.ts";
import { endSession } from "../../session/borrow.ts";
import { inert, quote } from "../../reporters/inert.ts";
import type { LiveApp } from "../connection.ts";
import { command, type Context, type Model } from "../descriptor.ts";
import { oneOf } from "../shared/arguments.ts";
import { waitUntilSettled, queryDevice } from "../../run/interface/query.ts";

const none = z.strictObject({});
const text = z.string().min(1);

interface State extends Model {
  readonly connected: boolean;
  readonly app?: string;
  readonly platform?: string;
  readonly address?: string;
  readonly driver?: string;
  readonly running?: string;
  readonly capabilities?: readonly string[];
}

function stateOf(live: LiveApp | undefined, { caller, connection: { running } }: Context): State {
  if (!live) return { status: "ok", connected: false };
  const { name, platform, capabilities } = live.device.hello;
  const app = live.device.mirror.place.title || name;
  return {
    status: "ok",
    connected: true,
    app,
    platform,
    address: live.destination.shown,
    driver: driverId(caller),
    running,
    capabilities,
  };
}

const stateForms = {
  format: ({ connected, app = "", platform, address, running }: State): string =>
    connected
      ? inert(`Connected to ${quote(app)} (${platform}) at ${address}${running ? `, running ${running}` : ""}`)
      : "Not connected.",
  structured: (state: State): object => ({ ...state, capabilities: undefined, driver: undefined }),
};

const connect = command({
  name: "connect",
  description: "Open a page in a browser, or connect to a running app. Later commands use it, and it keeps its state.",
  exposure: "both",
  needs: "connection",
  parameters: z.strictObject({
    url: text.describe("Any page.").optional(),
    headed: z.boolean().describe("Show the browser.").optional(),
    device: text.describe("An address, or a device from list_devices.").optional(),
    target: text.describe("A name in .buttonheist.json.").optional(),
    token: text.describe("The device's token.").optional(),
    connectTimeout: z.number().positive().describe("Seconds.").optional(),
  }),
  notInMcp: ["connectTimeout"],
  cli: { positional: "device" },
  async run({ target, ...wanted }, context) {
    if (target !== undefined) oneOf({ target, ...wanted }, "target", "device", "url");
    const live = await context.connection.connect(
      { ...wanted, device: wanted.device ?? target },
      context.caller,
      context.signal,
    );
    await waitUntilSettled(live.device, context.signal);
    if (!context.compact) return stateOf(live, context);
    const { text: tree, whole } = live.trees.describe(live.device);
    live.trees.remember(whole);
    return { ...stateOf(live, context), tree };
  },
  ...stateForms,
});

const disconnect = command({
  name: "disconnect",
  description: "End the session. A browser that it opened closes, and a test halted by joinHeist goes on.",
  exposure: "both",
  needs: "connection",
  parameters: none,
  async run(_, { connection, caller, surface }) {
    if (!connection.live && surface === "cli") {
      // Commands reach a project's halted test with no `connect`, so this does too.
      const [only, another] = sessionsHere(caller).filter(({ kind, project }) => kind === "joined" && !project);
      const device = connection.wanted.device ?? (another ? undefined : only?.address);
      if (device !== undefined) await connection.connect({ ...connection.wanted, device }, caller);
    }
    const { live } = connection;
    if (live) endSession(live.device);
    await connection.close();
    return { status: "ok", disconnected: live !== undefined };
  },
  format: ({ disconnected }) => (disconnected ? "Disconnected." : "Not connected."),
});

const getSessionState = command({
  name: "get_session_state",
  description: "Say which app is connected, if any.",
  exposure: "both",
  needs: "connection",
  readOnly: true,
  parameters: none,
  async run(_, context) {
    const { connection, caller } = context;
    const { url, device } = connection.wanted;
    const live = sessionsHere(caller).some(({ kind, project }) => kind === "cli" && !project);
    if (!connection.live && !connection.dropped && (url !== undefined || device !== undefined || live)) {
      await connection.enqueue(() => connection.device(caller));
    }
    return stateOf(connection.live, context);
  },
  ...stateForms,
});

const ping = command({
  name: "ping",
  description: "Check that the app answers, and how fast.",
  exposure: "cli",
  needs: "device",
  readOnly: true,
  parameters: none,
  async run(_, context) {
    const device = await context.connection.device(context.caller);
    const started = performance.now();
    await queryDevice(device, (ask) => ask({ type: "sync" }));
    const roundTripMs = Math.round((performance.now() - started) * 10) / 10;
    return { ...stateOf(context.connection.live, context), capabilities: undefined, roundTripMs };
  },
  format: ({ app = "", roundTripMs }) => `${quote(app)} answered in ${roundTripMs} ms`,
});

function deviceLine({ id, name, platform, address, remote, project }: Found): string {
  const notes = [remote && `on ${remote}`, project && `in ${project}`].filter(Boolean);
  return inert([id, quote(name), platform, address, ...notes].join("  "));
}

const listDevices = command({
  name: "list_devices",
  description:
    "List the apps that can be connected to: pages of a dev server, halted tests, live sessions and Apple devices.",
  exposure: "both",
  needs: "nothing",
  readOnly: true,
  parameters: z.strictObject({ network: z.boolean().describe("Also ask the network, by Bonjour.").optional() }),
  run: async ({ network = false }, { caller }) => ({ status: "ok", devices: await findDevices(caller, network) }),
  format: ({ devices }) => devices.map(deviceLine).join("\n") || "No devices. `connect` with a URL opens any page.",
});

const listTargets = command({
  name: "list_targets",
  description: "List the named targets in .buttonheist.json.",
  exposure: "cli",
  needs: "nothing",
  readOnly: true,
  parameters: none,
  async run(_, { caller }) {
    const config = await loadConfig(caller);
    const targets = Object.entries(config.targets).map(([name, { device, token }]) => ({
      name,
      device: shownAddress(device),
      hasToken: token !== undefined,
    }));
    targets.sort((a, b) => (a.name < b.name ? -1 : 1));
    return { status: "ok", targets, default: config.default };
  },
  format: (result) =>
    result.targets
      .map(({ name, device }) => inert(`${name}  ${device}${name === result.default ? "  (default)" : ""}`))
      .join("\n") || "No targets. Name them in .buttonheist.json.",
});

export const sessionCommands = [connect, disconnect, getSessionState, ping, listDevices, listTargets];
