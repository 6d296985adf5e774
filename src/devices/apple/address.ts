import { isIP } from "node:net";
import { OWN_TIMER_MS } from "../../../device-agent/core/time/limits.ts";
import type { Endpoint } from "./driver.ts";
import { Unreachable } from "./errors.ts";
import { type AppleDevice, appleDevices } from "./xcrun.ts";

/** By default, a step has settled when the tree has not changed for as long as a step waits for its timers elsewhere. */
const QUIET_MS = OWN_TIMER_MS;
const MAX_QUIET_MS = 60_000;

const invalid = (reason: string, next: string): Unreachable => new Unreachable("request.invalid", reason, next);

const hostIn = ({ hostname }: URL): string => decodeURIComponent(hostname).replace(/^\[(.*)\]$/, "$1");

const isCalled = ({ udid, name }: AppleDevice, host: string): boolean =>
  [udid, name].some((text) => text.toLowerCase() === host.toLowerCase());

/**
 * The simulator or USB device that an address leads to, if that is certain. A loopback port may belong
 * to any simulator, or be forwarded to a device, so it counts only when there is one candidate.
 */
export async function deviceAt(url: URL, platform: string): Promise<AppleDevice | undefined> {
  const host = hostIn(url);
  const loopback = ["localhost", "127.0.0.1", "::1"].includes(host);
  const [device, another] = (await appleDevices()).filter((each) =>
    loopback ? each.platform === platform : isCalled(each, host) || each.host === host,
  );
  return another || (loopback && device?.kind !== "simulator") ? undefined : device;
}

/** A host may also be a simulator's or a USB device's name or UDID. */
async function hostOf(url: URL): Promise<string> {
  const host = hostIn(url);
  if (host === "") throw invalid("The address has no host.", "Write it as scheme://host:port.");
  if (isIP(host) || host === "localhost") return host;
  const matches = (await appleDevices()).filter((device) => isCalled(device, host));
  const [device, another] = matches;
  if (!device) return host;
  if (another) {
    const reason = `${matches.length} devices are called "${host}": ${matches.map(({ udid }) => udid).join(", ")}.`;
    throw new Unreachable("discovery.ambiguous_device_target", reason, "Give one's UDID.");
  }
  if (device.host) return device.host;
  const next = "Unlock it, and run the app on it from Xcode.";
  throw new Unreachable("connection.endpoint_unreachable", `${device.name} has no tunnel to this Mac.`, next);
}

export async function endpointOf(url: URL, defaultPort: number | undefined): Promise<Endpoint> {
  const port = Number(url.port) || defaultPort;
  if (port) return { host: await hostOf(url), port };
  const next = `Start the app with INSIDEJOB_PORT set. Set it here too, or connect to ${url.protocol}//${url.host}:PORT.`;
  throw invalid("TheInsideJob has no fixed port, and the address gives none.", next);
}

export function quietOf({ searchParams }: URL): number {
  const unknown = [...searchParams.keys()].find((name) => name !== "quiet");
  if (unknown !== undefined)
    throw invalid(`The address has an unknown option, "${unknown}".`, "It takes only `quiet`.");
  const text = searchParams.get("quiet") ?? String(QUIET_MS);
  if (/^\d+$/.test(text) && Number(text) <= MAX_QUIET_MS) return Number(text);
  throw invalid(`The address has quiet=${text}.`, `Give whole milliseconds, up to ${MAX_QUIET_MS}.`);
}
