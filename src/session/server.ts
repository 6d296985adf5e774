// A session: one device, served to one driver at a time. The command line's background process, a
// joined test and each page of a dev server are all this.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import type { Device } from "../runtime/device.ts";
import { type Caller, projectDir } from "../settings/environment.ts";
import { messageOf } from "../protocol/errors.ts";
import { Problem } from "../runtime/problem.ts";
import { type Channel, channelServer } from "./channel.ts";
import { lendDevice } from "./lend.ts";
import { type FromDriver, type FromSession, type RunArgv, SESSION_PROTOCOL } from "./protocol.ts";
import { addRecord, removeRecord, type SessionRecord } from "./records.ts";
import { readFromDriver } from "./schema.ts";

const SHORTEST_NETWORK_TOKEN = 16;

export type DriverChannel = Channel<FromDriver, FromSession>;

export interface SessionOptions extends Pick<SessionRecord, "kind" | "name" | "platform" | "remote"> {
  readonly caller: Caller;
  readonly id?: string;
  readonly token?: string;
  readonly port?: number;
  /** Listens on every interface and advertises by Bonjour. */
  readonly network?: boolean;
  /** The driver that holds the session for all its life. Without one, each holds it while connected. */
  readonly owner?: string;
  /** Calls `use` with the device, for as long as a driver borrows it. */
  withDevice(use: (device: Device) => Promise<void>): Promise<void>;
  runArgv?(request: RunArgv, channel: DriverChannel): Promise<void>;
  /** A driver asked to end the session. */
  onEnd?(): void;
}

export interface Session {
  readonly record: SessionRecord;
  close(): Promise<void>;
}

export async function serveSession(options: SessionOptions): Promise<Session> {
  const { caller, kind, name, platform, remote, network, token = randomBytes(24).toString("base64url") } = options;
  if (token.length < (network ? SHORTEST_NETWORK_TOKEN : 1)) {
    const reason = network
      ? `A token on the network needs ${SHORTEST_NETWORK_TOKEN} characters.`
      : "The token is empty.";
    throw new Problem("request.invalid", reason, "Give a longer one, or none to have one made.");
  }

  const channels = new Set<DriverChannel>();
  const serve = connectionHandler(options);
  const server = channelServer<FromDriver, FromSession>(token, readFromDriver, (channel) => {
    channels.add(channel);
    void channel.closed.then(() => channels.delete(channel));
    void serve(channel)
      .then(() => channel.fault && refuse(channel, channel.fault))
      .catch((error: unknown) => refuse(channel, error))
      .finally(() => channel.end());
  });
  await once(server.listen(options.port ?? 0, network ? undefined : "127.0.0.1"), "listening");

  const { port } = server.address() as AddressInfo;
  const id = options.id ?? `${kind}-${randomBytes(3).toString("hex")}`;
  const record = { id, kind, name, platform, remote, project: projectDir(caller), port, token, pid: process.pid };
  const forget = (): void => removeRecord(caller, record);
  let withdraw: (() => Promise<void>) | undefined;
  const close = async (): Promise<void> => {
    server.close();
    for (const channel of channels) channel.end();
    open.delete(forget);
    forget();
    await withdraw?.();
  };
  try {
    if (!addRecord(caller, record)) {
      throw new Problem("session.exists", "This project already has a session.", "Use it, or disconnect it.");
    }
    open.add(forget);
    if (network) withdraw = (await import("./bonjour.ts")).advertise(record);
  } catch (error) {
    await close();
    throw error;
  }
  let closing: Promise<void> | undefined;
  return { record, close: () => (closing ??= close()) };
}

/** Tells the driver why its connection is about to end. */
function refuse(channel: DriverChannel, error: unknown): void {
  const { code, reason, next } =
    error instanceof Problem
      ? error
      : {
          code: "session.failed",
          reason: `The session failed: ${messageOf(error)}`,
          next: "Connect again, or start another session.",
        };
  channel.send({ type: "refused", code, reason, next });
}

const open = new Set<() => void>();
process.once("exit", () => open.forEach((forget) => forget()));

/** Makes the function that serves each connection. Only one connection at a time may borrow the device. */
function connectionHandler(options: SessionOptions): (channel: DriverChannel) => Promise<void> {
  let borrower: { readonly driver: string; readonly pid: number } | undefined;
  return async (channel) => {
    const { value: greeting } = await channel.incoming.next();
    if (!greeting) return;
    if (greeting.type !== "argv" && greeting.type !== "link") {
      throw new Problem(
        "protocol.malformed",
        `The driver sent ${greeting.type} before a greeting.`,
        "Connect with button-heist's own client.",
      );
    }
    if (greeting.protocol !== SESSION_PROTOCOL) {
      const reason = `The session speaks protocol ${SESSION_PROTOCOL}, and this driver ${greeting.protocol}.`;
      throw new Problem("protocol.mismatch", reason, "Use the same version of button-heist on both sides.");
    }
    if (greeting.type === "argv") return options.runArgv?.(greeting, channel);

    if (borrower) throw locked(borrower.driver, borrower.pid);
    if (options.owner !== undefined && options.owner !== greeting.driver) throw locked(options.owner, process.pid);
    borrower = greeting;
    try {
      await options.withDevice(async (device) => {
        if ((await lendDevice(device, channel)) === "ended") options.onEnd?.();
      });
    } finally {
      borrower = undefined;
    }
  };
}

export function locked(driver: string, pid: number): Problem {
  return new Problem(
    "session.locked",
    `The session is held by the driver ${JSON.stringify(driver)} (process ${pid}).`,
    "Wait until it disconnects, or use a session of your own by setting BUTTONHEIST_STORAGE_DIR.",
  );
}
