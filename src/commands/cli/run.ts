import type { Printed } from "../../session/protocol.ts";
import type { Context } from "../descriptor.ts";
import { errorResponse, execute } from "../execute.ts";
import { type CommandLine, formatIn } from "./parse.ts";
import { print } from "./print.ts";

/** Runs a parsed command line, in the caller's process or in the session's. */
export async function runCommandLine(
  { descriptor, args, shared }: Extract<CommandLine, { kind: "command" }>,
  context: Omit<Context, "surface">,
  terminal: boolean,
): Promise<Printed> {
  const progress = shared.quiet ? () => undefined : context.progress;
  progress(descriptor.name);
  return print(
    await execute(descriptor, args, { ...context, surface: "cli", compact: shared.format === "compact", progress }),
    shared.format,
    terminal,
  );
}

export function printError(error: unknown, argv: readonly string[], terminal = process.stdout.isTTY): Printed {
  return print(errorResponse(error), formatIn(argv), terminal);
}
