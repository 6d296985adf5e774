import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

/** A body (its type comes from the path's extension, else HTML), or a handler. */
export type Route = string | ((request: IncomingMessage, response: ServerResponse) => unknown);

export interface Site {
  /** `http://127.0.0.1:port`, with no slash at the end. */
  url: string;
  server: Server;
  /** By path. Tests may add to it at any time. */
  routes: Record<string, Route>;
  /** Serves `html` at a new path, and gives its URL. */
  page(html: string): string;
  close(): Promise<void>;
}

const types = { ".js": "text/javascript", ".css": "text/css", ".json": "application/json", ".svg": "image/svg+xml" };

/** Serves `routes`, and then the files of `folder`, on loopback. */
export async function serve(
  routes: Record<string, Route> = {},
  options: { folder?: string; headers?: Record<string, string>; rewrite?: (html: string) => string } = {},
): Promise<Site> {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, "http://127.0.0.1");
    const route =
      routes[pathname] ?? (options.folder && (await readFile(join(options.folder, pathname), "utf8").catch(() => {})));
    if (typeof route === "function") return route(request, response);
    if (route === undefined) return response.writeHead(404).end();
    const type = types[extname(pathname)] ?? "text/html";
    response.writeHead(200, { "Content-Type": `${type}; charset=utf-8`, ...options.headers });
    response.end(type === "text/html" && options.rewrite ? options.rewrite(route) : route);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  let pages = 0;
  return {
    url,
    server,
    routes,
    page(html) {
      const path = `/page-${++pages}.html`;
      routes[path] = /^\s*<!doctype/i.test(html) ? html : `<!doctype html>${html}`;
      return url + path;
    },
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
