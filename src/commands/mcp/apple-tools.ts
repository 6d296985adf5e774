// Whether to list the tools that drive Apple devices. Where they can't be used, they only cost a model tokens.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import which from "which";
import { loadConfig } from "../../settings/config.ts";
import { type Caller, variable } from "../../settings/environment.ts";
import type { Connection } from "../connection.ts";

/** Every Mac has an `xcrun`, but only one on which Xcode has run has simulators. */
function hasXcode(): boolean {
  const hasSimulators = process.platform !== "darwin" || existsSync(join(homedir(), "Library/Developer/CoreSimulator"));
  return hasSimulators && which.sync("xcrun", { nothrow: true }) !== null;
}

const isControlKit = (address: string | undefined): boolean => /^controlkit:/i.test(address ?? "");

export function isOnControlKit({ live }: Connection): boolean {
  return isControlKit(live?.destination.url.href);
}

/** True with Xcode, and wherever a flag, the environment or the config file names a ControlKit device. */
export async function canUseAppleTools(connection: Connection, caller: Caller): Promise<boolean> {
  if (isOnControlKit(connection) || hasXcode()) return true;
  // A config file that can't be read is reported by the first command that needs it.
  const config = await loadConfig(caller).catch(() => undefined);
  const targets = Object.values(config?.targets ?? {}).map(({ device }) => device);
  return [connection.wanted.device, variable(caller, "DEVICE"), ...targets].some(isControlKit);
}
