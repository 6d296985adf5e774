// TheInsideJob's transport: JSON lines over TLS with a pre-shared key.
import { hkdfSync } from "node:crypto";
import { connect, type TLSSocket } from "node:tls";
import * as z from "zod";
import { clock } from "../../../clock/real.ts";
import { type Dialling, type Endpoint, shown, sleep } from "../driver.ts";
import { decode, malformed, StepRefused, Unreachable } from "../errors.ts";
import { MAX_REPLY_BYTES } from "../http.ts";
import { parseLine } from "./lazy-json.ts";

const SERVER_VERSION = "0.6.36";

const PING_MS = 5000;
const MAX_UNANSWERED_PINGS = 36;
/** The server drops what is over 30 messages a second, and the network may bunch them up. */
const MESSAGES_A_SECOND = 24;
/** How long to wait for a reply. The server silently drops one that overfills its send queue. */
const REPLY_MS = 90_000;

const envelope = z.object({
  buttonHeistVersion: z.string(),
  requestId: z.string().nullish(),
  type: z.string(),
  payload: z.unknown().optional(),
});
const complaint = z.object({ kind: z.string().optional(), message: z.string() });
const info = z.object({ appName: z.string() });

type Envelope = z.output<typeof envelope>;

export function presharedKey(token: string): Buffer {
  const salt = "com.buttonheist.network-framework-psk.salt.v1";
  return Buffer.from(hkdfSync("sha256", token, salt, "ButtonHeist Network.framework TLS PSK v1", 32));
}

export class Connection {
  readonly name: string;
  onLost: (error: Error) => void = () => {};
  private readonly socket: TLSSocket;
  private readonly sentAt: number[] = [];
  /** The start of a line that has not ended yet. */
  private partial = { chunks: [] as Buffer[], size: 0 };
  private waiter: { id?: string; resolve(reply: Envelope): void; reject(error: Error): void } | undefined;
  private ended: Error | undefined;
  private phase: "dialling" | "securing" | "greeting" | "open" = "dialling";
  private requests = 0;
  private unanswered = 0;
  private stopPinging = (): void => {};

  constructor(
    endpoint: Endpoint,
    private readonly token: string,
  ) {
    this.name = `TheInsideJob at ${shown(endpoint)}`;
    this.socket = connect({
      ...endpoint,
      ciphers: "PSK-AES128-GCM-SHA256",
      maxVersion: "TLSv1.2",
      pskCallback: () => ({ psk: presharedKey(token), identity: "buttonheist-tls-psk-v1" }),
      // There is no certificate: holding the key is what proves the server.
      checkServerIdentity: () => undefined,
    });
    this.socket.setNoDelay(true);
    this.socket.on("connect", () => (this.phase = "securing"));
    this.socket.on("secureConnect", () => (this.phase = "greeting"));
    this.socket.on("error", (error: NodeJS.ErrnoException) => this.end(this.failure(error.code ?? error.message)));
    this.socket.on("close", () => this.end(this.failure("it closed the connection")));
    this.socket.on("data", (chunk: Buffer) => {
      try {
        this.read(chunk);
      } catch (error) {
        this.end(error instanceof Unreachable ? error : malformed(this.name, "it is not JSON"));
      }
    });
  }

  /** Shakes hands and takes the session. Resolves to the app's name. */
  async open({ driverId, timeoutMs, signal }: Dialling): Promise<string> {
    const late = `${this.name} did not finish the handshake in ${timeoutMs / 1000} s.`;
    const next = "Check that the app is in front and not paused.";
    const cancel = clock.after(timeoutMs, () => this.end(new Unreachable("connection.timeout", late, next)));
    const abort = (): void => this.end(new Error("Connecting was cancelled."));
    signal?.addEventListener("abort", abort);
    try {
      signal?.throwIfAborted();
      const { buttonHeistVersion } = this.greeted(await this.reply(), "serverHello");
      if (buttonHeistVersion !== SERVER_VERSION) throw this.mismatch(buttonHeistVersion);
      this.greeted(await this.exchange({ type: "clientHello" }), "authRequired");
      const answer = await this.exchange({ type: "authenticate", payload: { token: this.token, driverId } });
      const { appName } = decode(info, this.greeted(answer, "info").payload, this.name);
      this.phase = "open";
      this.keepAlive();
      return appName;
    } catch (error) {
      this.end(error as Error);
      throw error;
    } finally {
      cancel();
      signal?.removeEventListener("abort", abort);
    }
  }

  /**
   * Sends a request and waits for its reply. Callers send one at a time, because some of the server's errors carry
   * no request id.
   */
  async request<Schema extends z.ZodType>(type: string, payload: unknown, schema: Schema): Promise<z.output<Schema>> {
    const cancel = clock.after(REPLY_MS, () => this.end(this.failure(`no reply in ${REPLY_MS / 1000} s`)));
    const reply = await this.exchange({ requestId: String(++this.requests), type, payload }).finally(cancel);
    if (reply.type !== "error") return decode(schema, reply.payload, this.name);
    throw new StepRefused(`TheInsideJob refused the request: ${decode(complaint, reply.payload, this.name).message}`);
  }

