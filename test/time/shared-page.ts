import type { Browser } from "playwright-core";
import { attach } from "../../src/devices/page/attach.ts";
import { type Kind, pageOf } from "../settle/kinds.ts";
import type { Site } from "../support/serve.ts";

/** Gives a function that opens each test's app in one attached page, which is quicker than a page for each. */
export function sharedPage(browser: () => Promise<Browser>, site: () => Site) {
  let shared;
  return async (kind: Kind) => {
    if (!shared) {
      const page = await (await browser()).newPage();
      shared = { page, device: await attach(page) };
    }
    await shared.page.goto(site().page(pageOf(kind)));
    return shared;
  };
}
