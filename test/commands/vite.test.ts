import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { join } from "node:path";
import { build, createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { buttonHeist } from "../../src/api/vite.ts";
import { useBrowser } from "../support/browser.ts";
import { COUNTER, eventually, project } from "./support.ts";

const { newPage } = useBrowser();

function app() {
  const tools = project();
  tools.write(
    "index.html",
    `<!doctype html><html><head></head><body>${COUNTER}<script type="module" src="/main.js"></script></body></html>`,
  );
  tools.write("main.js", "console.log('the app');");
  return {
    ...tools,
    config: { root: tools.cwd, configFile: false, logLevel: "silent", plugins: [buttonHeist()] } as const,
  };
}

async function devServer() {
  const tools = app();
  const server = await createServer({
    ...tools.config,
    base: "/app/",
    server: { host: "127.0.0.1", port: 0, allowedHosts: ["phone.test"] },
  });
  onTestFinished(() => server.close());
  await server.listen();
  return { ...tools, server, url: server.resolvedUrls!.local[0] };
}

test("a page of the dev server is a device, across reloads, with a mark that stays out of the tree", async () => {
  const { here, url, server, sessionFiles } = await devServer();
  const page = await newPage();
  await page.goto(url);
  await eventually(async () => expect((await here("list_devices")).json.devices).toMatchObject([{ kind: "vite" }]));
  const [{ id }] = (await here("list_devices")).json.devices;

  await page.evaluate(() =>
    new MutationObserver(([{ addedNodes }]) => (window.marked ??= addedNodes[0].localName)).observe(
      document.documentElement,
      { childList: true },
    ),
  );
  const { json } = await here("activate", "--label", "Add", "--expect", 'appeared(label("Count 1"))');
  expect(json.status).toBe("ok");
  expect(json.steps[0].changes.filter(({ element }) => !(element.label ?? element.value)?.startsWith("Count"))).toEqual(
    [],
  );
  expect(await page.evaluate("marked")).toBe("button-heist-mark");
  await page.locator("button-heist-mark").waitFor({ state: "detached" });

  await page.reload();
  expect((await here("wait", "--label", "Count 0", "--device", id)).code).toBe(0);
  await page.close();
  await server.restart();
  await (await newPage()).goto(server.resolvedUrls!.local[0]);
  await eventually(async () => expect((await here("wait", "--label", "Count 0")).code).toBe(0));
  await server.close();
  expect(sessionFiles()).toEqual([]);
});

test("a page that comes from another machine is listed as such, and is never driven unasked", async () => {
  const { here, url, server } = await devServer();
  server.httpServer!.prependListener("upgrade", (request) => {
    Object.defineProperty(request.socket, "remoteAddress", { value: "192.0.2.7" });
    Object.assign(request.headers, { origin: "http://phone.test", host: "phone.test" });
  });
  await (await newPage()).goto(url);
  await eventually(async () =>
    expect((await here("list_devices")).json.devices).toMatchObject([{ remote: "192.0.2.7" }]),
  );
  const [{ id, name }] = (await here("list_devices")).json.devices;
  expect((await here("ping")).json.code).toBe("connection.not_connected");
  expect((await here("ping", "--device", name)).json.code).toBe("discovery.no_matching_device");
  expect((await here("activate", "--label", "Add", "--device", id)).code).toBe(0);
});

test("the bridge wants the page's token and origin, and the script holds no token", async () => {
  const { url, records } = await devServer();
  const token = /data-token="(.*?)"/.exec(await (await fetch(url)).text())![1];
  expect(await (await fetch(`${url}__buttonheist.js`)).text()).not.toContain(token);
  async function refusal(query: string, origin?: string) {
    const [, reason] = await once(
      new WebSocket(`${url.replace("http", "ws")}__buttonheist${query}`, { origin }),
      "close",
    );
    return String(reason);
  }
  expect(await refusal("")).toContain("no token");
  expect(await refusal("?token=guess")).toContain("wrong token");
  expect(await refusal(`?token=${token}`, "http://elsewhere.test")).toContain("origin");
  expect(records()).toEqual([]);
});

test("a production build is byte for byte what it is without the plugin", async () => {
  const { config, cwd } = app();
  async function built(outDir: string, plugins) {
    await build({ ...config, plugins, build: { outDir } });
    const files = readdirSync(join(cwd, outDir), { recursive: true, withFileTypes: true }).filter((file) =>
      file.isFile(),
    );
    return files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8"));
  }
  const withPlugin = await built("with", config.plugins);
  expect(withPlugin).toHaveLength(2);
  expect(withPlugin).toEqual(await built("without", []));
});

test("in middleware mode, a page dials the app's own server", async () => {
  const { here, config } = app();
  const vite = await createServer({ ...config, server: { middlewareMode: true, ws: false } });
  const host = createHttpServer(vite.middlewares).listen(0, "127.0.0.1");
  onTestFinished(async () => {
    await vite.close();
    host.close().closeAllConnections();
  });
  await once(host, "listening");
  await (await newPage()).goto(`http://127.0.0.1:${host.address().port}/`);

  await eventually(async () => expect((await here("list_devices")).json.devices).toMatchObject([{ kind: "vite" }]));
  expect((await here("activate", "--label", "Add", "--expect", 'appeared(label("Count 1"))')).code).toBe(0);
});
