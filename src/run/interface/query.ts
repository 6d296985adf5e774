// Helpers that read a device without running a heist.
import { settleDevice } from "../run.ts";
import { defaultTimeouts } from "../../plan/limits.ts";
import type { Device } from "../../runtime/device.ts";
import type { Ask, Reply } from "../../protocol/messages.ts";
import { Problem } from "../../runtime/problem.ts";
import { messageOf } from "../../protocol/errors.ts";

export function unanswered({ lost }: Device, reason: string): Problem {
  return lost === undefined
    ? new Problem("request.timeout", reason, "Check that the app isn't paused or stuck, and try again.")
    : new Problem("connection.lost", lost, "Connect again.");
}

/** Lets the app settle, so that what is read next is current. */
export function waitUntilSettled(device: Device, signal?: AbortSignal): Promise<void> {
  return settleDevice(device, { signal }).catch((error: unknown) => {
    throw unanswered(device, messageOf(error));
  });
}

/** Gives `work` sole use of the device, and a function that sends a request and waits for its one reply. */
export function queryDevice<Result>(
  device: Device,
  work: (ask: (request: Ask) => Promise<Reply>) => Promise<Result>,
): Promise<Result> {
  const ask = (request: Ask): Promise<Reply> =>
    new Promise((resolve, reject) => {
      let requestId: number | undefined;
      const finish = (reply?: Reply): void => {
        unsubscribe();
        clearTimeout(timer);
        if (reply) resolve(reply);
        else reject(unanswered(device, `The app did not answer in ${defaultTimeouts.step} s.`));
      };
      const timer = setTimeout(finish, device.closed ? 0 : defaultTimeouts.step * 1000);
      const unsubscribe = device.subscribe((report) => {
        if (report.type === "lost") finish();
        else if ("id" in report && report.id === requestId) finish(report);
      });
      device.send(request, {}, (id) => (requestId = id));
    });
  return device.exclusive(() => work(ask).finally(() => device.send({ type: "rest" })));
}
