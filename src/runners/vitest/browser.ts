import { install } from "./setup.ts";

install(async (file, { snapshotState }) => (await snapshotState.environment.readSnapshotFile(file)) ?? undefined);

export { expect } from "vitest";
export { test, test as it } from "./setup.ts";
