import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { clock } from "../../clock/real.ts";
import type { Device } from "../../runtime/device.ts";
import type { LinkOptions } from "../relay.ts";
import { DeviceRegistry } from "./device-registry.ts";

export interface ListenOptions extends LinkOptions {
  /** A free one, by default. */
  readonly port?: number;
  /** A random one, by default. */
  readonly token?: string;
  /** Origins whose pages may connect, besides those on this machine: `https://staging.example.com`. */
  readonly origins?: readonly string[];
}

export interface Listener {
  /** What `startAgent` takes. */
  readonly url: string;
  readonly token: string;
  /** The first connected app. It waits for one, 30 s by default. */
  device(options?: { readonly timeout?: number }): Promise<Device>;
  /** Every connected app, oldest first. */
  devices(): Device[];
  close(): Promise<void>;
}

const DEVICE_TIMEOUT_MS = 30_000;

export async function startListener(options: ListenOptions): Promise<Listener> {
  const { port = 0, token = randomBytes(24).toString("base64url"), origins = [] } = options;
  if (typeof token !== "string" || !token) throw new TypeError("The token must be a text that isn't empty.");
  if (!Array.isArray(origins)) throw new TypeError('origins takes a list, such as ["https://staging.example.com"]');
  const waiters = new Set<() => void>();
  const wake = (): void => waiters.forEach((waiter) => waiter());
  let refusal: string | undefined;
  let closed: Promise<unknown> | undefined;

  const registry = new DeviceRegistry({
    token,
    backgroundRequests: options.backgroundRequests,
    allowOrigin: (origin) => origins.includes(origin),
    onChange: wake,
    onRefusal: (reason) => (refusal = reason),
  });
  const server = createServer((_request, response) => response.writeHead(426, { Connection: "close" }).end());
  server.on("connection", (socket) => socket.unref());
  server.on("upgrade", (request, stream, head) => registry.handleUpgrade(request, stream, head));
  await once(server.listen({ port, host: "127.0.0.1" }), "listening").catch((cause: NodeJS.ErrnoException) => {
    throw new Error(`Can't listen on port ${port}: ${cause.code === "EADDRINUSE" ? "it is in use" : cause.message}`, {
      cause,
    });
  });
  server.unref();
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    token,
    devices: () => registry.devices(),
    device: ({ timeout = DEVICE_TIMEOUT_MS } = {}) =>
      new Promise((resolve, reject) => {
        const cancel = clock.after(timeout, () => {
          waiters.delete(look);
          const why = refusal ? `One was refused: ${refusal}.` : "The app must call startAgent({ url, token }).";
          reject(new Error(`No agent connected to ${url} within ${timeout} ms. ${why}`));
        });
        function look(): void {
          const [device] = registry.devices();
          if (!device && !closed) return;
          waiters.delete(look);
          cancel();
          if (device) resolve(device);
          else reject(new Error("The listener was closed."));
        }
        waiters.add(look);
        look();
      }),
    async close() {
      closed ??= once(server.ref().close(), "close");
      registry.close();
      server.closeAllConnections();
      wake();
      await closed;
    },
  };
}
