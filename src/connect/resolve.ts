// Works out the address and token to connect to, from a name, an address, or the defaults.
import { Problem } from "../runtime/problem.ts";
import { type Caller, variable } from "../settings/environment.ts";
import { type Config, loadConfig } from "../settings/config.ts";
import { findDevices, sessionsHere } from "./find.ts";
import type { Found } from "../devices/address.ts";
import { addressOf, listRecords } from "../session/records.ts";

export interface Destination {
  readonly url: URL;
  readonly token: string | undefined;
  /** The address without its credentials, query and fragment. */
  readonly shown: string;
}

const HOST_AND_PORT = /^(\[[\da-f:]+\]|[\w.-]+):\d+$/i;
const HAS_SCHEME = /^[a-z][\w+.-]*:\/\//i;

export function shownAddress(address: string): string {
  return address.replace(/\/\/[^/?#]*@/, "//").replace(/[?#].*/s, "");
}

export async function resolveDestination(
  asked: string | undefined,
  givenToken: string | undefined,
  caller: Caller,
): Promise<Destination> {
  let wanted = asked ?? variable(caller, "DEVICE") ?? liveSession(caller);
  let fileToken: string | undefined;
  if (wanted === undefined || !isAddress(wanted)) {
    const config = await loadConfig(caller);
    const name = wanted?.normalize() ?? config.default;
    const target = name !== undefined && Object.hasOwn(config.targets, name) ? config.targets[name] : undefined;
    fileToken = target?.token;
    wanted = target?.device ?? wanted ?? onlyDevice(caller).address;
    if (!isAddress(wanted)) wanted = (await deviceNamed(wanted, config, caller)).address;
  }

  const records = listRecords(caller);
  const local = wanted.replace(/^(buttonheist:\/\/)?(localhost|127\.0\.0\.1):/, "buttonheist://127.0.0.1:");
  const record = records.find((candidate) => addressOf(candidate) === local);
  // A bare host and port is how the Swift project's files name its server.
  const address = record ? local : HOST_AND_PORT.test(wanted) ? `insidejob://${wanted}` : wanted;
  const shown = shownAddress(address);
  if (!URL.canParse(address)) {
    throw new Problem("request.invalid", `${shown} is not a valid address.`, "Write it as scheme://host:port.");
  }
  return { url: new URL(address), shown, token: givenToken ?? variable(caller, "TOKEN") ?? fileToken ?? record?.token };
}

const isAddress = (text: string): boolean => HAS_SCHEME.test(text) || HOST_AND_PORT.test(text);

function liveSession(caller: Caller): string | undefined {
  const own = listRecords(caller).find(({ kind, pid }) => kind === "cli" && pid === process.pid);
  return own ? undefined : sessionsHere(caller).find(({ kind, project }) => kind === "cli" && !project)?.address;
}

function onlyDevice(caller: Caller): Found {
  const ours = sessionsHere(caller).filter(({ kind, project, remote }) => kind !== "cli" && !project && !remote);
  return theOne(
    ours,
    new Problem(
      "connection.not_connected",
      "No app is connected.",
      "Connect to a page's URL (`buttonheist connect --url URL`), or to a device from list_devices.",
    ),
  );
}

async function deviceNamed(name: string, config: Config, caller: Caller): Promise<Found> {
  const wanted = name.toLowerCase();
  const all = await findDevices(caller, false);
  // A page on another machine could give itself any name, so it is matched only by its exact id.
  const named = (found: Found): boolean => !found.remote && found.name.toLowerCase().includes(wanted);
  const tiers = [
    all.filter((found) => found.id.toLowerCase() === wanted),
    all.filter(
      (found) => !found.project && (named(found) || (!found.remote && found.id.toLowerCase().startsWith(wanted))),
    ),
  ];
  const known = [...Object.keys(config.targets), ...all.map((found) => found.id)];
  return theOne(
    tiers.find((tier) => wanted !== "" && tier.length > 0) ?? [],
    new Problem(
      "discovery.no_matching_device",
      `No target or device is called ${JSON.stringify(name)}.`,
      known.length > 0 ? `Use one of: ${known.join(", ")}.` : "Give an address, or a page's URL.",
    ),
  );
}

function theOne(matches: readonly Found[], none: Problem): Found {
  const [first, second] = matches;
  if (!first) throw none;
  if (!second) return first;
  throw new Problem(
    "discovery.ambiguous_device_target",
    `${matches.length} devices could be meant: ${matches.map(({ id, name }) => `${id} (${name})`).join(", ")}.`,
    "Give one's id as the device.",
  );
}
