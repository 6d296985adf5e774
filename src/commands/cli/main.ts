// Runs a command line in this process, when there is no live session or the session declined it.
import type { Caller } from "../../settings/environment.ts";
import type { Printed } from "../../session/protocol.ts";
import { Connection } from "../connection.ts";
import { startsSession } from "../descriptor.ts";
import { onInterrupt } from "../interrupt.ts";
import { serveJsonLines } from "../json-lines.ts";
import { Problem } from "../../runtime/problem.ts";
import { forward } from "./forward.ts";
import { parseCommandLine } from "./parse.ts";
import { runCommandLine } from "./run.ts";
import { spawnDaemon } from "./spawn.ts";
import { progressLine } from "./terminal.ts";

export { printError } from "./run.ts";

export async function main(argv: readonly string[], caller: Caller): Promise<Printed> {
  const line = parseCommandLine(argv);
  if (line.kind === "help") return { stdout: line.text, stderr: "", exitCode: 0 };
  if (line.kind === "json_lines") {
    return { stdout: "", stderr: "", exitCode: await serveJsonLines(line.shared, caller) };
  }
  if (startsSession(line.descriptor)) {
    await spawnDaemon(caller);
    const printed = await forward(argv, caller);
    if (printed) return printed;
    throw new Problem("connection.failed", "The session ended as it began.", "Run the command again.");
  }

  const connection = new Connection({ wanted: line.shared });
  const interrupted = new AbortController();
  const progress = progressLine();
  const interrupt = (): Promise<void> => {
    interrupted.abort();
    progress.stop();
    return connection.close();
  };
  if (line.descriptor.cli?.endsAtCtrlC) process.on("SIGINT", () => void interrupt());
  else onInterrupt(interrupt);
  try {
    const context = { caller, connection, signal: interrupted.signal, progress: progress.show };
    return await runCommandLine(line, context, process.stdout.isTTY);
  } finally {
    progress.stop();
    await connection.close();
  }
}
