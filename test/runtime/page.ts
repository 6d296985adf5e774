import { JSDOM } from "jsdom";
import { onTestFinished } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { simulatedOn } from "./scripted.ts";

/** A page in jsdom, where elements are globals by their ids. `heist` resolves to the receipt, passed or failed. */
export async function open(html) {
  const { window } = new JSDOM(`<!doctype html><title>Page</title>${html}`, {
    runScripts: "dangerously",
    url: "http://localhost/",
    pretendToBeVisual: true,
  });
  const device = await attach(window);
  onTestFinished(async () => {
    await device.close();
    window.close();
  });
  return { window, device, heist: simulatedOn(device) };
}
