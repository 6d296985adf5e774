import { existsSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Problem } from "../runtime/problem.ts";

/**
 * The folder and variables of the process in which a command was typed. A session runs commands for other
 * processes, so it can't use its own.
 */
export interface Caller {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** The longest delay that a timer takes. */
export const MAX_SECONDS = 2_147_483;

export function thisProcess(): Caller {
  const ours = Object.entries(process.env).filter(([name]) => name.startsWith("BUTTONHEIST_"));
  return { cwd: process.cwd(), env: Object.fromEntries(ours) };
}

/** A `BUTTONHEIST_` variable. An empty one counts as unset. */
export function variable(caller: Caller, name: string): string | undefined {
  return caller.env[`BUTTONHEIST_${name}`] || undefined;
}

function seconds(caller: Caller, name: string, least: number): number | undefined {
  const text = variable(caller, name)?.trim();
  if (!text) return undefined;
  const value = Number(text);
  if (value >= least && value <= MAX_SECONDS) return value;
  throw new Problem(
    "config.invalid",
    `BUTTONHEIST_${name} is ${JSON.stringify(text)}.`,
    `Give a number of seconds from ${least} to ${MAX_SECONDS}.`,
  );
}

export function connectionTimeoutMs(caller: Caller): number {
  return (seconds(caller, "CONNECTION_TIMEOUT", 0.001) ?? 30) * 1000;
}

/** Zero means never. The default is long because ending a session loses the state of its page. */
export function idleTimeoutMs(caller: Caller): number {
  return (seconds(caller, "SESSION_TIMEOUT", 0) ?? 30 * 60) * 1000;
}

/**
 * Identifies the client that holds a session. It only keeps clients from interfering with each other; the token is
 * what controls access.
 */
export function driverId(caller: Caller): string {
  return variable(caller, "DRIVER_ID") ?? hostname();
}

export function storageDir(caller: Caller): string {
  const given = variable(caller, "STORAGE_DIR");
  return given ? resolve(caller.cwd, given) : join(homedir(), ".local", "state", "buttonheist");
}

/** The nearest folder that marks a project, so that a session is found from any folder inside it. */
export function projectDir(caller: Caller): string {
  const marks = [".buttonheist.json", "package.json", ".git"];
  for (let folder = caller.cwd; ; folder = dirname(folder)) {
    if (marks.some((mark) => existsSync(join(folder, mark)))) return folder;
    if (dirname(folder) === folder) return caller.cwd;
  }
}
