import type { TestInfo } from "@playwright/test";
import { formatReceipt } from "../../reporters/text.ts";
import { Session } from "../session.ts";
import { ATTACHMENT, pack } from "../transfer.ts";
import { needRunner } from "./runner.ts";
import { playwrightSteps } from "./steps.ts";

const TIMEOUT_POLL_MS = 50;

const sessions = new WeakMap<TestInfo, Session>();
const reported = new WeakMap<Session, number>();

/** `info.attach` would also map a stack, make a folder and report a step of its own, for every run. */
function attachTo(info: TestInfo, name: string, contentType: string, body: string | Uint8Array): void {
  info.attachments.push({ name, contentType, body: Buffer.from(body) });
}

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

    record(receipt, screenshot) {
      attachTo(info, "receipt", "text/plain", formatReceipt(receipt));
      if (screenshot) attachTo(info, "screenshot", "image/png", screenshot);
      if (receipt.failure) attachTo(info, "receipt.json", "application/json", JSON.stringify(receipt));
    },
  });
  // Until our fixture says otherwise, this may be a test that has none and only uses `attach`.
  session.willStop = false;
  return session;
}

export function sessionOf(info: TestInfo): Session {
  const session = sessions.get(info) ?? startSession(info);
  sessions.set(info, session);
  return session;
}

export function currentSession(): Session | undefined {
  try {
    return sessionOf(needRunner().test.info());
  } catch {
    // Global setup and the top of a file are outside any test.
    return undefined;
  }
}

/**
 * Ends the test's runs, hands them to the reporter, and gives the error earned for one left behind.
 * Each of our fixtures calls it, since a hung page can use up the time before the last is torn down.
 */
export async function stopSession(info: TestInfo): Promise<Error | undefined> {
  const session = sessionOf(info);
  if (info.status === "timedOut") session.interrupt(`Test timeout of ${info.timeout}ms exceeded.`);
  const error = await session.stop(info.status !== "passed");
  if (session.size > (reported.get(session) ?? 0)) {
    reported.set(session, session.size);
    attachTo(info, ATTACHMENT, "application/json", pack(session.attempt));
  }
  return error;
}
