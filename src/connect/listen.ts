import type { Listener, ListenOptions } from "../devices/socket/listener.ts";

export type { Listener, ListenOptions };

/** Waits on loopback for apps that call `startAgent({ url, token })`. It doesn't keep Node alive. */
export async function listen(options: ListenOptions = {}): Promise<Listener> {
  const { startListener } = await import("../devices/socket/listener.ts");
  return startListener(options);
}
