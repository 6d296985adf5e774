// Started by `buttonheist connect`, never by a person.
import { thisProcess } from "../../settings/environment.ts";
import { startDaemon } from "../cli/daemon.ts";
import type { Started } from "../cli/spawn.ts";
import { explain } from "../execute.ts";

const started: Started = await startDaemon(thisProcess()).then(() => ({}), explain);
// The callback takes the error that comes when the parent has gone.
process.send?.({ code: started.code, reason: started.reason, next: started.next }, () => undefined);
