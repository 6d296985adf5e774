import { readIfThere } from "../read-file.ts";
import { install } from "./setup.ts";

install(readIfThere);

export { expect } from "vitest";
export type { HeistMatchers } from "../matchers.ts";
export { test, test as it, type HeistFixtures } from "./setup.ts";
