import { clearInterval, clearTimeout, setInterval, setTimeout } from "node:timers";
import type { WebSocket } from "ws";
import { closeCodes, type FromAgent, type ToAgent } from "../protocol/envelope.ts";
import { MAX_MESSAGE_BYTES, readFromAgent } from "./schema.ts";

const PING_MS = 3000;
const MISSED_PINGS = 3;
const GOODBYE_MS = 500;
const MAX_REASON_BYTES = 123;

/** `left`: the agent hung up. `dropped`: the connection failed. `faulty`: the agent broke the protocol. */
export interface Ending {
  readonly how: "left" | "dropped" | "faulty";
  readonly reason: string;
}

/** Starts the closing handshake, and drops the connection if the other side doesn't finish it soon. */
export function hangUp(socket: WebSocket, code: number, reason: string): void {
  socket.close(code, reason.replace(/[^ -~]/g, "?").slice(0, MAX_REASON_BYTES));
  const timer = setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
  socket.once("close", () => clearTimeout(timer));
}

/** An agent that has been let in. All that it sends is validated. */
export class Peer {
  onMessage: (message: FromAgent) => void = () => {};
  onEnd: (ending: Ending) => void = () => {};
  ended = false;
  private missed = 0;
  private readonly pings = setInterval(() => this.ping(), PING_MS).unref();

  constructor(private readonly socket: WebSocket) {
    socket.on("message", (data: Buffer) => this.read(data));
    socket.on("pong", () => (this.missed = 0));
    socket.on("error", (error: NodeJS.ErrnoException) => {
      const tooLong = error.code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH";
      const what = tooLong ? `a message over the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB` : error.message;
      this.end({ how: "faulty", reason: `The agent sent ${what}.` });
    });
    socket.on("close", (code) => {
      if (code === 1000 || code === 1001) this.end({ how: "left", reason: "The app closed, or its agent stopped." });
      else this.end({ how: "dropped", reason: "The connection to the app dropped." });
    });
  }

  send(message: ToAgent): void {
    if (!this.ended) this.socket.send(JSON.stringify(message));
  }

  close(code: number = closeCodes.released, reason = ""): void {
    this.ended = true;
    clearInterval(this.pings);
    hangUp(this.socket, code, reason);
  }

  private read(data: Buffer): void {
    this.missed = 0;
    try {
      for (const message of readFromAgent(data.toString())) if (!this.ended) this.onMessage(message);
    } catch (error) {
      const { message } = error as Error;
      hangUp(this.socket, closeCodes.malformed, message);
      this.end({ how: "faulty", reason: `The agent sent ${message}.` });
    }
  }

  private ping(): void {
    if (this.missed++ < MISSED_PINGS) return this.socket.ping();
    this.end({ how: "dropped", reason: `The app answered nothing for ${(MISSED_PINGS * PING_MS) / 1000} s.` });
    this.socket.terminate();
  }

  private end(ending: Ending): void {
    if (this.ended) return;
    this.ended = true;
    clearInterval(this.pings);
    this.onEnd(ending);
  }
}
