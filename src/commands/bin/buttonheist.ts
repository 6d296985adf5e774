#!/usr/bin/env node
import { thisProcess } from "../../settings/environment.ts";
import { forward } from "../cli/forward.ts";
import { write } from "../cli/terminal.ts";

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.stdout.destroy());

const argv = process.argv.slice(2);
const caller = thisProcess();
const rest = (): Promise<typeof import("../cli/main.ts")> => import("../cli/main.ts");

try {
  write((await forward(argv, caller)) ?? (await (await rest()).main(argv, caller)));
} catch (error) {
  write((await rest()).printError(error, argv));
}
