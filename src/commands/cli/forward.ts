// Sends a command line to the project's live session. Every command starts here, so to start quickly
// this file must load no package.
import { type Caller, connectionTimeoutMs, driverId } from "../../settings/environment.ts";
import { readCommandAnswer } from "../../session/answer.ts";
import { dial } from "../../session/channel.ts";
import { type FromDriver, type FromSession, type Printed, SESSION_PROTOCOL } from "../../session/protocol.ts";
import { cliSessionId, readRecord, removeRecord } from "../../session/records.ts";
import { Problem, codeOf } from "../../runtime/problem.ts";
import { progressLine } from "./terminal.ts";

/** Has the project's session run a command line. Gives nothing if there is none, or if it declines. */
export async function forward(argv: readonly string[], caller: Caller): Promise<Printed | undefined> {
  const record = readRecord(caller, cliSessionId(caller));
  if (!record) return undefined;
  const channel = await dial<FromSession, FromDriver>(
    { host: "127.0.0.1", ...record },
    connectionTimeoutMs(caller),
    readCommandAnswer,
  ).catch((error: unknown) => {
    if (error instanceof Problem && error.code === "setup.timeout") {
      throw new Problem(error.code, "The session doesn't answer.", `End it with \`kill -9 ${record.pid}\`.`);
    }
    // A live session on a busy machine may reset a connection, so its record is kept.
    if (error instanceof Error && codeOf(error.cause) === "ECONNRESET") throw error;
    // Nothing listens: the session has ended, and another process has been given its pid.
    removeRecord(caller, record);
  });
  if (!channel) return undefined;

  const greeting = { protocol: SESSION_PROTOCOL, driver: driverId(caller), pid: process.pid };
  channel.send({ type: "argv", ...greeting, argv, caller, terminal: process.stdout.isTTY });
  const progress = progressLine();
  try {
    for await (const message of channel.incoming) {
      if (message.type === "progress") progress.show(message.text);
      else if (message.type === "printed") return message;
      else if (message.type === "refused") throw new Problem(message.code, message.reason, message.next);
      else return undefined;
    }
  } finally {
    progress.stop();
    channel.end();
  }
  if (channel.fault) throw channel.fault;
  // Running it again here could repeat an action.
  throw new Problem(
    "transport.server_closed",
    "The session ended during the command, which may or may not have run.",
    "Start another with `buttonheist connect`.",
  );
}
