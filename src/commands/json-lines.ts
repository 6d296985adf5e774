import { type Caller, idleTimeoutMs, MAX_SECONDS } from "../settings/environment.ts";
import { linesOf } from "../session/lines.ts";
import { catalog } from "./catalog/index.ts";
import type { Format } from "./cli/flags.ts";
import { jsonLine } from "./cli/print.ts";
import { Connection, type AppChoice } from "./connection.ts";
import type { Context } from "./descriptor.ts";
import { errorResponse, execute, exitCodes, invalid, type Response } from "./execute.ts";
import { onInterrupt } from "./interrupt.ts";

export const MAX_LINE_BYTES = 1 << 20;
const EXAMPLE = 'Send one object a line, such as {"command":"get_interface"}.';

interface Options extends AppChoice {
  readonly format?: Format;
  /** Seconds. */
  readonly idleTimeout?: number;
}

/** Answers each line of standard input. Resolves to the exit code of the first that didn't pass. */
export async function serveJsonLines(
  { format = "json", idleTimeout, ...wanted }: Options,
  caller: Caller,
): Promise<number> {
  if (idleTimeout !== undefined && (idleTimeout < 0 || idleTimeout > MAX_SECONDS)) {
    throw invalid("The idle timeout is out of range.", "Give it in seconds, or 0 for none.");
  }
  const stopped = new AbortController();
  const stop = (): void => {
    stopped.abort();
    process.stdin.destroy();
  };
  const idleMs = idleTimeout === undefined ? idleTimeoutMs(caller) : idleTimeout * 1000;
  const connection = new Connection({ wanted, idleMs, onIdle: stop });
  const context: Context = {
    caller,
    connection,
    surface: "json_lines",
    compact: format === "compact",
    signal: stopped.signal,
    progress() {},
  };
  process.stdout.once("close", stop);
  onInterrupt(() => {
    stop();
    return connection.close();
  });

  let exitCode = 0;
  let number = 0;
  try {
    await connection.busy(async () => undefined);
    for await (const bytes of linesOf(process.stdin, MAX_LINE_BYTES)) {
      if (stopped.signal.aborted) break;
      const answered = await answer(bytes, ++number, context);
      if (!answered) continue;
      const { id, response } = answered;
      exitCode ||= exitCodes[response.model.status];
      process.stdout.write(format === "json" ? jsonLine({ id, ...response.model }) : `${response.text(format)}\n`);
    }
  } catch (error) {
    if (!stopped.signal.aborted) throw error;
  } finally {
    await connection.close();
  }
  return exitCode;
}

async function answer(
  bytes: Buffer | undefined,
  number: number,
  context: Context,
): Promise<{ id?: unknown; response: Response } | undefined> {
  const refuse = (fault: string, next = EXAMPLE): Response => errorResponse(invalid(`Line ${number} ${fault}.`, next));
  if (!bytes) return { response: refuse(`is over the limit of ${MAX_LINE_BYTES} bytes`) };
  let request: unknown;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim();
    if (text === "") return undefined;
    request = JSON.parse(text);
  } catch (error) {
    // The line is not quoted back: it may hold a password.
    return { response: refuse(error instanceof SyntaxError ? "is not valid JSON" : "is not UTF-8 text") };
  }
  if (typeof request !== "object" || request === null || Array.isArray(request)) {
    return { response: refuse("is not a JSON object") };
  }

  const { id, command, ...args } = request as Record<string, unknown>;
  if (typeof id === "object" && id !== null) return { response: refuse("has an id that is no string or number") };
  if (typeof command !== "string") return { id, response: refuse('has no "command"') };
  const offered = catalog.filter(({ exposure }) => exposure !== "mcp");
  const descriptor = offered.find(({ name }) => name === command);
  if (descriptor) return { id, response: await execute(descriptor, args, context) };
  const names = offered.map(({ name }) => name).join(", ");
  return { id, response: refuse(`has the unknown command ${JSON.stringify(command)}`, `Use one of: ${names}.`) };
}
