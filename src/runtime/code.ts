// Runs the function of a `step(title, fn)` as that step's action.
import { attachmentOf } from "../plan/attachments.ts";
import { messageOf, withoutColours } from "../protocol/errors.ts";
import type { Device } from "./device.ts";
import type { Clock, Interceptor } from "./run.ts";

export interface CodeOptions {
  readonly clock: Clock;
  readonly measure?: boolean;
  /** Is offered every request that isn't for a `step`. */
  readonly next?: Interceptor;
  /** Calls the function. */
  readonly call: (code: () => unknown) => Promise<void>;
  /** Is given what the function threw, just before the step fails. */
  readonly onThrow: (error: unknown) => void;
}

export function codeInterceptor(device: Device, { clock, measure, next, call, onThrow }: CodeOptions): Interceptor {
  let cancel: (() => void) | undefined;
  return {
    stop() {
      cancel?.();
      next?.stop();
    },
    take(request, channel, intent) {
      cancel?.();
      const code = intent.command && attachmentOf(intent.command)?.code;
      if (request.type !== "act" || !code) return next?.take(request, channel, intent) ?? false;
      const { id, strictness, withinMs } = request;
      const deadline = clock.now() + withinMs;
      let live = true;
      let sent: number | undefined;

      const run = async (): Promise<void> => {
        // An agent in this process is still inside the call that reported `begin`.
        await Promise.resolve();
        try {
          if (live) await call(code);
        } catch (error) {
          if (!live) return;
          onThrow(error);
          return channel.record({ type: "abort", kind: "explicitFailure", reason: withoutColours(messageOf(error)) });
        }
        if (live) channel.record({ id, type: "acted" });
        if (live) channel.send({ type: "settle", strictness, withinMs: Math.max(0, deadline - clock.now()) });
      };

      // After `begin` no reply counts: a link says `acted` and `settled` when the code navigates, though it may do more.
      const unsubscribe = device.subscribe((report) => {
        if (!("id" in report) || report.id !== sent) return;
        unsubscribe();
        channel.record({ ...report, id });
        if (report.type === "begin") void run();
      });
      cancel = () => {
        live = false;
        unsubscribe();
      };
      device.send({ ...request, ...(measure && { measure, realTime: true }) }, intent, (given) => (sent = given));
      return true;
    },
  };
}
