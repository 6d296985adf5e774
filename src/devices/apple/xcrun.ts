// Booted simulators and USB devices, from Xcode's tools where they exist.
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";

export interface AppleDevice {
  readonly udid: string;
  readonly name: string;
  readonly platform: string;
  readonly kind: "simulator" | "usb";
  /** Absent while a device has no tunnel. */
  readonly host: string | undefined;
}

const simctl = z.object({
  devices: z.record(z.string(), z.array(z.object({ udid: z.string(), name: z.string(), state: z.string() }))),
});

const devicectl = z.object({
  result: z.object({
    devices: z.array(
      z.object({
        identifier: z.string(),
        deviceProperties: z.object({ name: z.string().optional() }),
        hardwareProperties: z.object({ udid: z.string().optional(), platform: z.string().optional() }),
        connectionProperties: z.object({ transportType: z.string().optional(), tunnelIPAddress: z.string().nullish() }),
      }),
    ),
  }),
});

const xcrun = (...args: string[]): Promise<{ stdout: string }> =>
  promisify(execFile)("xcrun", args, { timeout: 15_000, maxBuffer: 16 * 1024 * 1024 });

async function simulators(): Promise<AppleDevice[]> {
  const { devices } = simctl.parse(JSON.parse((await xcrun("simctl", "list", "devices", "--json")).stdout));
  return Object.entries(devices).flatMap(([runtime, all]) => {
    const platform = /SimRuntime\.([a-z]+)/i.exec(runtime)?.[1]?.replace("xrOS", "visionOS") ?? "iOS";
    // A simulator shares this machine's network.
    const booted = all.filter(({ state }) => state === "Booted");
    return booted.map(({ udid, name }) => ({ udid, name, platform, kind: "simulator", host: "127.0.0.1" }) as const);
  });
}

/** Runs a tool whose last argument is the file that it writes, and gives that file's content. */
async function outputFile(name: string, ...args: string[]): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), "buttonheist-"));
  try {
    await xcrun(...args, join(folder, name));
    return await readFile(join(folder, name));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A PNG of the whole screen. */
export function screenshotOf({ kind, udid }: AppleDevice): Promise<Buffer> {
  return kind === "simulator"
    ? outputFile("screen.png", "simctl", "io", udid, "screenshot")
    : outputFile("screen.png", "devicectl", "device", "capture", "screenshot", "--device", udid, "--destination");
}

async function usbDevices(): Promise<AppleDevice[]> {
  const json = await outputFile("devices.json", "devicectl", "list", "devices", "--json-output");
  const { devices } = devicectl.parse(JSON.parse(json.toString())).result;
  return devices
    .filter(({ connectionProperties }) => connectionProperties.transportType === "wired")
    .map(({ identifier, deviceProperties, hardwareProperties, connectionProperties }) => ({
      udid: hardwareProperties.udid ?? identifier,
      name: deviceProperties.name ?? identifier,
      platform: hardwareProperties.platform ?? "iOS",
      kind: "usb",
      host: connectionProperties.tunnelIPAddress ?? undefined,
    }));
}

/** A machine without Xcode has neither tool, and an older Xcode has no devicectl. */
export async function appleDevices(): Promise<AppleDevice[]> {
  const lists = await Promise.allSettled([simulators(), usbDevices()]);
  return lists.flatMap((list) => (list.status === "fulfilled" ? list.value : []));
}
