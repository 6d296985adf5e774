import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/connect/index.ts";
import { joinHeist, withJoinedHeistSession } from "../../src/session/join.ts";
import { runHeist, tryHeist } from "../../src/run/run.ts";
import { activate, appeared, exists, label, obscured, secret, typeText, waitFor } from "../../src/dsl/index.ts";
import { COUNTER, domDevice, eventually, LOGIN, project } from "./support.ts";

// Nothing here may listen or announce beyond this machine.
const network = vi.hoisted(() => ({ hosts: [] as unknown[], published: [] as object[] }));
vi.mock("bonjour-service", () => ({
  Bonjour: class {
    publish = (service: object) => network.published.push(service);
    unpublishAll(done: () => void) {
      network.published.length = 0;
      done();
    }
    destroy = (done: () => void) => done();
  },
}));
vi.mock("node:tls", async (original) => {
  const tls = await original<typeof import("node:tls")>();
  function createServer(...args: Parameters<typeof tls.createServer>) {
    const server = tls.createServer(...args);
    const listen = server.listen.bind(server);
    return Object.assign(server, {
      listen: (port: number, host: unknown) => (network.hosts.push(host), listen(port, "127.0.0.1")),
    });
  }
  return { ...tls, createServer };
});

const add = (count: number) => activate(label("Add")).expect(appeared(label(`Count ${count}`)));

test("connect gives a real device on a joined session, and the test keeps its own", async () => {
  const { sessionFiles, storage } = project();
  const { device } = await domDevice(COUNTER);
  const result = await withJoinedHeistSession({ device }, async ({ address }) => {
    expect(statSync(join(storage, "sessions", sessionFiles()[0])).mode & 0o777).toBe(0o600);
    expect(statSync(storage).mode & 0o777).toBe(0o700);
    await runHeist(add(1), { device });
    const remote = await connect(address);
    await runHeist(add(2), { device: remote });
    await runHeist(add(3), { device });
    await runHeist(add(4), { device: remote });
    return remote;
  });
  expect(sessionFiles()).toEqual([]);
  expect((await tryHeist(add(5), { device: result })).failure?.kind).toBe("connectionLost");
  await runHeist(add(5), { device });
});

test("runs from both ends take turns", async () => {
  project();
  const { device, window } = await domDevice(`<button>A</button><button>B</button>
    <script>log = ""; onclick = (event) => (log += event.target.textContent)</script>`);
  await withJoinedHeistSession(device, async ({ address }) => {
    const thrice = (name: string) => Array.from({ length: 3 }, () => activate(label(name)));
    const remote = await connect(address);
    await Promise.all([runHeist(thrice("A"), { device: remote }), runHeist(thrice("B"), { device })]);
  });
  expect(["AAABBB", "BBBAAA"]).toContain(window.log);
});

test("a wrong token gets nothing, and a second driver is told who holds the session", async () => {
  project();
  const { device } = await domDevice(COUNTER);
  await withJoinedHeistSession({ device, token: "open sesame" }, async ({ address, port }) => {
    await expect(connect(address, { token: "wrong" })).rejects.toMatchObject({ code: "auth.failed" });
    await expect(fetch(`http://127.0.0.1:${port}/`)).rejects.toThrow();
    vi.stubEnv("BUTTONHEIST_DRIVER_ID", "first");
    const first = await connect(`localhost:${port}`);
    vi.stubEnv("BUTTONHEIST_DRIVER_ID", "second");
    await expect(connect(address)).rejects.toMatchObject({
      code: "session.locked",
      message: expect.stringContaining('"first"'),
    });
    await first.close();

    vi.stubEnv("BUTTONHEIST_STORAGE_DIR", `${process.env.BUTTONHEIST_STORAGE_DIR}/another`);
    await expect(connect(address)).rejects.toMatchObject({ code: "tls.missing_token" });
    await runHeist(add(1), { device: await connect(address, { token: "open sesame" }) });
  });
});

