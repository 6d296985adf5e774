export { readHeist, writeHeist } from "../plan/package.ts";
export * from "./browser.ts";
export * from "./listen.ts";
