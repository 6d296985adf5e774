import type { AppWindow } from "../../device-agent/dom/platform.ts";
import type { InputDriver } from "../protocol/real-input.ts";
import { oneDevice } from "./once.ts";
import type { LinkOptions } from "./relay.ts";
import { WindowLink } from "./window.ts";
import type { Device } from "../runtime/device.ts";

export type AttachOptions = LinkOptions;

/** A window of jsdom, happy-dom or a browser. Their types have little more in common than this. */
export interface DomWindow {
  readonly document: object;
}

// Vite may load one copy of this module for a setup file and another for the tests, so the two share a global.
const FIND_INPUT = Symbol.for("button-heist.input");
const shared = globalThis as { [FIND_INPUT]?: () => Promise<InputDriver | undefined> };

/** Lets a test runner that runs in a browser offer real input for the test's own window. */
export function setInputDriver(find: () => Promise<InputDriver | undefined>): void {
  shared[FIND_INPUT] = find;
}

/** The device for a window of jsdom, happy-dom or the browser that the test runs in. It is the same until closed. */
export async function attach(window: DomWindow, options: AttachOptions = {}): Promise<Device> {
  if (!window?.document || !("MutationObserver" in window)) {
    throw new TypeError("attach takes a window, such as `new JSDOM(html).window`.");
  }
  return oneDevice(window.document, async () => {
    const input = window === globalThis.window ? await shared[FIND_INPUT]?.() : undefined;
    return new WindowLink(window as AppWindow, options, input);
  });
}
