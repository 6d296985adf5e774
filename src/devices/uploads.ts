import mime from "mime/lite";
import type { FileData } from "../protocol/input.ts";
import type { Request } from "../protocol/messages.ts";

const MAX_UPLOAD_BYTES = 50 * 1024 * 1024;

function readFiles(paths: readonly string[]): FileData[] {
  // `node:fs` is not imported, since this module is also loaded in browsers.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  if (!fs) throw new Error("a test that runs in the browser can't read files");
  let total = 0;
  return paths.map((path) => {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Error(`there is no file ${JSON.stringify(path)}`);
    total += stats.size;
    if (total > MAX_UPLOAD_BYTES) throw new Error(`the files come to over ${MAX_UPLOAD_BYTES / 2 ** 20} MB`);
    const name = path.split(/[/\\]/).at(-1) ?? path;
    return { name, type: mime.getType(name) ?? "", base64: fs.readFileSync(path, "base64") };
  });
}

/** The request, with an upload's files in it. Throws if they can't be read. */
export function withFiles(request: Request): Request {
  if (request.type !== "act" || request.input.kind !== "upload" || request.input.files) return request;
  return { ...request, input: { kind: "upload", paths: [], files: readFiles(request.input.paths) } };
}
