#!/usr/bin/env node
import { thisProcess } from "../../settings/environment.ts";
import { forward } from "../cli/forward.ts";
import { write } from "../cli/terminal.ts";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  process.stdout.destroy();
  // A reader such as `head` may close the pipe early, having read all that it wants.
  if (error.code === "EPIPE") return;
  process.stderr.write(`error system.failed: The output couldn't be written: ${error.message}\n`);
  // The command may set its own exit code later.
  process.once("exit", () => (process.exitCode = 1));
});

const argv = process.argv.slice(2);
const caller = thisProcess();
const rest = (): Promise<typeof import("../cli/main.ts")> => import("../cli/main.ts");

try {
  write((await forward(argv, caller)) ?? (await (await rest()).main(argv, caller)));
} catch (error) {
  write((await rest()).printError(error, argv));
}
