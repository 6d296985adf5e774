import type { Device } from "../runtime/device.ts";
import type { ConnectOptions } from "./options.ts";

export type { ConnectOptions };

/**
 * Reaches an app by a target's name in `.buttonheist.json`, by a device's id or name in
 * `buttonheist list_devices`, or by an address. With none, it takes `BUTTONHEIST_DEVICE`, the
 * project's live session, the default target, or the project's only device.
 */
export async function connect(address?: string, options: ConnectOptions = {}): Promise<Device> {
  const [{ thisProcess }, { resolveDestination }, { openDestination }] = await Promise.all([
    import("../settings/environment.ts"),
    import("./resolve.ts"),
    import("./open.ts"),
  ]);
  const caller = thisProcess();
  return openDestination(await resolveDestination(address, options.token, caller), options, caller);
}
