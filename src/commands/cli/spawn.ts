import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import type { Caller } from "../../settings/environment.ts";
import { Problem } from "../../runtime/problem.ts";

/** The one message that the session's process sends: empty if it is ready, or else why it couldn't start. */
export type Started = Partial<Pick<Problem, "code" | "reason" | "next">>;

/** Starts the project's session in a process that outlives this one, and waits until it can be reached. */
export function spawnDaemon(caller: Caller): Promise<void> {
  const bin = realpathSync(process.argv[1] ?? "");
  const child = spawn(process.execPath, [...process.execArgv, join(dirname(bin), `session${extname(bin)}`)], {
    cwd: caller.cwd,
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  return new Promise((resolve, reject) => {
    child.once("error", reject);
    child.once("close", (code) => {
      reject(new Problem("connection.failed", `The session's process ended with ${code}.`, "Reinstall button-heist."));
    });
    child.once("message", ({ code, reason = "", next = "" }: Started) => {
      child.disconnect();
      child.unref();
      // Two `connect` commands raced, and the other's session will do.
      if (code === undefined || code === "session.exists") resolve();
      else reject(new Problem(code, reason, next));
    });
  });
}