  /** Waits for room under the rate limit, so that the next request leaves at once. */
  async ready(): Promise<void> {
    const wait = (): number => (this.sentAt.at(-MESSAGES_A_SECOND) ?? -Infinity) + 1000 - clock.now();
    while (wait() > 0) await sleep(Math.ceil(wait()));
  }

  /** Resolves when the server has seen the end, so that the session can be taken again at once. */
  async close(): Promise<void> {
    this.onLost = () => {};
    if (this.ended) return;
    const closed = new Promise((resolve) => this.socket.once("close", resolve));
    const cancel = clock.after(1000, () => this.socket.destroy());
    this.socket.end();
    await closed.finally(cancel);
  }

  private greeted(reply: Envelope, expected: string): Envelope {
    if (reply.type === expected) return reply;
    if (reply.type === "protocolMismatch") throw this.mismatch(reply.buttonHeistVersion);
    const { message, kind } = decode(complaint, reply.payload, this.name);
    if (reply.type === "sessionLocked") {
      const next = "Close the other connection, or wait for its session to run out.";
      throw new Unreachable("session.locked", `${this.name} is locked: ${message}`, next);
    }
    if (kind !== "authFailure") throw malformed(this.name, message);
    throw new Unreachable("auth.failed", `${this.name} refused the token: ${message}`, TOKEN_ADVICE);
  }

  private mismatch(version: string): Unreachable {
    const reason = `${this.name} is version ${version}, and this client speaks version ${SERVER_VERSION}.`;
    return new Unreachable("protocol.mismatch", reason, `Build the app with TheInsideJob ${SERVER_VERSION}.`);
  }

  private failure(why: string): Unreachable {
    const next = "Check that the app is running and in front: its server stops when it isn't.";
    if (this.phase === "open") return new Unreachable("connection.lost", `Lost ${this.name} (${why}).`, next);
    // A wrong key shows only as a failed TLS handshake.
    if (this.phase === "securing" && /BAD_RECORD_MAC|DECRYPT|PSK/.test(why)) {
      return new Unreachable("auth.failed", `${this.name} refused the token.`, TOKEN_ADVICE);
    }
    const also = this.phase === "securing" ? ` If it is, check the port and the token.` : "";
    return new Unreachable("connection.endpoint_unreachable", `Can't reach ${this.name} (${why}).`, next + also);
  }

  private reply(id?: string): Promise<Envelope> {
    return new Promise((resolve, reject) =>
      this.ended ? reject(this.ended) : (this.waiter = { id, resolve, reject }),
    );
  }

  private async exchange(message: Omit<Envelope, "buttonHeistVersion">): Promise<Envelope> {
    await this.ready();
    const reply = this.reply(message.requestId ?? undefined);
    this.write(message);
    return reply;
  }

  private write(message: object): void {
    if (this.sentAt.push(clock.now()) > MESSAGES_A_SECOND) this.sentAt.shift();
    if (this.socket.writable)
      this.socket.write(`${JSON.stringify({ buttonHeistVersion: SERVER_VERSION, ...message })}\n`);
  }

  private keepAlive(): void {
    this.stopPinging = clock.after(PING_MS, () => {
      if (++this.unanswered > MAX_UNANSWERED_PINGS) return this.end(this.failure("it no longer answers pings"));
      this.write({ type: "ping" });
      this.keepAlive();
    });
  }

  private read(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
      const line = Buffer.concat([...this.partial.chunks, chunk.subarray(start, end)]);
      this.partial = { chunks: [], size: 0 };
      if (line.length > 0) this.dispatch(decode(envelope, parseLine(line), this.name));
    }
    this.partial.chunks.push(chunk.subarray(start));
    this.partial.size += chunk.length - start;
    if (this.partial.size > MAX_REPLY_BYTES) throw malformed(this.name, "it is over 64 MiB");
  }

  private dispatch(message: Envelope): void {
    this.unanswered = 0;
    const { waiter } = this;
    if (message.type === "pong" || (message.requestId && message.requestId !== waiter?.id)) return;
    this.waiter = undefined;
    waiter?.resolve(message);
  }

  private end(error: Error): void {
    if (this.ended) return;
    this.ended = error;
    this.stopPinging();
    this.socket.destroy();
    this.waiter?.reject(error);
    this.onLost(error);
  }
}

export const TOKEN_ADVICE =
  "Give the app's INSIDEJOB_TOKEN as `token` or BUTTONHEIST_TOKEN. An app without one logs the token that it made.";
