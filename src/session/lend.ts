// The session's end of a borrowed device: it relays the link protocol to a driver in another process.
import { isSecret } from "../plan/bind.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Device } from "../runtime/device.ts";
import type { Ask, Report } from "../protocol/messages.ts";
import { isScreenshotCall, ScreenshotService } from "./screenshots.ts";
import type { Channel } from "./channel.ts";
import type { FromDriver, FromSession } from "./protocol.ts";

/** The patches that bring an empty mirror to where this device's is. */
function catchUp({ mirror, secrets }: Device): Report[] {
  const { nodes, heldPut, heldRemove, ...rest } = mirror.snapshot();
  const put = nodes.map((node) => (secrets.isField(node) ? { ...node, secret: true as const } : node));
  const held = heldPut || heldRemove ? [{ type: "patch", put: heldPut, remove: heldRemove } as const] : [];
  return [{ type: "patch", reset: true, put, ...rest }, ...held];
}

/**
 * Drops an upload's paths. A client sends the content of its files, and must not be able to read files on the
 * session's machine.
 */
function withoutPaths(ask: Ask): Ask {
  return ask.type === "act" && ask.input.kind === "upload" ? { ...ask, input: { ...ask.input, sources: [] } } : ask;
}

/** Resolves when the driver goes, or asks to end the session. */
export async function lendDevice(device: Device, channel: Channel<FromDriver, FromSession>): Promise<"left" | "ended"> {
  /** Maps the id that the device gave each request to the id that the client gave it. */
  const ids = new Map<number, number>();
  let waiting: Extract<FromDriver, { type: "request" }> | undefined;
  /**
   * The client's hold on the device, from a run's first request to its `rest`: not held, asked for, or the
   * function that releases it.
   */
  let lock: "none" | "asked" | (() => void) = "none";

  const forward = (): void => {
    if (!waiting || typeof lock !== "function") return;
    const { request, intent, tracked } = waiting;
    waiting = undefined;
    device.secrets.stopTyping();
    const text = intent.command?.type === "typeText" && "text" in intent.command.payload && intent.command.payload.text;
    if (request.type === "act" && isSecret(text))
      device.secrets.startTyping(text.secret, request.node ?? device.mirror.focus);
    device.track(tracked);
    device.send(withoutPaths(request), intent, (id) => ids.set(id, request.id));
  };
  const endRun = (): void => {
    waiting = undefined;
    if (typeof lock !== "function") return;
    device.secrets.stopTyping();
    device.send({ type: "rest" });
    ids.clear();
    lock();
    lock = "none";
  };
  const holdDevice = (): Promise<void> =>
    new Promise((release) => {
      lock = waiting ? release : "none";
      if (waiting) forward();
      else release();
    });
  const shareSecrets = (): void => {
    if (!device.secrets.isEmpty) channel.send({ type: "secrets", secrets: device.secrets.all() });
  };

  if (device.closed) return "left";
  const { hello, announcements } = device;
  const screenshots = new ScreenshotService(device);
  channel.send({ type: "linked", hello, announcements, camera: screenshots.calls });
  shareSecrets();
  for (const report of catchUp(device)) channel.send({ type: "report", report });
  const unsubscribe = device.subscribe((report) => {
    if (!("id" in report)) return channel.send({ type: "report", report });
    const id = ids.get(report.id);
    if (id === undefined) return;
    if (report.type === "settled" || report.type === "pending") shareSecrets();
    channel.send({ type: "report", report: { ...report, id } });
  });

  try {
    for await (const message of channel.incoming) {
      if (message.type === "end") return "ended";
      if (message.type === "secrets") for (const text of message.secrets) device.secrets.add(text);
      else if (isScreenshotCall(message)) channel.send(await screenshots.answer(message));
      else if (message.type !== "request") break;
      else if (message.request.type === "rest") endRun();
      else {
        waiting = message;
        if (lock !== "none") forward();
        else {
          lock = "asked";
          device.exclusive(holdDevice).catch((error: unknown) => {
            channel.send({
              type: "report",
              report: { type: "lost", reason: `The session failed: ${device.redact(messageOf(error))}` },
            });
            channel.end();
          });
        }
      }
    }
    return "left";
  } finally {
    unsubscribe();
    endRun();
    await screenshots.answer({ type: "resize" });
  }
}
