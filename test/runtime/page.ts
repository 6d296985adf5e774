import { JSDOM } from "jsdom";
import { onTestFinished } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { runSimulated } from "./scripted.ts";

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
  // Time passes only while the agent has nothing to answer, so a slow machine changes no verdict.
  let open;
  const send = device.link.send.bind(device.link);
  device.link.send = (request, intent) => {
    open = request.id;
    send(request, intent);
  };
  device.subscribe(({ id, type }) => {
    if (id === open && type !== "begin" && type !== "acted") open = undefined;
  });
  return { window, device, heist: (steps, options) => runSimulated(device, steps, options, () => open !== undefined) };
}
