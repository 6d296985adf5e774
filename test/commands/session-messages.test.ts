import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/connect/index.ts";
import { readCommandAnswer } from "../../src/session/answer.ts";
import { channelServer, dial } from "../../src/session/channel.ts";
import { withJoinedHeistSession } from "../../src/session/join.ts";
import { SESSION_PROTOCOL } from "../../src/session/protocol.ts";
import { serveSession } from "../../src/session/server.ts";
import { COUNTER, domDevice, project } from "./support.ts";

const LINK = { type: "link", protocol: SESSION_PROTOCOL, driver: "test", pid: 1 };
const act = (input) => ({
  type: "request",
  request: { id: 1, type: "act", input, strictness: "outcome", withinMs: 1000 },
  intent: {},
  tracked: { selectors: [] },
});

test.each([
  [[{ ...LINK, pid: "hunter22" }], "pid: expected"],
  [[{ type: "end" }], "before a greeting"],
  [[LINK, { type: "secrets", secrets: "hunter22" }], "secrets: expected an array"],
  [[LINK, act({ kind: "typeText", text: ["hunter22"], replace: true })], "request.input.text: expected string"],
  [[LINK, act({ kind: "press" })], "request.input: a field is missing"],
])("a session refuses %j, names the place, and goes on serving", async (messages, place) => {
  project();
  await withJoinedHeistSession((await domDevice(COUNTER)).device, async ({ port, token, address }) => {
    const channel = await dial({ host: "127.0.0.1", port, token }, 5000, JSON.parse);
    for (const message of messages) channel.send(message);
    let last;
    for await (const message of channel.incoming) last = message;
    expect(last).toMatchObject({ type: "refused", code: "protocol.malformed", reason: expect.stringContaining(place) });
    expect(last.reason).not.toContain("hunter22");
    await (await connect(address, { token })).close();
  });
});

test("a driver drops a session that sends a malformed report", async () => {
  project();
  const hello = { protocol: 1, platform: "web", name: "Shop", capabilities: [] };
  const server = channelServer("token", JSON.parse, (channel) => {
    channel.send({ type: "linked", hello, camera: [], announcements: [] });
    channel.send({ type: "report", report: { type: "patch", put: [{ id: 1, parent: 0, after: 0, role: 7 }] } });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const device = await connect(`buttonheist://127.0.0.1:${server.address().port}`, { token: "token" });
  await expect.poll(() => device.lost).toContain("report.put[0].role: expected string");
  await device.close();
});

test("a session's own failure reaches its driver", async () => {
  const { caller } = project();
  const withDevice = () => Promise.reject(new TypeError("No device after all"));
  const session = await serveSession({ caller, kind: "joined", name: "Shop", platform: "web", withDevice });
  onTestFinished(session.close);
  const { port, token } = session.record;
  await expect(connect(`buttonheist://127.0.0.1:${port}`, { token })).rejects.toMatchObject({
    code: "session.failed",
    message: expect.stringContaining("No device after all"),
  });
});

test("the answer to a command line is checked too", () => {
  expect(readCommandAnswer('{"type":"declined"}')).toEqual({ type: "declined" });
  expect(() => readCommandAnswer('{"type":"printed","stdout":"","stderr":""}')).toThrow("exitCode");
  for (const json of ["null", '{"type":"toString"}', "{"]) expect(() => readCommandAnswer(json)).toThrow("malformed");
});
