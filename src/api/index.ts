import { connect } from "./connect.ts";
import { setNamedDevice } from "./default-device.ts";

export { readHeist, writeHeist } from "../plan/package.ts";
export * from "./browser.ts";
export { connect, type ConnectOptions } from "./connect.ts";
export { type JoinedHeistSession, joinHeist, type JoinOptions, withJoinedHeistSession } from "./join.ts";
export * from "./listen.ts";

setNamedDevice(() => (process.env["BUTTONHEIST_DEVICE"] ? connect() : undefined));
