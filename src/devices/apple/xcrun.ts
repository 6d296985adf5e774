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

async function usbDevices(): Promise<AppleDevice[]> {
  // devicectl writes its JSON only to a file.
  const folder = await mkdtemp(join(tmpdir(), "buttonheist-"));
  try {
    const file = join(folder, "devices.json");
    await xcrun("devicectl", "list", "devices", "--json-output", file);
    const { devices } = devicectl.parse(JSON.parse(await readFile(file, "utf8"))).result;
    return devices
      .filter(({ connectionProperties }) => connectionProperties.transportType === "wired")
      .map(({ identifier, deviceProperties, hardwareProperties, connectionProperties }) => ({
        udid: hardwareProperties.udid ?? identifier,
        name: deviceProperties.name ?? identifier,
        platform: hardwareProperties.platform ?? "iOS",
        kind: "usb",
        host: connectionProperties.tunnelIPAddress ?? undefined,
      }));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A machine without Xcode has neither tool, and an older Xcode has no devicectl. */
export async function appleDevices(): Promise<AppleDevice[]> {
  const lists = await Promise.allSettled([simulators(), usbDevices()]);
  return lists.flatMap((list) => (list.status === "fulfilled" ? list.value : []));
}
