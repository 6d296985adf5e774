import { AsyncResource } from "node:async_hooks";
import type { Page } from "playwright-core";

export type Unlisted = <Result>(call: () => Result) => Result;

interface Internals {
  _wrapApiCall?(inside: () => Promise<Unlisted>, options: { internal: true }): Promise<Unlisted>;
}

/**
 * Makes calls that Playwright takes for part of one of its own. It then maps no stack for each,
 * which is a quarter of a step, and lists none in its report and trace. It has no public way to ask.
 */
export async function unlisted(page: Page): Promise<Unlisted> {
  const capture = async (): Promise<Unlisted> => {
    const inside = new AsyncResource("button-heist");
    return (call) => inside.runInAsyncScope(call);
  };
  return (page as Internals)._wrapApiCall?.(capture, { internal: true }) ?? capture();
}
