// The background process of a command-line session. `buttonheist connect` starts it.
import { thisProcess } from "../../settings/environment.ts";
import { startDaemon } from "../cli/daemon.ts";
import type { Started } from "../cli/spawn.ts";
import { explain } from "../execute.ts";

const started: Started = await startDaemon(thisProcess()).then(() => ({}), explain);
// The empty callback keeps `send` from throwing when the parent process has already ended.
process.send?.({ code: started.code, reason: started.reason, next: started.next }, () => undefined);
