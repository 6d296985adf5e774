// Where the app runs beside its test, vitest fails the whole run for an uncaught error of the app's. It leaves an error
// alone if there is another listener for it, so one is there for the errors that are allowed.
import { Hooks } from "../../device-agent/core/hooks.ts";
import { isVitestBrowser, isVitestWorker } from "../../device-agent/core/vitest-worker.ts";
import { describeError } from "../../device-agent/core/work/errors.ts";
import type { Device } from "../runtime/device.ts";
import { isAllowed } from "../runtime/errors.ts";
import type { Job } from "../runtime/receipt.ts";

const UNCAUGHT = /^(uncaughtException|unhandledRejection)$/;

const ignore = (): void => {};

/** Keeps vitest from reporting the errors that a run allows, until the result is called. */
export function hideAllowedErrors(device: Device, job: Pick<Job, "allowErrors">): (() => void) | undefined {
  if (!job.allowErrors || !isVitestWorker()) return undefined;
  if (device.hello.platform === "jsdom") return hideInProcess(job);
  return isVitestBrowser() ? hideInBrowser() : undefined;
}

/** Vitest's listener on the window runs before any of ours could look at the error, so this hides every error. */
function hideInBrowser(): () => void {
  const types = ["error", "unhandledrejection"];
  const listener = (): void => {};
  for (const type of types) window.addEventListener(type, listener);
  return () => types.forEach((type) => window.removeEventListener(type, listener));
}

function hideInProcess(job: Pick<Job, "allowErrors">): () => void {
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
