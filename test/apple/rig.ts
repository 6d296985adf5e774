import { expect, onTestFinished as onCurrentTestFinished } from "vitest";
import { connect, formatReceipt, parseHeist } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";
import { TOKEN } from "./stand-in/insidejob.ts";

/** Starts a stand-in, which must end the test with nothing to complain of. */
export async function started(start, app, options?, onTestFinished = onCurrentTestFinished) {
  const server = await start(app, options);
  onTestFinished(() => {
    server.stop();
    expect(server.faults).toEqual([]);
  });
  return server;
}

/** A concurrent test has to pass its own `onTestFinished`, since vitest can't tell which test is running. */
export async function rig(start, app, options?, onTestFinished = onCurrentTestFinished) {
  const server = await started(start, app, options, onTestFinished);
  const device = await connect(`${server.address}?quiet=${options?.quiet ?? 0}`, { token: TOKEN });
  onTestFinished(() => device.close());
  /** Runs source, and checks that it passes or fails with the kind given. */
  const run = async (source, want = "passed") => {
    const receipt = await tryHeist(parseHeist(source), { device });
    expect(receipt.failure?.kind ?? "passed", formatReceipt(receipt)).toBe(want);
    return receipt;
  };
  return { app, server, device, run };
}

export const patchesOf = (receipt, step = receipt.steps.at(-1)) =>
  receipt.history.events.slice(step.events.begin, step.events.end).filter(({ type }) => type === "patch");
