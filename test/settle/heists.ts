import { expect } from "vitest";
import {
  activate,
  appeared,
  elementsChanged,
  exists,
  formatReceipt,
  label,
  missing,
  never,
  runHeist,
  waitFor,
} from "../../src/api/index.ts";

export const go = activate(label("Go"));

/** The receipt of a run, whether it passed or not. */
export async function receiptOf(steps, options) {
  return runHeist(steps, options).catch((error) => error.receipt ?? Promise.reject(error));
}

/** The rest of this step holds at once, so only settling can keep it open until "Wrong" comes. */
export async function expectCaught(device) {
  const receipt = await receiptOf(go.expect(appeared(label("Started")), never(appeared(label("Wrong")))), { device });
  expect(receipt.failure?.kind, formatReceipt(receipt)).toBe("expectationUnmet");
  expect(formatReceipt(receipt)).toMatch(/\+ "Wrong"/);
}

/** The last action has left a timer on a clock that the test has stopped, so no absence can be proved yet. */
export async function expectUnproved(device, timer: string) {
  const receipt = await receiptOf(waitFor(missing(label("Wrong")), { timeout: 200 }), { device });
  expect(receipt.failure?.kind, formatReceipt(receipt)).toBe("timedOut");
  expect(receipt.steps[0].pending).toContain(`${timer} on the test's stopped clock`);
}

/** A page whose button says "Done" late, and whose other button does nothing, while `tick` goes on. */
export const ticking = (load: string) => ({
  load,
  html: "<button>Nothing</button>",
  go: `await sleep(150); say("Done")`,
});

export async function expectIgnored(device) {
  const receipt = await runHeist(go.expect(exists(label("Done")), never(appeared(label("Wrong")))), { device });
  expect(formatReceipt(receipt)).toContain('+ "Done"');
  expect(formatReceipt(receipt)).not.toContain("Tick");
  await expectUnchanged(device);
}

/** Every run must fail. One that was too short to act and then see a tick has proved nothing, so a longer one follows. */
export async function expectUnchanged(device, timeout = 125) {
  const idle = await receiptOf(activate(label("Nothing")).expect(elementsChanged(), { timeout }), { device });
  expect(idle.status, formatReceipt(idle)).toBe("failed");
  const { events } = idle.history;
  const begin = events.findIndex(({ type }) => type === "begin");
  const ticked =
    begin >= 0 && events.slice(begin).some(({ put }) => put?.some(({ label }) => label?.startsWith("Tick")));
  if (!ticked) await expectUnchanged(device, timeout * 2);
}
