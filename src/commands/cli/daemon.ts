// The process behind `buttonheist connect`. It holds the app between commands, runs their command
// lines, and lives only as long as it has an app and is used.
import { type Caller, driverId, idleTimeoutMs, storageDir, variable } from "../../settings/environment.ts";
import type { Printed, RunArgv } from "../../session/protocol.ts";
import { addressOf, cliSessionId, readRecord, type SessionRecord } from "../../session/records.ts";
import { type DriverChannel, locked, serveSession } from "../../session/server.ts";
import { Connection } from "../connection.ts";
import { startsSession } from "../descriptor.ts";
import type { Descriptor } from "../descriptor.ts";
import { onInterrupt } from "../interrupt.ts";
import { type CommandLine, parseCommandLine } from "./parse.ts";
import { printError, runCommandLine } from "./run.ts";

/** How long the `connect` that started this process has to arrive. */
const FIRST_COMMAND_MS = 30_000;
const RECORD_CHECK_MS = 2000;

/** A step's own paths, such as those of an upload, are relative to where the command was typed. */
function inCallersFolder(descriptor: Descriptor): Descriptor {
  return {
    ...descriptor,
    run(args, context) {
      if (descriptor.needs === "device") process.chdir(context.caller.cwd);
      return descriptor.run(args, context);
    },
  };
}

export async function startDaemon(started: Caller): Promise<void> {
  // Commands change the working directory, and the session's file must still be found.
  const caller = { cwd: started.cwd, env: { ...started.env, BUTTONHEIST_STORAGE_DIR: storageDir(started) } };
  const owner = driverId(caller);
  let running = 0;
  /** The value of BUTTONHEIST_DEVICE at the last `connect`. Commands that have the same value use this session's app. */
  let overridden: string | undefined;

  const stop = async (): Promise<void> => {
    await session.close();
    await connection.close();
  };
  const stopIfUnused = (): void => {
    if (running === 0 && !connection.live) void stop();
  };
  const connection = new Connection({ idleMs: idleTimeoutMs(caller), onIdle: () => void stop(), onLost: stopIfUnused });

  async function answer(request: RunArgv, channel: DriverChannel): Promise<Printed | undefined> {
    const line = parseCommandLine(request.argv);
    if (line.kind !== "command" || !isOurs(line, request.caller, session.record)) return undefined;
    if (request.driver !== owner) throw locked(owner, process.pid);
    if (startsSession(line.descriptor)) overridden = variable(request.caller, "DEVICE");

    const gone = new AbortController();
    void channel.incoming.next().then(() => gone.abort());
    const progress = (text: string): void => channel.send({ type: "progress", text });
    const context = { caller: request.caller, connection, signal: gone.signal, progress };
    return runCommandLine({ ...line, descriptor: inCallersFolder(line.descriptor) }, context, request.terminal);
  }

  function isOurs(line: Extract<CommandLine, { kind: "command" }>, from: Caller, record: SessionRecord): boolean {
    const { descriptor, args, shared } = line;
    if (startsSession(descriptor)) return true;
    if (descriptor.needs === "nothing" || descriptor.cli?.ownProcess?.(args) || shared.url !== undefined) return false;
    const fallback = variable(from, "DEVICE");
    const asked = shared.device ?? (fallback === overridden ? undefined : fallback);
    if (asked === undefined) return true;
    const destination = connection.live?.destination;
    if (asked === record.id || asked === addressOf(record)) return [undefined, record.token].includes(shared.token);
    const isOurApp = asked === connection.wanted.device || asked === destination?.url.href;
    return isOurApp && [undefined, destination?.token].includes(shared.token);
  }

  const session = await serveSession({
    caller,
    owner,
    id: cliSessionId(caller),
    kind: "cli",
    name: "buttonheist connect",
    platform: "session",
    withDevice: (use) => connection.busy(async () => use(await connection.device(caller))),
    onEnd: () => void stop(),
    async runArgv(request, channel) {
      running++;
      const printed = await answer(request, channel).catch((error: unknown) =>
        printError(error, request.argv, request.terminal),
      );
      running--;
      channel.send(printed ? { type: "printed", ...printed } : { type: "declined" });
      // This stops in the same tick as the answer, so that the command after a `disconnect` finds no session.
      if (printed) stopIfUnused();
    },
  });
  onInterrupt(stop);
  setTimeout(stopIfUnused, FIRST_COMMAND_MS).unref();
  // Once its file is deleted, nothing can reach this process to end it.
  setInterval(() => {
    if (readRecord(caller, session.record.id)?.pid !== process.pid) void stop();
  }, RECORD_CHECK_MS).unref();
}
