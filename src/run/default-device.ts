import type { Device } from "../runtime/device.ts";

const NO_DEVICE =
  "There is no app to run on. Pass `{ device }`, run in a DOM environment such as jsdom, or set BUTTONHEIST_DEVICE.";

/** Reaches the device that `BUTTONHEIST_DEVICE` names. Only Node has one. */
let connectNamed: (() => Promise<Device> | undefined) | undefined;

export function setNamedDevice(connect: typeof connectNamed): void {
  connectNamed = connect;
}

/** The global document's device, or else the named one, which has to be released after use. */
export async function defaultDevice(): Promise<{ device: Device; release?: () => Promise<void> }> {
  const view = (globalThis as { document?: Document }).document?.defaultView;
  if (view) return { device: await (await import("../devices/attach-window.ts")).attach(view) };
  const device = await connectNamed?.();
  if (!device) throw new Error(NO_DEVICE);
  return { device, release: () => device.close() };
}
