// The files that `upload` takes: a path, or a file made in memory.
import * as z from "zod/mini";
import { optional, strictObject as object } from "zod/mini";
import type { FileData } from "../../protocol/input.ts";
import type { Admission } from "../admit/admission.ts";
import { attachmentOf } from "../attachments.ts";
import { toBase64 } from "../base64.ts";
import { fields, printString } from "../print/syntax.ts";
import { string } from "../schema-parts.ts";
import { admitNonEmpty, printText, type Text, textOf, textSchema } from "./text.ts";

/** A file made in memory. Its content is `text`, or else the bytes that are attached to it. */
const memoryFile = object({ name: string, mimeType: optional(string), text: optional(string) });
export type MemoryFile = z.output<typeof memoryFile>;

export const fileSchema = z.union([textSchema, memoryFile]);

const isMemoryFile = (file: Text | MemoryFile): file is MemoryFile => typeof file === "object" && "name" in file;

export function printFile(file: Text | MemoryFile): string | undefined {
  if (!isMemoryFile(file)) return printText(file);
  const [name, mimeType, buffer] = [file.name, file.mimeType, file.text].map((text) =>
    text === undefined ? text : printString(text),
  );
  return fields({ name, mimeType, buffer });
}

export function admitFile(file: Text | MemoryFile, admission: Admission): void {
  if (!isMemoryFile(file)) return admitNonEmpty(file, admission, "upload");
  admission.extend("A file made in memory", 2);
  admission.nonBlank(file.name, "A file's name");
  admission.string(file.mimeType ?? "");
  admission.string(file.text ?? "");
  if (file.text === undefined && !attachmentOf(file)) {
    admission.refuse("invalid_shape", "A file made in memory has no content.", 'Give it a "text".');
  }
}

/** A path for the device to read, or a file's data. */
export function sourceOf(file: Text | MemoryFile): string | FileData {
  if (!isMemoryFile(file)) return textOf(file);
  const attached = attachmentOf(file);
  const base64 = attached?.base64 ?? toBase64(new TextEncoder().encode(file.text));
  return { name: file.name, type: file.mimeType ?? "", base64 };
}
