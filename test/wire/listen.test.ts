import { execFile } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { listen } from "../../src/api/index.ts";
import { PROTOCOL_VERSION } from "../../src/protocol/messages.ts";
import { MAX_ITEMS, MAX_MESSAGE_BYTES, readFromAgent, readGreeting, WireError } from "../../src/wire/schema.ts";
import { root } from "../support/browser.ts";
import { run } from "../support/rigs.ts";

const greeting = { protocol: PROTOCOL_VERSION, platform: "web", name: "App", capabilities: ["activate"], tab: "t" };
const button = { id: 1, parent: 0, after: 0, role: "button", label: "Go", actions: ["activate"] };
const go = `activate(label("Go")).expect(appeared(label("Done")));`;

async function start(options?) {
  const listener = await listen(options);
  onTestFinished(() => listener.close());

  /** A hand-driven agent with one button. `onAct` answers its actions. */
  function client({
    token = listener.token,
    origin = undefined as string | undefined,
    first = JSON.stringify(greeting),
    onAct = (_id) => {},
  } = {}) {
    const socket = new WebSocket(`${listener.url}/?token=${token}`, { origin });
    const heard: string[] = [];
    const say = (...messages) => socket.send(JSON.stringify(messages));
    socket.on("open", () => socket.send(first));
    socket.on("message", (data: Buffer) => {
      const { type, id } = JSON.parse(data.toString());
      heard.push(type);
      if (type === "start") say({ type: "patch", reset: true, put: [button] });
      if (type === "settle" || type === "sync") say({ type: "settled", id });
      if (type === "act") onAct(id);
    });
    const closed = once(socket, "close").then(([, reason]) => String(reason));
    return { socket, heard, say, closed };
  }
  return { listener, client };
}

describe("the gate", () => {
  test.each([
    [{ token: "" }, "no token"],
    [{ token: "wrong" }, "wrong token"],
    [{ origin: "https://example.com" }, "origin"],
    [{ origin: "http://localhost.example.com" }, "origin"],
    [{ origin: "null" }, "origin"],
    [{ first: "{" }, "not JSON"],
    [{ first: JSON.stringify({ ...greeting, protocol: 99 }) }, "protocol 99"],
    [{ first: JSON.stringify({ ...greeting, name: 5 }) }, "name: expected string"],
  ])("refuses %j, tells both sides why, and goes on", async (options, why) => {
    const { listener, client } = await start();
    const refused = client(options);
    expect(await refused.closed).toContain(why);
    expect(refused.heard).toEqual([]);
    await expect(listener.device({ timeout: 1 })).rejects.toThrow(why);
    client();
    expect((await listener.device()).hello.name).toBe("App");
  });

  test.each(["http://localhost:5173", "https://app.localhost", "http://[::1]:3000", "https://staging.example.com"])(
    "lets in %s",
    async (origin) => {
      const { listener, client } = await start({ origins: ["https://staging.example.com"] });
      client({ origin });
      await run(await listener.device(), `waitFor(exists(label("Go")));`);
    },
  );
});

describe("a listener", () => {
  test("binds loopback, makes up a token, and refuses bad settings", async () => {
    const [{ listener }, other] = await Promise.all([start(), start()]);
    expect(listener.url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+$/);
    expect(listener.token).not.toBe(other.listener.token);
    await expect(listen({ token: "" })).rejects.toThrow("token");
    await expect(listen({ port: Number(new URL(listener.url).port) })).rejects.toThrow("in use");
  });

  test("that closes rejects a wait for a device", async () => {
    const { listener } = await start();
    const waiting = expect(listener.device()).rejects.toThrow("closed");
    await listener.close();
    await waiting;
  });

  test("keeps no process alive, though nothing is closed", async () => {
    const script = `import { listen } from "button-heist";
      const { url, token, device } = await listen();
      console.log(url + "/?token=" + token);
      await device();`;
    const child = promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], { cwd: root });
    const [address] = await once(child.child.stdout!, "data");
    const socket = new WebSocket(String(address).trim());
    socket.on("open", () => socket.send(JSON.stringify(greeting))).on("error", () => {});
    expect((await child).stderr).toBe("");
  });
});

describe("during a run", () => {
  test.each([
    ["text that isn't JSON", "hunter2", "not JSON"],
    ["a bad node", JSON.stringify([{ type: "patch", put: [{ ...button, label: 5 }] }]), "[0].put[0].label"],
    ["an unknown type", JSON.stringify([{ type: "hunter2" }]), "[0].type"],
    ["too many items", JSON.stringify([{ type: "patch", remove: Array(MAX_ITEMS + 1).fill(1) }]), "limit"],
  ])("%s loses the device, and is named but not quoted", async (_what, text, why) => {
    const { listener, client } = await start();
    const agent = client({ onAct: () => agent.socket.send(text) });
    const { failure } = await run(await listener.device(), go, "connectionLost");
    expect(failure?.message).toContain(why);
    expect(failure?.message).not.toContain("hunter2");
    expect(await agent.closed).toContain(why);
  });

  test("a dropped line loses the device, and the action is not sent again", async () => {
    const { listener, client } = await start();
    const agent = client({ onAct: () => agent.socket.terminate() });
    await run(await listener.device(), go, "connectionLost");
    const next = client();
    await run(await listener.device(), `waitFor(exists(label("Go")));`);
    expect(next.heard).not.toContain("act");
  });

  test("a message over the size limit loses the device", async () => {
    const { listener, client } = await start();
    const agent = client({ onAct: () => agent.socket.send(Buffer.alloc(MAX_MESSAGE_BYTES + 1)) });
    const slow = `activate(label("Go")).expect(appeared(label("Done")), { timeout: 30000 });`;
    expect((await run(await listener.device(), slow, "connectionLost")).failure?.message).toContain("128 MB");
  });

  test("a line that stalls loses the device", async () => {
    const { listener, client } = await start();
    const agent = client({ onAct: () => agent.socket.pause() });
    const slow = `activate(label("Go")).expect(appeared(label("Done")), { timeout: 30000 });`;
    expect((await run(await listener.device(), slow, "connectionLost")).failure?.message).toContain("answered nothing");
    agent.socket.terminate();
  });

  test("an action that may have begun in a document that left is not sent to the next", async () => {
    const { listener, client } = await start();
    let next;
    const agent = client({
      onAct() {
        next = client();
        agent.socket.close(1001);
      },
    });
    const { failure } = await run(await listener.device(), go, "elementNotFound");
    expect(failure?.message).toContain("not repeated");
    expect(next.heard).not.toContain("act");
  });
});

test("any message is read, or refused with a WireError", () => {
  const type = fc.constantFrom("patch", "settled", "refused", "scanned", "hidden", "pending", "error");
  const keys = fc.constantFrom("id", "put", "remove", "overlay", "nodes", "rows", "work", "place", "__proto__");
  const message = fc.tuple(type, fc.dictionary(keys, fc.jsonValue())).map(([type, rest]) => [{ ...rest, type }]);
  fc.assert(
    fc.property(
      fc.oneof(
        fc.string(),
        fc.json(),
        message.map((each) => JSON.stringify(each)),
      ),
      (text) => {
        for (const read of [readFromAgent, readGreeting]) {
          try {
            read(text);
          } catch (error) {
            expect(error).toBeInstanceOf(WireError);
          }
        }
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
