// jest-environment-jsdom hides these globals of Node's, or replaces them with partial copies. The CommonJS build
// binds our uses of them to this file, so that users need no polyfill and their own globals stay as they are.
import { URL } from "node:url";

export { TextDecoder, TextEncoder } from "node:util";
export const parseUrl = URL.parse.bind(URL);
export const canParseUrl = URL.canParse.bind(URL);
