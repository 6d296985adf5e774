import { test, type TestInfo } from "@playwright/test";
import { formatReceipt } from "../../reporters/text.ts";
import { Session } from "../session.ts";
import { playwrightSteps } from "./steps.ts";

const TIMEOUT_POLL_MS = 50;

const sessions = new WeakMap<TestInfo, Session>();

function startSession(info: TestInfo): Session {
  const session: Session = new Session({
    async around(run, options) {
      const { onStep, close } = playwrightSteps(options.onStep);
      // Playwright has no signal for a timeout, and would start the hooks with the heist still acting.
      const before = info.status;
      const poll = setInterval(() => {
        if (info.status === before) return;
        if (info.status === "timedOut") session.interrupt(`Test timeout of ${info.timeout}ms exceeded.`);
        if (info.status === "interrupted") session.interrupt("The test was interrupted.");
      }, TIMEOUT_POLL_MS);
      try {
        return await run({ ...options, onStep });
      } finally {
        clearInterval(poll);
        await close();
      }
    },

    async record(receipt, screenshot) {
      await info.attach("receipt", { body: formatReceipt(receipt), contentType: "text/plain" });
      if (screenshot) await info.attach("screenshot", { body: Buffer.from(screenshot), contentType: "image/png" });
      if (receipt.failure)
        await info.attach("receipt.json", { body: JSON.stringify(receipt), contentType: "application/json" });
    },
  });
  return session;
}

export function sessionOf(info: TestInfo): Session {
  const session = sessions.get(info) ?? startSession(info);
  sessions.set(info, session);
  return session;
}

export function currentSession(): Session | undefined {
  try {
    return sessionOf(test.info());
  } catch {
    // Global setup and the top of a file are outside any test.
    return undefined;
  }
}

/** Ends the test's runs, and gives the error that it has earned for one it left behind. */
export function stopSession(info: TestInfo): Promise<Error | undefined> {
  const session = sessionOf(info);
  if (info.status === "timedOut") session.interrupt(`Test timeout of ${info.timeout}ms exceeded.`);
  return session.stop(info.status !== "passed");
}
