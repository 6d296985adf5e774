import type * as Loaded from "./node.ts";

export type { HeistMatchers } from "../matchers.ts";
export type { HeistFixtures } from "./setup.ts";

// A static import would fail before any of our code could say what to install.
await import("vitest").catch((cause: NodeJS.ErrnoException) => {
  if (cause.code !== "ERR_MODULE_NOT_FOUND") throw cause;
  throw new Error("button-heist/vitest needs vitest: npm install --save-dev vitest", { cause });
});

const loaded = await import("./node.ts");

export const expect: typeof Loaded.expect = loaded.expect;
export const test: typeof Loaded.test = loaded.test;
export { test as it };
