import { AsyncResource } from "node:async_hooks";
import type { Page } from "playwright-core";

export type Unlisted = <Result>(call: () => Result) => Result;

interface Internals {
  _wrapApiCall?(inside: () => Promise<Unlisted>, options: { internal: true }): Promise<Unlisted>;
}

/**
 * Returns a function that makes Playwright calls count as internal ones. Playwright then captures no
 * stack for them, which would take a quarter of a step, and lists none in its report. This is the
 * only use of its private `_wrapApiCall`; without that, calls work as usual and are listed.
 */
export async function unlisted(page: Page): Promise<Unlisted> {
  const capture = async (): Promise<Unlisted> => {
    const inside = new AsyncResource("button-heist");
    return (call) => inside.runInAsyncScope(call);
  };
  return (page as Internals)._wrapApiCall?.(capture, { internal: true }) ?? capture();
}
