import type { Found } from "../devices/address.ts";
import { type Caller, projectDir } from "../settings/environment.ts";
import { addressOf, listRecords } from "../session/records.ts";

/** One way to discover devices. What it finds holds no token, since it gets printed. */
interface Finder {
  /** It sends packets off this machine, so it runs only when asked to. */
  readonly network?: true;
  find(caller: Caller): Promise<readonly Found[]>;
}

export function sessionsHere(caller: Caller): Found[] {
  const here = projectDir(caller);
  return listRecords(caller).map((record) => {
    const { id, name, kind, platform, remote, project } = record;
    const elsewhere = project === here ? {} : { project };
    return { id, name, kind, platform, address: addressOf(record), ...(remote && { remote }), ...elsewhere };
  });
}

/** One line for each way to discover devices. */
const finders: readonly Finder[] = [
  { find: async (caller) => sessionsHere(caller) },
  { find: async () => (await import("./find-apple.ts")).findWithXcrun() },
  { network: true, find: async () => (await import("./find-apple.ts")).browseInsideJob() },
  { network: true, find: async () => (await import("../session/bonjour.ts")).browseSessions() },
];

export async function findDevices(caller: Caller, network: boolean): Promise<Found[]> {
  const asked = finders.filter((finder) => network || !finder.network);
  return (await Promise.all(asked.map((finder) => finder.find(caller)))).flat();
}
