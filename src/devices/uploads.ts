import mime from "mime/lite";
import type { FileData } from "../protocol/input.ts";
import type { Request } from "../protocol/messages.ts";

export const MAX_UPLOAD_BYTES = 50 * 1024 * 1024;

function readFiles(sources: readonly (string | FileData)[]): FileData[] {
  let total = 0;
  const count = (bytes: number): void => {
    if ((total += bytes) > MAX_UPLOAD_BYTES) throw new Error(`the files come to over ${MAX_UPLOAD_BYTES / 2 ** 20} MB`);
  };
  const read = (path: string): FileData => {
    // Node's module isn't imported, since this file is also loaded in browsers.
    const fs = globalThis.process?.getBuiltinModule?.("node:fs");
    if (!fs) throw new Error("a test that runs in the browser can't read files: give upload a File instead");
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Error(`there is no file ${JSON.stringify(path)}`);
    count(stats.size);
    return { name: path.split(/[/\\]/).at(-1) ?? path, type: "", base64: fs.readFileSync(path, "base64") };
  };
  return sources.map((source) => {
    if (typeof source !== "string") count(source.base64.length * 0.75);
    const file = typeof source === "string" ? read(source) : source;
    return { ...file, type: file.type || (mime.getType(file.name) ?? "") };
  });
}

/** The request, with an upload's files in it. Throws if they can't be read. */
export function withFiles(request: Request): Request {
  if (request.type !== "act" || request.input.kind !== "upload" || request.input.files) return request;
  return { ...request, input: { kind: "upload", sources: [], files: readFiles(request.input.sources) } };
}
