import type { AppWindow } from "../../device-agent/dom/platform.ts";
import { oneDevice } from "./once.ts";
import type { LinkOptions } from "./relay.ts";
import { WindowLink } from "./window.ts";
import type { Device } from "../runtime/device.ts";

export type AttachOptions = LinkOptions;

/** A window of jsdom, happy-dom or a browser. Their types have little more in common than this. */
export interface DomWindow {
  readonly document: object;
}

/** The device for a window of jsdom, happy-dom or the browser that the test runs in. It is the same until closed. */
export async function attach(window: DomWindow, options: AttachOptions = {}): Promise<Device> {
  if (!window?.document || !("MutationObserver" in window)) {
    throw new TypeError("attach takes a window, such as `new JSDOM(html).window`.");
  }
  return oneDevice(window.document, () => new WindowLink(window as AppWindow, options));
}
