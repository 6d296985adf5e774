import type { Device } from "../runtime/device.ts";

/** Calls `then` once the app can no longer be reached, at once if it already can't. The result unsubscribes. */
export function onLost(device: Device, then: () => void): () => void {
  if (device.closed) then();
  return device.subscribe(({ type }) => {
    if (type === "lost") then();
  });
}
