// Sessions speak JSON lines over TLS, keyed by their token. So the token itself never travels, each
// side proves that it has it, and a web page can't reach a session even on loopback.
import { hkdfSync } from "node:crypto";
import { connect, createServer, type Server, type TLSSocket } from "node:tls";
import { messageOf } from "../protocol/errors.ts";
import { Problem, codeOf } from "../runtime/problem.ts";
import { linesOf } from "./lines.ts";

const MAX_MESSAGE_BYTES = 256 << 20;
const KEEPALIVE_MS = 5000;

// The empty `ca` spares loading the root certificates, which nothing here uses.
const suite = { ciphers: "ECDHE-PSK-CHACHA20-POLY1305", maxVersion: "TLSv1.2" as const, ca: [] };

const keyOf = (token: string): Buffer => Buffer.from(hkdfSync("sha256", token, "button-heist", "session 1", 32));

export interface Endpoint {
  readonly host: string;
  readonly port: number;
  readonly token: string;
}

export interface Channel<In, Out> {
  /** The peer's messages, validated. It ends when the peer goes, or at the first message that isn't valid. */
  readonly incoming: AsyncGenerator<In, void>;
  /** Set if `incoming` ended at a message that isn't valid. */
  fault: Problem | undefined;
  send(message: Out): void;
  /** Sends what is queued, then closes. */
  end(): void;
  /** Whether the channel keeps the process alive. */
  hold(held: boolean): void;
  readonly closed: Promise<void>;
}

/** Parses and validates one message. It throws an error whose message reads on from "The peer sent". */
export type MessageReader<In> = (json: string) => In;

function channelOn<In, Out>(socket: TLSSocket, peer: string, parse: MessageReader<In>): Channel<In, Out> {
  socket.on("error", () => socket.destroy());
  socket.setNoDelay().setKeepAlive(true, KEEPALIVE_MS);
  async function* read(): AsyncGenerator<In, void> {
    try {
      // The socket stays open after a bad message, so that the peer can be told why it is refused.
      for await (const line of linesOf(socket.iterator({ destroyOnReturn: false }), MAX_MESSAGE_BYTES)) {
        if (!line) throw new Error(`a message over the limit of ${MAX_MESSAGE_BYTES >> 20} MB`);
        yield parse(line.toString());
      }
    } catch (error) {
      // A connection that breaks, perhaps in the middle of a line, ends like one that was closed.
      if (socket.destroyed || socket.readableEnded) return;
      const next = "Use the same version of button-heist on both sides.";
      channel.fault = new Problem("protocol.malformed", `The ${peer} sent ${messageOf(error)}.`, next);
    }
  }
  const channel: Channel<In, Out> = {
    incoming: read(),
    fault: undefined,
    send(message) {
      if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
    },
    end: () => socket.destroySoon(),
    hold: (held) => (held ? socket.ref() : socket.unref()),
    closed: new Promise((resolve) => socket.once("close", () => resolve())),
  };
  return channel;
}

export function channelServer<In, Out>(
  token: string,
  parse: MessageReader<In>,
  accept: (channel: Channel<In, Out>) => void,
): Server {
  const key = keyOf(token);
  const options = { ...suite, pskCallback: () => key, handshakeTimeout: 10_000 };
  return createServer(options, (socket) => accept(channelOn(socket, "driver", parse))).on(
    "tlsClientError",
    (_, socket) => {
      socket.destroy();
    },
  );
}

export function dial<In, Out>(
  { host, port, token }: Endpoint,
  timeoutMs: number,
  parse: MessageReader<In>,
): Promise<Channel<In, Out>> {
  return new Promise((resolve, reject) => {
    const socket = connect({
      ...suite,
      host,
      port,
      pskCallback: () => ({ psk: keyOf(token), identity: "buttonheist" }),
      checkServerIdentity: () => undefined,
    });
    const timer = setTimeout(() => {
      socket.destroy();
      const reason = `${host}:${port} did not answer in ${timeoutMs / 1000} s.`;
      reject(new Problem("setup.timeout", reason, "Check that its process isn't paused or busy."));
    }, timeoutMs);
    socket.once("error", (error: Error) => {
      clearTimeout(timer);
      reject(dialProblem(error, `${host}:${port}`));
    });
    socket.once("secureConnect", () => {
      clearTimeout(timer);
      // A session's server uses the pre-shared key and no certificate. A server that chose a certificate has not
      // proved that it knows the token.
      if (!socket.getCipher().name.includes("PSK")) socket.destroy(new Error("it is another kind of server"));
      else resolve(channelOn(socket, "session", parse));
    });
  });
}

function dialProblem(cause: Error, where: string): Problem {
  const code = codeOf(cause);
  if (code?.endsWith("BAD_RECORD_MAC")) {
    return new Problem(
      "auth.failed",
      `${where} refused the token.`,
      "Give the token that the session was started with.",
    );
  }
  return new Problem(
    "connection.endpoint_unreachable",
    `No session answers at ${where} (${code ?? cause.message}).`,
    "Run `buttonheist list_devices` to see what is live.",
    { cause },
  );
}
