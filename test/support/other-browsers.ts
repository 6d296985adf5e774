// Firefox and WebKit. Their drivers only open pages: the agent does the rest, over its socket.
import { spawn, type ChildProcess } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import which from "which";
import { WebSocket } from "ws";

export interface Driver {
  goto(url: string): Promise<unknown>;
  close(): Promise<unknown>;
}

const find = (...names: string[]) => names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

export const hasFirefox = Boolean(find("firefox-esr", "firefox"));
export const hasWebKit = Boolean(find("WebKitWebDriver") && find("Xvfb"));

/** Ends a process that leads its own group, and its children. */
async function end(child: ChildProcess, signal = "SIGKILL") {
  if (child.exitCode !== null || child.signalCode) return;
  process.kill(-child.pid!, signal);
  await once(child, "exit");
}

const offline = {
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.trr.mode": 5,
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.region.network.url": "",
  "browser.newtabpage.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "media.gmp-manager.updateEnabled": false,
};

/** Firefox would otherwise start a process, and a spare one, for nearly every page. Sites stay isolated. */
const fewerProcesses = {
  "dom.ipc.processCount.webIsolated": 1,
  "dom.ipc.processPrelaunch.enabled": false,
  "dom.ipc.keepProcessesAlive.web": 1,
  "dom.ipc.processReuse.unusedGraceMs": 60_000,
  "places.history.enabled": false,
  "browser.chrome.site_icons": false,
};

export async function launchFirefox(): Promise<Driver> {
  const profile = mkdtempSync(join(tmpdir(), "firefox-"));
  const prefs = Object.entries({ ...offline, ...fewerProcesses }).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
  );
  writeFileSync(join(profile, "user.js"), prefs.join("\n"));
  const args = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank"];
  const firefox = spawn(find("firefox-esr", "firefox")!, args, {
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, HOME: profile },
  });
  let log = "";
  firefox.stderr.on("data", (data) => (log += data));
  const address = await vi.waitUntil(() => /BiDi listening on (\S+)\n/.exec(log)?.[1], { timeout: 100_000 });
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");

  let lastId = 0;
  async function call(method: string, params: object) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    for await (const [data] of on(socket, "message")) {
      const reply = JSON.parse(data);
      if (reply.id === id && reply.error) throw new Error(`${method}: ${reply.message}`);
      if (reply.id === id) return reply.result;
    }
  }
  await call("session.new", { capabilities: {} });
  const { context } = await call("browsingContext.create", { type: "tab" });
  return {
    goto: (url) => call("browsingContext.navigate", { context, url, wait: "complete" }),
    async close() {
      socket.terminate();
      await end(firefox);
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function launchWebKit(): Promise<Driver> {
  const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"], {
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [number] = await once(display.stdout, "data");
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], {
    detached: true,
    stdio: "ignore",
    env: {
      ...process.env,
      DISPLAY: `:${String(number).trim()}`,
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
      NO_AT_BRIDGE: "1",
    },
  });
  async function call(path: string, body?: object) {
    const request = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, request);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.message}`);
    return value;
  }
  const close = () => end(driver).then(() => end(display, "SIGTERM"));
  try {
    await vi.waitFor(() => call("/status"), { timeout: 60_000 });
    const { sessionId } = await call("/session", { capabilities: {} });
    return { goto: (url) => call(`/session/${sessionId}/url`, { url }), close };
  } catch (error) {
    await close();
    throw error;
  }
}
