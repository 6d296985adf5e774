// Adds the agent to a dev server. A page can only offer itself to be driven: driving it takes a
// second token, which never leaves this machine.
import { randomBytes } from "node:crypto";
import type { EventEmitter } from "node:events";
import { readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import type { Duplex } from "node:stream";
import type { Plugin, ResolvedConfig, ViteDevServer } from "vite";
import { showMarks } from "../../device-agent/dom/mark.ts";
import { DeviceRegistry } from "../devices/socket/device-registry.ts";
import { checkPeer } from "../peers/index.ts";
import type { Device } from "../runtime/device.ts";
import { messageOf } from "../protocol/errors.ts";
import { thisProcess, variable } from "../settings/environment.ts";
import { onLost } from "../devices/lost.ts";
import { serveSession } from "../session/server.ts";

export interface ButtonHeistPluginOptions {
  /** Shows where each action lands. Default: true. */
  readonly marks?: boolean;
  /** Requests whose URL contains one of these, such as long polls, never hold up a step. */
  readonly backgroundRequests?: readonly string[];
  /** Lets drivers on other machines connect, with `BUTTONHEIST_TOKEN`, and advertises by Bonjour. */
  readonly network?: boolean;
}

const PATH = "__buttonheist";
/** The token that pages connect with. It is made once, so that open pages can reconnect after the dev server restarts. */
const pageToken = randomBytes(24).toString("base64url");
const LOOPBACK = /^(::1|(::ffff:)?127\.[\d.]+)$/;

/** Where a page runs, if not on this machine. A tunnel or proxy connects from loopback, but names the page's machine in a header. */
function remoteOf({ socket, headers }: IncomingMessage): string | undefined {
  const forwarded = headers["x-forwarded-for"] ?? headers.forwarded;
  if (forwarded !== undefined) return String(forwarded).slice(0, 60);
  const address = socket.remoteAddress ?? "unknown";
  return LOOPBACK.test(address) ? undefined : address.replace(/^::ffff:/, "");
}

export function buttonHeist({ marks = true, backgroundRequests, network }: ButtonHeistPluginOptions = {}): Plugin {
  checkPeer("vite");
  /** How to stop each server. There can be two, since on a restart the new server starts before the old one closes. */
  const stops = new Map<ResolvedConfig, () => Promise<unknown>>();
  let base: string | undefined;

  async function offer(server: ViteDevServer, device: Device, request: IncomingMessage): Promise<void> {
    const caller = { ...thisProcess(), cwd: server.config.root };
    const session = await serveSession({
      caller,
      kind: "vite",
      name: device.hello.name,
      platform: device.hello.platform,
      remote: remoteOf(request),
      network,
      token: network ? variable(caller, "TOKEN") : undefined,
      withDevice: (use) => use(device),
    });
    await new Promise<void>((resolve) => onLost(device, resolve));
    await session.close();
  }

  return {
    name: "button-heist",
    apply: (_, { command, isPreview }) => command === "serve" && !isPreview,

    configureServer(server) {
      const { config } = server;
      // Vitest's own pages attach by themselves.
      if (config.plugins.some(({ name }) => /^vitest(:|$)/.test(name))) return;
      base = `${config.base}${PATH}`;
      const closings = new Set<Promise<void>>();
      const registry = new DeviceRegistry({
        token: pageToken,
        backgroundRequests,
        allowOrigin: (origin, { headers }) => URL.parse(origin)?.host === headers.host,
        onRefusal: (reason) => config.logger.warnOnce(`button-heist: a page was refused (${reason}).`),
        onDevice(device, request) {
          const closing = offer(server, device, request)
            .catch((error: unknown) => config.logger.warn(`button-heist: ${messageOf(error)}`))
            .finally(() => closings.delete(closing));
          closings.add(closing);
        },
      });
      const upgrade = (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
        if (request.url?.split("?")[0] === base) registry.handleUpgrade(request, stream, head);
      };
      const hosts = new Set<EventEmitter>();
      const listenOn = (host: EventEmitter | null | undefined): void => {
        if (host && !hosts.has(host)) hosts.add(host.on("upgrade", upgrade));
      };
      stops.set(config, () => {
        for (const host of hosts) host.off("upgrade", upgrade);
        registry.close();
        return Promise.all(closings);
      });
      listenOn(server.httpServer);
      server.middlewares.use(`${base}.js`, ({ socket }, response, next) => {
        // In middleware mode the HTTP server belongs to the app, and a request's socket is the only way to reach it.
        if (!server.httpServer) listenOn((socket as { server?: EventEmitter }).server);
        readFile(createRequire(import.meta.url).resolve("button-heist/agent.js"), "utf8").then((agent) => {
          response.writeHead(200, { "Content-Type": "text/javascript", "Cache-Control": "no-cache" });
          response.end(`${agent}\n;${marks ? `(${String(showMarks)})();` : ""}${starter(base)}`);
        }, next);
      });
    },

    // Any site may load a script, but only this origin can read the page. So the token goes in the page.
    transformIndexHtml: () =>
      base === undefined
        ? []
        : [{ tag: "script", attrs: { src: `${base}.js`, "data-token": pageToken }, injectTo: "head-prepend" }],

    async closeBundle() {
      // Vite 5 has no environments. There, the server that closes is the oldest.
      const config = "environment" in (this as object) ? this.environment.getTopLevelConfig() : [...stops.keys()][0];
      const stop = config && stops.get(config);
      if (config) stops.delete(config);
      await stop?.();
    },
  };
}

function starter(path: string | undefined): string {
  const url = `location.origin.replace("http", "ws") + ${JSON.stringify(path)}`;
  return `buttonHeist.startAgent({ url: ${url}, token: document.currentScript.dataset.token });`;
}

export default buttonHeist;
