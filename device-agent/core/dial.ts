import {
  closeCodes,
  type FromAgent,
  type Greeting,
  type NextDocument,
  type ToAgent,
} from "../../src/protocol/envelope.ts";
import { Agent, helloOf } from "./agent.ts";
import { clock } from "../../src/clock/real.ts";
import type { Platform } from "./platform.ts";
import { ignoreSocket } from "./work/network.ts";

export interface DialOptions {
  /** The listener's `url`. */
  readonly url: string;
  readonly token: string;
}

/** An agent's connection to a listener, across every socket that it opens. */
export interface Call {
  /** Tells the listener that the app may be about to unload. */
  interrupt(next: NextDocument): void;
  /** Disconnects for good, after sending every change so far and then `last`. */
  stop(last?: FromAgent): void;
}

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;

export function randomName(): string {
  return Math.random().toString(36).slice(2) + Math.floor(clock.now() * 1000).toString(36);
}

export function checkDialOptions(options: Partial<DialOptions> | undefined): void {
  if (typeof options?.url !== "string" || !/^wss?:\/\//.test(options.url)) {
    throw new Error("startAgent needs the listener's url, which starts with ws:// or wss://");
  }
  if (typeof options.token !== "string" || !options.token) throw new Error("startAgent needs the listener's token");
}

/** Serves `platform` to the listener at `url`, and dials again whenever the socket closes. */
export function dial(
  platform: Platform<unknown>,
  options: DialOptions,
  { tab = randomName(), Socket = WebSocket }: { tab?: string; Socket?: typeof WebSocket } = {},
): Call {
  checkDialOptions(options);
  const { url, token } = options;
  const address = `${url}${url.includes("?") ? "&" : "?"}token=${encodeURIComponent(token)}`;
  let socket: WebSocket | undefined;
  let cancelRetry: (() => void) | undefined;
  let retryMs = FIRST_RETRY_MS;

  const send = (message: Greeting | FromAgent[]): void => {
    if (socket?.readyState === 1) socket.send(JSON.stringify(message));
  };
  const agent = new Agent(platform, send);

  function connect(): void {
    const opened = (socket = new Socket(address));
    ignoreSocket(opened);
    const on = <E>(type: string, listener: (event: E) => void): void =>
      opened.addEventListener(type, (event) => {
        if (socket === opened) listener(event as E);
      });
    on("open", () => send({ ...helloOf(platform), tab }));
    on("message", (event: MessageEvent<string>) => {
      retryMs = FIRST_RETRY_MS;
      agent.receive(JSON.parse(event.data) as ToAgent);
    });
    // A `close` event follows and handles the failure, but some WebSocket clients throw if `error` has no listener.
    on("error", () => {});
    on("close", ({ code, reason }: CloseEvent) => {
      agent.pause();
      if (code === closeCodes.refused || code === closeCodes.malformed) {
        console.error(`Button Heist: ${url} refused this agent: ${reason}`);
        return;
      }
      cancelRetry = clock.after(retryMs, connect);
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    });
  }

  connect();
  return {
    interrupt: (next) => agent.interrupt(next),
    stop(last) {
      if (last) agent.report(last);
      agent.pause();
      cancelRetry?.();
      socket?.close(1000);
      socket = undefined;
    },
  };
}
