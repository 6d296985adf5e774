import { expect } from "vitest";
import { formatReceipt, parseHeist } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";

export const started = `activate(label("Go")).expect(appeared(label("Started")))`;

export const expecting = (text: string, options = "{}") =>
  `activate(label("Go")).expect(appeared(label("${text}")), ${options})`;

/** Runs source text, and checks its verdict. */
export async function verdictOf(device, source: string, want = "passed", options = {}) {
  const receipt = await tryHeist(parseHeist(source), { device, ...options });
  expect(receipt.failure?.kind ?? receipt.status, `\n${formatReceipt(receipt)}\n`).toBe(want);
  return receipt;
}

export const skippedIn = (receipt) => receipt.steps.reduce((sum, step) => sum + (step.settling?.skippedMs ?? 0), 0);

/** Ways to let 50 s of the app's time pass before it says "Done", wherever there is a DOM. */
export const longWaits: Record<string, string> = {
  "one timer": `setTimeout(() => say("Done"), 50_000)`,
  "timers in a row": `for (let i = 0; i < 50; i++) await sleep(1000); say("Done")`,
  "a countdown": `let left = 50; const id = setInterval(() => --left || (clearInterval(id), say("Done")), 1000)`,
  "a signal's timeout": `AbortSignal.timeout(50_000).onabort = ({ target }) => target.reason.name === "TimeoutError" && say("Done")`,
  "a debounce that reads the clock": `const end = Date.now() + 50_000;
    (function check() { Date.now() < end ? setTimeout(check, Math.min(20_000, end - Date.now())) : say("Done") })()`,
};
