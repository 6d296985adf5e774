// The client's side of a session: a `Link` to a device that another process holds.
import { LiveRequest } from "../../device-agent/core/live-request.ts";
import { withFiles } from "../devices/uploads.ts";
import { Device } from "../runtime/device.ts";
import type { Intent, Link, Lost } from "../runtime/link.ts";
import type { Hello, Report, Request } from "../protocol/messages.ts";
import type { Dialling } from "../devices/address.ts";
import { Problem } from "../runtime/problem.ts";
import { messageOf } from "../protocol/errors.ts";
import { type Channel, dial } from "./channel.ts";
import {
  type ScreenshotAnswer,
  type ScreenshotCall,
  type FromDriver,
  type FromSession,
  type Linked,
  SESSION_PROTOCOL,
} from "./protocol.ts";
import { readFromLender } from "./schema.ts";
import type { Tracked } from "../protocol/node.ts";

const GOODBYE_MS = 2000;
const ENDED = "The session ended.";

class SessionLink implements Link {
  readonly hello: Hello;
  readonly screenshot?: Link["screenshot"];
  readonly boxes?: Link["boxes"];
  readonly resize?: Link["resize"];
  readonly device: Device;
  #receive: (report: Report | Lost) => void = () => undefined;
  readonly #live = new LiveRequest();
  #tracked: Tracked = { selectors: [] };
  readonly #shots: ((answer: ScreenshotAnswer) => void)[] = [];

  constructor(
    readonly channel: Channel<FromSession, FromDriver>,
    { hello, camera, announcements }: Linked,
  ) {
    this.hello = hello;
    if (camera.includes("screenshot")) {
      this.screenshot = async (_, still) =>
        Buffer.from((await this.#ask({ type: "screenshot", still })).base64 ?? "", "base64");
    }
    if (camera.includes("boxes")) this.boxes = async (ids) => new Map((await this.#ask({ type: "boxes", ids })).boxes);
    if (camera.includes("resize")) {
      this.resize = async (size) => {
        await this.#ask({ type: "resize", size });
        return async () => {
          await this.#ask({ type: "resize" });
        };
      };
    }
    this.device = new Device(this);
    this.device.announcements.push(...announcements);
    this.#hold();
    void this.#read();
  }

  listen(receive: (report: Report | Lost) => void): void {
    this.#receive = receive;
  }

  /** It travels with each request, since the session may serve other drivers between two runs. */
  track(tracked: Tracked): void {
    this.#tracked = tracked;
  }

  send(request: Request, intent: Intent): void {
    this.#live.start(request);
    this.#hold();
    this.#shareSecrets();
    try {
      this.channel.send({ type: "request", request: withFiles(request), intent, tracked: this.#tracked });
    } catch (error) {
      this.#receive({ type: "refused", id: request.id, kind: "unsupported", reason: messageOf(error) });
    }
  }

  /** Waits for the session to let go, so that the next driver isn't refused. */
  async close(): Promise<void> {
    this.channel.send({ type: "leave" });
    const timer = setTimeout(() => this.channel.end(), GOODBYE_MS);
    await this.channel.closed;
    clearTimeout(timer);
  }

  async #read(): Promise<void> {
    let refusal: string | undefined;
    for await (const message of this.channel.incoming) {
      if (message.type === "report") this.#receive(message.report);
      else if (message.type === "refused") refusal = `${message.reason} ${message.next}`;
      else if (message.type === "secrets") for (const text of message.secrets) this.device.secrets.add(text);
      else if (message.type === "camera") this.#shots.shift()?.(message);
    }
    const reason = refusal ?? this.channel.fault?.message ?? ENDED;
    this.channel.end();
    for (const answer of this.#shots.splice(0)) answer({ type: "camera", error: reason });
    this.#receive({ type: "lost", reason });
  }

  async #ask(call: ScreenshotCall): Promise<ScreenshotAnswer> {
    if (this.device.closed) throw new Error(ENDED);
    this.#shareSecrets();
    const answer = await new Promise<ScreenshotAnswer>((resolve) => {
      this.#shots.push(resolve);
      this.#hold();
      this.channel.send(call);
    });
    this.#hold();
    if (answer.error !== undefined) throw new Error(answer.error);
    return answer;
  }

  #shareSecrets(): void {
    const { secrets } = this.device;
    if (!secrets.isEmpty) this.channel.send({ type: "secrets", secrets: secrets.all() });
  }

  /**
   * Keeps the process alive only while an answer is due, so that a device that a test forgot to close doesn't stop
   * it from exiting.
   */
  #hold(): void {
    const isRunning = (this.#live.newest?.type ?? "rest") !== "rest";
    this.channel.hold(isRunning || this.#shots.length > 0);
  }
}

export async function borrowDevice(url: URL, { token, timeoutMs, driverId }: Dialling): Promise<Device> {
  if (url.port === "")
    throw new Problem("request.invalid", "The address has no port.", "Write buttonheist://host:port.");
  if (token === undefined) {
    const reason = `No session of yours is known at ${url.host}, and no token was given.`;
    throw new Problem("tls.missing_token", reason, "Check `buttonheist list_devices`, or give the token.");
  }
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const channel = await dial<FromSession, FromDriver>(
    { host, port: Number(url.port), token },
    timeoutMs,
    readFromLender,
  );
  channel.send({ type: "link", protocol: SESSION_PROTOCOL, driver: driverId, pid: process.pid });
  const timer = setTimeout(() => channel.end(), timeoutMs);
  const { value: answer } = await channel.incoming.next();
  clearTimeout(timer);
  if (answer?.type === "linked") return new SessionLink(channel, answer).device;
  channel.end();
  if (answer?.type === "refused") throw new Problem(answer.code, answer.reason, answer.next);
  throw (
    channel.fault ??
    new Problem("transport.server_closed", ENDED, "Run `buttonheist list_devices` to see what is live.")
  );
}

/** If the device is borrowed, asks its session to end, and not only to let this driver go. */
export function endSession({ link }: Device): void {
  if (link instanceof SessionLink) link.channel.send({ type: "end" });
}
