import { importPeer } from "../../peers/index.ts";
import type * as Loaded from "./node.ts";

export type { HeistMatchers } from "../matchers.ts";
export type { HeistFixtures } from "./setup.ts";

// A static import would fail before any of our code could say what to install.
await importPeer("vitest", () => import("vitest"));

const loaded = await import("./node.ts");

export const expect: typeof Loaded.expect = loaded.expect;
export const test: typeof Loaded.test = loaded.test;
export { test as it };
