// The options of `runHeist` that every command which runs steps takes.
import * as z from "zod";
import type { ProjectOptions } from "../../run/project-options.ts";
import type { Flag, Flags } from "../descriptor.ts";

export const runParameters = {
  allowErrors: z
    .union([z.boolean(), z.array(z.string().min(1))], { error: "Expected true, or a list of texts" })
    .describe("App errors that don't fail a step: parts of their messages, or true for all.")
    .optional(),
  realTime: z.boolean().describe("Wait out the app's timers instead of skipping them.").optional(),
};

export const runOptionsOf = ({ allowErrors, realTime }: ProjectOptions): ProjectOptions => ({ allowErrors, realTime });

/** One flag with an optional value would take the command's bare argument for that value, so there are two. */
export const allowErrorsFlags: readonly Flag[] = [
  { usage: "--allow-errors", description: "Let no error of the app fail a step." },
  {
    usage: "--allow-error <text>",
    description: "Or only those whose message has this text. Repeat it for several.",
    repeats: true,
  },
];

/** Turns `--allow-error` into the parameter `allowErrors`. */
export function gatherAllowedErrors({ allowError, ...flags }: Flags): Record<string, unknown> {
  return allowError === undefined ? flags : { allowErrors: [allowError].flat(), ...flags };
}
