import { PNG } from "pngjs";
import { messageOf } from "../protocol/errors.ts";
import { Problem } from "../runtime/problem.ts";

const MOST_PIXELS = 8192 * 8192;

/** Decodes a PNG, unless it is too large to hold in memory. `name` is for the error. */
export function decodePng(bytes: Buffer, name: string): PNG {
  try {
    if (bytes.toString("latin1", 1, 4) !== "PNG") throw new Error("it is another kind of file");
    if (bytes.readUInt32BE(16) * bytes.readUInt32BE(20) > MOST_PIXELS)
      throw new Error(`it has over ${MOST_PIXELS} pixels`);
    return PNG.sync.read(bytes);
  } catch (cause) {
    const reason = `${name} can't be read as a PNG: ${messageOf(cause)}.`;
    throw new Problem("image.unreadable", reason, "Restore it, or take a new one.", { cause });
  }
}
