import type { Device } from "../runtime/device.ts";
import { defaultDevice } from "./default-device.ts";
import { onLost } from "./session/lost.ts";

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

/** Lets a person, an agent or another process drive the test's app for as long as `block` runs. */
export function withJoinedHeistSession<Result>(block: Block<Result>): Promise<Result>;
export function withJoinedHeistSession<Result>(options: JoinOptions | Device, block: Block<Result>): Promise<Result>;
export async function withJoinedHeistSession<Result>(
  first: JoinOptions | Device | Block<Result>,
  second?: Block<Result>,
): Promise<Result> {
  const [options, block] = typeof first === "function" ? [{} as JoinOptions, first] : [optionsOf(first), second];
  if (typeof block !== "function") throw new TypeError("withJoinedHeistSession takes a function to run.");
  const [{ thisProcess, variable }, { addressOf }, { serveSession }] = await Promise.all([
    import("./config-env.ts"),
    import("./session/records.ts"),
    import("./session/server.ts"),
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
 * on when they disconnect, when the app goes, or when `signal` fires. Lift the test's own timeout.
 */
export function joinHeist(options: (JoinOptions & { readonly signal?: AbortSignal }) | Device = {}): Promise<void> {
  const { signal, network } = optionsOf(options);
  return withJoinedHeistSession(options, ({ id, address, ended }) => {
    const remote = network ? "\nIt is also on the network, for a driver that has its token." : "";
    // Not the console, which a runner may hold back until the test ends.
    process.stderr.write(
      `Button Heist: this test is halted as ${id}.${remote}\n` +
        `  buttonheist connect --device ${address}\n  buttonheist disconnect    # lets the test go on\n`,
    );
    const aborted = new Promise<void>((resolve) => signal?.addEventListener("abort", () => resolve(), { once: true }));
    return signal?.aborted ? undefined : Promise.race([ended, aborted]);
  });
}
