import { expect } from "vitest";
import { readIfExists } from "../read-file.ts";
import { createScreenMatchers, type ScreenMatchers } from "../screen-matchers.ts";
import { install } from "./setup.ts";

declare module "vitest" {
  interface Matchers extends ScreenMatchers {}
}

const updates = { all: "changed", new: "missing", none: "none" } as const;

expect.extend(
  createScreenMatchers(install(readIfExists), ({ snapshotState }) => ({
    update: updates[snapshotState.snapshotUpdateState],
    passesWhenNew: true,
  })),
);

export { expect } from "vitest";
export { test } from "./setup.ts";