test("a named target brings its token, and the environment beats the file", async () => {
  const { write, here, caller } = project();
  const { device } = await domDevice(COUNTER);
  await withJoinedHeistSession(device, async ({ address, token }) => {
    Object.assign(caller.env, { BUTTONHEIST_STORAGE_DIR: "elsewhere" });
    write(".buttonheist.json", JSON.stringify({ targets: { app: { device: address, token } }, default: "app" }));
    expect((await here("ping")).json.app).toBe("Counter");
    expect((await here("ping", "--device", address)).json.code).toBe("tls.missing_token");
    Object.assign(caller.env, { BUTTONHEIST_TOKEN: "wrong" });
    expect((await here("ping", "--device", "app")).json.code).toBe("auth.failed");
    expect((await here("ping", "--token", token)).code).toBe(0);
  });
});

test("a driver sees an open modal as the test does, and masks what the test masks", async () => {
  project();
  const { device } = await domDevice(`${LOGIN}<button onclick="modal.hidden = false">Open</button>
    <div id="modal" role="dialog" aria-modal="true" aria-label="Sure?" hidden>Sent to top-secret <button onclick="modal.hidden = true">OK</button></div>`);
  await runHeist([typeText(secret("top-secret"), { into: label("Name") }), activate(label("Open"))], { device });
  await withJoinedHeistSession(device, async ({ address }) => {
    const steps = [waitFor(obscured(label("Open"))), activate(label("OK")).expect(exists(label("Open")))];
    expect(JSON.stringify(await runHeist(steps, { device: await connect(address) }))).not.toContain("top-secret");
  });
});

test("joinHeist halts a test until the command line disconnects", async () => {
  const { cli, records, sessionFiles } = project();
  const { device, window } = await domDevice(COUNTER);
  const said = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => said.mockRestore());
  let resumed = false;
  const halted = joinHeist({ device, name: "at the counter" }).then(() => (resumed = true));
  await eventually(() => expect(said).toHaveBeenCalled());
  const message = String(said.mock.calls[0][0]);
  expect(message).not.toContain(records()[0].token);

  expect((await cli("list_devices")).json.devices).toMatchObject([{ kind: "joined", name: "at the counter" }]);
  expect((await cli(.../buttonheist (connect .*)/.exec(message)![1].split(" "))).code).toBe(0);
  expect((await cli("activate", "--label", "Add")).code).toBe(0);
  expect([resumed, window.clicks]).toEqual([false, 1]);
  await cli("disconnect");
  await halted;
  expect(sessionFiles()).toEqual([]);
});

test("disconnect releases a halted test by its id, with no connect", async () => {
  const { here } = project();
  const { device } = await domDevice(COUNTER);
  await withJoinedHeistSession(device, async ({ id, ended }) => {
    expect((await here("get_session_state", "--device", id)).json).toMatchObject({ connected: true, app: "Counter" });
    expect((await here("disconnect", "--device", id)).json.disconnected).toBe(true);
    await ended;
  });
});

test("the network is opt-in, and only then advertised, without the token", async () => {
  project();
  const { device } = await domDevice(COUNTER);
  await withJoinedHeistSession(device, () =>
    expect([network.hosts.at(-1), network.published]).toEqual(["127.0.0.1", []]),
  );
  await expect(withJoinedHeistSession({ device, network: true, token: "short" }, () => {})).rejects.toThrow(
    "16 characters",
  );
  await withJoinedHeistSession({ device, network: true }, async ({ address, port, token }) => {
    expect(network.hosts.at(-1)).toBeUndefined();
    expect(network.published).toMatchObject([{ type: "buttonheist-js", port, txt: { transport: "tls-psk" } }]);
    expect(JSON.stringify(network.published)).not.toContain(token);
    await runHeist(add(1), { device: await connect(address, { token }) });
  });
  expect(network.published).toEqual([]);
});

test("options may follow the block, a timeout ends a halt, and an unknown option is refused", async () => {
  project();
  const said = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => said.mockRestore());
  const { device } = await domDevice(COUNTER);
  expect(await withJoinedHeistSession(({ token }) => token, { device, token: "chosen" })).toBe("chosen");
  await expect(joinHeist({ device, timeout: 1 })).resolves.toBeUndefined();
  await expect(joinHeist({ device, timout: 1 })).rejects.toThrow('no option "timout"');
});

test("the Swift project's options are refused by name, with what to use here", async () => {
  await expect(joinHeist({ allowedScopes: ["network"] })).rejects.toThrow(/"allowedScopes".*network: true/);
  await expect(withJoinedHeistSession({ addressFamily: "ipv6" }, () => {})).rejects.toThrow(
    /"addressFamily".*127\.0\.0\.1/,
  );
});
