// jest-environment-jsdom hides these globals. The builds that Jest can load bind our uses of them to this file,
// so that users need no polyfill and their own globals stay as they are.
const source = "TextEncoder" in globalThis ? globalThis : process.getBuiltinModule("util");

export const { TextDecoder, TextEncoder } = source;
