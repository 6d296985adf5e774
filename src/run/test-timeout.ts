// vitest gives a test 5 s, as we give a step, so its own bare "Test timed out" would hide every
// miss. `button-heist/vitest` does more, but a plain import of `runHeist` has to explain itself too.
import { Device } from "../runtime/device.ts";
import { HeistError } from "./error.ts";
import type { RunHook } from "./options.ts";

interface VitestTask {
  readonly concurrent?: boolean;
  readonly context?: { readonly signal?: AbortSignal; readonly onTestFinished?: (hook: () => Promise<void>) => void };
}

/** Stops a run when its vitest test times out, and adds the receipt to the test's errors. */
export const endWithTest: RunHook = (run, options) => {
  const test = (Reflect.get(globalThis, "__vitest_worker__") as { current?: VitestTask } | undefined)?.current;
  const { signal, onTestFinished } = test?.context ?? {};
  // Among concurrent tests there is no telling which one is running.
  if (!signal || !onTestFinished || test?.concurrent || options instanceof Device) return run(options);

  const controller = new AbortController();
  const { signal: own } = options;
  const forward = (): void => controller.abort(own?.reason);
  const interrupt = (): void => {
    controller.abort(new Error((signal.reason as Partial<Error>)?.message?.split("\n")[0] ?? "The test ended."));
    onTestFinished(async () => {
      const error: unknown = await running.catch((thrown: unknown) => thrown);
      if (error instanceof HeistError) throw error;
    });
  };
  if (own?.aborted) forward();
  own?.addEventListener("abort", forward);
  signal.addEventListener("abort", interrupt);
  const running = run({ ...options, signal: controller.signal }).finally(() => {
    own?.removeEventListener("abort", forward);
    signal.removeEventListener("abort", interrupt);
  });
  return running;
};
