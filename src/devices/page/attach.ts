import type { Page } from "playwright-core";
import { oneDevice } from "../once.ts";
import { PageLink } from "./link.ts";
import type { LinkOptions } from "../relay.ts";
import type { Device } from "../../runtime/device.ts";

export type AttachOptions = LinkOptions;

/** The device for a Playwright page, before or after `goto`. It is the same until closed. */
export async function attach(page: Page, options: AttachOptions = {}): Promise<Device> {
  if (typeof page?.mainFrame !== "function") throw new TypeError("attach takes a Playwright page.");
  return oneDevice(page, () => PageLink.open(page, options));
}
