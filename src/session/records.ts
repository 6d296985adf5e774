// Each live session leaves one small file, readable by its owner alone, that says how to reach it.
import { createHash } from "node:crypto";
import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Caller, projectDir, storageDir } from "../settings/environment.ts";
import { codeOf } from "../runtime/problem.ts";

export interface SessionRecord {
  readonly id: string;
  /** `cli` is what `buttonheist connect` opened, `joined` a halted test, `vite` a page of a dev server. */
  readonly kind: "cli" | "joined" | "vite";
  readonly name: string;
  readonly platform: string;
  /** Set when the app runs on another machine: its IP address. */
  readonly remote?: string;
  readonly project: string;
  readonly port: number;
  readonly token: string;
  readonly pid: number;
}

const folderOf = (caller: Caller): string => join(storageDir(caller), "sessions");

export const addressOf = (record: SessionRecord): string => `buttonheist://127.0.0.1:${record.port}`;

/** A project has one command-line session, found by this id. */
export function cliSessionId(caller: Caller): string {
  return `cli-${createHash("sha256").update(projectDir(caller)).digest("hex").slice(0, 8)}`;
}

/** A record whose process has died is removed on sight. */
export function readRecord(caller: Caller, id: string): SessionRecord | undefined {
  const record = parse(join(folderOf(caller), `${id}.json`));
  if (record && isAlive(record.pid)) return record;
  if (record) removeRecord(caller, record);
  return undefined;
}

export function listRecords(caller: Caller): SessionRecord[] {
  try {
    const names = readdirSync(folderOf(caller)).filter((name) => name.endsWith(".json"));
    return names.sort().flatMap((name) => readRecord(caller, name.slice(0, -".json".length)) ?? []);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

/**
 * Writes a session's record, or returns false if a live session has its id. The file is written under another name
 * and then hard-linked, so it appears complete, and only one of two racing writers succeeds.
 */
export function addRecord(caller: Caller, record: SessionRecord): boolean {
  const file = join(folderOf(caller), `${record.id}.json`);
  const draft = `${file}.${process.pid}`;
  mkdirSync(folderOf(caller), { recursive: true, mode: 0o700 });
  writeFileSync(draft, JSON.stringify(record), { mode: 0o600 });
  try {
    if (parse(file) === null) rmSync(file);
    if (readRecord(caller, record.id)) return false;
    linkSync(draft, file);
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft);
  }
}

/** Leaves alone a newer session that has taken the same id. */
export function removeRecord(caller: Caller, record: SessionRecord): void {
  const file = join(folderOf(caller), `${record.id}.json`);
  if (parse(file)?.token === record.token) rmSync(file, { force: true });
}

/**
 * Reads a record: `undefined` if there is no file, and `null` if it is damaged. It is checked by hand, because
 * every command reads one and loading zod would slow them all.
 */
function parse(file: string): SessionRecord | null | undefined {
  try {
    const record = JSON.parse(readFileSync(file, "utf8")) as SessionRecord | null;
    return record && record.pid > 0 && record.port > 0 && typeof record.token === "string" ? record : null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
