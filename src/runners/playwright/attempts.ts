import type { TestInfo } from "@playwright/test";
import { formatRun } from "../../reporters/text.ts";
import { TestAttempt } from "../test-attempt.ts";
import { ATTACHMENT, pack } from "../transfer.ts";
import { maskErrorContext } from "./error-context.ts";
import { requirePlaywright } from "./load.ts";
import { playwrightSteps } from "./steps.ts";

const TIMEOUT_POLL_MS = 50;

const attempts = new WeakMap<TestInfo, TestAttempt>();
/** How many things each attempt had to report when it was last attached for the reporter. */
const reported = new WeakMap<TestAttempt, number>();

/** Adds an attachment directly, because `info.attach` would add a step to Playwright's report for every run. */
function attachTo(info: TestInfo, name: string, contentType: string, body: string | Uint8Array): void {
  info.attachments.push({ name, contentType, body: Buffer.from(body) });
}

function startAttempt(info: TestInfo): TestAttempt {
  const attempt: TestAttempt = new TestAttempt({
    async around(run, options) {
      const { onStep, close } = playwrightSteps(options.onStep);
      // Playwright has no signal for a timeout. Without this poll, `afterEach` hooks would start while the heist still acts.
      const before = info.status;
      const poll = setInterval(() => {
        if (info.status === before) return;
        if (info.status === "timedOut") attempt.interrupt(`Test timeout of ${info.timeout}ms exceeded.`);
        if (info.status === "interrupted") attempt.interrupt("The test was interrupted.");
      }, TIMEOUT_POLL_MS);
      try {
        return await run({ ...options, onStep });
      } finally {
        clearInterval(poll);
        await close();
      }
    },

    record(receipt, screenshot) {
      attachTo(info, "receipt", "text/plain", formatRun(receipt));
      if (screenshot) attachTo(info, "screenshot", "image/png", screenshot);
      if (receipt.failure) attachTo(info, "receipt.json", "application/json", JSON.stringify(receipt));
    },
  });
  // A test that only uses `attach` has no fixture of ours to stop the attempt. Our fixture sets this to true.
  attempt.hasTeardown = false;
  maskErrorContext(info, (text) => attempt.redactForeign(text));
  return attempt;
}

export function attemptOf(info: TestInfo): TestAttempt {
  const attempt = attempts.get(info) ?? startAttempt(info);
  attempts.set(info, attempt);
  return attempt;
}

export function currentAttempt(): TestAttempt | undefined {
  try {
    return attemptOf(requirePlaywright().test.info());
  } catch {
    // Global setup and the top of a file are outside any test.
    return undefined;
  }
}

/**
 * Ends the test's runs, hands them to the reporter, and gives the error for a run that wasn't awaited.
 * Each of our fixtures calls it, since a hung page can use up the time before the last is torn down.
 */
export async function stopAttempt(info: TestInfo): Promise<Error | undefined> {
  const attempt = attemptOf(info);
  if (info.status === "timedOut") attempt.interrupt(`Test timeout of ${info.timeout}ms exceeded.`);
  const error = await attempt.stop(info.status !== "passed");
  const size = attempt.size + info.errors.length;
  if (size > (reported.get(attempt) ?? 0)) {
    reported.set(attempt, size);
    attachTo(info, ATTACHMENT, "application/json", pack(attempt.toReport(info.errors)));
  }
  return error;
}
