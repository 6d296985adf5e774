// The one adapter for the private parts of the `promise` library. Hermes has that library built in as its
// Promise, and React Native installs it on other engines. test/native/errors.test.tsx fails if they move.
import type { Hooks } from "../../core/hooks.ts";

type PromiseHook = (promise: object, reason?: unknown) => void;

export interface RejectionListener {
  /** A promise was rejected. `proceed` passes that on to the rejection tracker that was there first. */
  rejected(promise: object, reason: unknown, proceed: () => void): void;
  /** A handler was attached to a promise, or one that was attached earlier is about to be called. */
  handled(promise: object): void;
}

/** The library's build renames its two tracking hooks, to `_B` and `_C` for example. They differ in their number of parameters. */
function hookNames(): { onHandle: string; onReject: string } | undefined {
  const statics = Promise as unknown as Record<string, PromiseHook | null>;
  const names = Object.keys(statics).filter((name) => name.startsWith("_"));
  const [onHandle, onReject] = [1, 2].map((length) => names.find((name) => statics[name]?.length === length));
  return onHandle && onReject ? { onHandle, onReject } : undefined;
}

/** Whether Promise is that library's, with rejection tracking on, as it is in a development build. */
export const isPromiseLibrary = (): boolean => hookNames() !== undefined;

export function watchRejections(hooks: Hooks, listener: RejectionListener): void {
  const names = hookNames();
  if (!names) return;
  const statics = Promise as unknown as Record<string, PromiseHook>;
  hooks.after(statics, names.onHandle, (_, [promise]) => listener.handled(promise));
  hooks.method(statics, names.onReject, (proceed, _, [promise, reason]) => listener.rejected(promise, reason, proceed));
}
