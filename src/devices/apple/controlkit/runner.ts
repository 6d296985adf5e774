// ControlKit's JSON-RPC server, and what this revision of it can do on its platform.
import * as z from "zod";
import type { Dialling, Endpoint } from "../driver.ts";
import { decode, ElementNotReady, parseJson, StepRefused, Unreachable } from "../errors.ts";
import { HttpClient } from "../http.ts";

export const DEFAULT_PORT = 12004;
const RUNNER_PROTOCOL = 1;

const platforms = ["iOS", "tvOS", "watchOS", "visionOS", "macOS"] as const;
type Platform = (typeof platforms)[number];

/**
 * The platforms on which each method works. A runner lists the same methods on every platform, and its
 * `capabilities` name things that it can't do.
 */
const onlyOn: Readonly<Record<string, readonly Platform[]>> = {
  "io.tap": ["iOS", "watchOS"],
  "io.click": ["macOS"],
  "io.spatial.tap": ["visionOS"],
  "io.button": ["iOS", "tvOS"],
  "io.swipe": ["iOS"],
  "io.orientation.get": ["iOS"],
  "io.orientation.set": ["iOS"],
  "io.drag": ["macOS"],
  "io.scroll": ["macOS"],
  "io.key": ["macOS"],
  "window.resize": ["macOS"],
};

const buttons: Partial<Record<Platform, readonly string[]>> = {
  iOS: ["home"],
  tvOS: ["up", "down", "left", "right", "select", "menu", "playPause"],
};

const reply = z.object({
  result: z.unknown().optional(),
  error: z.object({ code: z.number(), message: z.string() }).optional(),
});
const info = z.object({ protocolVersion: z.number() });
const abilities = z.object({ platform: z.enum(platforms), methods: z.array(z.string()) });
const done = z.object({ success: z.literal(true) });

/** `ui.tap` also matches values and titles that the dump leaves out, and then finds more elements than we did. */
export class AmbiguousName extends StepRefused {}

export class Runner {
  platform: Platform = "iOS";
  /** Those that work on this platform, without their `device.` prefix. */
  methods: readonly string[] = [];

  private constructor(
    readonly http: HttpClient,
    readonly bundleId: string | undefined,
  ) {}

  static async open(
    endpoint: Endpoint,
    bundleId: string | undefined,
    { timeoutMs, signal }: Pick<Dialling, "timeoutMs" | "signal">,
  ): Promise<Runner> {
    const http = new HttpClient("ControlKit", endpoint, "Start the runner's test with xcodebuild, and check its port.");
    const runner = new Runner(http, bundleId);
    const ask = async (method: string): Promise<unknown> => runner.resultOf(await runner.send(method, {}, timeoutMs));
    return http.opening(signal, async () => {
      const { protocolVersion } = decode(info, await ask("info"), http.name);
      if (protocolVersion !== RUNNER_PROTOCOL) {
        const reason = `${http.name} speaks protocol version ${protocolVersion}, and this client version ${RUNNER_PROTOCOL}.`;
        throw new Unreachable("protocol.mismatch", reason, "Use a runner and a client of the same version.");
      }
      const { platform, methods } = decode(abilities, await ask("capabilities"), http.name);
      runner.platform = platform;
      runner.methods = methods
        .map((method) => method.replace(/^device\./, ""))
        .filter((method) => onlyOn[method]?.includes(platform) ?? true);
      return runner;
    });
  }

  get buttons(): readonly string[] {
    return (this.has("io.button") && buttons[this.platform]) || [];
  }

  /** XCTest prints values without quotes. Runners learnt to read those in the revision that added screenshots. */
  get readsAllValues(): boolean {
    return this.has("screenshot");
  }

  has(method: string): boolean {
    return this.methods.includes(method);
  }

  /** The reply's text. The id is always the same, so that an unchanged tree gives unchanged text. */
  async send(method: string, params: object = {}, timeoutMs?: number): Promise<string> {
    const body = { jsonrpc: "2.0", id: 1, method: `device.${method}`, params: { bundleId: this.bundleId, ...params } };
    return (await this.http.send("/rpc", JSON.stringify(body), timeoutMs)).text;
  }

  resultOf(text: string): unknown {
    const { result, error } = decode(reply, parseJson(text, this.http.name), this.http.name);
    if (!error) return result;
    const { code, message } = error;
    if (code === -32601) throw new StepRefused("This ControlKit runner is too old for that. Update it.");
    // All these errors have the same code, so the message has to tell them apart. The runner raises the next three
    // before it sends any input.
    if (message.startsWith("Accessibility element is not hittable")) throw new ElementNotReady("another view");
    if (message.startsWith("Multiple accessibility elements matched")) throw new AmbiguousName(message);
    if (message.startsWith("No accessibility element matched")) {
      throw new StepRefused(`ControlKit could not single out the element: ${message}`, "elementNotFound");
    }
    if (!message.includes("is not running") && !message.includes("not running in the foreground")) {
      throw new StepRefused(`ControlKit could not do it: ${message}`);
    }
    const reason = `The app ${this.bundleId} is not running in the foreground. Start it with app_launch.`;
    throw new StepRefused(reason, "connectionLost");
  }

  async perform(method: string, params: object = {}): Promise<void> {
    decode(done, this.resultOf(await this.send(method, params)), this.http.name);
  }
}
