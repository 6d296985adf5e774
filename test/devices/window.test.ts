import { JSDOM } from "jsdom";
import { expect, test } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { parseHeist, runHeist } from "../../src/api/index.ts";
import { run } from "../support/rigs.ts";

const open = (ms = 20) =>
  new JSDOM(`<button onclick="setTimeout(() => this.after('Done'), ${ms})">Go</button>`, { runScripts: "dangerously" })
    .window;
const go = `activate(label("Go")).expect(appeared(label("Done")));`;

test("a window has one device until it is closed, which leaves the window as it was", async () => {
  const window = open();
  const members = () =>
    [window, window.Element.prototype, window.HTMLInputElement.prototype]
      .flatMap((owner) => Object.values(Object.getOwnPropertyDescriptors(owner)).map(({ value, set }) => set ?? value))
      .filter((member) => typeof member === "function");
  const before = members();
  const device = await attach(window);
  expect(await attach(window)).toBe(device);
  // Skipped time would leave `Date` shifted, as the next test shows.
  await runHeist(parseHeist(go), { device, realTime: true });
  expect(window.eval(`buttonHeist.inspect(document.querySelector("button")).role`)).toBe("button");
  await device.close();
  expect(members().filter((member, index) => member !== before[index])).toEqual([]);
  await run(await attach(window), `waitFor(exists(label("Done")));`);
});

test("closing a device doesn't turn the app's clock back", async () => {
  const window = open(900);
  const device = await attach(window);
  await run(device, go);
  const before = window.eval("Date.now()");
  await device.close();
  expect(window.eval("Date.now()")).toBeGreaterThanOrEqual(before);
});

test("closing the window ends the run", async () => {
  const window = open();
  const device = await attach(window);
  window.document.querySelector("button")!.addEventListener("click", () => window.close());
  await run(device, go, "connectionLost");
});

test("open is unsupported, and what is not a window is refused", async () => {
  await run(await attach(open()), `open("/next").expect(screenChanged());`, "unsupported");
  await expect(attach(new JSDOM() as never)).rejects.toThrow("attach takes a window");
});
