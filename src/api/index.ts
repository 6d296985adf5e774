import { thisProcess } from "../settings/environment.ts";
import { connect } from "../connect/index.ts";
import { setNamedDevice } from "../run/default-device.ts";
import { receiptStoreFor } from "../run/results.ts";
import { setReceiptStore } from "../run/run.ts";

export { readHeist, writeHeist } from "../plan/package.ts";
export * from "../screenshots/index.ts";
export * from "./browser.ts";
export { connect, type ConnectOptions } from "../connect/index.ts";
export { type JoinedHeistSession, joinHeist, type JoinOptions, withJoinedHeistSession } from "../session/join.ts";
export * from "../doctor/index.ts";
export * from "../receipts/index.ts";
export * from "../record/index.ts";
export * from "../refine/index.ts";
export * from "../connect/listen.ts";

setNamedDevice(() => (process.env["BUTTONHEIST_DEVICE"] ? connect() : undefined));
setReceiptStore(() => (process.env["BUTTONHEIST_RESULTS_DIR"] ? receiptStoreFor(thisProcess()) : undefined));
