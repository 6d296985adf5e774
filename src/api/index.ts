import { thisProcess } from "./settings/environment.ts";
import { connect } from "./connect.ts";
import { setNamedDevice } from "./run/default-device.ts";
import { keeperFor } from "./run/results.ts";
import { setKeeper } from "./run.ts";

export { readHeist, writeHeist } from "../plan/package.ts";
export * from "./screen.ts";
export * from "./browser.ts";
export { connect, type ConnectOptions } from "./connect.ts";
export { type JoinedHeistSession, joinHeist, type JoinOptions, withJoinedHeistSession } from "./join.ts";
export * from "./evidence.ts";
export * from "./listen.ts";

setNamedDevice(() => (process.env["BUTTONHEIST_DEVICE"] ? connect() : undefined));
setKeeper(() => (process.env["BUTTONHEIST_RESULTS_DIR"] ? keeperFor(thisProcess()) : undefined));
