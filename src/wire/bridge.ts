import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { clearTimeout, setTimeout } from "node:timers";
import { WebSocketServer, type WebSocket } from "ws";
import { closeCodes, type Greeting } from "../protocol/envelope.ts";
import { refusalOf, type GateOptions } from "./gate.ts";
import { hangUp, Peer } from "./peer.ts";
import { MAX_MESSAGE_BYTES, readGreeting } from "./schema.ts";

const MAX_AGENTS = 256;
const GREETING_MS = 30_000;

export interface BridgeOptions extends GateOptions {
  onPeer(peer: Peer, greeting: Greeting, request: IncomingMessage): void;
  onRefusal?(reason: string): void;
}

/** Turns HTTP upgrades into peers. It has no port of its own, and keeps no process alive. */
export class Bridge {
  private readonly agents = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  /** A browser hides an HTTP refusal from the page, so strangers get a socket: to hear why, and nothing else. */
  private readonly strangers = new WebSocketServer({ noServer: true, maxPayload: 1024 });

  constructor(private readonly options: BridgeOptions) {}

  handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    (stream as Socket).unref();
    const full = this.agents.clients.size >= MAX_AGENTS;
    const refusal = refusalOf(request, this.options) ?? (full ? `over the limit of ${MAX_AGENTS} agents` : undefined);
    (refusal ? this.strangers : this.agents).handleUpgrade(request, stream, head, (socket) => {
      // ws closes the socket after an error.
      socket.on("error", () => {});
      if (refusal) this.refuse(socket, refusal);
      else this.awaitGreeting(socket, request);
    });
  }

  close(): void {
    for (const server of [this.agents, this.strangers]) {
      for (const socket of server.clients) socket.terminate();
      server.close();
    }
  }

  private awaitGreeting(socket: WebSocket, request: IncomingMessage): void {
    const timer = setTimeout(() => socket.terminate(), GREETING_MS).unref();
    socket.once("close", () => clearTimeout(timer));
    socket.once("message", (data: Buffer) => {
      clearTimeout(timer);
      let greeting: Greeting;
      try {
        greeting = readGreeting(data.toString());
      } catch (error) {
        return this.refuse(socket, (error as Error).message);
      }
      this.options.onPeer(new Peer(socket), greeting, request);
    });
  }

  private refuse(socket: WebSocket, reason: string): void {
    hangUp(socket, closeCodes.refused, reason);
    this.options.onRefusal?.(reason);
  }
}
