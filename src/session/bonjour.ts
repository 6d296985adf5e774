import { isIPv4 } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { Bonjour } from "bonjour-service";
import type { Found } from "../devices/address.ts";
import { Problem } from "../runtime/problem.ts";
import { messageOf } from "../protocol/errors.ts";
import type { SessionRecord } from "./records.ts";

// `_buttonheist._tcp` belongs to the Swift server, which speaks another protocol.
const TYPE = "buttonheist-js";
const BROWSE_MS = 1500;

/** Announces a session that listens on the network. The token is no part of it. Returns the undo. */
export function advertise({ id, name, kind, platform, port }: SessionRecord): () => Promise<void> {
  const bonjour = new Bonjour({}, (error: unknown) => {
    process.emitWarning(`Button Heist could not advertise ${id}: ${messageOf(error)}`);
  });
  const txt = { id, name: name.slice(0, 60), kind, platform, transport: "tls-psk" };
  bonjour.publish({ name: id, type: TYPE, port, txt, probe: false });
  return () => new Promise((resolve) => bonjour.unpublishAll(() => bonjour.destroy(resolve)));
}

export interface Advertised {
  readonly name: string;
  readonly host: string;
  readonly port: number;
  /** A TXT entry, or "". */
  readonly text: (key: string) => string;
}

/** The services of one type that answer in time. */
export async function browse(type: string): Promise<Advertised[]> {
  let failure: unknown;
  const bonjour = new Bonjour({}, (error: unknown) => {
    failure = error;
  });
  const browser = bonjour.find({ type });
  await delay(BROWSE_MS);
  bonjour.destroy();
  if (failure) throw new Problem("discovery.failed", `Bonjour failed: ${messageOf(failure)}.`, "Connect by address.");
  return browser.services.map((service) => {
    const text = (key: string): string =>
      String((service.txt as Record<string, string | boolean> | undefined)?.[key] ?? "");
    const host = service.referer?.address ?? service.addresses?.find(isIPv4) ?? service.host;
    return { name: service.name, host, port: service.port, text };
  });
}

export async function browseSessions(): Promise<Found[]> {
  return (await browse(TYPE)).map(({ name, host, port, text }) => ({
    id: name,
    name: text("name"),
    kind: text("kind"),
    platform: text("platform"),
    address: `buttonheist://${host}:${port}`,
    remote: host,
  }));
}
