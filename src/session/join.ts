import { clock } from "../clock/real.ts";
import type { Device } from "../runtime/device.ts";
import { defaultDevice } from "../run/default-device.ts";
import { onLost } from "../devices/lost.ts";

export interface JoinOptions {
  /** Without one: the global `document`, and failing that `BUTTONHEIST_DEVICE`. */
  readonly device?: Device;
  /** What `list_devices` calls it. Default: the app's name. */
  readonly name?: string;
  /** Default: `BUTTONHEIST_TOKEN`, or a random one that commands on this machine find by themselves. */
  readonly token?: string;
  /** Default: any free port. */
  readonly port?: number;
  /** Also listens on the network, and advertises there by Bonjour. Default: loopback only. */
  readonly network?: boolean;
}

export interface HaltOptions extends JoinOptions {
  readonly signal?: AbortSignal;
  /** The test goes on after this many milliseconds. Default: it waits. */
  readonly timeout?: number;
}

export interface JoinedHeistSession {
  readonly id: string;
  /** For `connect` and `--device`. */
  readonly address: string;
  readonly port: number;
  readonly token: string;
  /** Resolves when a driver runs `disconnect`, or the app goes. */
  readonly ended: Promise<void>;
}

type Block<Result> = (session: JoinedHeistSession) => Result | Promise<Result>;

const optionsOf = <Options extends JoinOptions>(given: Options | Device): Partial<Options> & JoinOptions =>
  ("exclusive" in given ? { device: given } : given) as Partial<Options>;

const optionNames = ["device", "name", "token", "port", "network"];

/** The options that only the Swift project has, each with what holds here. */
const swiftOptions = new Map([
  [
    "allowedScopes",
    "That is the Swift project's. A session is on loopback only, or with { network: true } on every interface.",
  ],
  [
    "addressFamily",
    "That is the Swift project's. A session listens on 127.0.0.1, or with { network: true } on IPv4 and IPv6.",
  ],
]);

/** Refuses unknown options: a misspelt `timeout` would otherwise leave the test halted for ever. */
function check(user: string, options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (!unknown) return;
  const advice = swiftOptions.get(unknown) ?? `It takes ${known.join(", ")}.`;
  throw new TypeError(`${user} has no option "${unknown}". ${advice}`);
}

/** Lets a person, an agent or another process drive the test's app for as long as `block` runs. */
export function withJoinedHeistSession<Result>(block: Block<Result>, options?: JoinOptions | Device): Promise<Result>;
export function withJoinedHeistSession<Result>(options: JoinOptions | Device, block: Block<Result>): Promise<Result>;
export async function withJoinedHeistSession<Result>(
  first: JoinOptions | Device | Block<Result>,
  second?: JoinOptions | Device | Block<Result>,
): Promise<Result> {
  const [given = {}, block] = typeof first === "function" ? [second, first] : [first, second];
  if (typeof block !== "function") throw new TypeError("withJoinedHeistSession takes a function to run.");
  const options = optionsOf(given as JoinOptions | Device);
  check("withJoinedHeistSession", options, optionNames);
  const [{ thisProcess, variable }, { addressOf }, { serveSession }] = await Promise.all([
    import("../settings/environment.ts"),
    import("./records.ts"),
    import("./server.ts"),
  ]);

  async function serve(device: Device, run: Block<Result>): Promise<Result> {
    if (device.lost !== undefined) throw new Error(`There is no app to join. ${device.lost}`);
    const caller = thisProcess();
    let end: (() => void) | undefined;
    const ended = new Promise<void>((resolve) => (end = resolve));
    const session = await serveSession({
      caller,
      kind: "joined",
      name: device.redact(options.name ?? device.hello.name),
      platform: device.hello.platform,
      token: options.token ?? variable(caller, "TOKEN"),
      port: options.port,
      network: options.network,
      withDevice: (use) => use(device),
      onEnd: () => end?.(),
    });
    const unsubscribe = onLost(device, () => end?.());
    try {
      const { id, port, token } = session.record;
      return await run({ id, address: addressOf(session.record), port, token, ended });
    } finally {
      unsubscribe();
      await session.close();
    }
  }
  if (options.device) return serve(options.device, block);
  const { device, release } = await defaultDevice();
  return serve(device, block).finally(release);
}

/**
 * Halts a test where it stands, so that a person or an agent can connect to its app. The test goes
 * on when they disconnect, when the app goes, or at `signal` or `timeout`. Lift the test's own timeout.
 */
export async function joinHeist(given: HaltOptions | Device = {}): Promise<void> {
  check("joinHeist", optionsOf(given), [...optionNames, "signal", "timeout"]);
  const { signal, timeout, ...options } = optionsOf(given);
  if (timeout !== undefined && !(timeout > 0 && timeout < 2 ** 31)) {
    throw new RangeError(`The timeout must be a number of milliseconds above 0, not ${String(timeout)}.`);
  }
  return withJoinedHeistSession(options, ({ id, address, ended }) => {
    const remote = options.network ? "\nIt is also on the network, for a driver that has its token." : "";
    // This bypasses `console`, whose output a test runner may hold back until the test ends.
    process.stderr.write(
      `Button Heist: this test is halted as ${id}.${remote}\n` +
        `  npx --no -- buttonheist connect --device ${address}\n` +
        `  npx --no -- buttonheist disconnect    # lets the test go on\n`,
    );
    const aborted = new Promise<void>((resolve) => signal?.addEventListener("abort", () => resolve(), { once: true }));
    if (signal?.aborted) return undefined;
    let cancel: (() => void) | undefined;
    const elapsed = new Promise<void>((resolve) => timeout && (cancel = clock.after(timeout, resolve)));
    return Promise.race([ended, aborted, elapsed]).finally(cancel);
  });
}
