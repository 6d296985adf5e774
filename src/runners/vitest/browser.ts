import { setInputDriver } from "../../devices/attach-window.ts";
import { findInputDriver } from "./real-input.ts";
import { install } from "./setup.ts";

setInputDriver(findInputDriver);
install(async (file, { snapshotState }) => (await snapshotState.environment.readSnapshotFile(file)) ?? undefined);

export { expect } from "vitest";
export { test, test as it } from "./setup.ts";
