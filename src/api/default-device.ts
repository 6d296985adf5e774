import type { Device } from "../runtime/device.ts";

export const NO_DEVICE =
  "There is no app to run on. Pass `{ device }`, run in a DOM environment such as jsdom, or set BUTTONHEIST_DEVICE.";

/** Reaches the device that `BUTTONHEIST_DEVICE` names. Only Node has one. */
let connectNamed: (() => Promise<Device> | undefined) | undefined;

export function setNamedDevice(connect: typeof connectNamed): void {
  connectNamed = connect;
}

/** Lends the global document's device to `use`, or else the named one. */
export async function withDefaultDevice<Result>(use: (device: Device) => Promise<Result>): Promise<Result> {
  const view = (globalThis as { document?: Document }).document?.defaultView;
  if (view) return use(await (await import("./dom.ts")).deviceFor(view));
  const device = await connectNamed?.();
  if (!device) throw new Error(NO_DEVICE);
  try {
    return await use(device);
  } finally {
    await device.close();
  }
}
