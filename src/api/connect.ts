import type { Device } from "../runtime/device.ts";

export interface ConnectOptions {
  /** Default: `BUTTONHEIST_TOKEN`, a named target's own, or that of a session on this machine. */
  readonly token?: string;
  /** Milliseconds. Default: `BUTTONHEIST_CONNECTION_TIMEOUT`, or 30 s. */
  readonly timeout?: number;
  /** Shows the browser that a page's URL opens. */
  readonly headed?: boolean;
  /** Gives up connecting. */
  readonly signal?: AbortSignal;
}

/**
 * Reaches an app by a target's name in `.buttonheist.json`, by a device's id or name in
 * `buttonheist list_devices`, or by an address. With none, it takes `BUTTONHEIST_DEVICE`, the
 * project's live session, the default target, or the project's only device.
 */
export async function connect(address?: string, options: ConnectOptions = {}): Promise<Device> {
  const [{ thisProcess }, { resolveDestination }, { openDestination }] = await Promise.all([
    import("./settings/environment.ts"),
    import("./connect/resolve.ts"),
    import("./connect/open.ts"),
  ]);
  const caller = thisProcess();
  return openDestination(await resolveDestination(address, options.token, caller), options, caller);
}
