// In jsdom and happy-dom the app's uncaught errors are the test process's too, and vitest fails the whole run for one.
// It leaves an error alone if the process has another listener for it, so one is there for each error that is allowed.
import { Hooks } from "../../device-agent/core/hooks.ts";
import { isVitestWorker } from "../../device-agent/core/vitest-worker.ts";
import { describeError } from "../../device-agent/core/work/errors.ts";
import type { Device } from "../runtime/device.ts";
import { isAllowed } from "../runtime/errors.ts";
import type { Job } from "../runtime/receipt.ts";

const UNCAUGHT = /^(uncaughtException|unhandledRejection)$/;

const ignore = (): void => {};

/** Keeps vitest from reporting the errors that a run allows, until the result is called. */
export function hideAllowedErrors(device: Device, job: Pick<Job, "allowErrors">): (() => void) | undefined {
  if (!job.allowErrors || device.hello.platform !== "jsdom" || !isVitestWorker()) return undefined;
  const hooks = new Hooks();
  const events: NodeJS.EventEmitter = process;
  hooks.method(events, "emit", (proceed, _, [type, error]) => {
    if (!UNCAUGHT.test(String(type)) || !isAllowed({ message: describeError(error) }, job)) return proceed();
    events.on(type, ignore);
    try {
      return proceed();
    } finally {
      events.off(type, ignore);
    }
  });
  return () => hooks.undo();
}
