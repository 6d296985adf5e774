import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Caller, MAX_SECONDS } from "../settings/environment.ts";
import { type Destination, resolveDestination } from "../connect/resolve.ts";
import { openDestination } from "../connect/open.ts";
import { onLost } from "../devices/lost.ts";
import type { AppError } from "../protocol/messages.ts";
import type { Device } from "../runtime/device.ts";
import { Problem } from "../runtime/problem.ts";
import { TreeMemory } from "./shared/tree-memory.ts";

/** The app that a caller asked for. With nothing set, it is the default one. */
export interface AppChoice {
  readonly url?: string;
  readonly headed?: boolean;
  readonly device?: string;
  readonly token?: string;
  /** Seconds. */
  readonly connectTimeout?: number;
}

export interface LiveApp {
  readonly device: Device;
  readonly destination: Destination;
  readonly trees: TreeMemory;
}

export interface ConnectionOptions {
  readonly wanted?: AppChoice;
  /** How long after the last command `onIdle` is called. Zero means never. */
  readonly idleMs?: number;
  onIdle?(): void;
  /** Called when the app goes away without our having closed it. */
  onLost?(): void;
}

/** The connection to the one app that a series of commands drives. It connects on first use, and again after a loss. */
export class Connection {
  /** The step that is under way, as source. */
  running: string | undefined;
  #wanted: AppChoice;
  #live: LiveApp | undefined;
  /** The latest device. It is kept after it has closed, since it still knows which text is secret, and the last errors. */
  #latest: Device | undefined;
  readonly #reportedErrors = new WeakSet<AppError>();
  #dropped = false;
  #notice: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #opening: Promise<unknown> = Promise.resolve();
  #cancelOpening = new AbortController();
  #busyCount = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(readonly options: ConnectionOptions = {}) {
    this.#wanted = options.wanted ?? {};
  }

  get live(): LiveApp | undefined {
    return this.#live;
  }

  /** Whether there was an app, which the next command will reconnect to. */
  get dropped(): boolean {
    return this.#dropped;
  }

  get wanted(): AppChoice {
    return this.#wanted;
  }

  async device(caller: Caller): Promise<Device> {
    if (this.#live) return this.#live.device;
    const again = this.#dropped;
    const { device, destination } = await this.connect(this.#wanted, caller);
    if (again) {
      const fresh = isPage(destination) ? " The page was opened afresh, so its earlier state is gone." : "";
      this.#notice = `Reconnected to ${destination.shown}.${fresh}`;
    }
    return device;
  }

  /** Switches to an app. If that can't be reached, the present one stays. */
  connect(wanted: AppChoice, caller: Caller, signal?: AbortSignal): Promise<LiveApp> {
    this.#cancelOpening = new AbortController();
    const opened = this.#open(
      wanted,
      caller,
      AbortSignal.any([this.#cancelOpening.signal, ...(signal ? [signal] : [])]),
    );
    this.#opening = opened.catch(() => undefined);
    return opened;
  }

  async #open(wanted: AppChoice, caller: Caller, signal: AbortSignal): Promise<LiveApp> {
    const { url, device: named, token, headed, connectTimeout } = validated(wanted);
    const earlier = this.#live;
    if (earlier && url === undefined && named === undefined) return earlier;
    const destination = await resolveDestination(url === undefined ? named : pageUrl(url, caller), token, caller);
    if (earlier?.destination.url.href === destination.url.href && !isPage(destination)) return earlier;

    const timeout = connectTimeout === undefined ? undefined : connectTimeout * 1000;
    const device = await openDestination(destination, { headed, timeout, signal }, caller);
    const live = { destination, device, trees: new TreeMemory() };
    this.#live = live;
    this.#latest = live.device;
    this.#dropped = false;
    // A reconnection must reach this app again, and not whichever is the default by then.
    this.#wanted = { headed, connectTimeout, token, device: named ?? destination.url.href };
    onLost(live.device, () => {
      if (this.#live !== live) return;
      // The app has gone already, and no command is waiting to hear that it couldn't be closed.
      void this.#release()
        .catch(() => {})
        .then(() => this.options.onLost?.());
    });
    await earlier?.device.close();
    return live;
  }

  /** Disconnects from the app. The next command reconnects to it. */
  async drop(): Promise<void> {
    this.#cancelOpening.abort();
    await this.#opening;
    await this.#release();
  }

  async #release(): Promise<void> {
    const live = this.#live;
    this.#live = undefined;
    this.#dropped ||= live !== undefined;
    await live?.device.close();
  }

  /** Disconnects from the app, and forgets which one it was. */
  async close(): Promise<void> {
    await this.drop();
    this.#wanted = {};
    this.#dropped = false;
  }

  /** Commands on the app run one at a time, in the order that they came. */
  enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Runs `work` with the idle timeout suspended. The timeout starts again when no such work is left. */
  async busy<Result>(work: () => Promise<Result>): Promise<Result> {
    clearTimeout(this.#idle);
    this.#busyCount++;
    try {
      return await work();
    } finally {
      const { idleMs } = this.options;
      if (--this.#busyCount === 0 && idleMs) this.#idle = setTimeout(() => this.options.onIdle?.(), idleMs).unref();
    }
  }

  takeNotice(): string | undefined {
    const notice = this.#notice;
    this.#notice = undefined;
    return notice;
  }

  /** The app's errors and failed requests since the last call of this. */
  takeErrors(): AppError[] {
    const errors = this.#latest?.errors.filter((error) => !this.#reportedErrors.has(error)) ?? [];
    for (const error of errors) this.#reportedErrors.add(error);
    return errors;
  }

  redact<Json>(json: Json): Json {
    return this.#latest ? this.#latest.redact(json) : json;
  }
}

const isPage = ({ url }: Destination): boolean => /^(https?|file):$/.test(url.protocol);

function validated(wanted: AppChoice): AppChoice {
  const { url, device, connectTimeout = 1 } = wanted;
  if (url !== undefined && device !== undefined) {
    throw new Problem("request.invalid", "Both a URL and a device are given.", "Give one of them.");
  }
  if (connectTimeout <= 0 || connectTimeout > MAX_SECONDS) {
    throw new Problem("request.invalid", "The connection timeout is out of range.", "Give it in seconds, above 0.");
  }
  return wanted;
}

/** As in an address bar, the scheme may be left out, or the text be a file's path. */
export function pageUrl(text: string, caller: Caller): string {
  if (text.includes("://")) return text;
  const path = resolve(caller.cwd, text);
  if (text !== "" && existsSync(path)) return pathToFileURL(path).href;
  if (!/^[./]|^[^/:]*\.html?$/i.test(text)) return `http://${text}`;
  throw new Problem("request.unreadable_file", `There is no file ${path}.`, "Check the path, or give a URL.");
}
