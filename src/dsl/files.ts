// The files that `upload` takes.
import { type Attachment, withAttachment } from "../plan/attachments.ts";
import { toBase64 } from "../plan/base64.ts";
import { byteLength, limits } from "../plan/limits.ts";
import type * as IR from "../plan/model.ts";
import type { MemoryFile } from "../plan/vocabulary/files.ts";
import { isOptions, kindOf, optionsOf, stringOf, refuseArgument } from "./arguments.ts";
import { toText, type Text } from "./text.ts";

/** A file made in memory, in the form that Playwright's `setInputFiles` takes. */
export interface FilePayload {
  readonly name: string;
  /** Unless given, it follows from the name. */
  readonly mimeType?: string;
  readonly buffer: Uint8Array | string;
}

/** A path, a `File`, or a name with its content. */
export type Upload = Text | FilePayload | (Blob & { readonly name: string });

const FORMS = 'Give a path, a File, or { name: "notes.txt", buffer: "Hello" }.';

const isFile = (given: unknown): given is File => Object.prototype.toString.call(given) === "[object File]";

function toAttachment(buffer: unknown): Attachment {
  if (typeof buffer === "string") return { base64: toBase64(new TextEncoder().encode(buffer)) };
  if (!ArrayBuffer.isView(buffer)) refuseArgument('The "buffer" of a file', "a string or a Uint8Array", buffer, FORMS);
  return { base64: toBase64(new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)) };
}

export function toFile(given: unknown): IR.Text | MemoryFile {
  if (typeof given === "string" || kindOf(given)) return toText(given, "upload");
  if (isFile(given))
    return withAttachment({ name: given.name, ...(given.type && { mimeType: given.type }) }, { file: given });
  if (!isOptions(given)) refuseArgument("upload", "files", given, FORMS);
  const { name, mimeType, buffer } = optionsOf("A file", given, "name", "mimeType", "buffer");
  const file = {
    name: stringOf('The "name" of a file', name),
    ...(mimeType !== undefined && { mimeType: stringOf('"mimeType"', mimeType) }),
  };
  // A short text goes into the plan itself, so that the plan can be printed and stored.
  const isShort = typeof buffer === "string" && byteLength(buffer) <= limits.stringBytes;
  return isShort ? { ...file, text: buffer } : withAttachment(file, toAttachment(buffer));
}
