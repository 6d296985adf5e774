import type { ExpectMatcherState } from "@playwright/test";
import type { Page } from "playwright-core";
import { type AttachOptions, attach as attachPage } from "../../devices/page/attach.ts";
import { checkPeer } from "../../peers/index.ts";
import "../../run/interface/read.ts";
import { addProjectOptions, type ProjectOptions } from "../../run/project-options.ts";
import { runHeist } from "../../run/run.ts";
import type { Device } from "../../runtime/device.ts";
import { createMatchers, type RunnerAdapter } from "../matchers.ts";
import { createScreenMatchers } from "../screen-matchers.ts";
import { collectRuns, type TestAttempt } from "../test-attempt.ts";
import { failOnLeaks, maskMatcherArguments } from "./mask-arguments.ts";
import { withPlaywright } from "./load.ts";
import { currentAttempt, attemptOf, stopAttempt } from "./attempts.ts";
import { screenRulesOf, storeOf } from "./snapshots.ts";

export type { AttachOptions } from "../../devices/page/attach.ts";
export { findBrowser } from "../../devices/browser.ts";
export type { HeistMatchers } from "../matchers.ts";

export interface HeistOptions {
  /** Requests whose URL contains one of these, such as long polls, never hold up a step. */
  backgroundRequests: readonly string[];
  /** Uncaught errors that fail no step: parts of their messages, patterns, or `true` for all. */
  allowErrors: NonNullable<ProjectOptions["allowErrors"]>;
  /** Waits out the app's timers and animations, instead of skipping the time in which it is idle. */
  realTime: boolean;
}

export interface HeistFixtures {
  /** The device for `page`. */
  device: Device;
  /** `runHeist`, on `device`. */
  runHeist: typeof runHeist;
}

/** The device for a Playwright page, before or after `goto`. It is the same until closed. */
export async function attach(page: Page, options?: AttachOptions): Promise<Device> {
  checkPeer("playwright-core");
  return attachPage(page, options);
}

collectRuns(currentAttempt);

const projectOptions = new WeakMap<TestAttempt, ProjectOptions>();
addProjectOptions(() => {
  const attempt = currentAttempt();
  return attempt && projectOptions.get(attempt);
});

export const test = withPlaywright((runner) =>
  runner.test.extend<HeistOptions & HeistFixtures & { _buttonHeist: void }>({
    backgroundRequests: [[], { option: true }],
    allowErrors: [false, { option: true }],
    realTime: [false, { option: true }],

    _buttonHeist: [
      async ({ allowErrors, realTime }, use, info) => {
        projectOptions.set(attemptOf(info), { allowErrors, realTime });
        attemptOf(info).hasTeardown = true;
        maskMatcherArguments(info, attemptOf(info));
        await use();
        const error = await stopAttempt(info);
        if (error) throw error;
      },
      { auto: true, box: true },
    ],

    // Attached here, so that the agent is in place before a `beforeEach` or another fixture navigates.
    page: [
      async ({ page, backgroundRequests }, use, info) => {
        attemptOf(info).device = await attachPage(page, { backgroundRequests });
        await use(page);
        await stopAttempt(info);
      },
      { scope: "test", box: true },
    ],

    device: [
      async ({ page, backgroundRequests }, use) => use(await attachPage(page, { backgroundRequests })),
      { box: true },
    ],

    runHeist: [
      async ({ device }, use, info) => {
        attemptOf(info).device = device;
        await use(runHeist);
        await stopAttempt(info);
      },
      { box: true },
    ],
  }),
);

export const expect = withPlaywright((playwright) => {
  const runner: RunnerAdapter<ExpectMatcherState> = {
    attempt: currentAttempt,
    store: () => storeOf(playwright.test.info()),
  };
  return playwright.expect.extend({
    ...failOnLeaks(createMatchers(runner)),
    ...createScreenMatchers(runner, () => screenRulesOf(playwright.test.info())),
  });
});
