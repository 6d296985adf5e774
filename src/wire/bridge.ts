import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { clearTimeout, setTimeout } from "node:timers";
import { WebSocketServer, type WebSocket } from "ws";
import { closeCodes, type Greeting } from "../protocol/envelope.ts";
import { whyDenied, type GateOptions } from "./gate.ts";
import { hangUp, Peer } from "./peer.ts";
import { MAX_MESSAGE_BYTES, readGreeting } from "./schema.ts";

export const MAX_AGENTS = 256;
export const GREETING_MS = 30_000;

export interface BridgeOptions extends GateOptions {
  onPeer(peer: Peer, greeting: Greeting, request: IncomingMessage): void;
  onRefusal?(reason: string): void;
}

/** Turns HTTP upgrades into peers. It has no port of its own, and keeps no process alive. */
export class Bridge {
  private readonly agents = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  /** A browser hides an HTTP error from the page, so a client that is denied gets a socket just to be told why. */
  private readonly denied = new WebSocketServer({ noServer: true, maxPayload: 1024 });

  constructor(private readonly options: BridgeOptions) {}

  handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    (stream as Socket).unref();
    const full = this.agents.clients.size >= MAX_AGENTS;
    const denial = whyDenied(request, this.options) ?? (full ? `over the limit of ${MAX_AGENTS} agents` : undefined);
    (denial ? this.denied : this.agents).handleUpgrade(request, stream, head, (socket) => {
      // ws closes the socket after an error.
      socket.on("error", () => {});
      if (denial) this.refuse(socket, denial);
      else this.awaitGreeting(socket, request);
    });
  }

  close(): void {
    for (const server of [this.agents, this.denied]) {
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
